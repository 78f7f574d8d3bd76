package simtarget

import (
	"context"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/plugin"
)

// RunScenario implements target.Target.
func (Target) RunScenario(ctx context.Context, s target.Scenario, callbacks target.ScenarioCallbacks) (target.Outcome, error) {
	game := &scene{}
	played, err := worldapi.Play(ctx, scriptIn(game, s, callbacks))
	outcome := target.Outcome{
		Checked: played.Checked, TimedOut: played.TimedOut, NotSimulated: played.NotSimulated,
		Booted: played.Booted, ScriptRan: played.ScriptRan, Seconds: played.Seconds,
	}
	if failure := played.Failure; failure != nil {
		outcome.Failure = new(logOf(*failure))
		outcome.State = game.State("", 0)
	}
	for _, e := range played.Expected {
		outcome.Expected = append(outcome.Expected, target.Expectation{Of: string(e.Of), Text: e.Text, Call: target.Log{Stack: e.Frames}})
	}
	for _, wait := range played.Waits {
		outcome.Waits = append(outcome.Waits, logOf(wait))
	}
	return outcome, err
}

// ScriptOf returns what RunScenario plays, for a caller that must look into the world.
func ScriptOf(s target.Scenario, callbacks target.ScenarioCallbacks) worldapi.Script {
	return scriptIn(&scene{}, s, callbacks)
}

// LogOf converts a line of such a world.
func LogOf(line engine.Log) target.Log { return logOf(line) }

func scriptIn(game *scene, s target.Scenario, callbacks target.ScenarioCallbacks) worldapi.Script {
	return worldapi.Script{
		Place: s.Place, Source: s.Source, Chunk: s.Chunk, Stubs: s.Stubs, Timeout: s.Timeout, Runtime: plugin.LiveRuntime(),
		Say: game.forward(callbacks.Say), Note: game.forward(callbacks.Note),
		File:    worldapi.File{Test: s.Test, List: callbacks.List, Helpers: s.Helpers},
		Match:   func(e worldapi.Comparison) error { return callbacks.Match(comparisonOf(e)) },
		Options: engineOptions(s.Engine, game, callbacks.Console),
	}
}

func comparisonOf(e worldapi.Comparison) target.Comparison {
	comparison := target.Comparison{Name: e.Name, Tolerance: e.Tolerance, Snapshot: e.Snapshot, Call: logOf(e.Call)}
	if e.Picture != nil {
		comparison.Picture = drawingOf(e.Picture)
	}
	return comparison
}
