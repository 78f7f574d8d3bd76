package simtarget

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/target"
)

func drawingOf(sketch schematic.Sketch) *target.Drawing {
	return &target.Drawing{Draw: sketch.Draw, Labels: func() (labels []target.Label) {
		for _, label := range sketch.Labels() {
			labels = append(labels, target.Label(label))
		}
		return labels
	}}
}

// drawings has the world, and the GUI of a named player or else of the first few. It leaves out the empty ones.
func (s *scene) drawings(player string) (drawings []target.Drawing) {
	add := func(title, name string, sketch schematic.Sketch) {
		if len(sketch.Labels()) > 0 {
			drawing := drawingOf(sketch)
			drawing.Title, drawing.Name = title, name
			drawings = append(drawings, *drawing)
		}
	}
	screens := 0
	for _, side := range s.world.Sides() {
		if side.Closed() || side.Game == nil {
			continue
		}
		if side.Player == player {
			add("The world from above", "map", schematic.Map(side, schematic.MapOptions{}))
		}
		if side.Role == engine.Client && (side.Player == player || player == "" && screens < maxCapturedClients) {
			screens++
			add(side.Player+"'s screen", "screen-"+side.Player, schematic.Screen(side))
		}
	}
	return drawings
}

func (p simPlaytest) Sketch(look target.Look, screen bool) (*target.Drawing, error) {
	if client := p.Game.ClientNamed(look.Player); client != nil {
		return draw(look, screen, client.Side)
	}
	return draw(look, screen, p.Game.Server)
}

// SketchPlace is Live.Sketch for a place in which no script has run. Its screen is what StarterGui gives a player.
func SketchPlace(place *tree.Instance, look target.Look, screen bool) (*target.Drawing, error) {
	role := engine.Edit
	if screen {
		role = engine.Client
	}
	return draw(look, screen, sim.OpenSide(sim.NewWorld(engine.Options{}), role, place))
}

func draw(l target.Look, screen bool, side *engine.Side) (*target.Drawing, error) {
	if screen {
		return drawingOf(schematic.Screen(side)), nil
	}
	options := schematic.MapOptions{Radius: l.Radius}
	if l.At != nil {
		options.Around = new(geometry.VecOf(*l.At))
	}
	if l.Around != "" {
		middle, found := schematic.Locate(side, l.Around)
		if !found {
			return nil, &diag.Diagnostic{Message: fmt.Sprintf("Workspace has no part or model named %q", l.Around), Fix: "Use a name or a path from the whole map's labels."}
		}
		options.Around = &middle
	}
	return drawingOf(schematic.Map(side, options)), nil
}
