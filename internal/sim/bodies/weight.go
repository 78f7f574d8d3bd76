package bodies

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Stand puts the weight of a character on a point of its floor for one step, and reports whether it did.
// Only a floor that hangs on a constraint feels it, so that others can sleep under a character.
func (w *World) Stand(root, floor *space.Part, point Vec) bool {
	character, b := w.of(root), w.of(floor)
	isLinked := func(p *space.Part) bool { return len(stateOf(p).links) > 0 }
	if character == nil || b == nil || !w.space.HasFloor() || !slices.ContainsFunc(b.assembly.Parts, isLinked) {
		return false
	}
	weight := Vec{Y: -character.mass() * member.NumberOf(w.workspace, "Gravity")}
	if b.movesHere() || w.isServer() {
		w.press(floor.Instance, point, weight)
	} else if original := network.Counterpart(floor.Instance, network.ServerSide(w.side)); original != nil {
		network.ToServer(w.side, func(*engine.Instance) { On(original.Side()).press(original, point, weight) }, original.Value())
	}
	return true
}

// press adds a force to a part's next step, on the side that moves it. Unlike a script, it never takes the part from that side.
func (w *World) press(part *engine.Instance, point, force Vec) {
	switch b := w.bodyOf(part); {
	case b == nil || b.driver != nil:
	case b.movesHere():
		b.wake()
		b.rigid.Force = b.rigid.Force.Add(force)
		b.rigid.Torque = b.rigid.Torque.Add(point.Sub(b.rigid.Centre()).Cross(force))
	case w.isServer():
		network.ToClient(b.owner, func(client *engine.Side) {
			if twin := network.Counterpart(part, client); twin != nil {
				On(client).press(twin, point, force)
			}
		}, part.Value())
	}
}
