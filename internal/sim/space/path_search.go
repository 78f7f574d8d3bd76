package space

import (
	"container/heap"
	"math"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

const (
	// maxExplored bounds a search that finds nothing.
	maxExplored = 60_000
	// heuristicWeight weighs the distance that is left, for a much smaller search and a path at most that much longer.
	heuristicWeight = 1.2
	// jumpCost is the detour, in studs, that is worth one jump less.
	jumpCost = 8
	// A tile is 1<<tileShift cells wide.
	tileShift = 3
	tileCells = 1 << tileShift
	// storey is the range of heights that share one query of the space.
	storey = 8
)

type node struct {
	spot
	action string
	from   *node
	spent  float64
	done   bool
	// level is its height above the start in whole studs, and next is the node of another level in its cell.
	level int
	next  *node
}

type candidate struct {
	estimate float64
	serial   int
	*node
}

// frontier is a heap, by estimate and then by age. Its Push and Pop take no value, which would be allocated.
type frontier []candidate

func (f *frontier) Len() int      { return len(*f) }
func (f *frontier) Swap(a, b int) { (*f)[a], (*f)[b] = (*f)[b], (*f)[a] }
func (f *frontier) Push(any)      {}

func (f *frontier) Less(a, b int) bool {
	first, second := &(*f)[a], &(*f)[b]
	return first.estimate < second.estimate || first.estimate == second.estimate && first.serial < second.serial
}

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last.node
}

// gridPoint counts cells, tiles or squares from the start.
type gridPoint struct{ x, z int }

// tile is a few cells, with all that a walk or a jump from them could meet.
type tile struct {
	at      gridPoint
	nodes   [tileCells * tileCells]*node
	storeys []tileStorey
}

type tileStorey struct {
	number int
	surroundings
}

// search is A* on a grid that is laid out from the start as far as it is needed, with any number of floors.
type search struct {
	*navigator
	start, goal spot
	hasGoal     bool         // false if one cannot stand there
	target      geometry.Vec // as it was asked for
	links       []Link
	weight      float64
	open        frontier
	serial      int

	tiles    map[gridPoint]*tile
	lastTile *tile
	squares  map[squareKey]*square
	// nearest is the node that is nearest to the goal so far.
	nearest              *node
	nearestLeft          float64
	scratch, jumpScratch solids
}

func newSearch(v *navigator, start, goal spot, target geometry.Vec) *search {
	x := &search{
		navigator: v, start: start, goal: goal, target: target, weight: heuristicWeight,
		tiles: map[gridPoint]*tile{}, squares: map[squareKey]*square{}, nearestLeft: math.Inf(1),
	}
	for name := range v.Costs {
		x.weight = min(x.weight, heuristicWeight*v.Cost(name))
	}
	return x
}

func rounded(number float64) int { return int(math.Floor(number + 0.5)) }

func (x *search) cellOf(feet geometry.Vec) gridPoint {
	return gridPoint{rounded(float64((feet.X - x.start.feet.X) / cell)), rounded(float64((feet.Z - x.start.feet.Z) / cell))}
}

func (x *search) pointAt(cellX, cellZ, height float64) geometry.Vec {
	return geometry.Vec{X: x.start.feet.X + float64(cellX*cell), Y: height, Z: x.start.feet.Z + float64(cellZ*cell)}
}

func (x *search) tileOf(at gridPoint) *tile {
	at = gridPoint{at.x >> tileShift, at.z >> tileShift}
	if x.lastTile == nil || x.lastTile.at != at {
		x.lastTile = x.tiles[at]
		if x.lastTile == nil {
			x.lastTile = &tile{at: at}
			x.tiles[at] = x.lastTile
		}
	}
	return x.lastTile
}

// slotOf returns where the best node of a point is kept, and the point's level.
func (x *search) slotOf(feet geometry.Vec) (**node, int) {
	at, level := x.cellOf(feet), rounded(feet.Y-x.start.feet.Y)
	slot := &x.tileOf(at).nodes[at.x&(tileCells-1)*tileCells+at.z&(tileCells-1)]
	for *slot != nil && (*slot).level != level {
		slot = &(*slot).next
	}
	return slot, level
}

// farFrom returns at least all that a walk or a jump from a point could meet.
func (x *search) farFrom(feet geometry.Vec) surroundings {
	t, number := x.tileOf(x.cellOf(feet)), rounded(float64(feet.Y/storey))
	for _, known := range t.storeys {
		if known.number == number {
			return known.surroundings
		}
	}
	const middle = (tileCells - 1) / 2.0
	centre := x.pointAt(float64(t.at.x*tileCells)+middle, float64(t.at.z*tileCells)+middle, float64(number*storey))
	far := x.around(centre, cell*(tileCells/2+jumpReach), 4*agentStep+storey/2, agentMaxDrop+agentStep+storey/2)
	t.storeys = append(t.storeys, tileStorey{number, far})
	return far
}

