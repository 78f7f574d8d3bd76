// Package control starts and stops playtests in Studio, and reads their consoles.
//
// Studio runs a copy of the plugin in the editor (the "edit copy"), and one in each server and
// client. The edit copy starts a playtest, only the server's copy can end it, and clients are reached
// through the server. The state of a playtest is kept by those copies, never here. So all of the
// user's processes see the same state, also for a playtest that was started by hand.
//
// docs/contributing/protocols.md lists the calls. The plugin's side is plugin/studio/Playtest.
package control

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

var errNoServer = &studio.Error{
	Message: "the playtest's server has not connected to rbxls",
	Fix:     "Give it a moment. If it never does, look for an error from rbxls in Studio's Output.",
}

// Unanswered returns the error for a Studio that is still connected but frozen.
func Unanswered(who string, timeout time.Duration) error {
	return &studio.Error{
		Message: fmt.Sprintf("%s has not answered for %s", who, timeout),
		Fix:     "It may be busy, paused at a breakpoint or showing a dialog. Look at its window, then try again.",
	}
}

// Window is a place that Studio has open.
type Window struct {
	Bridge *studio.Bridge
	Edit   *studio.Session
}

// State is a window at one moment.
type State struct {
	Mode target.Mode
	// Confirmed is true once the playtest has really started, and was not only requested.
	Confirmed bool
	// StartedByScript is true if another plugin or script started it.
	StartedByScript bool
	Server          *studio.Session // nil until it has connected
	Players         []string
	// LastResult is the value passed to EndTest in the last finished playtest that rbxls started, or nil.
	LastResult json.RawMessage
}

type editState struct {
	Mode       target.Mode // the mode of a playtest that rbxls started, until Studio says that it has ended
	Linked     target.Mode // the mode of any playtest whose server is connected to the edit copy
	LastResult string      // JSON
	Failure    string      // why Studio refused the last start
}

type serverState struct {
	Mode     target.Mode
	Players  []string
	Scripted bool
}

// State asks the window, and its playtest's server.
func (w Window) State(ctx context.Context) (State, error) {
	state, _, err := w.state(ctx)
	return state, err
}

func (w Window) state(ctx context.Context) (state State, edit editState, err error) {
	var server serverState
	state.Server = w.server(ctx)
	if state.Server != nil {
		if err := state.Server.Call(ctx, "playtest.state", nil, &server); errors.Is(err, studio.ErrGone) {
			state.Server = nil
		} else if err != nil {
			return state, edit, err
		}
	}
	if err := w.Edit.Call(ctx, "playtest.state", nil, &edit); err != nil {
		return state, edit, err
	}
	state.Mode = cmp.Or(edit.Mode, server.Mode, edit.Linked, target.ModeEdit)
	state.Confirmed = state.Server != nil || edit.Linked != ""
	state.StartedByScript = server.Scripted && edit.Mode == ""
	state.Players = server.Players
	if json.Valid([]byte(edit.LastResult)) {
		state.LastResult = json.RawMessage(edit.LastResult)
	}
	return state, edit, nil
}

func (w Window) server(ctx context.Context) *studio.Session {
	for _, session := range slices.Backward(w.Bridge.Sessions()) {
		if w.owns(ctx, session) {
			return session
		}
	}
	return nil
}

func (w Window) owns(ctx context.Context, session *studio.Session) bool {
	return session.Info().Role == studio.Server && WindowID(ctx, w.Bridge, session) == w.Edit.Info().ID
}

// WindowID returns the ID of the edit copy that a session belongs to, or "" if that is unknown.
func WindowID(ctx context.Context, bridge *studio.Bridge, session *studio.Session) string {
	info := session.Info()
	if info.Role == studio.Edit {
		return info.ID
	} else if info.Window != "" {
		return info.Window
	}
	// Studio did not connect the two copies to each other, so match them by place.
	windows := slices.DeleteFunc(bridge.Sessions(), func(s *studio.Session) bool {
		return s.Info().Role != studio.Edit || s.Info().PlaceID != info.PlaceID
	})
	prefer := func(fits func(*studio.Session) bool) {
		if len(windows) < 2 {
			return
		}
		if fitting := slices.DeleteFunc(slices.Clone(windows), func(s *studio.Session) bool { return !fits(s) }); len(fitting) > 0 {
			windows = fitting
		}
	}
	prefer(func(s *studio.Session) bool { return s.Info().PlaceName == info.PlaceName })
	prefer(func(s *studio.Session) bool {
		var state editState
		return s.Call(ctx, "playtest.state", nil, &state) == nil && state.Mode != ""
	})
	if len(windows) != 1 {
		return ""
	}
	return windows[0].Info().ID
}

// Caller runs the plugin's methods in one DataModel.
type Caller func(ctx context.Context, method string, params, result any) error

var errPlaytestEnded = &studio.Error{
	Code:    "gone",
	Message: "the playtest ended before it answered",
	Fix:     "The console may say why. Start another to go on.",
}

// Side returns a Caller for one of the window's DataModels. An empty player means the first.
func (w Window) Side(ctx context.Context, side event.Side, player string) (Caller, error) {
	if side == event.Edit {
		return w.Edit.Call, nil
	}
	server := w.server(ctx)
	if server == nil {
		state, err := w.State(ctx)
		server = state.Server
		if err != nil {
			return nil, err
		} else if state.Mode == target.ModeEdit {
			return nil, target.ErrNoPlaytest
		} else if server == nil {
			return nil, errNoServer
		}
	}
	return func(ctx context.Context, method string, params, result any) error {
		if side == event.Client { // clients have no HTTP
			method, params = "client.call", map[string]any{"player": player, "method": method, "params": params}
		}
		err := server.Call(ctx, method, params, result)
		if errors.Is(err, studio.ErrGone) && w.isConnected(ctx) {
			return errPlaytestEnded
		}
		return err
	}, nil
}

func (w Window) isConnected(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	return !errors.Is(w.Edit.Call(ctx, "playtest.state", nil, nil), studio.ErrGone)
}
