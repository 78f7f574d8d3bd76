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
	// These are working space for correct.
	biases, impulses []float64
	speeds           [][2]Vec
	free             []*row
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
			m.solveInPieces()
			break
		}
		if m.system.solve() {
			return
		}
	}
	m.correctEach()
}

const (
	// mildBias is a correction of position that is too slow to do harm.
	mildBias = 0.2
	// maxLeverage is how many times the greatest error a body may be moved to correct it.
	maxLeverage = 3
)

// correct solves with the corrections of position. To shorten a taut chain even
// a little would fling its links sideways, so those are cut down to what is safe.
func (m *mechanism) correct() {
	most := 0.0
	for n := range m.rows {
		most = max(most, math.Abs(m.rows[n].bias))
	}
	if most < mildBias || len(m.bodies) < 2 {
		m.solve()
		return
	}
	m.biases, m.impulses, m.speeds = m.biases[:0], m.impulses[:0], m.speeds[:0]
	for n := range m.rows {
		m.biases = append(m.biases, m.rows[n].bias)
		m.rows[n].bias = 0
	}
	m.solve()
	for n := range m.rows {
		m.impulses = append(m.impulses, m.rows[n].impulse)
		m.rows[n].bias = m.biases[n]
	}
	for _, b := range m.bodies {
		m.speeds = append(m.speeds, [2]Vec{b.velocity, b.spin})
	}
	m.solve()
	fastest := 0.0
	for n, b := range m.bodies {
		fastest = max(fastest, b.velocity.Sub(m.speeds[n][0]).Length(), b.spin.Sub(m.speeds[n][1]).Length()*b.radius)
	}
	if share := maxLeverage * most / fastest; share < 1 {
		for n, plain := range m.impulses {
			m.rows[n].set(plain + float64(share*(m.rows[n].impulse-plain)))
		}
	}
}

const pieceRows, pieceRounds = 12, 3

// solveInPieces is for a mechanism that is too tangled to solve whole, such as hundreds of joints on one body.
func (m *mechanism) solveInPieces() {
	for range pieceRounds {
		for rest := m.free; len(rest) > 0; {
			end := min(pieceRows, len(rest))
			for end < len(rest) && rest[end].joint != nil && rest[end].joint == rest[end-1].joint {
				end++
			}
			m.system.factor(rest[:end])
			m.system.solve()
			rest = rest[end:]
		}
	}
}

// relax solves again without the corrections of position, and keeps the forces for the next substep.
func (m *mechanism) relax() {
	for n := range m.rows {
		m.rows[n].bias = 0
	}
	m.solve()
	for n := range m.rows {
		if r := &m.rows[n]; r.force != nil && finite(r.impulse) {
			if !r.strikes {
				*r.force = r.impulse / m.seconds
			}
			if r.direction != (Vec{}) {
				r.joint.tension += math.Abs(r.impulse) / m.seconds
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
