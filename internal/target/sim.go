package target

import (
	"context"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// simulator is the built-in headless Roblox. Each job gets a new world.
type simulator struct{}

// compiled lasts as long as the process, so that an editor's next run compiles only what changed.
var compiled luau.Cache

func (simulator) Name() string { return "sim" }

func (simulator) RunsInParallel() {}

func (simulator) Run(ctx context.Context, job Job, listener Listener) (Summary, error) {
	notSimulated, err := sim.Run(ctx, sim.Job{
		Place: job.Place, Role: engine.Role(job.Side), Main: job.Main, Emit: listener.Emit,
		Options: job.inSimulator(listener.Log),
		Snapshot: func(w *engine.World) {
			if witness, wants := listener.(Witness); wants {
				witness.Saw((&simScene{w}).instances(""))
			}
		},
	})
	return Summary{NotSimulated: notSimulated}, err
}

func (e Engine) inSimulator(console func(Log)) engine.Options {
	return e.inScene(&simScene{}, console)
}

// inScene makes the world that is opened with these options the scene's.
func (e Engine) inScene(scene *simScene, console func(Log)) engine.Options {
	var profile *engine.Profile
	if e.Profile {
		profile = &engine.Profile{}
	}
	return engine.Options{
		Seed: e.Seed, Signals: engine.SignalBehavior(e.Signals), Strict: e.Strict, Allow: e.Allow,
		GameID: e.GameID, PlaceID: e.PlaceID, Cache: &compiled, Probe: e.Probe, Profile: profile,
		Log: scene.relay(console), Opened: func(w *engine.World) { scene.world = w },
	}
}

func (s *simScene) relay(hear func(Log)) func(engine.Log) {
	return func(line engine.Log) {
		hear(Log{
			Level: event.Level(line.Level), Side: event.Side(line.Side), Player: line.Player,
			Time: line.Time, Message: line.Message, Stack: line.Stack, Scene: s, Kind: line.Kind,
		})
	}
}
