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
	// sortFrames is for how long the order of a crowd will do.
	sortFrames = 6
)

// jostling is what a humanoid knows of its place in the crowd.
type jostling struct {
	present, solid bool
	// at is where its root is, unless a pose is waiting. depth is that of the root, from front to back.
	at           geometry.Vec
	depth        float64
	stuckFor     float64
	squeezeUntil engine.Ticks
}

// spot is a humanoid, and where it was when the crowd was sorted.
type spot struct {
	at geometry.Vec
	h  *humanoid
}

func (h *humanoid) setPresent(present bool) {
	if h.present == present {
		return
	}
	h.present = present
	all := crowdOf(h.self.Side())
	all.sortAt = 0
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
	if frame := c.workspace.World().Frames(); frame >= c.sortAt {
		c.sortAt = frame + sortFrames
		for n, each := range c.present {
			c.present[n].at, _ = each.h.latest()
		}
		slices.SortFunc(c.present, func(a, b spot) int { return cmp.Compare(a.at.X, b.at.X) })
	}
}

// avoid returns what is left of a humanoid's move once it goes round the others, and whether it met any.
func (c *crowd) avoid(h *humanoid, move geometry.Vec, seconds float64) (left geometry.Vec, bumped bool) {
	if len(c.present) < 2 || move == (geometry.Vec{}) {
		return move, false
	}
	c.sort()
	reach := maxGap + move.Length()
	first, _ := slices.BinarySearchFunc(c.present, h.at.X-reach, func(each spot, x float64) int { return cmp.Compare(each.at.X, x) })
	for _, each := range c.present[first:] {
		if each.at.X > h.at.X+reach {
			break
		}
		other := each.h
		if math.Abs(each.at.Z-h.at.Z) > reach || other == h || !other.solid || other.root == nil {
			continue
		}
		at, velocity := other.latest()
		apart := at.Sub(h.at)
		if math.Abs(apart.Y) > h.body.Height-h.body.Step {
			continue
		}
		// A little less than face to face, so that MoveTo reaches a point that another stands on.
		gap := min(float64((h.depth+other.depth)*0.49), maxGap/2)
		distance, towards := apart.Flat().Length(), apart.Flat().Unit()
		excess := move.Dot(towards) - max(distance-gap, 0) - max(float64(velocity.Dot(towards)*seconds), 0)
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

// latest returns where the root is and its velocity, and leaves a pose that is waiting to wait.
func (h *humanoid) latest() (at, velocity geometry.Vec) {
	if f := h.follower; f != nil {
		return geometry.VecOf(f.pose.at.Position), f.pose.motion.velocity
	}
	return h.at, h.motion.velocity
}

func (c *crowd) collide(a, b *humanoid) bool { return space.Of(c.workspace).Collide(a.root, b.root) }
