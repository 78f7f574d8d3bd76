package worldapi

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/schematic"
)

// Comparison is what a scenario wants compared with the baseline of a name: a picture, or else a snapshot.
type Comparison struct {
	Name    string
	Picture schematic.Sketch
	// Tolerance is how many of the picture's pixels may differ.
	Tolerance int
	Snapshot  []string
	// Call has the time and the stack of the scenario's call.
	Call engine.Log
}

var baselineCalls = map[string]func(call) vm.Result{
	"MatchMap":    do(matchMap),
	"MatchScreen": do(matchScreen),
	"MatchTree":   do(matchTree),
}

func (c call) match(e Comparison) {
	e.Name = c.text(c.Arg(1), "the baseline's name")
	e.Call = c.game.Server.Line(engine.LevelPrint, "", c.Stack())
	c.check(c.Match(e))
}

func (c call) tolerance(options map[string]vm.Value) int {
	given, has := options["Tolerance"]
	if !has {
		return 0
	}
	pixels := c.whole(given, "the Tolerance in pixels")
	c.need(pixels >= 0, "a Tolerance of zero or more", given)
	return int(min(pixels, 1<<30))
}

func matchScreen(c call) {
	side := c.who(c.Arg(2)).Side
	c.match(Comparison{Tolerance: c.tolerance(c.options(c.Arg(3), "Tolerance")), Picture: schematic.Screen(side)})
}

func matchMap(c call) {
	side, options := c.game.Server, c.options(c.Arg(2), "Player", "Server", "Around", "Radius", "Paths", "Tolerance")
	var view schematic.MapOptions
	if server, given := options["Server"]; given {
		side = c.server(server).Server
	}
	if who, given := options["Player"]; given {
		side = c.who(who).Side
	}
	if around, given := options["Around"]; given {
		view.Around = new(c.place(side, around))
	}
	if radius, given := options["Radius"]; given {
		view.Radius, _ = radius.AsNumber()
		c.need(view.Radius >= 1 && view.Radius <= schematic.MaxRadius, fmt.Sprintf("a Radius from 1 to %d studs", int(schematic.MaxRadius)), radius)
	}
	if paths, given := options["Paths"]; given {
		c.need(paths.Kind() == vm.KindBoolean, "Paths to be true or false", paths)
		view.NoPaths = !paths.Truthy()
	}
	c.match(Comparison{Tolerance: c.tolerance(options), Picture: schematic.Map(side, view)})
}

// instance takes an Instance, or its path on a side.
func (c call) instance(side *engine.Side, v vm.Value) *engine.Instance {
	if path, isPath := v.AsString(); isPath {
		return c.find(side, path, "Instance")
	}
	c.need(engine.InstanceOf(v) != nil, "an Instance or its path", v)
	return engine.InstanceOf(v)
}

func (c call) place(side *engine.Side, v vm.Value) geometry.Vec {
	xyz, found := v.AsVector()
	at := geometry.Vec{X: float64(xyz[0]), Y: float64(xyz[1]), Z: float64(xyz[2])}
	if !found {
		at, found = schematic.Middle(c.instance(side, v))
	}
	c.need(found && at.Finite(), "Around to be a position, a part, a model or a player with a character", v)
	return at
}
