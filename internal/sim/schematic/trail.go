package schematic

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

// footprint is a point of the way that a player's characters have gone, with no height.
type footprint struct {
	At geometry.Vec
	// teleported means that the character was put here, and did not walk.
	teleported bool
}

// footprints is the state of a client.
type footprints []footprint

// RecordTrail is the engine.Recorder that keeps the players' paths. Without it a Map shows none.
func RecordTrail(r engine.Record) {
	if step, ok := r.Event.(engine.Walked); ok {
		engine.SideState[footprints](r.Side).add(geometry.VecOf(step.From), geometry.VecOf(step.To))
	}
}

func (t *footprints) add(from, to geometry.Vec) {
	from, to = from.Flat(), to.Flat()
	if len(*t) >= maxTrail {
		*t = slices.Delete(*t, 0, maxTrail/2)
	}
	if len(*t) == 0 || (*t)[len(*t)-1].At != from {
		*t = append(*t, footprint{from, true})
	}
	if from == to {
		return
	}
	if last := len(*t) - 1; last > 0 && !(*t)[last].teleported {
		heading := from.Sub((*t)[last-1].At).Unit()
		step := to.Sub(from)
		if heading.Dot(step) > 0 && heading.Cross(step).Length() < trailSlack {
			*t = (*t)[:last]
		}
	}
	*t = append(*t, footprint{At: to})
}

// trailOf returns a copy of where a player of this server has been, oldest first.
func trailOf(server *engine.Side, player string) []footprint {
	for _, side := range server.World.Sides() {
		if side.Server == server && side.Player == player {
			return slices.Clone(*engine.SideState[footprints](side))
		}
	}
	return nil
}
