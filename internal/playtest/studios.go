package playtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/internal/target/studiotarget"
	"github.com/rbxls/rbxls/testing/run"
)

// studios is the project's Studio windows.
type studios struct {
	options Options
	console *console
	bridge  *studio.Bridge // nil when there is a problem
	problem error
	monitor *control.Monitor
	guard   guard
	// unlocated is for the edit side, whose lines come mostly from plugins.
	unlocated *run.Locator

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	// starting holds, by window, the files of a playtest that this process has asked for.
	starting sync.Map
	// edited holds, by window, the locator of the latest code that ran in edit, whose threads may go on.
	edited sync.Map
}

func openStudios(options Options, console *console) *studios {
	s := &studios{options: options, console: console, guard: guard{suspects: map[string]bool{}, stopped: map[string]bool{}}}
	s.unlocated = run.NewLocator(run.Options{})
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.bridge, s.problem = studio.Open(options.Bridge)
	if s.problem == nil {
		s.monitor = control.NewMonitor(s.bridge, options.Accepts, control.Observer{Began: s.began, Ended: s.ended, Line: s.hear})
	}
	return s
}

func (s *studios) close() {
	s.cancel()
	if s.bridge != nil {
		s.monitor.Close()
		s.running.Wait()
		_ = s.bridge.Close() // what it could not send has no one to go to
	}
}

func (s *studios) began(id, test string) {
	stored, _ := s.starting.LoadAndDelete(id)
	files, known := stored.(run.Options)
	if !known {
		files, _ = s.options.Load("studio") // with a broken project, the lines keep Roblox's own names
	}
	s.console.begin(id, test, files)
	s.running.Go(func() {
		if w, _ := s.find(s.ctx, id); w != nil {
			s.guard.check(s.ctx, w)
		}
	})
}

func (s *studios) ended(_, test string) {
	if known := s.console.playtest(test); known != nil {
		s.console.end(known)
	}
}

func (s *studios) hear(id string, line control.Line) {
	test, locator := s.console.playtest(line.Test), s.unlocated
	if test != nil {
		locator = test.locator
	} else if edited, ran := s.edited.Load(id); ran && line.Stack != "" {
		locator = edited.(func() *run.Locator)()
	}
	s.console.add(id, test, Line{locator.Log(studiotarget.LogOf(line)), time.UnixMilli(int64(line.At * 1000))}, line.Dropped)
}

func (s *studios) windows(ctx context.Context) ([]*window, error) {
	if s.bridge == nil {
		return nil, nil
	}
	err := s.bridge.Settle(ctx)
	return s.connected(), err
}

func (s *studios) connected() (windows []*window) {
	for _, session := range s.bridge.Sessions() {
		if info := session.Info(); info.Role == studio.Edit && s.options.Accepts(info) {
			windows = append(windows, &window{control.Window{Bridge: s.bridge, Edit: session}, s})
		}
	}
	return windows
}

// find returns no window and no error when none was named and none is open.
func (s *studios) find(ctx context.Context, id string) (*window, error) {
	if s.bridge == nil && id != "" {
		return nil, s.problem
	} else if id != "" {
		if w := s.named(ctx, id); w != nil {
			return w, nil
		}
	}
	windows, err := s.windows(ctx)
	switch {
	case err != nil:
		return nil, err
	case id != "":
		if w := s.named(ctx, id); w != nil {
			return w, nil
		}
		return nil, cmp.Or(s.refusal(id), unknownStudio(id, windows))
	case len(windows) == 0:
		return nil, s.refusal("")
	case len(windows) == 1:
		return windows[0], nil
	}
	playing := slices.DeleteFunc(windows, func(w *window) bool {
		state, err := w.state(ctx)
		return err != nil || state.Mode == Edit
	})
	if len(playing) == 1 {
		return playing[0], nil
	}
	session, err := s.options.Choose(ctx, s.bridge)
	if err != nil {
		return nil, err
	}
	return &window{control.Window{Bridge: s.bridge, Edit: session}, s}, nil
}

// refusal says why a connected window is not used: the one with an id, or with none the first. It is nil if there is no such window.
func (s *studios) refusal(id string) error {
	if s.bridge == nil || s.options.Refusal == nil {
		return nil
	}
	for _, session := range s.bridge.Sessions() {
		if info := session.Info(); info.Role == studio.Edit && (id == "" || id == info.ID) && !s.options.Accepts(info) {
			return s.options.Refusal(info)
		}
	}
	return nil
}

func (s *studios) named(ctx context.Context, id string) *window {
	for _, session := range s.bridge.Sessions() {
		if session.Info().ID == id {
			id = control.WindowID(ctx, s.bridge, session)
		}
	}
	for _, w := range s.connected() {
		if w.source().ID == id {
			return w
		}
	}
	return nil
}

func unknownStudio(id string, windows []*window) error {
	ids := []string{SimID}
	for _, w := range windows {
		ids = append(ids, fmt.Sprintf("%s (%s)", w.source().ID, w.Edit.Info().PlaceName))
	}
	return &studio.Error{
		Message: fmt.Sprintf("no Studio with the id %q is connected", id),
		Fix:     "An id goes when its window closes or its playtest ends. Use one of: " + strings.Join(ids, ", ") + ".",
	}
}
