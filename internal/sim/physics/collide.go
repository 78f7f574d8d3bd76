package physics

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// placed is where a collider is at the start of a step, and where it is heading.
type placed struct {
	solid
	travel Vec
	// swing is how far turning may take a point of it from that travel.
	swing float64
	swept geometry.Bounds
}

// sweep places the body's colliders, and finds what they could reach in some time.
func (b *Body) sweep(seconds float64) {
	b.travel = b.velocity.Scale(seconds)
	b.swept = geometry.Around(b.centre, Vec{})
	turn := b.spin.Scale(seconds)
	for _, c := range b.solids {
		arm := b.axes.Apply(c.Pose.Position.Sub(b.localCentre))
		c.centre, c.axes = b.centre.Add(arm), b.axes.mul(&c.Pose.Axes)
		c.travel = b.travel.Add(limited(turn, 1).Cross(arm))
		switch c.form {
		case Ball:
			c.swing = 0
		case Cylinder:
			c.swing = float64(min(across(turn, c.axes[0]).Length(), 1) * c.outerRadius())
		default:
			c.swing = float64(min(turn.Length(), 1) * c.outerRadius())
		}
		bounds := c.bounds().Grown(c.swing + touchGap)
		c.swept = bounds.Union(bounds.Shifted(c.travel))
		b.swept = b.swept.Union(c.swept)
	}
}

// finder is the working space for finding contacts.
type finder struct {
	separator
	clipper
	fixed      []*Collider
	visitFixed func(*Collider)
	neighbours []*Body
	near       []*Collider
	unused     []*contact
	// moving is a copy of a solid that is being swept.
	moving solid
}

// collide finds the contacts of the awake bodies, and wakes what they touch.
func (w *World) collide(seconds float64) {
	known := len(w.awake)
	for _, b := range w.awake {
		if b.awake {
			w.reindex(b, seconds)
		}
	}
	for n := 0; n < len(w.awake); n++ {
		b := w.awake[n]
		if n >= known && b.awake {
			w.reindex(b, seconds)
		}
		w.collideBody(b)
	}
	// A body that was listed but asleep may have been woken after its turn.
	for again := true; again; {
		again = false
		for n := 0; n < len(w.awake); n++ {
			again = w.collideBody(w.awake[n]) || again
		}
	}
	for _, b := range w.awake {
		if b.awake {
			w.dropOldContacts(b)
		}
	}
}

// collideBody reports whether the body still needed it.
func (w *World) collideBody(b *Body) bool {
	if !b.awake || b.collidedAt == w.steps {
		return false
	}
	b.collidedAt = w.steps
	b.wakeJoined()
	if len(b.solids) == 0 {
		return true
	}
	w.findNear(b, b.swept)
	for _, fixed := range w.fixed {
		for _, c := range b.solids {
			if c.swept.Meets(&fixed.swept) {
				w.collidePair(c, fixed)
			}
		}
	}
	for _, other := range w.neighbours {
		if other.collidedAt != w.steps {
			w.collideBodies(b, other)
		}
	}
	return true
}

// findNear lists the fixed colliders and the other bodies in some bounds.
func (w *World) findNear(b *Body, bounds geometry.Bounds) {
	w.fixed, w.neighbours = w.fixed[:0], w.neighbours[:0]
	if w.visitFixed == nil {
		w.visitFixed = w.addFixed
	}
	if w.Fixed != nil {
		w.Fixed(bounds, w.visitFixed)
	}
	w.index.Near(bounds, func(other *Body) {
		if other != b && other.swept.Meets(&bounds) {
			w.neighbours = append(w.neighbours, other)
		}
	})
}

func (f *finder) addFixed(c *Collider) {
	if c.Passable || !c.Pose.Finite() || !c.Size.Finite() {
		return
	}
	c.body = nil
	c.placed = placed{solid: solid{c.Pose.Position, c.halfSize(), c.Pose.Axes, c.Form}}
	c.swept = c.bounds()
	f.fixed = append(f.fixed, c)
}

func (w *World) collideBodies(a, b *Body) {
	w.near = w.near[:0]
	for _, c := range b.solids {
		if c.swept.Meets(&a.swept) {
			w.near = append(w.near, c)
		}
	}
	for _, ours := range a.solids {
		if !ours.swept.Meets(&b.swept) {
			continue
		}
		for _, theirs := range w.near {
			if ours.swept.Meets(&theirs.swept) {
				w.collidePair(ours, theirs)
			}
		}
	}
}

