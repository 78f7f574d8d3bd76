package streaming

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// view applies the rules of streaming to some areas around one player. It holds only while nothing moves.
type view struct {
	*streamer
	client    *network.Client
	character *engine.Instance
	areas     []sphere
	// known holds what needs gave for each model, and for the root of each moving assembly whether that is near.
	known map[*engine.Instance]bool
	// nearParts is nil unless listNearParts was called.
	nearParts map[*engine.Instance]bool
}

func (s *streamer) newView(client *network.Client, areas []sphere) *view {
	return &view{streamer: s, client: client, character: players.CharacterOf(client.Player), areas: areas}
}

func modeOf(model *engine.Instance) string { return member.ItemName(model, "ModelStreamingMode") }

// isAtomic reports whether an instance is a model that streams as a whole.
func isAtomic(i *engine.Instance) bool {
	if !i.IsA("Model") || i.IsA("Workspace") {
		return false
	}
	mode := modeOf(i)
	return mode == "Atomic" || mode == "Persistent" || mode == "PersistentPerPlayer" || i.IsA("WorldRoot")
}

// waitsForParts reports whether a part or a model is missing until something in it is near.
func (s *streamer) waitsForParts(i *engine.Instance) bool {
	return s.improved || !i.IsA("Model") || isAtomic(i)
}

// reaches reports whether any of a part's box is in one of the areas.
func (v *view) reaches(part *engine.Instance) bool {
	frame := engine.Get[value.CFrame](part, "CFrame")
	half := geometry.VecOf(engine.Get[value.Vector3](part, "Size")).Scale(0.5)
	return slices.ContainsFunc(v.areas, func(area sphere) bool {
		from := geometry.VecOf(frame.PointToObjectSpace(area.centre.Vector3()))
		return from.Abs().Sub(half).Max(geometry.Vec{}).Length() <= area.radius
	})
}

func (v *view) remember(key *engine.Instance, work func() bool) bool {
	answer, found := v.known[key]
	if !found {
		answer = work()
		engine.Put(&v.known, key, answer)
	}
	return answer
}

// listNearParts saves looking at each far part, for a view that will be asked about the whole place.
func (v *view) listNearParts() {
	v.nearParts = map[*engine.Instance]bool{}
	for part := range v.partsWithin(v.areas, v.reaches) {
		v.nearParts[part] = true
	}
}

func (v *view) isNear(part *engine.Instance) bool {
	if v.nearParts != nil {
		return v.nearParts[part]
	}
	assembly := movingAssembly(part)
	if assembly == nil {
		return v.reaches(part)
	}
	return v.remember(assembly[0].Instance, func() bool {
		return slices.ContainsFunc(assembly, func(p *space.Part) bool { return v.reaches(p.Instance) })
	})
}

// needs reports whether an instance, or anything in it, is near or persistent.
func (v *view) needs(i *engine.Instance) bool {
	switch {
	case i == v.character:
		return true
	case i.IsA("WorldRoot"):
		return false
	case i.IsA("Model"):
		return v.remember(i, func() bool { return isPersistentFor(i, v.client.Player) || slices.ContainsFunc(i.Children(), v.needs) })
	}
	return network.Streams(i) && v.isNear(i) || slices.ContainsFunc(i.Children(), v.needs)
}

// wants reports whether the client should have a part or a model, given that it has the parent.
func (v *view) wants(i *engine.Instance) bool {
	isPart := i.IsA("BasePart")
	switch {
	case isPart && slices.ContainsFunc(v.delayed, i.IsDescendantOf):
		return false
	case !v.enabled, !v.waitsForParts(i), i.IsA("WorldRoot"), v.needs(i):
		return true
	case !isPart && i.Find(true, member.WhichIsA("BasePart")) == nil:
		return true
	}
	return member.Ancestor(i, func(above *engine.Instance) bool { return above == v.character || isAtomic(above) }) != nil
}

// streamInIfNear sends a part or a model that the client lacks, with the ancestors that it lacks too.
func (v *view) streamInIfNear(i *engine.Instance) {
	top := i
	for above := i.Parent(); above != nil; above = above.Parent() {
		if network.Streams(above) && !v.client.Has(above) {
			top = above
		}
	}
	if (top == i || v.needs(i)) && v.wants(top) {
		v.client.StreamIn(top, v.wants)
	}
}

// streamOutIfFar takes away a part or a model that is not needed, with the models that were there only for it.
func (v *view) streamOutIfFar(i *engine.Instance) {
	if !v.enabled || v.waitsForParts(i) && v.needs(i) {
		return
	}
	var top *engine.Instance
	for at := i; at != nil; at = at.Parent() {
		if network.Streams(at) && !v.wants(at) {
			top = at
		}
	}
	if top != nil {
		v.client.StreamOut(top)
	}
}
