package physics

import "math"

// lever is how an impulse along one direction at one point turns two bodies.
type lever struct {
	// armA and armB are each arm crossed with the direction.
	armA, armB Vec
	// spinA and spinB are the spin that a unit impulse gives.
	spinA, spinB Vec
}

// point is one point of a contact.
type point struct {
	normal lever
	// gap is that at the start of the step.
	gap, mass, impulse float64
	// rub is the impulse of friction along the contact's tangents.
	rub      [2]float64
	rubMass  float64
	tangents [2]lever
	// armA and armB lead to the point from each centre of mass.
	armA, armB Vec
}

// contact is a pair of colliders that are near, with up to four points at which they touch.
type contact struct {
	a, b *motion
	// normal leads from owner to other. With no points, it is the axis that last kept them apart.
	normal               Vec
	tangents             [2]Vec
	count                int
	friction, elasticity float64
	pressed              bool
	owner, other         *Collider
	seenAt               int
	// substep is the time over which the impulses act.
	substep float64
	// twist is the friction about the normal, where a mechanism solves the contact.
	twist  float64
	points [maxPoints]point
	// surface stands in for the body of a fixed collider.
	surface motion
}

// setPoints takes the points that were found with the owner moved by an offset.
// Each starts from the impulses of the old point nearest to it.
func (c *contact) setPoints(touches []touch, offset Vec) {
	var old [maxPoints]struct {
		arm, rub Vec
		impulse  float64
	}
	oldCount := c.count
	for n := range oldCount {
		p := &c.points[n]
		old[n].arm, old[n].impulse = p.armA, p.impulse
		old[n].rub = c.tangents[0].Scale(p.rub[0]).Add(c.tangents[1].Scale(p.rub[1]))
	}
	c.tangents[0] = perpendicular(c.normal)
	c.tangents[1] = c.normal.Cross(c.tangents[0])
	centreA, centreB := c.owner.body.centre.Add(offset), c.other.centre
	if c.other.body != nil {
		centreB = c.other.body.centre
	}
	c.count = len(touches)
	for n, t := range touches {
		p := &c.points[n]
		p.armA, p.armB = t.at.Sub(centreA), t.at.Sub(centreB)
		p.gap = t.gap + offset.Dot(c.normal)
		p.impulse, p.rub = 0, [2]float64{}
	}
	for _, was := range old[:oldCount] {
		var nearest *point
		least := c.owner.half.Dot(c.owner.half)
		for n := range c.count {
			if apart := c.points[n].armA.Sub(was.arm); apart.Dot(apart) < least {
				nearest, least = &c.points[n], apart.Dot(apart)
			}
		}
		if nearest != nil && nearest.gap < touchGap {
			nearest.impulse += was.impulse
			nearest.rub[0] += was.rub.Dot(c.tangents[0])
			nearest.rub[1] += was.rub.Dot(c.tangents[1])
		}
	}
}

// touches reports whether any point has met by the start of the step.
func (c *contact) touches() bool {
	for n := range c.count {
		if c.points[n].gap < touchGap {
			return true
		}
	}
	return false
}

// isDriven reports whether a moving surface presses on the body, which then cannot sleep.
func (c *contact) isDriven() bool {
	return c.pressed && c.other.body == nil && (c.surface.velocity != Vec{} || c.surface.spin != Vec{})
}

var noInertia Matrix

func contactInertia(b *Body) *Matrix {
	if b == nil || b.Upright {
		return &noInertia
	}
	return &b.inverseInertia
}

// prepare works out what stays the same through the substeps.
func (c *contact) prepare() {
	ours, theirs := &c.owner.Material, &c.other.Material
	c.friction = weighted(ours.Friction, ours.FrictionWeight, theirs.Friction, theirs.FrictionWeight)
	c.elasticity = min(weighted(ours.Elasticity, ours.ElasticityWeight, theirs.Elasticity, theirs.ElasticityWeight), 1)
	c.pressed = false
	c.a, c.b = &c.owner.body.motion, &c.surface
	if c.other.body != nil {
		c.b = &c.other.body.motion
	} else {
		c.surface = motion{velocity: limited(c.other.Velocity, maxSpeed), spin: limited(c.other.Spin, maxSpin)}
	}
	inertiaA, inertiaB := contactInertia(c.owner.body), contactInertia(c.other.body)
	linear := c.a.inverseMass + c.b.inverseMass
	for n := range c.count {
		p := &c.points[n]
		set := func(l *lever, direction Vec) float64 {
			l.armA, l.armB = p.armA.Cross(direction), p.armB.Cross(direction)
			l.spinA, l.spinB = inertiaA.Apply(l.armA), inertiaB.Apply(l.armB)
			return linear + l.armA.Dot(l.spinA) + l.armB.Dot(l.spinB)
		}
		p.mass = 1 / set(&p.normal, c.normal)
		// One mass for both tangents makes friction oppose the sliding exactly. The least is stable.
		u, v := &p.tangents[0], &p.tangents[1]
		most := max(set(u, c.tangents[0]), set(v, c.tangents[1]))
		p.rubMass = 1 / (most + math.Abs(u.armA.Dot(v.spinA)+u.armB.Dot(v.spinB)))
	}
}

