package simtarget

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/plugin"
	"github.com/rbxls/rbxls/testing/event"
)

// SessionID is the id of a session in the simulator.
const SessionID = "sim"

// closeTimeout is how long, in real time, a game gets to shut down when its session is closed.
const closeTimeout = 2 * time.Second

// session runs one call at a time. Its game's time passes only during calls.
type session struct {
	options target.SessionOptions
	edits   edits

	lock  chan struct{} // a mutex that a cancelled call can stop waiting for
	game  *sim.Playtest // nil in edit
	state target.SessionState
	// joined has the UserId of each player that the playtest has had, by name.
	joined map[string]int64
}

// NewSession is Target.Open, which cannot fail.
func NewSession(options target.SessionOptions) target.Session {
	return &session{options: options, lock: make(chan struct{}, 1), state: target.SessionState{Mode: target.ModeEdit}}
}

// Open implements target.Target.
func (Target) Open(_ context.Context, options target.SessionOptions) (target.Session, error) {
	return NewSession(options), nil
}

func (s *session) Source() target.Source {
	return target.Source{Target: Target{}.Name(), ID: SessionID, PlaceName: "Simulator", Headless: true, Capabilities: Target{}.Capabilities()}
}

// do runs a call under the lock. It first shuts down a game that has ended by itself.
func (s *session) do(ctx context.Context, call func() error) (target.SessionState, error) {
	select {
	case s.lock <- struct{}{}:
		defer func() { <-s.lock }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return target.SessionState{}, err
	}
	s.state.Changed = false
	if s.game != nil {
		if _, ended := s.game.Ended(); ended {
			if err := s.shutDown(ctx); err != nil {
				return s.state, err
			}
		}
	}
	err := call()
	s.readState()
	return s.state, err
}

// inGame is do for a call that needs a playtest.
func (s *session) inGame(ctx context.Context, call func() error) (target.SessionState, error) {
	return s.do(ctx, func() error {
		if s.game == nil {
			return target.ErrNoPlaytest
		}
		return call()
	})
}

func (s *session) readState() {
	if s.game == nil {
		return
	}
	s.state.Seconds = s.game.Game.World.Now().Seconds()
	s.state.NotSimulated = s.game.Game.World.NotSimulated()
	s.readPlayers()
}

func (s *session) shutDown(ctx context.Context) error {
	result, _ := s.game.Ended()
	err := s.game.Stop(ctx)
	summary := target.Summary{NotSimulated: s.game.Game.World.NotSimulated(), NoScriptRan: !s.game.Experience.ScriptRan()}
	s.options.Ended(s.state.ServerID, summary)
	s.game = nil
	s.state = target.SessionState{Mode: target.ModeEdit, Seconds: s.state.Seconds, NotSimulated: summary.NotSimulated}
	if result != "" {
		s.state.LastResult = json.RawMessage(result)
	}
	return err
}

// playOptions sends the world's lines to the observer, as those of a playtest or of edit.
func (s *session) playOptions(options target.PlayOptions, playtest string) sim.PlayOptions {
	console := func(line target.Log) {
		s.options.Line(target.Line{Log: line, Session: SessionID, Playtest: playtest, At: time.Now()})
	}
	return sim.PlayOptions{
		Place: s.edits.over(options.Place), RunMode: options.Mode == target.ModeRun, Players: options.Players, Args: string(options.Args),
		Timeout: options.Timeout, Options: engineOptions(options.Engine, &scene{}, console),
	}
}

func (s *session) State(ctx context.Context) (target.SessionState, error) {
	return s.do(ctx, func() error { return nil })
}