// contactOf returns the contact of a pair, which may be one from an earlier step, or nil if they do not collide.
func (w *World) contactOf(a, b *Collider) *contact {
	if w.Filter != nil && !w.Filter(a, b) {
		return nil
	}
	if b.body != nil && b.half.Dot(b.half) < a.half.Dot(a.half) {
		a, b = b, a
	}
	for _, c := range a.contacts {
		if c.other == b {
			return c
		}
	}
	if b.half.Dot(b.half) == a.half.Dot(a.half) {
		for _, c := range b.contacts {
			if c.other == a {
				return c
			}
		}
	}
	var c *contact
	if last := len(w.unused) - 1; last >= 0 {
		c, w.unused = w.unused[last], w.unused[:last]
	} else {
		c = &contact{}
	}
	c.owner, c.other, c.count, c.normal, c.twist = a, b, 0, Vec{}, 0
	a.contacts = append(a.contacts, c)
	return c
}

func (w *World) dropOldContacts(b *Body) {
	for _, collider := range b.solids {
		collider.contacts = slices.DeleteFunc(collider.contacts, func(c *contact) bool {
			if c.seenAt == w.steps {
				return false
			}
			c.owner, c.other = nil, nil
			w.unused = append(w.unused, c)
			return true
		})
	}
}

// collidePair finds the points at which two colliders touch, or will within the step.
// Those of a later moment are given the gap that they have to close first.
func (w *World) collidePair(a, b *Collider) {
	c := w.contactOf(a, b)
	if c == nil {
		return
	}
	c.seenAt = w.steps
	a, b = c.owner, c.other
	travel := a.travel.Sub(b.travel)
	margin := touchGap + a.swing + b.swing
	staysApart := func(along axis, rest float64) bool {
		return along.gap-max(float64(travel.Dot(along.normal)*rest), 0) > margin
	}
	if c.count == 0 && c.normal != (Vec{}) && staysApart(measure(&a.solid, &b.solid, c.normal), 1) {
		return
	}
	w.moving = a.solid
	share := w.sweep(&w.moving, &b.solid, travel, margin)
	c.normal = w.best.normal
	closing := travel.Dot(c.normal)
	if staysApart(w.best, 1-share) || share > 0 && closing <= 0 || w.grazes(travel.Scale(1-share)) {
		c.count = 0
		return
	}
	touches := w.find(&w.moving, &b.solid, w.best, margin+max(float64(closing*(1-share)), 0))
	c.setPoints(touches, travel.Scale(share))
	if c.count == 0 {
		return
	}
	w.contacts = append(w.contacts, c)
	for _, body := range [...]*Body{a.body, b.body} {
		if body != nil && !body.awake {
			body.Wake()
		}
	}
}

// minSurprise is how far a body may end from where it was expected before its path is checked.
const minSurprise = 0.1

// stopTunnelling checks the path of a body that a blow, a bounce or a mover
// sent where no contacts were looked for. If its middle went into something,
// it is put back there, and the next step finds the contact.
func (w *World) stopTunnelling(b *Body) {
	c := b.largest
	if c == nil {
		return
	}
	radius := float64(c.thickness() / 4)
	if surprise := b.moved.Sub(b.travel).Length(); surprise < minSurprise || surprise < 2*radius {
		return
	}
	start := c.centre.Add(c.axes.Apply(c.Shape.Centre()))
	bounds := geometry.Around(start, Vec{}).Grown(radius)
	w.findNear(b, bounds.Union(bounds.Shifted(b.moved)))
	first := 1.0
	check := func(other *Collider, travel Vec) {
		w.moving = sphere(start, radius)
		share := w.sweep(&w.moving, &other.solid, travel, 0)
		if share > 0 && share < first && w.best.gap < touchGap && (w.Filter == nil || w.Filter(c, other)) {
			first = share
		}
	}
	for _, fixed := range w.fixed {
		check(fixed, b.moved)
	}
	for _, other := range w.neighbours {
		var moved Vec
		if other.awake {
			moved = other.moved
		}
		if 2*moved.Length() < b.moved.Length() {
			for _, theirs := range other.solids {
				check(theirs, b.moved.Sub(moved))
			}
		}
	}
	b.centre = b.centre.Sub(b.moved.Scale(1 - first))
}