// speed returns how fast b leaves a along a direction.
func (l *lever) speed(a, b *motion, direction Vec) float64 {
	return b.velocity.Sub(a.velocity).Dot(direction) + b.spin.Dot(l.armB) - a.spin.Dot(l.armA)
}

// push gives b an impulse along a direction, and a its opposite.
func (l *lever) push(a, b *motion, direction Vec, impulse float64) {
	a.velocity = a.velocity.Sub(direction.Scale(impulse * a.inverseMass))
	a.spin = a.spin.Sub(l.spinA.Scale(impulse))
	b.velocity = b.velocity.Add(direction.Scale(impulse * b.inverseMass))
	b.spin = b.spin.Add(l.spinB.Scale(impulse))
}

// gapAt returns a point's gap now. The arms do not turn with the bodies, which is exact for what rolls.
func (c *contact) gapAt(p *point) float64 {
	return p.gap + c.b.moved.Sub(c.a.moved).Dot(c.normal) + c.b.turned.Dot(p.normal.armB) - c.a.turned.Dot(p.normal.armA)
}

// rescale keeps the forces as they were when a substep changes its length.
func (c *contact) rescale(substep float64) {
	if c.substep != substep && c.substep != 0 {
		k := substep / c.substep
		for n := range c.count {
			p := &c.points[n]
			p.impulse *= k
			p.rub[0] *= k
			p.rub[1] *= k
		}
	}
	c.substep = substep
}

func (c *contact) warmStart() {
	for n := range c.count {
		if p := &c.points[n]; p.impulse > 0 {
			p.normal.push(c.a, c.b, c.normal, p.impulse)
			c.pushAcross(p, p.rub[0], p.rub[1])
		}
	}
}

// pushAcross gives an impulse along both tangents.
func (c *contact) pushAcross(p *point, u, v float64) {
	a, b := c.a, c.b
	impulse := c.tangents[0].Scale(u).Add(c.tangents[1].Scale(v))
	a.velocity = a.velocity.Sub(impulse.Scale(a.inverseMass))
	a.spin = a.spin.Sub(p.tangents[0].spinA.Scale(u)).Sub(p.tangents[1].spinA.Scale(v))
	b.velocity = b.velocity.Add(impulse.Scale(b.inverseMass))
	b.spin = b.spin.Add(p.tangents[0].spinB.Scale(u)).Add(p.tangents[1].spinB.Scale(v))
}

// maxPushOut is the speed at which bodies that overlap are moved apart.
const maxPushOut = 20

// solve corrects the impulses once. A point that is still apart may close its gap within the substep.
func (c *contact) solve(soft *softness, perSecond float64) {
	for n := range c.count {
		p := &c.points[n]
		gap := c.gapAt(p)
		if gap > 0 && p.impulse == 0 && soft == &rigid {
			// To slow it for the next substep would rob that one of its impact.
			continue
		}
		speed := p.normal.speed(c.a, c.b, c.normal)
		var change float64
		if gap > 0 {
			change = float64(-p.mass * (speed + float64(gap*perSecond)))
		} else {
			bias := clamp(float64(soft.rate*gap), -maxPushOut, 0)
			change = float64(-p.mass*soft.keep*(speed+bias)) - float64((1-soft.keep)*p.impulse)
		}
		if change < -p.impulse {
			change = -p.impulse
		}
		if change != 0 {
			p.impulse += change
			p.normal.push(c.a, c.b, c.normal, change)
			c.pressed = true
		}
	}
	for n := range c.count {
		if p := &c.points[n]; p.impulse > 0 || p.rub != [2]float64{} {
			c.rub(p, &p.rub, c.friction*p.impulse)
		}
	}
}

// rub corrects an impulse of friction, up to a limit.
func (c *contact) rub(p *point, total *[2]float64, limit float64) {
	u := total[0] - float64(p.rubMass*p.tangents[0].speed(c.a, c.b, c.tangents[0]))
	v := total[1] - float64(p.rubMass*p.tangents[1].speed(c.a, c.b, c.tangents[1]))
	if square := float64(u*u) + float64(v*v); square > limit*limit {
		scale := limit / math.Sqrt(square)
		u, v = float64(u*scale), float64(v*scale)
	}
	c.pushAcross(p, u-total[0], v-total[1])
	total[0], total[1] = u, v
}
