package simtarget

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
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
func (s *scene) drawings(player string, server int) (drawings []target.Drawing) {
	add := func(title, name string, sketch schematic.Sketch) {
		if len(sketch.Labels()) > 0 {
			drawing := drawingOf(sketch)
			drawing.Title, drawing.Name = title, name
			drawings = append(drawings, *drawing)
		}
	}
	for _, side := range s.sides(player, server) {
		on, suffix := "", ""
		if s.world.SeveralServers {
			on, suffix = ", on "+serverOf(side).ServerName(), fmt.Sprint("-server-", side.ServerNumber)
		}
		if side.Player == player && (server == 0 || side.ServerNumber == server) {
			add("The world from above"+on, "map"+suffix, schematic.Map(side, schematic.MapOptions{}))
		}
		if side.Role == engine.Client && (side.Player == player || player == "") {
			add(side.Player+"'s screen"+on, "screen-"+side.Player, schematic.Screen(side))
		}
	}
	return drawings
}

// Capture draws the game, or outside a playtest the project before any script has run.
func (s *session) Capture(ctx context.Context, shot target.Shot) (target.Picture, error) {
	picture := target.Picture{View: cmp.Or(shot.View, target.Map)}
	shot.View = picture.View
	switch {
	case shot.View != target.Map && shot.View != target.Screen:
		return picture, &diag.Diagnostic{Message: "the simulator renders nothing, so it has no viewport", Fix: "Ask for the map or the screen, or connect Studio."}
	case shot.View == target.Screen && shot.Look != (target.Look{Player: shot.Player, Server: shot.Server}):
		return picture, &diag.Diagnostic{Message: "a screen has no middle and no radius", Fix: "Leave those out, or ask for the map."}
	}
	var drawing *target.Drawing
	_, err := s.do(ctx, func() (err error) {
		var side *engine.Side
		picture.Side = event.Server
		if s.game == nil {
			picture.Side = event.Edit
			picture.Note = "No playtest is running, so this is the place before any script has run."
			side, err = s.openProject(shot)
		} else {
			side, err = s.side(event.Server, shot.Player, shot.Server)
			if err == nil && (shot.View == target.Screen || s.hasPlayers(side)) {
				picture.Side = event.Client
				side, err = s.side(event.Client, shot.Player, shot.Server)
			}
		}
		if err == nil {
			picture.OnServer = serverOf(side)
			drawing, err = draw(side, shot)
		}
		return err
	})
	if err == nil {
		picture.Image = drawing.Draw()
		picture.Labels = drawing.Labels()
	}
	return picture, err
}

// openProject returns a side in which no script has run. Its screen is what StarterGui gives a player.
func (s *session) openProject(shot target.Shot) (*engine.Side, error) {
	if shot.Player != "" || shot.Server != 0 {
		return nil, target.ErrNoPlaytest
	}
	project, err := s.options.Load()
	if err != nil {
		return nil, err
	}
	role := engine.Edit
	if shot.View == target.Screen {
		role = engine.Client
	}
	return sim.OpenSide(sim.NewWorld(engine.Options{}), role, project.Place), nil
}

func draw(side *engine.Side, shot target.Shot) (*target.Drawing, error) {
	if shot.View == target.Screen {
		return drawingOf(schematic.Screen(side)), nil
	}
	options := schematic.MapOptions{Radius: shot.Radius}
	if shot.At != nil {
		options.Around = new(geometry.VecOf(*shot.At))
	}
	if shot.Around != "" {
		middle, found := schematic.Locate(side, shot.Around)
		if !found {
			return nil, &diag.Diagnostic{Message: fmt.Sprintf("Workspace has no part or model named %q", shot.Around), Fix: "Use a name or a path from the whole map's labels."}
		}
		options.Around = &middle
	}
	return drawingOf(schematic.Map(side, options)), nil
}
