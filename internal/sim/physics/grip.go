package physics

import "math"

// A wheel is much lighter than the car that it carries and drives. So where a
// mechanism presses on something heavy, that contact is solved with its joints.

// grip is such a contact. From first on, it has a row for each of its points, and then three of friction.
type grip struct {
	contact      *contact
	points       [maxPoints]*point
	first, count int
}

// gripper returns the body whose mechanism solves a contact, or nil.
func (c *contact) gripper() *Body {
	light := c.owner.body
	if other := c.other.body; other != nil && other.mass < light.mass {
		light = other
	}
	if light.isPinned() {
		return light
	}
	return nil
}

func (b *Body) isPinned() bool { return b != nil && b.mechanism != nil && b.mechanism.pinned }

const (
	// A point gives way as a stiff spring under the mass of the whole mechanism, so that points share its weight evenly.
	gripGive, gripRate = 0.2, 0.15
	// maxSpringBack is the speed of pushing out that is left after the bodies have moved.
	maxSpringBack = 1
	// minSlip is the speed from which a grip counts as sliding.
	minSlip = 0.1
	// frictionDamping slows the solving of friction that other friction repeats.
	frictionDamping = 1e-5
)

func (m *mechanism) addGrip(c *contact) {
	g := grip{contact: c, first: len(m.rows)}
	for n := range c.count {
		p := &c.points[n]
		gap, speed := c.gapAt(p), p.normal.speed(c.a, c.b, c.normal)
		if p.impulse == 0 && gap+float64(2*speed*m.seconds) > touchGap {
			continue
		}
		g.points[g.count] = p
		g.count++
		r := m.appendRow(c.a, c.b, c.normal, p.normal.armA, p.normal.armB)
		r.impulse, r.high = p.impulse, math.Inf(1)
		r.strikes = speed < -minImpactSpeed && -speed*m.seconds > gap
		switch {
		case r.strikes && c.elasticity > 0:
			r.target = float64(-speed * c.elasticity)
		case gap > 0:
			r.target, r.give = -gap/m.seconds, r.give+gripGive/m.mass
		default:
			out := min(-gap*gripRate/m.seconds, maxPushOut)
			r.target, r.give = min(out, maxSpringBack), r.give+gripGive/m.mass
			r.bias = out - r.target
		}
	}
	if g.count > 0 {
		m.addFriction(&g)
		m.grips = append(m.grips, g)
	}
}

// addFriction adds two rows at the middle of the pressure, and one against twisting there.
func (m *mechanism) addFriction(g *grip) {
	c := g.contact
	var armA, armB, last Vec
	var pressure, radius float64
	for _, p := range g.points[:g.count] {
		pressure += p.impulse
		last = last.Add(c.tangents[0].Scale(p.rub[0])).Add(c.tangents[1].Scale(p.rub[1]))
	}
	weight := func(p *point) float64 {
		if pressure > 0 {
			return p.impulse / pressure
		}
		return 1 / float64(g.count)
	}
	for _, p := range g.points[:g.count] {
		armA, armB = armA.Add(p.armA.Scale(weight(p))), armB.Add(p.armB.Scale(weight(p)))
	}
	for _, p := range g.points[:g.count] {
		radius += float64(weight(p) * p.armA.Sub(armA).Length())
	}
	add := func(direction, aboutA, aboutB Vec, impulse, friction float64) *row {
		r := m.appendRow(c.a, c.b, direction, aboutA, aboutB)
		r.impulse, r.damping = impulse, float64(frictionDamping*r.response)
		r.friction, r.pressedBy = friction, [2]int{g.first, g.first + g.count}
		r.low, r.high = float64(-friction*pressure), float64(friction*pressure)
		return r
	}
	// One row lies along the sliding, or along the last force if there is none.
	slip := across(c.b.velocity.Add(c.b.spin.Cross(armB)).Sub(c.a.velocity).Sub(c.a.spin.Cross(armA)), c.normal)
	along, speed := unit(last), slip.Length()
	if speed > minSlip {
		along = unit(slip)
	} else if along == (Vec{}) {
		along = c.tangents[0]
	}
	add(along, armA.Cross(along), armB.Cross(along), last.Dot(along), c.friction)
	side := c.normal.Cross(along)
	// What slides has no grip to the side: friction only turns to oppose the new direction.
	if r := add(side, armA.Cross(side), armB.Cross(side), last.Dot(side), c.friction); speed > minSlip && r.high > 0 {
		r.give += speed / r.high
	}
	add(Vec{}, c.normal, c.normal, c.twist, c.friction*radius)
}

// keep gives the contact the impulses of its rows.
func (g *grip) keep(rows []row) {
	c := g.contact
	rows = rows[g.first:]
	u, v := &rows[g.count], &rows[g.count+1]
	rub := u.direction.Scale(u.impulse).Add(v.direction.Scale(v.impulse)).Scale(1 / float64(g.count))
	c.twist = rows[g.count+2].impulse
	for n, p := range g.points[:g.count] {
		c.pressed = c.pressed || rows[n].impulse > 0
		p.impulse, p.rub = rows[n].impulse, [2]float64{rub.Dot(c.tangents[0]), rub.Dot(c.tangents[1])}
		if rows[n].strikes || !finite(p.impulse+c.twist) || !rub.Finite() {
			p.impulse, p.rub, c.twist = 0, [2]float64{}, 0
		}
	}
}
