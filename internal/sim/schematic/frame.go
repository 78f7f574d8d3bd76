package schematic

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

const (
	mapWidth, mapHeight = 1024, 768
	// A part this wide both ways, in studs, is ground, and need not be in view as a whole.
	groundWidth = 100
	// A game that spreads further than this is shown around its player.
	widestWhole, aroundPlayer = 400, 60
	leastRadius               = 16
	// MaxRadius is the most studs that a map can be asked to reach.
	MaxRadius = 1e5
)

// plot is the part of a map's picture that shows the world.
var plot = box{Min: pt(56, 32), Max: pt(mapWidth-8, mapHeight-keyHeight-20)}

// frame takes studs to pixels. X runs right and Z down, so Roblox's forward is up.
type frame struct {
	centre geometry.Vec
	scale  float64 // pixels in a stud
}

func (f frame) place(v geometry.Vec) point {
	return plot.Centre().Add(pt(v.X-f.centre.X, v.Z-f.centre.Z).Scale(f.scale))
}

func (f frame) area(b geometry.Bounds) box { return box{Min: f.place(b.Min), Max: f.place(b.Max)} }

// gridStep returns the studs between grid lines.
func (f frame) gridStep() float64 { return roundUp(56/f.scale, 1, 2, 5) }

// roundUp returns the least of some digits, times a power of ten, that is no less than x.
func roundUp(x float64, digits ...float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, digit := range digits {
			if step := float64(digit * power); !(step < x) {
				return step
			}
		}
	}
}

func frameAround(centre geometry.Vec, radius float64) frame {
	return frame{centre, plot.Size().Y / 2 / radius}
}

// frameOf fits some bounds. It moves in steps, so that a small change in the
// game is a small change in the picture, and not a shift of all of it.
func frameOf(b geometry.Bounds) frame {
	size := b.Size()
	radius := max(size.Z, size.X*plot.Size().Y/plot.Size().X) * 0.55
	f := frameAround(b.Centre(), roundUp(min(max(radius, leastRadius), MaxRadius), 1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.4, 8))
	step := f.gridStep() / 2
	snap := func(x float64) float64 { return float64(math.Round(x/step) * step) }
	f.centre = geometry.Vec{X: snap(f.centre.X), Z: snap(f.centre.Z)}
	return f
}

// extent gathers bounds. Its zero value holds nothing.
type extent struct {
	geometry.Bounds
	any bool
}

func (e *extent) add(b geometry.Bounds) {
	if !e.any {
		e.Bounds, e.any = b, true
	}
	e.Bounds = e.Union(b)
}

func (e *extent) addPoint(at geometry.Vec) { e.add(geometry.Bounds{Min: at, Max: at}) }

func (e *extent) width() float64 { return max(e.Size().X, e.Size().Z) }

// chooseFrame shows everything but the edges of the ground, or if that is too much, the player's surroundings.
func (s *contents) chooseFrame(player *character, trails []trail) frame {
	var ground, rest extent
	for _, each := range s.solids {
		if size := each.bounds.Size(); min(size.X, size.Z) >= groundWidth {
			ground.add(each.bounds)
		} else {
			rest.add(each.bounds)
		}
	}
	for _, f := range s.characters {
		rest.addPoint(f.at)
	}
	for _, t := range trails {
		for _, step := range t.steps {
			rest.addPoint(step.At)
		}
	}
	switch {
	case !rest.any:
		return frameOf(ground.Bounds)
	case player == nil || rest.width() <= widestWhole:
		return frameOf(rest.Bounds)
	}
	near := extent{geometry.Around(player.at, geometry.Vec{}).Grown(aroundPlayer), true}
	for _, t := range trails {
		for n := len(t.steps) - 1; n >= 0 && t.player == player.player; n-- {
			wider := near
			wider.addPoint(t.steps[n].At)
			if wider.width() > widestWhole {
				break
			}
			near = wider
		}
	}
	return frameOf(near.Bounds)
}
