package playtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// Options tie a Desk to a project.
type Options struct {
	// Dir is the project's folder, under which logs are kept.
	Dir string
	// Load reads the files as they are now, for a run on "sim" or "studio".
	Load func(target string) (run.Options, error)
	// Agent tells that an agent makes the requests, so that the user's lock applies.
	Agent bool

	Bridge studio.Options
	// Accepts reports whether a place may be the project's. Choose picks among those that are open.
	Accepts func(studio.Info) bool
	Choose  func(context.Context, *studio.Bridge) (*studio.Session, error)
	// Refusal, if set, says why a place that is not accepted cannot be used.
	Refusal func(studio.Info) error
	// CatchUp brings Studio up to date with the disk.
	CatchUp func(context.Context, *studio.Bridge) error
	// Patience is how long a call waits to see Studio do as asked. Zero is 20 seconds.
	Patience time.Duration
}

const defaultPatience = 20 * time.Second

// stage is a place in which playtests run. Its states lack what only the console knows.
type stage interface {
	source() Source
	start(context.Context, Start) (State, error)
	addPlayers(ctx context.Context, count int) (State, error)
	stop(context.Context) (State, error)
	state(context.Context) (State, error)
	// wait lets the game run until a time has passed or the playtest has ended.
	wait(context.Context, time.Duration) error
	// catchUp comes before a look at the state or the console.
	catchUp(context.Context) error
	// eval returns the reply of plugin/runtime/Live.luau.
	eval(context.Context, evaluation) (string, error)
	stats(ctx context.Context, side event.Side, player string) (Stats, error)
}

// Desk is one front end's playtests. It is safe for concurrent use.
type Desk struct {
	options Options
	console *console
	sim     *simulator
	studios *studios
	// playing tells whether the latest state that was returned had a playtest.
	playing atomic.Bool
}

// Open starts following Studio's playtests, until Close. If the bridge to Studio
// cannot be joined, the simulator still works, and Problem says why.
func Open(options Options) *Desk {
	options.Patience = cmp.Or(options.Patience, defaultPatience)
	d := &Desk{options: options, console: newConsole(options.Dir)}
	d.sim = newSimulator(options, d.console)
	d.studios = openStudios(options, d.console)
	return d
}

// Close ends the simulator's playtest and every subscription. A playtest in Studio goes on.
func (d *Desk) Close() {
	d.studios.close()
	d.sim.close()
	d.console.close()
}

// Problem returns why no Studio can connect to this process, or nil.
func (d *Desk) Problem() error { return d.studios.problem }

// Bridge returns the desk's connection to Studio, or nil if there is a Problem.
func (d *Desk) Bridge() *studio.Bridge { return d.studios.bridge }

// Studios lists the project's Studio windows, oldest first, and then the simulator. No time passes.
func (d *Desk) Studios(ctx context.Context) ([]Studio, error) {
	windows, err := d.studios.windows(ctx)
	if err != nil {
		return nil, err
	}
	var list []Studio
	for _, w := range windows {
		info := w.Edit.Info()
		state, err := w.state(ctx)
		list = append(list, Studio{d.complete(w, state), info.GameID, info.Headless, w.Edit.Outdated(), err})
	}
	state, err := d.sim.state(ctx)
	return append(list, Studio{State: d.complete(d.sim, state), Headless: true, Problem: err}), ctx.Err()
}

// Places names the places of the project's Studio windows. Unlike Studios, it asks them nothing.
func (d *Desk) Places() (names []string) {
	if d.studios.bridge != nil {
		for _, w := range d.studios.connected() {
			names = append(names, w.Edit.Info().PlaceName)
		}
	}
	return names
}

// Resolve tells where a call with this studio id would go.
func (d *Desk) Resolve(ctx context.Context, id string) (Source, error) {
	s, err := d.stage(ctx, id)
	if err != nil {
		return Source{}, err
	}
	return s.source(), nil
}

// LastSeenPlaying reports whether the caller was last told of a running playtest, and so may think that it goes on.
func (d *Desk) LastSeenPlaying() bool { return d.playing.Load() }

// stage finds the studio for an id. A playtest's id is refused once it has ended, so that a call meant for it goes nowhere else.
func (d *Desk) stage(ctx context.Context, id string) (stage, error) {
	test := d.console.playtest(id)
	if test == nil {
		return d.studio(ctx, id)
	}
	s, err := d.studio(ctx, test.StudioID)
	if err != nil {
		return nil, err
	}
	state, err := s.state(ctx)
	if err != nil {
		return nil, err
	}
	reconnecting := state.Mode != Edit && state.ServerID == "" && d.console.isOpen(test)
	if state.ServerID != id && !reconnecting {
		return nil, &diag.Diagnostic{
			Message: fmt.Sprintf("the playtest %s has ended", id),
			Fix:     fmt.Sprintf("Its console can still be read. To see its lastResult or to start another, use the studio id %s.", test.StudioID),
		}
	}
	return s, nil
}

// studio takes the id of a window or of the simulator, or none.
func (d *Desk) studio(ctx context.Context, id string) (stage, error) {
	if id == SimID || id == "" && d.sim.isRunning() {
		return d.sim, nil
	}
	w, err := d.studios.find(ctx, id)
	if w == nil {
		return d.sim, err
	}
	return w, nil
}

