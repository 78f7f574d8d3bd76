package simtarget

import (
	"context"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/plugin"
	"github.com/rbxls/rbxls/testing/event"
)

// CodeChunk is the name of the module that holds a Code's source.
const CodeChunk = "code"

// Code is a module's source and a request, for plugin/runtime/Live.luau.
type Code struct {
	Side            event.Side
	Player          string
	Source, Request string
}

// Live is what the simulator's Playtest offers to a caller that keeps it going.
type Live interface {
	// Eval returns the reply of plugin/runtime/Live.luau.
	Eval(context.Context, Code) (string, error)
	Profile() Profile
	NotSimulated() []string
	Sketch(look target.Look, screen bool) (*target.Drawing, error)
}

// Profile is what a simulated game has cost so far.
type Profile struct {
	Instances int // on the server
	Frames    int64
	Scripts   []engine.ScriptTime // nil unless Engine.Profile was set
}

func (c Code) inSimulator() sim.Code {
	return sim.Code{
		Runtime: plugin.LiveRuntime(), Main: []string{"rbxls", "Live"}, Request: c.Request,
		Payload: &tree.Instance{Name: CodeChunk, Class: "ModuleScript", Properties: map[string]any{"Source": c.Source}},
	}
}

func (p simPlaytest) Eval(ctx context.Context, code Code) (string, error) {
	if code.Side != event.Client {
		code.Player = ""
	}
	return p.Playtest.Eval(ctx, code.inSimulator(), code.Player)
}

func (p simPlaytest) Profile() Profile {
	w := p.Game.World
	profile := Profile{Instances: len(p.Game.Server.Game.Descendants()), Frames: w.Frames()}
	if w.Options.Profile != nil {
		profile.Scripts = w.Options.Profile.Scripts()
	}
	return profile
}

func (p simPlaytest) NotSimulated() []string { return p.Game.World.NotSimulated() }

// EvalInSimulator is Live.Eval for the edit side of a new copy of the place.
func EvalInSimulator(ctx context.Context, code Code, options target.PlayOptions) (string, error) {
	return sim.EvalInEdit(ctx, code.inSimulator(), sim.PlayOptions{Place: options.Place, Timeout: options.Timeout, Options: engineOptions(options.Engine, &scene{}, options.Console)})
}
