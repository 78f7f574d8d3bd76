package space

import (
	"container/heap"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

const (
	// maxPathSpan is Roblox's limit on the straight line between a path's ends.
	maxPathSpan = 3000
	// maxExplored bounds a search that finds nothing.
	maxExplored = 60_000
	// heuristicWeight weighs the distance that is left, for a much smaller search and a path at most that much longer.
	heuristicWeight = 1.2
	// jumpCost is the detour, in studs, that is worth one jump less.
	jumpCost = 8
)

// Waypoint is a point of a path, with how it is reached from the one before: Walk, Jump or Custom.
type Waypoint struct {
	Position      geometry.Vec
	Action, Label string

	wasClear bool
}

// Link is a way from one point to another that takes no walking.
type Link struct {
	From, To geometry.Vec
	Label    string
}

type node struct {
	spot
	action          string
	from            *node
	spent, estimate float64
	serial          int
	done            bool
}

type nodeKey struct{ x, y, z int32 }

// frontier is a heap, by estimate and then by age.
type frontier []*node

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(a, b int) { f[a], f[b] = f[b], f[a] }
func (f *frontier) Push(n any)   { *f = append(*f, n.(*node)) }

func (f frontier) Less(a, b int) bool {
	return f[a].estimate < f[b].estimate || f[a].estimate == f[b].estimate && f[a].serial < f[b].serial
}

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// search is A* on a grid that is laid out from the start as far as it is needed, with any number of floors.
type search struct {
	*navigator
	start, goal spot
	target      geometry.Vec // as it was asked for
	links       []Link
	weight      float64
	open        frontier
	best        map[nodeKey]*node
	serial      int
}

// FindPath returns the waypoints from one point to another, or none if there is no way.
func (s *Space) FindPath(agent Agent, from, to geometry.Vec, links []Link) []Waypoint {
	if !(to.Sub(from).Length() <= maxPathSpan) {
		return nil
	}
	v := s.navigator(agent)
	if !s.HasFloor() {
		return v.spaced([]*node{{spot: spot{feet: from}, action: "Walk"}, {spot: spot{feet: to}, action: "Walk"}})
	}
	start, found := v.ground(from)
	goal, foundGoal := v.ground(to)
	if !foundGoal || !found && start.label == "" { // One may start where it is forbidden to go.
		return nil
	}
	x := &search{navigator: v, start: start, goal: goal, target: to, weight: heuristicWeight, best: map[nodeKey]*node{}}
	for name := range agent.Costs {
		x.weight = min(x.weight, heuristicWeight*agent.Cost(name))
	}
	for _, link := range links {
		first, fromFound := v.ground(link.From)
		last, toFound := v.ground(link.To)
		if fromFound && toFound && !math.IsInf(agent.Cost(link.Label), 1) {
			x.links = append(x.links, Link{first.feet, last.feet, link.Label})
		}
	}
	var nodes []*node
	for n := x.run(); n != nil; n = n.from {
		nodes = append(nodes, n)
	}
	slices.Reverse(nodes)
	waypoints := v.spaced(v.straightened(nodes))
	for n := range waypoints {
		waypoints[n].wasClear = v.clear(waypoints, n)
	}
	return waypoints
}

func (x *search) keyOf(feet geometry.Vec) nodeKey {
	from := feet.Sub(x.start.feet)
	return nodeKey{int32(math.Round(from.X / cell)), int32(math.Round(from.Y)), int32(math.Round(from.Z / cell))}
}

func (x *search) offer(from *node, at spot, action string, cost float64) {
	key := x.keyOf(at.feet)
	spent := cost
	if from != nil {
		spent += from.spent
	}
	if old := x.best[key]; old != nil {
		if old.done || old.spent <= spent {
			return
		}
		old.done = true
	}
	x.serial++
	n := &node{spot: at, action: action, from: from, spent: spent, serial: x.serial}
	n.estimate = spent + float64(x.weight*at.feet.Sub(x.goal.feet).Length())
	x.best[key] = n
	heap.Push(&x.open, n)
}

var compass = [...]geometry.Vec{
	{X: cell}, {Z: cell}, {X: -cell}, {Z: -cell}, {X: cell, Z: cell}, {X: -cell, Z: cell}, {X: -cell, Z: -cell}, {X: cell, Z: -cell},
}

// run returns the last node of a path, or nil.
func (x *search) run() *node {
	x.offer(nil, x.start, "Walk", 0)
	for explored := 0; len(x.open) > 0 && explored < maxExplored; {
		n := heap.Pop(&x.open).(*node)
		if n.done {
			continue
		}
		n.done = true
		explored++
		if last := x.finish(n); last != nil {
			return last
		}
		x.expand(n)
	}
	return nil
}

func (x *search) expand(n *node) {
	near := x.nearby(n.feet)
	room := x.wide
	if n.feet.Sub(x.start.feet).Length() < x.wide.Radius-cell {
		room = x.narrow // to get away from a wall that it starts against
	}
	var far *surroundings
	for _, step := range compass {
		if seen := x.best[x.keyOf(n.feet.Add(step))]; seen != nil && seen.done && len(near.solids) == 1 {
			continue
		}
		if at, ok := x.walk(near, n.feet, step, room); ok {
			x.offer(n, at, "Walk", float64(at.feet.Sub(n.feet).Length()*at.cost))
		} else if x.CanJump && at.label == "" { // and not merely forbidden
			if far == nil {
				found := x.around(n.feet, cell*jumpReach, agentLift, agentMaxDrop+agentStep)
				far = &found
			}
			x.jumps(*far, n.feet, step, func(at spot) {
				x.offer(n, at, "Jump", jumpCost+float64(at.feet.Sub(n.feet).Length()*at.cost))
			})
		}
	}
	for _, link := range x.links {
		if way := link.From.Sub(n.feet); way.Length() <= cell && x.reaches(n.feet, link.From, x.narrow, math.MaxFloat64) {
			entrance := &node{spot: spot{link.From, n.cost, n.label}, action: "Walk", from: n, spent: n.spent + way.Length()}
			x.offer(entrance, spot{link.To, 1, link.Label}, "Custom", float64(link.To.Sub(link.From).Length()*x.Cost(link.Label)))
		}
	}
}

// finish returns the last node of a path if a node is as good as at the goal, and otherwise nil.
// A goal in or against something is reached by standing beside that.
func (x *search) finish(n *node) *node {
	way := x.goal.feet.Sub(n.feet)
	if way.Flat().Length() > x.wide.Radius+2*cell || math.Abs(way.Y) > x.Height {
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

// straightened drops the nodes that a straight walk can do without.
func (v *navigator) straightened(nodes []*node) []*node {
	var kept []*node
	for at := 0; at < len(nodes); {
		kept = append(kept, nodes[at])
		span := 1
		if at+1 < len(nodes) && nodes[at+1].action == "Walk" {
			for at+span+1 < len(nodes) && nodes[at+span+1].action == "Walk" && nodes[at+span+1].cost == nodes[at+1].cost {
				span++
			}
		}
		for span > 1 && !v.reaches(nodes[at].feet, nodes[at+span].feet, v.full, nodes[at+span].cost) {
			span = span * 3 / 4
		}
		at += span
	}
	return kept
}

// minSpacing bounds how many waypoints a path can have.
const minSpacing = 0.25

func (v *navigator) spaced(nodes []*node) []Waypoint {
	var waypoints []Waypoint
	for at, n := range nodes {
		if at > 0 && n.action == "Walk" && v.Spacing > 0 {
			from, last := nodes[at-1].feet, nodes[at-1].feet
			way := n.feet.Sub(from)
			for piece, pieces := 1.0, math.Ceil(way.Flat().Length()/max(v.Spacing, minSpacing)); piece < pieces; piece++ {
				between := spot{feet: from.Add(way.Scale(piece / pieces)), label: n.label}
				if found, ok := v.line(last, between.feet, v.sole, math.MaxFloat64); ok {
					between = found
				}
				last = between.feet
				waypoints = append(waypoints, Waypoint{Position: between.feet, Action: "Walk", Label: between.label})
			}
		}
		label := n.label
		if n.action == "Jump" {
			label = "Jump"
		}
		waypoints = append(waypoints, Waypoint{Position: n.feet, Action: n.action, Label: label})
	}
	return waypoints
}

func (v *navigator) clear(waypoints []Waypoint, n int) bool {
	from := waypoints[n].Position
	if n > 0 && waypoints[n].Action == "Walk" {
		from = waypoints[n-1].Position
	}
	return v.reaches(from, waypoints[n].Position, v.narrow, math.MaxFloat64)
}

// FirstBlocked returns the first waypoint from an index on that can no longer be reached as it was, or -1.
func (s *Space) FirstBlocked(agent Agent, waypoints []Waypoint, from int) int {
	v := s.navigator(agent)
	for n := from; n < len(waypoints); n++ {
		if waypoints[n].wasClear && !v.clear(waypoints, n) {
			return n
		}
	}
	return -1
}