func (x *search) offer(from *node, at spot, action string, cost float64) {
	spent := cost
	if from != nil {
		spent += from.spent
	}
	slot, level := x.slotOf(at.feet)
	var next *node
	if old := *slot; old != nil {
		if old.done || old.spent <= spent {
			return
		}
		old.done = true
		next = old.next
	}
	*slot = &node{spot: at, action: action, from: from, spent: spent, level: level, next: next}
	x.serial++
	x.open = append(x.open, candidate{spent + float64(x.weight*at.feet.Sub(x.goal.feet).Length()), x.serial, *slot})
	heap.Push(&x.open, nil)
}

func (x *search) noteIfNearest(n *node) {
	if left := n.feet.Sub(x.goal.feet).Length(); left < x.nearestLeft {
		x.nearest = n
		x.nearestLeft = left
	}
}

var compass = [...]geometry.Vec{
	{X: cell}, {Z: cell}, {X: -cell}, {Z: -cell}, {X: cell, Z: cell}, {X: -cell, Z: cell}, {X: -cell, Z: -cell}, {X: cell, Z: -cell},
}

// run returns the last node of a path to the goal or as near as it came, and the name of a PathStatus.
func (x *search) run() (*node, string) {
	x.offer(nil, x.start, "Walk", 0)
	for explored := 0; len(x.open) > 0; {
		n := heap.Pop(&x.open).(*node)
		if n.done {
			continue
		}
		n.done = true
		if last := x.finish(n); last != nil {
			return last, "Success"
		}
		x.noteIfNearest(n)
		explored++
		if explored == maxExplored {
			return x.nearest, "ClosestOutOfRange"
		}
		if explored < squaresAfter || !x.crossSquare(n) {
			x.expand(n)
		}
	}
	return x.nearest, "ClosestNoPath"
}

func (x *search) expand(n *node) {
	far := x.farFrom(n.feet)
	near := far.within(x.reach(n.feet, cell*math.Sqrt2, 4*agentStep, 4*agentStep), x.scratch)
	x.scratch = near.solids
	room := x.wide
	if n.feet.Sub(x.start.feet).Length() < x.wide.Radius-cell {
		room = x.narrow // to get away from a wall that it starts against
	}
	floor, isEmpty := x.levelFloor(near, BodySize{Radius: x.wide.Radius + cell, Height: x.Height}.Whole(n.feet))
	var blocked [len(compass)]geometry.Vec
	toJump := blocked[:0]
	for _, step := range compass {
		if isEmpty {
			if slot, _ := x.slotOf(n.feet.Add(step)); *slot != nil && (*slot).done {
				continue
			}
		}
		var at spot
		var ok bool
		switch {
		case isEmpty:
			at, ok = x.spotOn(near, n.feet.Add(step), floor)
		case floor != nil:
			at, ok = x.walkOn(floor, near, n.feet, step, room)
		default:
			at, ok = x.walk(near, n.feet, step, room)
		}
		if ok {
			x.offer(n, at, "Walk", float64(at.feet.Sub(n.feet).Length()*at.cost))
		} else if x.CanJump && at.label == "" { // and not merely forbidden
			toJump = append(toJump, step)
		}
	}
	if len(toJump) > 0 {
		x.offerJumps(n, near, far, toJump)
	}
	for _, link := range x.links {
		if way := link.From.Sub(n.feet); way.Length() <= cell && x.reaches(n.feet, link.From, x.narrow, math.MaxFloat64) {
			entrance := &node{spot: spot{link.From, n.cost, n.label}, action: "Walk", from: n, spent: n.spent + way.Length()}
			x.offer(entrance, spot{link.To, 1, link.Label}, "Custom", float64(link.To.Sub(link.From).Length()*x.Cost(link.Label)))
		}
	}
}

func (x *search) offerJumps(n *node, near, far surroundings, steps []geometry.Vec) {
	lift, hasRoom := x.headroom(near, n.feet)
	if !hasRoom {
		return
	}
	far = far.within(x.reach(n.feet, cell*jumpReach, 4*agentStep, agentMaxDrop+agentStep), x.jumpScratch)
	x.jumpScratch = far.solids
	for _, step := range steps {
		x.jumps(far, n.feet, step, lift, func(at spot) {
			x.offer(n, at, "Jump", jumpCost+float64(at.feet.Sub(n.feet).Length()*at.cost))
		})
	}
}

// finish returns the last node of a path if a node is as good as at the goal, and otherwise nil.
// A goal in or against something is reached by standing beside that.
func (x *search) finish(n *node) *node {
	way := x.goal.feet.Sub(n.feet)
	if !x.hasGoal || way.Flat().Length() > x.wide.Radius+2*cell || math.Abs(way.Y) > x.Height {
		return nil
	}
	if way.Flat().Length() <= x.wide.Radius+cell && x.reaches(n.feet, x.goal.feet, x.narrow, math.MaxFloat64) {
		return &node{spot: x.goal, action: "Walk", from: n}
	}
	near := x.nearby(x.goal.feet)
	body := x.narrow.torso(x.goal.feet)
	in := near.overlapping(body)
	if in == nil {
		return nil
	}
	eye := n.feet.Raised(float64(x.Height / 2))
	hit, blocked := near.sweep(geometry.Around(eye, geometry.Vec{}), x.target.Sub(eye))
	if !blocked || hit.Part.Shape.Contains(x.target) && hit.Time*x.target.Sub(eye).Length() <= x.wide.Radius+cell {
		return n
	}
	return nil
}
