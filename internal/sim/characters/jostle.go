package characters

import (
	"cmp"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Characters slide round each other. They cannot shove each other aside as they do in
// Roblox, so one that has been stuck for a moment squeezes past instead.

const (
	stuckSeconds, squeezeSeconds = 0.5, 0.5
	// sameSpot is the distance within which two characters, such as those that spawn together, have no sides to bump.
	sameSpot = 0.05
	// maxGap is the furthest apart that two characters bump, and covers what another has walked since the crowd was sorted.
	maxGap = 4
)

// jostling is what a humanoid knows of its place in the crowd.
type jostling struct {
	present, solid bool
	// at is where its root is, even while a pose is waiting. depth is that of the root, from front to back.
	at           geometry.Vec
	depth        float64
	stuckFor     float64
	squeezeUntil engine.Ticks
}

// spot is a humanoid, and its X when the crowd was sorted.
type spot struct {
	x float64
	h *humanoid
}

func (h *humanoid) setPresent(present bool) {
	if h.present == present {
		return
	}
	h.present = present
	all := crowdOf(h.self.Side())
	all.sortedAt = -1
	if present {
		all.present = append(all.present, spot{h: h})
	} else {
		all.present = slices.DeleteFunc(all.present, func(each spot) bool { return each.h == h })
	}
}

func (h *humanoid) squeezing() bool { return h.self.World().Now() < h.squeezeUntil }

func (h *humanoid) noteProgress(stuck bool, seconds float64) {
	if !stuck {
		h.stuckFor = max(h.stuckFor-seconds, 0)
		return
	}
	h.stuckFor += seconds
	if h.stuckFor >= stuckSeconds {
		h.squeezeUntil = h.self.World().Now() + engine.TicksOf(squeezeSeconds)
	}
}

func (c *crowd) sort() {
	if frame := c.workspace.World().Frames(); c.sortedAt != frame {
		c.sortedAt = frame
		for n := range c.present {
			c.present[n].x = c.present[n].h.at.X
		}
		slices.SortFunc(c.present, func(a, b spot) int { return cmp.Compare(a.x, b.x) })
	}
}

// avoid returns what is left of a humanoid's move once it goes round the others, and whether it met any.
func (c *crowd) avoid(h *humanoid, move geometry.Vec, seconds float64) (left geometry.Vec, bumped bool) {
	if len(c.present) < 2 || move == (geometry.Vec{}) {
		return move, false
	}
	c.sort()
	reach := maxGap + move.Length()
	first, _ := slices.BinarySearchFunc(c.present, h.at.X-reach, func(each spot, x float64) int { return cmp.Compare(each.x, x) })
	for _, each := range c.present[first:] {
		if each.x > h.at.X+reach {
			break
		}
		other := each.h
		apart := other.at.Sub(h.at)
		if math.Abs(apart.Z) > reach || other == h || !other.solid || other.root == nil || math.Abs(apart.Y) > h.body.Height-h.body.Step {
			continue
		}
		// A little less than face to face, so that MoveTo reaches a point that another stands on.
		gap := min(float64((h.depth+other.depth)*0.49), maxGap/2)
		distance, towards := apart.Flat().Length(), apart.Flat().Unit()
		excess := move.Dot(towards) - max(distance-gap, 0) - max(float64(other.latestVelocity().Dot(towards)*seconds), 0)
		if excess <= 1e-6 || distance < sameSpot || math.Abs(apart.Cross(move.Unit()).Y) >= gap || !c.collide(h, other) {
			continue
		}
		aside := towards.Cross(geometry.Up)
		if move.Dot(aside) < 0 {
			aside = aside.Scale(-1)
		}
		length := move.Length()
		move = move.Sub(towards.Scale(excess)).Add(aside.Scale(excess / 2))
		move, bumped = move.Unit().Scale(min(move.Length(), length)), true
	}
	return move, bumped
}

func (h *humanoid) latestVelocity() geometry.Vec {
	if h.follower != nil {
		return h.follower.pose.motion.velocity
	}
	return h.motion.velocity
}

func (c *crowd) collide(a, b *humanoid) bool { return space.Of(c.workspace).Collide(a.root, b.root) }
