package studiotarget

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// pluginPrefix starts the warnings of our own plugin.
const pluginPrefix = "rbxls: "

// Windows is a connection to the project's Studio windows.
type Windows struct {
	Bridge  *studio.Bridge
	target  Target
	monitor *control.Monitor // nil if the console is not followed
}

// Connect follows the console of each of the project's windows until Close.
// The observer also gets the playtests that the user starts by hand.
func (t Target) Connect(observer target.Observer) (*Windows, error) {
	bridge, err := studio.Open(t.Bridge)
	if err != nil {
		return nil, err
	}
	w := &Windows{Bridge: bridge, target: t}
	w.follow(observer, "")
	return w, nil
}

// follow passes on the console of the window with this id, or with no id that of every window.
func (w *Windows) follow(observer target.Observer, id string) {
	isFollowed := func(window string) bool { return id == "" || id == window }
	w.monitor = control.NewMonitor(w.Bridge, w.accepts, control.Observer{
		Began: func(window, playtest string) {
			source := target.Source{Target: w.target.Name(), ID: window, Capabilities: w.target.Capabilities()}
			if session := w.withID(window); session != nil {
				source = session.Source()
			}
			if isFollowed(window) {
				observer.Began(source, playtest)
			}
		},
		Line: func(window string, line control.Line) {
			if isFollowed(window) {
				observer.Line(lineOf(window, line))
			}
		},
		Ended: func(window, playtest string) {
			if isFollowed(window) {
				observer.Ended(playtest, target.Summary{})
			}
		},
	})
}

func lineOf(window string, line control.Line) target.Line {
	log := target.Log{Level: line.Level, Side: line.Side, Player: line.Player, Time: line.Time, Message: line.Text, Stack: callstack.Parse(line.Stack)}
	if line.Dropped > 0 {
		log.Kind = target.KindDropped
	} else if line.Level == event.LevelWarn && strings.HasPrefix(line.Text, pluginPrefix) {
		log.Kind = target.KindAdvice
	}
	return target.Line{Log: log, Session: window, Playtest: line.Test, At: time.UnixMilli(int64(line.At * 1000)), Dropped: line.Dropped}
}

// Close disconnects. A playtest that is not tied to a run goes on.
func (w *Windows) Close() {
	if w.monitor != nil {
		w.monitor.Close()
	}
	_ = w.Bridge.Close() // what it could not send has no reader
}

func (w *Windows) accepts(info studio.Info) bool {
	return w.target.Refusal == nil || w.target.Refusal(info) == nil
}

func (w *Windows) session(edit *studio.Session) *Session {
	return &Session{Windows: w, window: control.Window{Bridge: w.Bridge, Edit: edit}}
}

// Sessions returns the project's windows that are connected now, oldest first.
func (w *Windows) Sessions() (sessions []*Session) {
	for _, edit := range w.Bridge.Sessions() {
		if info := edit.Info(); info.Role == studio.Edit && w.accepts(info) {
			sessions = append(sessions, w.session(edit))
		}
	}
	return sessions
}

// Find returns the window with an id, which may be that of its playtest's server. With no id it returns
// the one that is playing, or else the project's. It returns nil and no error if none is named and none is open.
func (w *Windows) Find(ctx context.Context, id string) (*Session, error) {
	if session := w.named(ctx, id); session != nil {
		return session, nil
	}
	if err := w.Bridge.WaitForWindows(ctx); err != nil {
		return nil, err
	}
	if session := w.named(ctx, id); session != nil {
		return session, nil
	}
	sessions := w.Sessions()
	switch {
	case id != "":
		return nil, cmp.Or(w.refusal(id), unknownID(id, sessions))
	case len(sessions) == 0:
		return nil, w.refusal("")
	case len(sessions) > 1:
		sessions = slices.DeleteFunc(sessions, func(s *Session) bool {
			state, err := s.State(ctx)
			return err != nil || state.Mode == target.ModeEdit
		})
	}
	if len(sessions) == 1 {
		return sessions[0], nil
	}
	edit, err := w.target.Choose(ctx, w.Bridge)
	if err != nil {
		return nil, err
	}
	return w.session(edit), nil
}

func (w *Windows) named(ctx context.Context, id string) *Session {
	for _, connected := range w.Bridge.Sessions() {
		if connected.Info().ID == id {
			return w.withID(control.WindowID(ctx, w.Bridge, connected))
		}
	}
	return nil
}

func (w *Windows) withID(id string) *Session {
	for _, session := range w.Sessions() {
		if session.Source().ID == id {
			return session
		}
	}
	return nil
}

// refusal says why a connected window is not used: the one with an id, or with no id the first. It may be nil.
func (w *Windows) refusal(id string) error {
	for _, connected := range w.Bridge.Sessions() {
		if info := connected.Info(); info.Role == studio.Edit && (id == "" || id == info.ID) && !w.accepts(info) {
			return w.target.Refusal(info)
		}
	}
	return nil
}

func unknownID(id string, sessions []*Session) error {
	ids := []string{"sim"}
	for _, session := range sessions {
		ids = append(ids, fmt.Sprintf("%s (%s)", session.Source().ID, session.Source().PlaceName))
	}
	return &studio.Error{
		Message: fmt.Sprintf("no Studio with the id %q is connected", id),
		Fix:     "An id is gone once its window closes or its playtest ends. Use one of: " + strings.Join(ids, ", ") + ".",
	}
}
