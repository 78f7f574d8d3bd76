package space

import (
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// maxPathSpan is Roblox's limit on the straight line between a path's ends.
const maxPathSpan = 3000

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

// FindPath returns the waypoints from one point to another, and the name of a PathStatus.
func (s *Space) FindPath(agent Agent, from, to geometry.Vec, links []Link) ([]Waypoint, string) {
	if !(to.Sub(from).Length() <= maxPathSpan) {
		return nil, "NoPath"
	}
	v := s.navigator(agent)
	if !s.HasFloor() {
		return v.spaced([]*node{{spot: spot{feet: from}, action: "Walk"}, {spot: spot{feet: to}, action: "Walk"}}), "Success"
	}
	start, found := v.ground(from)
	goal, foundGoal := v.ground(to)
	if !foundGoal && !agent.Partial || !found && start.label == "" { // One may start where it is forbidden to go.
		return nil, "NoPath"
	}
	if !foundGoal {
		goal = spot{feet: to}
	}
	x := newSearch(v, start, goal, to)
	x.hasGoal = foundGoal
	for _, link := range links {
		first, fromFound := v.ground(link.From)
		last, toFound := v.ground(link.To)
		if fromFound && toFound && !math.IsInf(agent.Cost(link.Label), 1) {
			x.links = append(x.links, Link{first.feet, last.feet, link.Label})
		}
	}
	last, status := x.run()
	if status != "Success" && !agent.Partial {
		return nil, "NoPath"
	}
	var nodes []*node
	for n := last; n != nil; n = n.from {
		nodes = append(nodes, n)
	}
	slices.Reverse(nodes)
	waypoints := v.spaced(v.straightened(nodes))
	for n := range waypoints {
		waypoints[n].wasClear = v.clear(waypoints, n)
	}
	return waypoints, status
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
