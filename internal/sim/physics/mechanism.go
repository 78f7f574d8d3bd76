package physics

import (
	"math"
	"slices"
)

// mechanism is bodies that joints connect, and those joints.
//
// Correcting one row at a time cannot hold a heavy body by a light one, as a
// steering knuckle holds a car. So one such round only finds which rows are at
// the limit of their force, and the rest are then solved together, exactly.
type mechanism struct {
	bodies []*Body
	// joints are in an order that keeps those of one body close together.
	joints []*Joint
	// pinned is whether any of them is more than a mover.
	pinned bool
	mass   float64
	rowMaker
	grips  []grip
	system system
	free   []*row
}

// gather finds all that is joined to a body.
func (m *mechanism) gather(first *Body, step int) {
	clear(m.bodies)
	clear(m.joints)
	m.bodies, m.joints = append(m.bodies[:0], first), m.joints[:0]
	m.busy, m.pinned = false, false
	first.mechanism = m
	for n := 0; n < len(m.bodies); n++ {
		for _, j := range m.bodies[n].joints {
			if j.visitedAt == step {
				continue
			}
			j.visitedAt = step
			m.joints = append(m.joints, j)
			m.pinned = m.pinned || !isMover(j.Rule)
			for _, other := range j.bodies() {
				if other != nil && other.mechanism == nil {
					other.mechanism = m
					m.bodies = append(m.bodies, other)
				}
			}
		}
	}
	slices.Reverse(m.joints)
}

const (
	// maxAcceleration keeps a mover with infinite force finite.
	maxAcceleration = 1e8
	// maxPressing is the most that a contact holds back without giving way far.
	maxPressing = 1e4
)

// limitPower keeps a mover with no limit of its own from forcing a body through a wall.
func (m *mechanism) limitPower() {
	m.mass = 0
	var radius float64
	acceleration := maxAcceleration
	for _, b := range m.bodies {
		m.mass += b.mass
		radius = max(radius, b.radius)
		if b.touching {
			acceleration = maxPressing
		}
	}
	m.maxForce = float64(m.mass * acceleration)
	m.maxTorque = float64(m.maxForce * radius)
}

// prepare makes the rows of a substep, some time into the step.
func (m *mechanism) prepare(seconds, elapsed float64) {
	for _, b := range m.bodies {
		b.catchUp()
		b.updateInertia()
		b.steady(seconds)
		b.gripsAdded = false
	}
	m.seconds, m.rows, m.grips = seconds, m.rows[:0], m.grips[:0]
	for _, j := range m.joints {
		for _, b := range j.bodies() {
			if b != nil && !b.gripsAdded {
				b.gripsAdded = true
				for _, c := range b.grips {
					m.addGrip(c)
				}
			}
		}
		m.add(j, elapsed)
	}
	for n := range m.rows {
		r := &m.rows[n]
		// An upright body cannot tip, and a script's numbers can overflow.
		if !(r.response > 1e-30 && finite(r.response+r.target+r.bias+r.give)) {
			*r = row{a: r.a, b: r.b, response: 1, group: r.group, groupLimit: r.groupLimit}
		}
		r.impulse = clamp(r.impulse, r.low, r.high)
	}
	m.system.rows = m.system.rows[:0]
}

func finite(x float64) bool { return x-x == 0 }

func (m *mechanism) warmStart() {
	for n := range m.rows {
		r := &m.rows[n]
		r.push(r.a, r.b, r.direction, r.impulse)
	}
}

// maxPivots is how many rows may reach their limits in one exact solution before it is left as it is.
const maxPivots = 8

func (m *mechanism) solve() {
	m.correctEach()
	for range maxPivots {
		m.findFree()
		if len(m.free) < 2 {
			return
		}
		if !m.system.factor(m.free) {
			break
		}
		if m.system.solve() {
			return
		}
	}
	m.correctEach()
}

// relax solves again without the corrections of position, and keeps the forces for the next substep.
func (m *mechanism) relax() {
	for n := range m.rows {
		m.rows[n].bias = 0
	}
	m.solve()
	for n := range m.rows {
		if r := &m.rows[n]; r.force != nil && !r.strikes && finite(r.impulse) {
			*r.force = r.impulse / m.seconds
			if r.direction != (Vec{}) {
				r.joint.tension += math.Abs(*r.force)
			}
		}
	}
	for _, g := range m.grips {
		g.keep(m.rows)
	}
}

func (m *mechanism) correctEach() {
	for n := 0; n < len(m.rows); n++ {
		r := &m.rows[n]
		if r.grouped() {
			correctGroup(m.rows[n:r.group[1]])
			n = r.group[1] - 1
			continue
		}
		if r.friction > 0 {
			r.high = 0
			for k := r.pressedBy[0]; k < r.pressedBy[1]; k++ {
				r.high += float64(r.friction * m.rows[k].impulse)
			}
			r.low = -r.high
		}
		r.set(r.impulse + r.shortfall()/(r.response+r.give))
	}
}

// correctGroup corrects rows that share a limit. One mass for all keeps the force in the direction of the shortfall.
func correctGroup(rows []row) {
	var response, square float64
	for n := range rows {
		sum := rows[n].give
		for k := range rows {
			sum += math.Abs(coupling(&rows[n], &rows[k]))
		}
		response = max(response, sum, 1e-30)
	}
	var wanted [3]float64
	for n := range rows {
		wanted[n] = rows[n].impulse + rows[n].shortfall()/response
		square += float64(wanted[n] * wanted[n])
	}
	scale := 1.0
	if limit := rows[0].groupLimit; square > limit*limit {
		scale = limit / math.Sqrt(square)
	}
	for n := range rows {
		rows[n].set(float64(wanted[n] * scale))
	}
}

// findFree lists the rows that are not at a limit.
func (m *mechanism) findFree() {
	m.free = m.free[:0]
	for n := range m.rows {
		r := &m.rows[n]
		if r.low < r.impulse && r.impulse < r.high && (!r.grouped() || hasRoom(m.rows[r.group[0]:r.group[1]])) {
			m.free = append(m.free, r)
		}
	}
}

// hasRoom reports whether a group is short of its limit.
func hasRoom(rows []row) bool {
	var square float64
	for n := range rows {
		square += float64(rows[n].impulse * rows[n].impulse)
	}
	return square < (1-1e-6)*rows[0].groupLimit*rows[0].groupLimit
}
