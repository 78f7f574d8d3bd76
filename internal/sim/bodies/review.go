package bodies

import (
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// maxPile is how many solid parts may start in one spot. The cost of parting them grows with its square.
const maxPile = 200

// PartMoved must be called for each BasePart that has a new ancestor, or that a side is built with.
func PartMoved(i *engine.Instance) {
	p := engine.FindState[space.Part](i)
	if p != nil && p.Physics != nil {
		dropFixedShape(p)
		if b := current(p); b != nil {
			b.split()
		}
	}
	if !engine.Get[bool](i, "Anchored") && !network.IsReplica(i) && space.RootOf(i) != nil {
		On(i.Side()).enqueue(space.PartOf(i))
	}
}

// PartStored must be called for each change to a BasePart's properties.
func PartStored(i *engine.Instance, property string) {
	p := engine.FindState[space.Part](i)
	switch {
	case property == "Anchored":
		PartMoved(i)
		if p != nil && engine.Get[bool](i, "Anchored") {
			retire(p)
		}
	case p == nil:
	case property == "CFrame":
		if !p.Carried() {
			placed(p)
		}
	case p.Physics != nil:
		changed(p, property)
	}
}

func changed(p *space.Part, property string) {
	switch property {
	case "Shape", "Size", "Material", "CustomPhysicalProperties", "CanCollide", "CollisionGroup":
		if b := current(p); b != nil {
			b.split()
		}
	case velocityNames[0], velocityNames[1], spinNames[0], spinNames[1]:
	default:
		return
	}
	dropFixedShape(p)
	for _, each := range p.Assembly().Parts {
		each.Disturb()
	}
}

// placed is for a part that a script has moved, on this side or on its server.
func placed(p *space.Part) {
	side := p.Instance.Side()
	byClient := side.Role == engine.Client && !network.Receiving(side)
	b := current(p)
	if b == nil && byClient && !engine.Get[bool](p.Instance, "Anchored") && p.Character() == nil {
		b = On(side).of(p)
	}
	if b == nil || b.root != p || b.walks {
		return
	}
	w := b.world
	if b.driver == nil && !network.Receiving(side) {
		w.takeForScript(b)
		b.renew = true
	}
	if b.inWorld {
		b.rigid.SetPose(physics.PoseOf(p.CFrame()))
	}
	b.teleported, b.piled = true, false
	w.enqueue(p)
}

// Wake makes the next step look at a part's assembly, and wake it if this side moves it.
func (w *World) Wake(i *engine.Instance) {
	p := space.PartOf(i)
	if b := current(p); b != nil && b.movesHere() {
		b.resting = false
	}
	w.enqueue(p)
}

// GravityChanged must be called when Workspace.Gravity has.
func (w *World) GravityChanged() {
	if w.watching {
		w.wakeWithin(geometry.Everywhere)
	}
}

func (w *World) enqueue(parts ...*space.Part) {
	for _, p := range parts {
		if state := stateOf(p); !state.queued && w.side.Role != engine.Edit {
			state.queued = true
			w.queue = append(w.queue, p)
		}
	}
}

// watch has changes to the space wake what lies near them from now on.
func (w *World) watch() {
	w.watching = true
	w.space.TrackDisturbances()
}

func (w *World) wakeWithin(bounds geometry.Bounds) {
	w.Physics.WakeWithin(bounds)
	for _, p := range w.space.LooseWithin(bounds) {
		if b := w.of(p); b != nil && !b.inWorld && !b.piled && b.driver == nil && b.movesHere() {
			b.resting = b.resting && !w.isPushed(p)
			w.enqueue(b.root)
		}
	}
}

// isPushed reports whether an anchored part has gone into a loose one, which may lie flat all the same.
func (w *World) isPushed(p *space.Part) bool {
	const depth = 0.02
	w.near = w.space.AppendSolids(w.near[:0], p.Bounds().Grown(-depth))
	defer clear(w.near)
	return slices.ContainsFunc(w.near, func(other *space.Part) bool {
		return other.Anchored() && other.Blocks(p.Group) && w.space.Collide(p, other) && geometry.Overlap(&p.Shape, &other.Shape, depth)
	})
}

func (w *World) reviewChanges() {
	if w.side.World.VM.IsOutOfMemory() {
		w.queue, w.passed = nil, nil // the run has failed, and looking at its parts would double the memory
		return
	}
	if w.watching {
		disturbed := append(w.space.TakeDisturbances(), w.passed...)
		w.passed = nil
		if w.hasGround != w.space.HasFloor() || w.groupsRevision != w.space.Groups.Revision() {
			disturbed = []geometry.Bounds{geometry.Everywhere}
		}
		if w.space.HasFloor() {
			for _, bounds := range disturbed {
				w.wakeWithin(bounds)
			}
		}
	}
	// The queue can grow meanwhile, since a new body may replace others.
	for n := 0; n < len(w.queue); n++ {
		p := w.queue[n]
		stateOf(p).queued = false
		if b := w.of(p); b == nil {
			w.giveBack(p)
			retire(p)
		} else if b.reviewedAt != w.now() {
			b.reviewedAt = w.now()
			b.review()
		}
	}
	w.queue = nil
	if w.watching {
		w.hasGround = w.space.HasFloor()
		w.revision, w.groupsRevision = w.space.Revision(), w.space.Groups.Revision()
	}
}

// review decides whether a body that is new or has changed must move, and on which side.
func (b *body) review() {
	w := b.world
	b.tellHooks()
	if b.walks || (b.driver != nil || b.replica != nil) && !b.movesHere() {
		return
	}
	hasGround := w.space.HasFloor()
	w.watch()
	switch {
	case !hasGround:
		if !b.root.OnCharacter() {
			w.note(engine.NoGround)
		}
	case b.driver != nil || b.replica != nil:
		b.wake()
	case b.owner == nil && b.resting && !b.inWorld && b.liesFlat():
		if b.renew {
			b.renew = false
			b.send(true)
		}
	case !b.inWorld && w.space.Piled(b.root, maxPile):
		b.piled, b.resting = true, true
		w.note(engine.PileOfParts)
	default:
		b.resting = false
		if b.inWorld {
			b.rigid.Wake() // or it would be handed over asleep
		}
		w.assign(b)
		if b.movesHere() {
			b.wake()
		}
	}
}

func (w *World) note(what string) {
	if !w.noted[what] {
		engine.Put(&w.noted, what, true)
		member.NoteInertOn(w.side, what)
	}
}

// liesFlat reports whether a lone part lies still on a level face, with its centre over that face.
func (b *body) liesFlat() bool {
	const level, gap = 1 - 1e-6, 0.02
	w, p := b.world, b.root
	shape := &p.Shape
	squared := max(math.Abs(shape.Axes[0].Y), math.Abs(shape.Axes[1].Y), math.Abs(shape.Axes[2].Y)) > level
	if len(b.assembly.Parts) > 1 || b.motion != (motion{}) || len(stateOf(p).links) > 0 || !p.Collides || !squared ||
		w.Physics.Gravity.Y > 0 || ShapeOf(p.Instance).Form != physics.Block {
		return false
	}
	bottom := Vec{X: shape.Centre.X, Y: p.Bounds().Min.Y, Z: shape.Centre.Z}
	if _, wet := w.space.WaterLevel(p.Bounds()); wet {
		return false
	}
	hit, found := w.space.Ray(bottom.Raised(gap), Vec{Y: -2 * gap}, func(other *space.Part) bool {
		return other != p && other.Blocks(p.Group) && w.space.Collide(p, other)
	})
	if !found || hit.Normal.Y < level || fixedShapeOf(hit.Part).collider.Form != physics.Block {
		return false
	}
	velocity, spin := w.SurfaceMotion(hit.Part, bottom)
	return motion{velocity, spin} == motion{}
}
