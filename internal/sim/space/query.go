package space

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// Adjacent is how far two parts may go into each other and still only lie side by side.
const Adjacent = 0.0002

// Hit is the first thing that a moving shape meets.
type Hit struct {
	geometry.Hit
	Part *Part
}

// Within returns the parts near some bounds that pass a test, oldest first.
func (s *Space) Within(bounds geometry.Bounds, wanted func(*Part) bool) []*Part {
	s.catchUpWith(everyAssembly)
	s.wakeWithin(bounds)
	return collect(bounds, wanted, &s.still, &s.moving, &s.walking)
}

// nonWalkingWithin is Within for those who want no part of a character that walks.
func (s *Space) nonWalkingWithin(bounds geometry.Bounds, wanted func(*Part) bool) []*Part {
	s.refresh()
	s.wakeWithin(bounds)
	return collect(bounds, wanted, &s.still, &s.moving)
}

func collect(bounds geometry.Bounds, wanted func(*Part) bool, indexes ...*geometry.Index[*Part]) (found []*Part) {
	for _, index := range indexes {
		index.Near(bounds, func(p *Part) {
			if wanted(p) {
				found = append(found, p)
			}
		})
	}
	slices.SortFunc(found, bySerial)
	return found
}

// Overlapping returns the wanted parts that go into a shape by more than a depth, oldest first.
func (s *Space) Overlapping(shape *geometry.Shape, depth float64, wanted func(*Part) bool) []*Part {
	if !shape.Finite() {
		return nil
	}
	return s.Within(shape.Bounds().Grown(max(-depth, 0)), func(p *Part) bool {
		return geometry.Overlap(shape, &p.Shape, depth) && wanted(p)
	})
}

// Cast moves a shape until it meets a wanted part that it did not start in. Of two that it meets at once, the older counts.
func (s *Space) Cast(shape *geometry.Shape, move geometry.Vec, wanted func(*Part) bool) (first Hit, found bool) {
	if !shape.Finite() || !move.Finite() {
		return first, false
	}
	first.Time = 1
	visit := func(p *Part) float64 {
		hit, ok := geometry.Sweep(shape, move, &p.Shape)
		if ok && (!found || hit.Time < first.Time || hit.Time == first.Time && p.serial < first.Part.serial) && wanted(p) {
			first = Hit{hit, p}
			found = true
		}
		return first.Time
	}
	s.catchUpWith(everyAssembly)
	s.wakeAlong(shape.Bounds(), move)
	s.still.Along(shape.Bounds(), move, visit)
	s.moving.Along(shape.Bounds(), move, visit)
	s.walking.Along(shape.Bounds(), move, visit)
	return first, found
}

// Ray is Cast for a point.
func (s *Space) Ray(from, move geometry.Vec, wanted func(*Part) bool) (Hit, bool) {
	point := geometry.Point(from)
	return s.Cast(&point, move, wanted)
}

// maxLifts bounds the search for room above a pile.
const maxLifts = 256

// Clearance returns how far bounds must rise to be clear of the wanted parts.
func (s *Space) Clearance(bounds geometry.Bounds, wanted func(*Part) bool) float64 {
	shape := bounds.Shape()
	for range maxLifts {
		in := s.Overlapping(&shape, skin, wanted)
		if len(in) == 0 {
			break
		}
		shape.Centre.Y += liftOver(shape, &in[0].Shape)
	}
	return shape.Centre.Y - bounds.Centre().Y
}

// liftOver returns how far a shape must rise to rest on one that it is in.
func liftOver(shape geometry.Shape, under *geometry.Shape) float64 {
	above := under.Bounds().Max.Y - shape.Bounds().Min.Y + 1
	shape.Centre.Y += above
	if hit, ok := geometry.Sweep(&shape, geometry.Up.Scale(-above), under); ok {
		return above * (1 - hit.Time)
	}
	return above
}
