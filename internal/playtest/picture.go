package playtest

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/event"
)

// View is a kind of picture.
type View string

// Studio has only a viewport, and the simulator only the two schematics.
const (
	Viewport View = "viewport"
	Map      View = "map"
	Screen   View = "screen"
)

// capturePatience is how long each of Studio's ways gets to come up with a picture.
const capturePatience = 5 * time.Second

// Shot is a picture to take.
type Shot struct {
	// View is by default the viewport in Studio, and the map in the simulator.
	View View
	// Look has the player, who is by default the first, and what a map shows. Its Screen is set from View.
	target.Look
	// Patience is for each way of capturing a viewport. Zero is 5 seconds.
	Patience time.Duration
}

// Picture is what a studio shows.
type Picture struct {
	Source
	View  View
	Image *image.RGBA
	// Side is the DataModel that it is of.
	Side event.Side
	// Labels describes what a schematic names, and Route is the service that captured a viewport.
	Labels []target.Label
	Route  string
	// Headless tells of a viewport that nothing rendered, which shows a schematic instead.
	Headless bool
}

// Picture captures Studio's viewport, or draws the simulator's game, in which no time passes.
// With no playtest, the simulator draws the files as they are now.
func (d *Desk) Picture(ctx context.Context, id string, shot Shot) (picture Picture, err error) {
	s, err := d.stage(ctx, id)
	if err != nil {
		return Picture{}, err
	}
	if w, inStudio := s.(*window); inStudio {
		picture, err = w.picture(ctx, shot)
	} else {
		picture, err = d.sim.picture(ctx, shot)
	}
	picture.Source = s.source()
	return picture, err
}

func (w *window) picture(ctx context.Context, shot Shot) (Picture, error) {
	if cmp.Or(shot.View, Viewport) != Viewport || shot.Look != (target.Look{Player: shot.Player}) {
		return Picture{}, &diag.Diagnostic{
			Message: "Studio shows only its viewport, since maps and screens are drawn by the simulator",
			Fix:     "Ask for the viewport alone, or use the studio id sim.",
		}
	}
	patience := cmp.Or(shot.Patience, capturePatience)
	return within(ctx, 2*(patience+answerPatience), func(ctx context.Context) (Picture, error) {
		// What Studio has is still worth a look when the project is broken.
		_ = w.options.CatchUp(ctx, w.Bridge)
		capture, err := w.Capture(ctx, shot.Player, patience)
		return Picture{View: Viewport, Image: capture.RGBA, Side: capture.Side, Route: capture.Route, Headless: w.Edit.Info().Headless}, err
	})
}

func (s *simulator) picture(ctx context.Context, shot Shot) (Picture, error) {
	picture, look := Picture{View: cmp.Or(shot.View, Map), Side: event.Server}, shot.Look
	screen := picture.View == Screen
	switch {
	case picture.View != Map && picture.View != Screen:
		return picture, &diag.Diagnostic{Message: "the simulator renders nothing, so it has no viewport", Fix: "Ask for the map or the screen, or connect Studio."}
	case screen && look != (target.Look{Player: look.Player}):
		return picture, &diag.Diagnostic{Message: "a screen has no middle and no radius", Fix: "Leave those out, or ask for the map."}
	}
	var sketch *target.Drawing
	_, err := s.do(ctx, func() (err error) {
		if s.game == nil {
			picture.Side = event.Edit
			sketch, err = s.sketchFiles(look, screen)
			return err
		}
		if screen || len(s.game.State().Players) > 0 {
			picture.Side = event.Client
		}
		look.Player, err = s.game.PlayerFor(picture.Side, look.Player)
		if err == nil {
			sketch, err = s.game.Live().Sketch(look, screen)
		}
		return err
	})
	if err == nil {
		picture.Image, picture.Labels = sketch.Draw(), sketch.Labels()
	}
	return picture, err
}

func (s *simulator) sketchFiles(look target.Look, screen bool) (*target.Drawing, error) {
	if look.Player != "" {
		return nil, ErrNoPlaytest
	}
	files, err := s.options.Load("sim")
	if err != nil {
		return nil, err
	}
	return simtarget.SketchPlace(files.Place, look, screen)
}
