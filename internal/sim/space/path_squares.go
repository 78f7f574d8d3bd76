package space

import (
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// A long search crosses each empty square of floor in one step, and not cell by cell. The squares
// are those of a quadtree, so a baseplate costs a few thousand steps, and NoPath means that there is none.

const (
	// squaresAfter is how many cells come first, since they give shorter paths.
	squaresAfter = 2000
	// A square is 1<<shift cells wide. Each has one way in, so larger ones would make detours.
	minSquareShift, maxSquareShift = 2, 5
)

type squareKey struct {
	at     gridPoint
	shift  int
	height float64
}

// square has one flat floor and nothing else. The floor may end inside it.
type square struct {
	first   gridPoint // its lowest cell
	cells   int
	floor   *Part
	crossed bool
}

// squareAt returns the largest empty square that has a cell, or nil.
func (x *search) squareAt(at gridPoint, height float64) (largest *square) {
	for shift := minSquareShift; shift <= maxSquareShift; shift++ {
		key := squareKey{gridPoint{at.x >> shift, at.z >> shift}, shift, height}
		found, known := x.squares[key]
		if !known {
			found = x.emptySquare(key)
			x.squares[key] = found
		}
		if found == nil {
			break
		}
		largest = found
	}
	return largest
}

func (x *search) emptySquare(key squareKey) *square {
	s := &square{first: gridPoint{key.at.x << key.shift, key.at.z << key.shift}, cells: 1 << key.shift}
	middle := float64(float64(s.cells-1) / 2)
	centre := x.pointAt(float64(s.first.x)+middle, float64(s.first.z)+middle, key.height)
	half := float64((middle + 1) * cell)
	bounds := x.reach(centre, half, 0, 0)
	// The goal and the links need cells around them.
	isNear := func(point geometry.Vec) bool {
		way := point.Sub(centre).Abs()
		return max(way.X, way.Z) <= half+x.Radius+2*cell && way.Y <= x.Height
	}
	if isNear(x.goal.feet) || slices.ContainsFunc(x.links, func(link Link) bool { return isNear(link.From) }) {
		return nil
	}
	near := x.around(centre, half+cell*jumpReach, agentLift, agentMaxDrop+agentStep)
	if len(near.regions) > 0 {
		return nil
	}
	if floor, isEmpty := x.levelFloor(near, bounds); isEmpty {
		s.floor = floor
	} else if len(near.solids) == 1 && near.solids[0].Shape.Aligned() && near.solids[0].bounds.Max.Y == key.height {
		s.floor = near.solids[0] // there is nothing to jump to from its edge
	} else {
		return nil
	}
	return s
}

// crossSquare offers what lies around the square that a node is in. It returns false if that is none.
func (x *search) crossSquare(n *node) bool {
	s := x.squareAt(x.cellOf(n.feet), n.feet.Y)
	if s == nil {
		return false
	} else if s.crossed {
		return true
	}
	s.crossed = true
	top := s.floor.bounds
	low := x.pointAt(float64(s.first.x), float64(s.first.z), n.feet.Y).Max(top.Min)
	high := x.pointAt(float64(s.first.x+s.cells-1), float64(s.first.z+s.cells-1), n.feet.Y).Min(top.Max)
	x.noteIfNearest(&node{spot: spot{x.goal.feet.Max(low).Min(high), n.cost, n.label}, action: "Walk", from: n})

	for _, outside := range [...]int{-1, s.cells} {
		x.offerSide(n, s, gridPoint{s.first.x + outside, s.first.z}, gridPoint{z: 1})
		x.offerSide(n, s, gridPoint{s.first.x, s.first.z + outside}, gridPoint{x: 1})
	}
	return true
}

// offerSide offers a row of cells beside a square. Of those in another square it offers only the most promising.
func (x *search) offerSide(n *node, s *square, first, along gridPoint) {
	var best spot
	var bestSquare *square
	bestEstimate := math.Inf(1)
	flush := func() {
		if !math.IsInf(bestEstimate, 1) {
			x.offer(n, best, "Walk", float64(best.feet.Sub(n.feet).Length()*best.cost))
		}
		bestEstimate = math.Inf(1)
	}
	for count := range s.cells {
		at := gridPoint{first.x + count*along.x, first.z + count*along.z}
		feet := x.pointAt(float64(at.x), float64(at.z), n.feet.Y)
		if point := geometry.Around(feet, geometry.Vec{}); !s.floor.bounds.Holds(&point) {
			continue
		}
		if !bestSquare.has(at) {
			flush()
			bestSquare = x.squareAt(at, n.feet.Y)
		}
		if bestSquare != nil && bestSquare.crossed {
			continue
		}
		estimate := feet.Sub(n.feet).Length() + feet.Sub(x.goal.feet).Length()
		if there, ok := x.spotOn(surroundings{}, feet, s.floor); ok && estimate < bestEstimate {
			best = there
			bestEstimate = estimate
		}
	}
	flush()
}

// has accepts nil.
func (s *square) has(at gridPoint) bool {
	return s != nil && at.x >= s.first.x && at.x < s.first.x+s.cells && at.z >= s.first.z && at.z < s.first.z+s.cells
}