// change runs one call on a studio, and returns the state that it leaves.
func (d *Desk) change(ctx context.Context, id string, call func(stage) (State, error)) (State, error) {
	s, err := d.stage(ctx, id)
	if err != nil {
		return State{}, err
	}
	state, err := call(s)
	if err != nil {
		return State{Source: s.source()}, err
	}
	state = d.complete(s, state)
	d.playing.Store(state.Mode != Edit)
	if notice := d.studios.guard.takeNotice(state.ID); notice != "" {
		state.Note = strings.TrimSpace(notice + " " + state.Note)
	}
	return state, nil
}

func (d *Desk) complete(s stage, state State) State {
	state.Source = s.source()
	if test := d.console.latest(state.ID); test != nil {
		state.Cursor, state.LogFile = test.cursor, test.LogFile
		if state.ID != SimID && state.Mode != Edit {
			state.Seconds = time.Since(test.Began).Seconds()
		}
	}
	return state
}

// Start begins a playtest on the files as they are now, and returns while it runs.
// It waits a while for the server and the players, and the state tells whether they came.
func (d *Desk) Start(ctx context.Context, id string, start Start) (State, error) {
	if err := d.permit(); err != nil {
		return State{}, err
	}
	start.Mode = cmp.Or(start.Mode, Play)
	players, known := map[Mode]int{Play: 1, Run: 0, Multiplayer: cmp.Or(start.Players, 2)}[start.Mode]
	switch {
	case !known:
		return State{}, &diag.Diagnostic{Message: fmt.Sprintf("there is no mode named %q", start.Mode), Fix: "Use play, run or multiplayer."}
	case players < 0 || players > MaxPlayers:
		return State{}, playerCountFault(players)
	case start.Args != nil && !json.Valid(start.Args):
		return State{}, &diag.Diagnostic{Message: "the test's args are not JSON"}
	case start.Args == nil || string(start.Args) == "null":
		start.Args = json.RawMessage("{}")
	}
	start.Players = players
	return d.change(ctx, id, func(s stage) (State, error) { return s.start(ctx, start) })
}

func playerCountFault(count int) error {
	return &diag.Diagnostic{Message: fmt.Sprintf("a test cannot have %d players", count), Fix: fmt.Sprintf("Studio allows from 1 to %d.", MaxPlayers)}
}

// AddPlayers joins more players to a multiplayer test. A count of 0 is 1.
func (d *Desk) AddPlayers(ctx context.Context, id string, count int) (State, error) {
	if err := d.permit(); err != nil {
		return State{}, err
	}
	count = cmp.Or(count, 1)
	return d.change(ctx, id, func(s stage) (State, error) {
		switch state, err := s.state(ctx); {
		case err != nil:
			return state, err
		case state.Mode == Edit:
			return state, ErrNoPlaytest
		case count < 0:
			return state, playerCountFault(count)
		case len(state.Players)+count > MaxPlayers:
			return state, playerCountFault(len(state.Players) + count)
		}
		return s.addPlayers(ctx, count)
	})
}

// Stop ends the playtest, whoever started it, and discards its changes. With none running it changes nothing.
func (d *Desk) Stop(ctx context.Context, id string) (State, error) {
	return d.change(ctx, id, func(s stage) (State, error) { return s.stop(ctx) })
}

// State tells what a studio is doing.
func (d *Desk) State(ctx context.Context, id string) (State, error) {
	return d.change(ctx, id, func(s stage) (State, error) {
		if err := s.catchUp(ctx); err != nil {
			return State{}, err
		}
		return s.state(ctx)
	})
}

// Peek is State in which no time passes.
func (d *Desk) Peek(ctx context.Context, id string) (State, error) {
	s, err := d.stage(ctx, id)
	if err != nil {
		return State{}, err
	}
	state, err := s.state(ctx)
	return d.complete(s, state), err
}

// Wait lets the playtest run for this much of the game's time, or until it ends.
func (d *Desk) Wait(ctx context.Context, id string, duration time.Duration) (State, error) {
	return d.change(ctx, id, func(s stage) (State, error) {
		if err := s.wait(ctx, duration); err != nil {
			return State{}, err
		}
		return s.state(ctx)
	})
}

// Stats measures one side. An empty side is the server during a playtest, and else edit.
func (d *Desk) Stats(ctx context.Context, id string, side event.Side, player string) (Stats, error) {
	s, err := d.stage(ctx, id)
	if err != nil {
		return Stats{}, err
	}
	if side == "" {
		state, err := s.state(ctx)
		if err != nil {
			return Stats{}, err
		}
		side = event.Server
		if state.Mode == Edit {
			side = event.Edit
		}
	}
	if err := checkSide(side); err != nil {
		return Stats{}, err
	}
	stats, err := s.stats(ctx, side, player)
	stats.Source = s.source()
	return stats, err
}

func checkSide(side event.Side) error {
	if !slices.Contains([]event.Side{event.Edit, event.Server, event.Client}, side) {
		return &diag.Diagnostic{Message: fmt.Sprintf("there is no context named %q", side), Fix: "Use edit, server or client."}
	}
	return nil
}
