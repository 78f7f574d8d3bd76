package target

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
)

// Exhibit is what a scenario wants compared with a baseline.
type Exhibit = worldapi.Exhibit

// Picture is a schematic of a State's moment, which has yet to be drawn.
type Picture struct {
	Title, Name string
	schematic.Sketch
}

// pictures has the world, and the GUI of a named player or else of the first few. It leaves out the empty ones.
func (s *simScene) pictures(player string) (pictures []Picture) {
	add := func(title, name string, sketch schematic.Sketch) {
		if len(sketch.Labels()) > 0 {
			pictures = append(pictures, Picture{title, name, sketch})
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
	return pictures
}

// Look asks for a schematic.
type Look struct {
	// Screen asks for the player's GUI, and else it is the world as that player has it.
	Screen bool
	Player string // empty for the server
	// Around is the middle of a map: the name or the path of an instance in Workspace, or else At.
	Around string
	At     *value.Vector3
	Radius float64
}

func (p simPlaytest) Sketch(look Look) (schematic.Sketch, error) {
	if client := p.Game.ClientNamed(look.Player); client != nil {
		return look.sketch(client.Side)
	}
	return look.sketch(p.Game.Server)
}

// SketchPlace is Live.Sketch for a place in which no script has run. Its screen is what StarterGui gives a player.
func SketchPlace(place *tree.Instance, look Look) (schematic.Sketch, error) {
	role := engine.Edit
	if look.Screen {
		role = engine.Client
	}
	return look.sketch(sim.OpenSide(sim.NewWorld(engine.Options{}), role, place))
}

func (l Look) sketch(side *engine.Side) (schematic.Sketch, error) {
	if l.Screen {
		return schematic.Screen(side), nil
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
	return schematic.Map(side, options), nil
}
