package bodies

import (
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// fixed gives physics what a moving body could meet in some bounds. Loose assemblies
// join its world if this side moves them or can take them over, and the rest are fixed shapes.
func (w *World) fixed(bounds geometry.Bounds, visit func(*physics.Collider)) {
	w.near = w.space.AppendSolids(w.near[:0], bounds)
	var first *body
	for _, p := range w.near {
		b := w.of(p)
		switch {
		case b == nil:
			if p.Collides {
				visit(w.placeFixed(p))
			}
		case b.piled:
		case b.driver != nil:
			if p == b.root && (b.walks || !b.movesHere()) {
				b.visitBumper(visit)
			}
		default:
			if b.movesHere() || w.takeOver(b) {
				b.enter()
			} else if p.Collides {
				visit(w.placeFixed(p))
			}
			// Bodies that meet must stay with one side, to act on each other.
			if first == nil {
				first = b
			} else if first != b {
				first.keepOwner()
				b.keepOwner()
			}
		}
	}
	clear(w.near)
}

// creep is the speed below which another side's body counts as still. Two that touch would otherwise keep each other awake.
const creep = 1

func (w *World) placeFixed(p *space.Part) *physics.Collider {
	f := fixedShapeOf(p)
	c := &f.collider
	c.Pose = physics.Pose{Position: p.Shape.Centre, Axes: p.Shape.Axes}
	c.Size = p.Shape.Half.Scale(2)
	c.Velocity, c.Spin = w.SurfaceMotion(p, c.Pose.Position)
	if c.Velocity.Length()+c.Spin.Length() < creep && !p.Anchored() {
		c.Velocity, c.Spin = Vec{}, Vec{}
	}
	f.origin.bumper = false
	return c
}

func (b *body) visitBumper(visit func(*physics.Collider)) {
	box, measured := b.root.Bumper()
	if !measured {
		return
	}
	f := fixedShapeOf(b.root)
	c := &f.collider
	c.Pose = physics.Pose{Position: box.Centre(), Axes: physics.Identity.Axes}
	c.Size = box.Size()
	c.Velocity, _ = b.driver.Velocity()
	c.Spin = Vec{}
	f.origin.bumper = true
	visit(c)
}

// collide is the filter of the physics world.
func (w *World) collide(a, b *physics.Collider) bool {
	first, second := a.Data.(*origin), b.Data.(*origin)
	switch {
	case first.character != nil && first.character == second.character:
		return false
	case second.bumper && a.Body().Mass() > lightMass, first.bumper && b.Body().Mass() > lightMass:
		return false // the character is pushed aside instead
	}
	return w.space.Collide(first.part, second.part)
}

// noteContacts turns the contacts of a step into touches, here and on the other sides.
func (w *World) noteContacts() {
	for a, b := range w.Physics.Contacts {
		if a.Body() == nil {
			a, b = b, a
		}
		own, other := a.Data.(*origin), b.Data.(*origin)
		w.space.Bump(own.part, other.part)
		if mover := a.Body().Data.(*body); w.hasPeers() && !other.part.IsTerrain() {
			mover.bumps = append(mover.bumps, bump{own.part.Instance, other.part.Instance})
		}
		if other.bumper && a.Body().Centre().Y > b.Pose.Position.Y+float64(b.Size.Y/2) {
			a.Body().Wake() // nothing would wake it when the character walks out from under it
		}
	}
}
