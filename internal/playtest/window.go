package playtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/testing/event"
)

// window is a stage in Studio.
type window struct {
	control.Window
	*studios
}

func (w *window) source() Source {
	info := w.Edit.Info()
	return Source{"studio", info.ID, info.PlaceName, info.PlaceID}
}

// within bounds a call, since a Studio that is frozen or stopped at a breakpoint keeps its connection.
func within[T any](ctx context.Context, limit time.Duration, call func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := call(limited)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = control.Unanswered("Studio", limit)
	}
	return result, err
}

// answerPatience is what a call is given beyond the time that it is meant to take.
const answerPatience = 30 * time.Second

func (w *window) ask(ctx context.Context, call func(context.Context) (control.State, error)) (control.State, State, error) {
	seen, err := within(ctx, w.options.Patience+answerPatience, call)
	state := State{Mode: seen.Mode, Players: seen.Players, LastResult: seen.LastResult}
	switch {
	case err != nil || seen.Mode == Edit:
	case seen.Server != nil:
		state.ServerID = seen.Server.Info().ID
	case seen.Confirmed:
		state.Note = "The playtest is running, but its server has not connected yet."
	default:
		state.Note = "Studio has accepted the playtest, but its server has not connected yet, so it may not have begun."
	}
	return seen, state, err
}

func (w *window) state(ctx context.Context) (State, error) {
	_, state, err := w.ask(ctx, w.State)
	return state, err
}

func (w *window) start(ctx context.Context, start Start) (State, error) {
	files, err := w.options.Load("studio")
	if err == nil {
		err = w.options.CatchUp(ctx, w.Bridge)
	}
	if err != nil {
		return State{}, err
	}
	if err := w.catchUp(ctx); err != nil { // so that it has the lines of a test that ends at once
		return State{}, err
	}
	w.starting.Store(w.source().ID, files)
	seen, state, err := w.ask(ctx, func(ctx context.Context) (control.State, error) {
		return w.Start(ctx, control.Start{Mode: start.Mode, Players: start.Players, Args: start.Args}, w.options.Patience)
	})
	if err != nil {
		w.starting.Delete(w.source().ID)
		return state, err
	}
	state.Changed = seen.Confirmed || seen.Mode == Edit
	switch {
	case seen.Mode == Edit:
		state.Note = endedAtOnce
	case seen.Server != nil && len(seen.Players) < start.Players:
		state.Note = playersPending
	}
	return state, w.catchUp(ctx)
}

const (
	endedAtOnce    = "The playtest began, and has already ended."
	playersPending = "Not all of the players have joined yet."
)

func (w *window) addPlayers(ctx context.Context, count int) (State, error) {
	before, err := w.state(ctx)
	if err != nil {
		return before, err
	}
	_, state, err := w.ask(ctx, func(ctx context.Context) (control.State, error) { return w.AddPlayers(ctx, count, w.options.Patience) })
	joined := slices.DeleteFunc(slices.Clone(state.Players), func(name string) bool { return slices.Contains(before.Players, name) })
	state.Changed = len(joined) > 0
	if len(joined) < count && state.Mode != Edit {
		state.Note = playersPending
	}
	return state, err
}

func (w *window) stop(ctx context.Context) (State, error) {
	before, err := w.state(ctx)
	if err != nil || before.Mode == Edit {
		return before, err
	}
	_, state, err := w.ask(ctx, func(ctx context.Context) (control.State, error) { return w.Stop(ctx, w.options.Patience) })
	if err != nil {
		return state, err
	}
	state.Changed = state.Mode == Edit
	if !state.Changed {
		state.Note = "Studio was told to stop, and the playtest is still running. A large place can take a minute to close. If it stays, press Stop in Studio."
		return state, nil
	}
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	w.monitor.AwaitEnds(ctx, w.source().ID)
	return state, nil
}

func (w *window) wait(ctx context.Context, duration time.Duration) error {
	if err := w.AwaitEnd(ctx, duration); err != nil {
		return err
	}
	return w.catchUp(ctx)
}

func (w *window) catchUp(ctx context.Context) error {
	_, err := within(ctx, answerPatience, func(ctx context.Context) (any, error) {
		w.monitor.CatchUp(ctx, w.source().ID)
		return nil, ctx.Err()
	})
	return err
}

// maxStudioCode is Studio's limit on a script's Source.
const maxStudioCode = 199_999

func (w *window) eval(ctx context.Context, code evaluation) (string, error) {
	if code.Side != event.Edit && len(code.Source) > maxStudioCode {
		return "", &diag.Diagnostic{
			Message: fmt.Sprintf("the code is %d bytes long, and a script in a playtest in Studio must be under 200,000", len(code.Source)),
			Fix:     "Put it in a module of the project, and require that.",
		}
	}
	if code.Side == event.Edit {
		if w.options.Agent {
			w.guard.suspect(w.source().ID)
		}
		w.edited.Store(w.source().ID, code.locator)
		// The code may be what the user needs to fix a broken project.
		_ = w.options.CatchUp(ctx, w.Bridge)
	}
	return within(ctx, code.timeout+answerPatience, func(ctx context.Context) (string, error) {
		call, err := w.Side(ctx, code.Side, code.Player)
		if err != nil {
			return "", err
		}
		return control.Eval(ctx, call, code.Source, code.Request)
	})
}

func (w *window) stats(ctx context.Context, side event.Side, player string) (Stats, error) {
	return within(ctx, answerPatience, func(ctx context.Context) (stats Stats, err error) {
		call, err := w.Side(ctx, side, player)
		if err == nil {
			stats.Figures, err = control.Stats(ctx, call)
		}
		return stats, err
	})
}
