package playtest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

const (
	// glance is how much time a look at the state or the console lets pass, so that polling makes progress.
	glance = time.Second
	// closePatience is how long, in real time, a game gets to shut down once nobody waits for it.
	closePatience = 2 * time.Second
)

// simulator is the stage that is always there. Its calls take turns.
type simulator struct {
	options Options
	console *console
	running atomic.Bool

	turn         chan struct{} // a lock that a cancelled call can stop waiting for, over all below
	game         *run.Playtest // nil in edit
	test         *Playtest
	lastResult   json.RawMessage
	notSimulated []string
}

func newSimulator(options Options, console *console) *simulator {
	return &simulator{options: options, console: console, turn: make(chan struct{}, 1)}
}

func (s *simulator) source() Source { return Source{Target: "sim", ID: SimID, PlaceName: "Simulator"} }

func (s *simulator) isRunning() bool { return s.running.Load() }

// do runs a call in its turn, and then closes a game that has ended.
func (s *simulator) do(ctx context.Context, call func() error) (State, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return State{}, ctx.Err()
	}
	err := call()
	if s.game != nil && s.game.State().Ended {
		err = errors.Join(err, s.shutDown(ctx))
	}
	state := State{Mode: Edit, LastResult: s.lastResult, NotSimulated: s.notSimulated}
	if s.game != nil {
		state.Mode, state.Players, state.ServerID = Mode(s.game.Mode()), s.game.State().Players, s.test.ID
		state.NotSimulated, state.Seconds = s.game.Live().NotSimulated(), s.game.State().Seconds
	}
	return state, err
}

// inGame is do for a call that needs a playtest.
func (s *simulator) inGame(ctx context.Context, call func() error) (State, error) {
	return s.do(ctx, func() error {
		if s.game == nil {
			return ErrNoPlaytest
		}
		return call()
	})
}

func (s *simulator) shutDown(ctx context.Context) (err error) {
	s.lastResult = nil
	if result := s.game.State().Result; result != "" {
		s.lastResult = json.RawMessage(result)
	}
	s.notSimulated, err = s.game.Stop(ctx)
	s.console.end(s.test)
	s.game = nil
	s.running.Store(false)
	return err
}

func (s *simulator) start(ctx context.Context, start Start) (State, error) {
	state, err := s.do(ctx, func() error {
		if s.game != nil {
			return ErrRunning
		}
		files, err := s.options.Load("sim")
		if err != nil {
			return err
		}
		test := s.console.begin(SimID, simServerPrefix+strings.ToLower(rand.Text()[:8]), files)
		session := run.Session{Mode: target.Mode(start.Mode), Players: start.Players, Args: start.Args}
		game, err := test.locator.StartPlaytest(ctx, session, func(line event.Log) { s.console.add(SimID, test, Line{line, time.Now()}, 0) })
		if err != nil {
			s.console.end(test)
			return err
		}
		s.game, s.test, s.notSimulated = game, test, nil
		s.running.Store(true)
		return game.Advance(ctx, settling.Seconds())
	})
	state.Changed = err == nil
	if state.Changed && state.Mode == Edit {
		state.Note = endedAtOnce
	}
	return state, err
}

const (
	simServerPrefix = SimID + "-"
	// settling lets what a call has sent reach the other side, and the answer come back, as it would in Studio.
	settling = 50 * time.Millisecond
)

func (s *simulator) addPlayers(ctx context.Context, count int) (State, error) {
	state, err := s.inGame(ctx, func() error {
		if Mode(s.game.Mode()) != Multiplayer {
			return &diag.Diagnostic{Message: "only a multiplayer test takes more players", Fix: "Stop this playtest, and start a multiplayer one."}
		}
		if err := s.game.AddPlayers(ctx, count); err != nil {
			return err
		}
		return s.game.Advance(ctx, settling.Seconds())
	})
	state.Changed = err == nil
	return state, err
}

func (s *simulator) stop(ctx context.Context) (State, error) {
	changed := false
	state, err := s.do(ctx, func() error {
		changed = s.game != nil
		if changed {
			return s.shutDown(ctx)
		}
		return nil
	})
	state.Changed = changed
	return state, err
}

func (s *simulator) close() {
	ctx, cancel := context.WithTimeout(context.Background(), closePatience)
	defer cancel()
	_, _ = s.stop(ctx) // nobody is left to tell
}

func (s *simulator) state(ctx context.Context) (State, error) {
	return s.do(ctx, func() error { return nil })
}

func (s *simulator) wait(ctx context.Context, duration time.Duration) error {
	_, err := s.do(ctx, func() error {
		if s.game == nil {
			return nil
		}
		return s.game.Advance(ctx, duration.Seconds())
	})
	return err
}

func (s *simulator) catchUp(ctx context.Context) error { return s.wait(ctx, glance) }

func (s *simulator) eval(ctx context.Context, code evaluation) (reply string, err error) {
	if code.Side == event.Edit {
		files, err := s.options.Load("sim")
		if err != nil {
			return "", err
		}
		return simtarget.EvalInSimulator(ctx, code.Code, target.PlayOptions{
			Place: files.Place, Timeout: files.Timeout, Engine: files.Engine,
			Console: func(line target.Log) { s.console.add(SimID, nil, Line{code.locator().Log(line), time.Now()}, 0) },
		})
	}
	_, err = s.inGame(ctx, func() (err error) {
		code.Player, err = s.game.PlayerFor(code.Side, code.Player)
		if err != nil {
			return err
		}
		reply, err = s.game.Live().Eval(ctx, code.Code)
		if err != nil {
			return err
		}
		return s.game.Advance(ctx, settling.Seconds())
	})
	return reply, err
}

func (s *simulator) stats(ctx context.Context, _ event.Side, _ string) (stats Stats, err error) {
	_, err = s.inGame(ctx, func() error {
		profile := s.game.Live().Profile()
		stats.Figures = map[string]float64{"InstanceCount": float64(profile.Instances), "Frames": float64(profile.Frames), "Seconds": s.game.State().Seconds}
		for _, script := range profile.Scripts {
			stats.Scripts = append(stats.Scripts, ScriptTime{script.Name, s.test.locator.FileOf(script.Name), script.Time, script.Resumes})
		}
		return nil
	})
	return stats, err
}
