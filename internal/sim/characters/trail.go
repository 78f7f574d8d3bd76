package characters

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
)

const (
	// maxTrail is how many turns a trail keeps. Past it, the older half is forgotten.
	maxTrail = 2048
	// trailSlack is how far, in studs, a step may be off a line and still count as on it.
	trailSlack = 0.02
)

// Footprint is a point of the way that a player's characters have gone, with no height.
type Footprint struct {
	At geometry.Vec
	// Leapt tells that the character was put here, and did not walk.
	Leapt bool
}

// trail is the state of a client's DataModel.
type trail []Footprint

func (t *trail) add(from, to geometry.Vec) {
	from, to = from.Flat(), to.Flat()
	if len(*t) >= maxTrail {
		*t = slices.Delete(*t, 0, maxTrail/2)
	}
	if len(*t) == 0 || (*t)[len(*t)-1].At != from {
		*t = append(*t, Footprint{from, true})
	}
	if from == to {
		return
	}
	if last := len(*t) - 1; last > 0 && !(*t)[last].Leapt {
		heading, step := from.Sub((*t)[last-1].At).Unit(), to.Sub(from)
		if heading.Dot(step) > 0 && heading.Cross(step).Length() < trailSlack {
			*t = (*t)[:last]
		}
	}
	*t = append(*t, Footprint{At: to})
}

// TrailOf returns where a client's player has been, oldest first. The result is a copy.
func TrailOf(client *engine.Side) []Footprint {
	return slices.Clone(*engine.StateOf[trail](client.Game))
}