func (s *session) Start(ctx context.Context, options target.PlayOptions) (target.SessionState, error) {
	return s.do(ctx, func() error {
		if s.game != nil {
			return target.ErrRunning
		}
		// A playtest plays the files as they are at its start, however late a teleport comes.
		for _, place := range options.Places {
			if _, err := place.Load(); err != nil {
				return err
			}
		}
		id := SessionID + "-" + strings.ToLower(rand.Text()[:8])
		play := s.playOptions(options, id)
		reportActivity(&play.Options, s.options.Activity)
		kind, err := device.ParseKind(cmp.Or(options.Device, device.Desktop.String()))
		if err != nil {
			return &diag.Diagnostic{Message: err.Error()}
		}
		play.Device.Kind = kind
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		if stubs := options.Stubs; stubs != nil {
			play.SetUp = &sim.Job{Place: stubs.Place, Main: stubs.Main, Emit: func(text string) { cancel(options.StubsError(text)) }}
		}
		s.options.Began(s.Source(), id)
		game, err := sim.Play(ctx, play)
		if err != nil {
			s.options.Ended(id, target.Summary{})
			return cmp.Or(context.Cause(ctx), err)
		}
		s.game = game
		s.joined = map[string]int64{}
		s.state = target.SessionState{Mode: options.Mode, Device: options.Device, Changed: true, ServerID: id, LastResult: s.state.LastResult}
		return nil
	})
}

func (s *session) Advance(ctx context.Context, seconds float64) error {
	_, err := s.do(ctx, func() error {
		if s.game == nil {
			return nil
		}
		return s.game.Advance(ctx, seconds)
	})
	return err
}

func (s *session) AddPlayers(ctx context.Context, count int) (target.SessionState, error) {
	return s.inGame(ctx, func() error {
		if s.state.Mode != target.ModeMultiplayer {
			return &diag.Diagnostic{Message: "only a multiplayer test takes more players", Fix: "Stop this playtest, and start a multiplayer one."}
		}
		s.state.Changed = true
		return s.game.AddPlayers(ctx, count)
	})
}

func (s *session) Eval(ctx context.Context, code target.Code) (reply string, err error) {
	call := sim.Code{
		Runtime: plugin.LiveRuntime(), Main: []string{"rbxls", "Live"}, Request: code.Request,
		Payload: &tree.Instance{
			Name: target.CodeChunk, Class: "ModuleScript", Properties: map[string]any{"Source": code.Source}, Origin: tree.Origin{File: target.CodeChunk},
		},
	}
	if code.Side == event.Edit {
		if code.Server != 0 {
			return "", &diag.Diagnostic{Message: "code in edit runs on no server", Fix: "Leave out the server, or run the code in a playtest."}
		}
		project, err := s.options.Load()
		if err != nil {
			return "", err
		}
		return s.edits.eval(ctx, call, s.playOptions(project, ""), !code.OnlyLooks)
	}
	_, err = s.inGame(ctx, func() error {
		if code.Side == target.World {
			reply, err = evalInWorld(ctx, s.game, call)
			return err
		}
		side, err := s.side(code.Side, code.Player, code.Server)
		if err != nil {
			return err
		}
		if code.Found != nil {
			code.Found(serverOf(side))
		}
		reply, err = s.game.EvalOn(ctx, call, side)
		if now := s.game.Experience.ClientNamed(side.Player); err != nil && side.Closed() && now != nil {
			return fmt.Errorf("%s was teleported to %s before this had finished. Later calls reach them there", side.Player, serverOf(now.Side).ServerName())
		}
		return err
	})
	return reply, err
}

func (s *session) Stats(ctx context.Context, _ event.Side, player string) (stats target.Stats, err error) {
	_, err = s.inGame(ctx, func() error {
		side, err := s.side(event.Server, player, 0)
		if err != nil {
			return err
		}
		world := side.World
		stats.OnServer = serverOf(side)
		stats.Figures = map[string]float64{
			"InstanceCount": float64(len(side.Game.Descendants())),
			"Frames":        float64(world.Frames()),
			"Seconds":       s.state.Seconds,
		}
		if profile := world.Options.Profile; profile != nil {
			for _, script := range profile.Scripts() {
				stats.Scripts = append(stats.Scripts, target.ScriptTime{Script: script.Name, Time: script.Time, Resumes: script.Resumes})
			}
		}
		return nil
	})
	return stats, err
}

func (s *session) Stop(ctx context.Context) (target.SessionState, error) {
	return s.do(ctx, func() error {
		if s.game == nil {
			return nil
		}
		err := s.shutDown(ctx)
		s.state.Changed = true
		return err
	})
}

func (s *session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_, _ = s.Stop(ctx) // nobody is left to read the error
}
