package target

import (
	"context"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/plugin"
)

// Stage is a Target whose clock and players a test can control.
type Stage interface {
	// Perform returns once the scenario has ended, or with an error when ctx is done.
	Perform(ctx context.Context, s Scenario, audience Audience) (Outcome, error)
}

// Scenario is a file that returns function(world).
type Scenario struct {
	Place         *tree.Instance // a DataModel
	Source, Chunk string
	Stubs         []string // the path of a ModuleScript, or nil
	Timeout       time.Duration
	Engine
}

// Audience hears a scenario's lines in order.
type Audience struct {
	// Console gets the game's output, Say that of world.Log, and Note each loss on a remote or in a store.
	Console, Say, Note func(Log)
	// Match compares an exhibit with its baseline. Its error, which is no mismatch, is raised in the scenario.
	Match func(Exhibit) error
	// Failed, unless nil, is shown the game as it was left, when the scenario itself failed.
	Failed func(Scene)
	// Waiting hears, at the end, of each WaitForChild that had not ended.
	Waiting func(Log)
}

// Outcome is how a scenario ended. Errors in game code are in its console.
type Outcome = worldapi.Outcome

// WorldChunk names the frames of the world API itself.
const WorldChunk = worldapi.WorldChunk

// WorldDefinitions declares the type World, in the form that luau-lsp reads.
var WorldDefinitions = worldapi.Definitions

func (simulator) Perform(ctx context.Context, s Scenario, audience Audience) (Outcome, error) {
	scene := &simScene{}
	outcome, err := worldapi.Play(ctx, worldapi.Script{
		Place: s.Place, Source: s.Source, Chunk: s.Chunk, Stubs: s.Stubs, Timeout: s.Timeout, Runtime: plugin.LiveRuntime(),
		Say: scene.relay(audience.Say), Note: scene.relay(audience.Note), Match: audience.Match, Options: s.inScene(scene, audience.Console),
	})
	if audience.Failed != nil && outcome.Failure != nil {
		audience.Failed(scene)
	}
	for _, wait := range outcome.Waits {
		scene.relay(audience.Waiting)(wait)
	}
	return outcome, err
}
