// Package simtarget runs jobs, scenarios and playtests in the simulator.
package simtarget

import (
	"context"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// Target is the built-in headless Roblox. Each job gets a new world.
type Target struct{}

// compiled lasts as long as the process, so that an editor's next run compiles only what changed.
var compiled luau.Cache

// Name implements target.Target.
func (Target) Name() string { return "sim" }

// Capabilities implements target.Target.
func (Target) Capabilities() target.Capabilities {
	return target.Capabilities{MaxPlayers: 200, Scenarios: true, Parallel: true, Coverage: true, SignalModes: true, LoadModule: true, Introspection: true, Replays: true}
}

// Run implements target.Target.
func (Target) Run(ctx context.Context, job target.Job, listener target.Listener) (target.Summary, error) {
	notSimulated, err := sim.Run(ctx, sim.Job{
		Place: job.Place, Role: engine.Role(job.Side), Main: job.Main, Emit: listener.Emit,
		Options:  engineOptions(job.Engine, &scene{}, listener.Log),
		Snapshot: func(w *engine.World) { listener.Saw((&scene{world: w}).instances("", 0)) },
	})
	return target.Summary{NotSimulated: notSimulated}, err
}

// engineOptions also ties the scene to the world that is opened with these options.
func engineOptions(e target.Engine, s *scene, console func(target.Log)) engine.Options {
	probe, _ := e.Probe.(*engine.Probe)
	options := engine.Options{
		Seed: e.Seed, Signals: engine.SignalBehavior(e.Signals), Strict: e.Strict, Allow: e.Allow,
		GameID: e.GameID, PlaceID: e.PlaceID, Cache: &compiled, Probe: probe,
		Log: s.forward(console),
	}
	options.Opened = func(w *engine.World) {
		s.world = w
		if attach, _ := e.Attach.(engine.Attach); attach != nil {
			s.watcher = attach(w)
		}
	}
	for _, place := range e.Places {
		options.Places = append(options.Places, engine.Place{Name: place.Name, ID: place.ID, Load: place.Load})
	}
	if e.Profile {
		options.Profile = &engine.Profile{}
	}
	return options
}

// forward passes each line on, with the scene.
func (s *scene) forward(to func(target.Log)) func(engine.Log) {
	return func(line engine.Log) {
		if s.watcher != nil {
			s.watcher(line)
		}
		log := logOf(line)
		log.Scene = s
		to(log)
	}
}

func logOf(line engine.Log) target.Log {
	return target.Log{
		Level: event.Level(line.Level), Side: event.Side(line.Side), Player: line.Player, OnServer: event.OnServer{Server: line.Server, Place: line.Place},
		Time: line.Time, Message: line.Message, Stack: line.Frames, Scripts: line.Scripts, Kind: target.Kind(line.Kind),
	}
}
