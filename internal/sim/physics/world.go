// Package physics moves rigid bodies. It knows geometry, and no instances.
//
// A step first finds contacts, once, looking ahead along each body's travel so
// that nothing fast is missed (collide.go). Bodies that touch or are joined form
// an island, which is solved on its own in several substeps (island.go). Each
// substep applies the last one's impulses again, corrects them with constraints
// that are slightly soft, moves the bodies, and then takes back the speed that
// the correction added. The method is from Erin Catto's talks on soft
// constraints, and contacts are from Dirk Gregorius's on the separating axis test.
//
// The joints of a mechanism are solved together, exactly (mechanism.go).
//
// An island that has come to rest sleeps, and fixed shapes are asked for and
// not stored, so a step costs only what its awake bodies do.
//
// Results are the same on every processor. See package geometry for how.
package physics

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// World is bodies and the joints between them. The zero World is empty, and has no gravity.
type World struct {
	Gravity Vec
	// Fixed visits the colliders in some bounds that belong to no body. It must give the
	// same pointer for the same collider each time. It may add bodies to the world.
	Fixed func(bounds geometry.Bounds, visit func(*Collider))
	// Filter, if set, reports whether two colliders collide.
	Filter func(a, b *Collider) bool
	// Detached, if set, is called for each joint that leaves the world because one of its bodies does.
	Detached func(*Joint)

	index geometry.Index[*Body]
	// awake may also hold bodies that have fallen asleep or left since the last step.
	awake      []*Body
	awakeCount int
	moved      []*Body
	steps      int
	contacts   []*contact
	islands    []*island
	mechanisms []*mechanism

	finder
}

// Add puts a body in the world, awake. One that was made from numbers that are not finite stays out.
func (w *World) Add(b *Body) {
	if b.world != nil || !b.finite() {
		return
	}
	b.world = w
	b.sweep(0)
	b.entry = w.index.Add(b, b.swept)
	b.Wake()
}

// Remove takes a body out for good, and wakes those that it may have held up.
func (w *World) Remove(b *Body) {
	if b.world != w {
		return
	}
	b.Wake()
	w.WakeWithin(b.swept)
	w.Withdraw(b)
}

// Withdraw is Remove for a body that a fixed collider takes the place of, and so wakes nothing.
func (w *World) Withdraw(b *Body) {
	if b.world != w {
		return
	}
	w.detachAll(b)
	if b.awake {
		w.awakeCount--
	}
	w.index.Remove(b.entry)
	b.world, b.entry, b.awake = nil, nil, false
}

// reindex finds what a body could reach in some time.
func (w *World) reindex(b *Body, seconds float64) {
	b.sweep(seconds)
	w.index.Move(b.entry, b.swept)
}

// Step moves the awake bodies on by a frame.
func (w *World) Step(seconds float64) {
	w.steps++
	clear(w.moved)
	w.moved = w.moved[:0]
	w.contacts = w.contacts[:0]
	if len(w.awake) == 0 || seconds <= 0 {
		return
	}
	w.Gravity = limited(w.Gravity, maxSpeed/seconds)
	w.collide(seconds)
	w.awake = slices.DeleteFunc(w.awake, func(b *Body) bool {
		b.listed = b.awake
		return !b.awake
	})
	w.moved = append(w.moved, w.awake...)
	islands := w.findIslands()
	for _, each := range islands {
		each.solve(w.Gravity, seconds)
	}
	for _, b := range w.moved {
		w.stopTunnelling(b)
	}
	for _, each := range islands {
		each.sleepIfStill(seconds)
	}
}

// Moved returns the bodies that the last step moved, some of which may now sleep.
func (w *World) Moved() []*Body { return w.moved }

// Contacts gives the pairs of colliders that pressed on each other at any time in the last step.
func (w *World) Contacts(yield func(a, b *Collider) bool) {
	for _, c := range w.contacts {
		if c.pressed && !yield(c.owner, c.other) {
			return
		}
	}
}
