package studiotarget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	// replyTimeout is what a call gets on top of the time that it is meant to take.
	replyTimeout = 30 * time.Second
	// captureTimeout is how long each of Studio's ways gets to take a picture.
	captureTimeout = 5 * time.Second
	// maxSource is Studio's limit on a script's Source.
	maxSource = 199_999

	playersPending = "Not all of the players have joined yet."
)

// Session is one window of Studio. It implements target.Session.
type Session struct {
	*Windows
	window control.Window
	// tied is set for the session of one run. Its playtest ends with this process at the
	// latest, and a start or a stop that is not seen to finish is an error, not a note.
	tied bool
}

// Source implements target.Session.
func (s *Session) Source() target.Source {
	info := s.window.Edit.Info()
	return target.Source{
		Target: s.target.Name(), ID: info.ID, PlaceName: info.PlaceName, PlaceID: info.PlaceID, GameID: info.GameID,
		Headless: info.Headless, Outdated: s.window.Edit.Outdated(), Capabilities: s.target.Capabilities(),
	}
}

// withTimeout limits a call, since a Studio that is frozen or stopped at a breakpoint keeps its connection.
func withTimeout[T any](ctx context.Context, limit time.Duration, call func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := call(limited)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = control.Unanswered("Studio", limit)
	}
	return result, err
}

// ask makes a call that returns the window's state. Changed says whether a playtest is known to have begun.
func (s *Session) ask(ctx context.Context, call func(context.Context) (control.State, error)) (target.SessionState, error) {
	seen, err := withTimeout(ctx, s.target.changeTimeout()+replyTimeout, call)
	state := target.SessionState{
		Mode: seen.Mode, Changed: seen.Confirmed, Players: seen.Players, LastResult: seen.LastResult, StartedByScript: seen.StartedByScript,
	}
	switch {
	case err != nil || seen.Mode == target.ModeEdit:
	case seen.Server != nil:
		state.ServerID = seen.Server.Info().ID
	case seen.Confirmed:
		state.Note = "The playtest is running, but its server has not connected yet."
	default:
		state.Note = "Studio has accepted the playtest, but its server has not connected yet, so it may not have begun."
	}
	return state, err
}

// State implements target.Session.
func (s *Session) State(ctx context.Context) (target.SessionState, error) {
	state, err := s.ask(ctx, s.window.State)
	state.Changed = false
	return state, err
}

// Start implements target.Session. It plays the place that Studio has open, and takes no stubs.
func (s *Session) Start(ctx context.Context, options target.PlayOptions) (target.SessionState, error) {
	// Reading the console first keeps the lines of a playtest that ends at once.
	if err := cmp.Or(s.target.Sync(ctx, s.Bridge), s.readConsole(ctx)); err != nil {
		return target.SessionState{}, err
	}
	outdated, err := s.compareScripts(ctx)
	if err != nil {
		return target.SessionState{}, err
	}
	if outdated != nil && options.RequireSync {
		return target.SessionState{}, outdated
	}
	state, err := s.start(ctx, control.Start{Mode: options.Mode, Players: options.Players, Args: options.Args})
	if err != nil {
		return state, err
	}
	if outdated != nil {
		state.Note = strings.TrimSpace(state.Note + "\n" + outdated.Error())
	}
	return state, s.readConsole(ctx)
}

// compareScripts returns nil if Studio has the same scripts as the files.
func (s *Session) compareScripts(ctx context.Context) (*diag.Diagnostic, error) {
	if s.target.Unsynced == nil {
		return nil, nil
	}
	files, err := withTimeout(ctx, s.target.changeTimeout()+replyTimeout, func(ctx context.Context) ([]string, error) {
		return s.target.Unsynced(ctx, s.Bridge, s.window.Edit)
	})
	if len(files) == 0 {
		return nil, err
	}
	return &diag.Diagnostic{
		Message: fmt.Sprintf("Studio does not have the saved code of %s: %s", diag.Count(len(files), "script"), firstFew(files)),
		Fix:     "Sync first, with `rbxls serve`, the editor or sync_to_studio, and answer any question that sync asks. Or use the simulator.",
	}, nil
}

func firstFew(names []string) string { return strings.Join(names[:min(len(names), 5)], ", ") }

func (s *Session) start(ctx context.Context, start control.Start) (target.SessionState, error) {
	state, err := s.State(ctx)
	switch {
	case err != nil:
		return state, err
	case state.Mode != target.ModeEdit && s.tied:
		return state, &studio.Error{Message: "a playtest is already running in Studio", Fix: "Press Stop there, then try again."}
	case state.Mode != target.ModeEdit:
		return state, target.ErrRunning
	}
	start.StopOnDisconnect = s.tied
	state, err = s.ask(ctx, func(ctx context.Context) (control.State, error) {
		return s.window.Start(ctx, start, s.target.changeTimeout())
	})
	state.Changed = state.Changed || state.Mode == target.ModeEdit
	if state.ServerID != "" && len(state.Players) < start.Players {
		state.Note = playersPending
	}
	if !s.tied || state.Note == "" && ctx.Err() == nil {
		return state, err
	}
	_, _ = s.stop(ctx) // the first error is the one to report
	return state, cmp.Or[error](err, ctx.Err(), &studio.Error{
		Message: "Studio accepted the playtest, but its server or its players never connected",
		Fix:     "Look for a dialog in Studio, or for an error from rbxls in its Output.",
	})
}

// Advance implements target.Session.
func (s *Session) Advance(ctx context.Context, seconds float64) error {
	if seconds > 0 {
		if err := s.window.AwaitEnd(ctx, time.Duration(min(seconds, 1e9)*float64(time.Second))); err != nil {
			return err
		}
	}
	return s.readConsole(ctx)
}

func (s *Session) readConsole(ctx context.Context) error {
	_, err := withTimeout(ctx, replyTimeout, func(ctx context.Context) (any, error) {
		s.monitor.CatchUp(ctx, s.Source().ID)
		return nil, ctx.Err()
	})
	return err
}

// AddPlayers implements target.Session.
func (s *Session) AddPlayers(ctx context.Context, count int) (target.SessionState, error) {
	before, err := s.State(ctx)
	if err != nil {
		return before, err
	}
	state, err := s.ask(ctx, func(ctx context.Context) (control.State, error) {
		return s.window.AddPlayers(ctx, count, s.target.changeTimeout())
	})
	joined := slices.DeleteFunc(slices.Clone(state.Players), func(name string) bool { return slices.Contains(before.Players, name) })
	state.Changed = len(joined) > 0
	if len(joined) < count && state.Mode != target.ModeEdit {
		state.Note = playersPending
	}
	return state, err
}

// Eval implements target.Session.
func (s *Session) Eval(ctx context.Context, code target.Code) (string, error) {
	if code.Side == event.Edit {
		_ = s.target.Sync(ctx, s.Bridge) // the code may be what the user needs to fix a broken project
	} else if len(code.Source) > maxSource {
		return "", &diag.Diagnostic{
			Message: fmt.Sprintf("the code is %d bytes long, and a script in a playtest in Studio must be under 200,000", len(code.Source)),
			Fix:     "Put it in a module of the project, and require that.",
		}
	}
	return withTimeout(ctx, code.Timeout+replyTimeout, func(ctx context.Context) (string, error) {
		call, err := s.window.Side(ctx, code.Side, code.Player)
		if err != nil {
			return "", err
		}
		return control.Eval(ctx, call, code.Source, code.Request)
	})
}

// Capture implements target.Session.
func (s *Session) Capture(ctx context.Context, shot target.Shot) (target.Picture, error) {
	if cmp.Or(shot.View, target.Viewport) != target.Viewport || shot.Look != (target.Look{Player: shot.Player}) {
		return target.Picture{}, &diag.Diagnostic{
			Message: "Studio shows only its viewport, since maps and screens are drawn by the simulator",
			Fix:     "Ask for the viewport alone, or use the studio id sim.",
		}
	}
	timeout := cmp.Or(shot.Timeout, captureTimeout)
	return withTimeout(ctx, 2*(timeout+replyTimeout), func(ctx context.Context) (target.Picture, error) {
		_ = s.target.Sync(ctx, s.Bridge) // what Studio has is still worth a look when the project is broken
		capture, err := s.window.Capture(ctx, shot.Player, timeout)
		picture := target.Picture{View: target.Viewport, Image: capture.RGBA, Side: capture.Side, Route: capture.Route}
		if s.Source().Headless {
			picture.Note = "This Studio is headless, so its viewport shows a schematic."
		}
		return picture, err
	})
}

// Stats implements target.Session.
func (s *Session) Stats(ctx context.Context, side event.Side, player string) (target.Stats, error) {
	return withTimeout(ctx, replyTimeout, func(ctx context.Context) (stats target.Stats, err error) {
		call, err := s.window.Side(ctx, side, player)
		if err == nil {
			err = call(ctx, "stats.read", nil, &stats.Figures)
		}
		return stats, err
	})
}

// Stop implements target.Session.
func (s *Session) Stop(ctx context.Context) (target.SessionState, error) {
	state, err := s.stop(ctx)
	if err == nil && state.Mode == target.ModeEdit {
		ctx, cancel := context.WithTimeout(ctx, replyTimeout)
		defer cancel()
		s.monitor.AwaitEnds(ctx, s.Source().ID)
	}
	return state, err
}

func (s *Session) stop(ctx context.Context) (target.SessionState, error) {
	if s.tied && ctx.Err() != nil { // an interrupted run still stops its playtest
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
	}
	state, err := s.State(ctx)
	if err != nil || state.Mode == target.ModeEdit {
		return state, err
	}
	state, err = s.ask(ctx, func(ctx context.Context) (control.State, error) { return s.window.Stop(ctx, s.target.changeTimeout()) })
	state.Changed = state.Mode == target.ModeEdit
	switch {
	case err != nil || state.Changed:
	case s.tied:
		err = &studio.Error{Message: "Studio was told to stop the playtest, and it is still running", Fix: "Press Stop in Studio."}
	default:
		state.Note = "Studio was told to stop, and the playtest is still running. A large place can take a minute to close. If it stays, press Stop in Studio."
	}
	return state, err
}

// Warn shows a warning in Studio's own Output.
func (s *Session) Warn(message string) {
	_ = s.window.Edit.Notify("console.warn", pluginPrefix+message) // a window that is gone has no reader
}

// Close implements target.Session. A session that Windows gave lasts until Windows is closed.
func (s *Session) Close() {
	if s.tied {
		s.Windows.Close()
	}
}
