package physics

import "math"

// maxSlots is the most rows that a rule can have.
const maxSlots = 12

// row is one direction in which a joint acts, for one substep. It asks that
//
//	speed + give * impulse = target
//
// with an impulse from low to high.
type row struct {
	a, b *motion
	// direction is zero for a row that only turns.
	direction Vec
	lever
	// response is the speed that a unit impulse adds.
	response     float64
	target, give float64
	// bias is added to the target until the bodies have moved, to correct an error of position.
	bias               float64
	low, high, impulse float64
	// The rows in the range group, if it is not empty, share groupLimit as the length of their impulses.
	group      [2]int
	groupLimit float64
	// A row of friction has that share of the impulses of a range of rows.
	friction  float64
	pressedBy [2]int
	// damping makes an exact solution change the impulse a little less than it should.
	damping float64
	// strikes is true of an impact, whose impulse must not start the next substep.
	strikes bool
	// force is where the joint, if it has one, keeps it between substeps.
	joint *Joint
	force *float64
}

func (r *row) speed() float64 { return r.lever.speed(r.a, r.b, r.direction) }

func (r *row) grouped() bool { return r.group[1] > 0 }

// set changes the impulse, as far as its limits allow.
func (r *row) set(impulse float64) {
	impulse = clamp(impulse, r.low, r.high)
	r.push(r.a, r.b, r.direction, impulse-r.impulse)
	r.impulse = impulse
}

func (r *row) shortfall() float64 { return r.target + r.bias - r.speed() - float64(r.give*r.impulse) }

// side is an end of a joint during a substep.
type side struct {
	Pose
	*motion
	// arm leads from the centre of mass to the end.
	arm Vec
}

func (s *side) pointVelocity() Vec { return s.velocity.Add(s.spin.Cross(s.arm)) }

// rowMaker turns joints into rows.
type rowMaker struct {
	a, b    side
	joint   *Joint
	seconds float64
	rows    []row
	// maxForce and maxTorque bound what is powered. See mechanism.limitPower.
	maxForce, maxTorque float64
	// busy is set once a motor is seen to be moving something, however slowly.
	busy bool
}

func (m *rowMaker) add(j *Joint, elapsed float64) {
	m.joint = j
	m.a.set(&j.A, elapsed)
	m.b.set(&j.B, elapsed)
	if j.Rule != nil && m.a.Finite() && m.b.Finite() {
		j.Rule.addRows(m)
	}
	j.forces, j.tension = [maxSlots]float64{}, 0
}

func (s *side) set(e *End, elapsed float64) {
	s.Pose = e.World()
	if e.Body != nil {
		s.motion, s.arm = &e.Body.motion, s.Position.Sub(e.Body.centre)
		return
	}
	e.own = motion{velocity: limited(e.Velocity, maxSpeed), spin: limited(e.Spin, maxSpin)}
	s.motion, s.arm = &e.own, Vec{}
	s.Position = s.Position.Add(s.velocity.Scale(elapsed))
	if s.spin != (Vec{}) {
		s.Axes.turn(s.spin.Scale(elapsed))
	}
}

// minGive keeps rows that repeat each other solvable, as those of a door with two hinges do.
const minGive = 1e-6

// appendRow adds a row with no force. The pointer lasts until the next is added.
func (m *rowMaker) appendRow(a, b *motion, direction, armA, armB Vec) *row {
	m.rows = append(m.rows, row{})
	r := &m.rows[len(m.rows)-1]
	r.a, r.b, r.direction = a, b, direction
	r.armA, r.armB = armA, armB
	r.spinA, r.spinB = a.inverseInertia.Apply(armA), b.inverseInertia.Apply(armB)
	r.response = float64((a.inverseMass+b.inverseMass)*direction.Dot(direction)) + armA.Dot(r.spinA) + armB.Dot(r.spinB)
	r.give = float64(minGive * r.response)
	return r
}

// newRow adds a row of the joint, which holds its speed at zero with any force.
func (m *rowMaker) newRow(slot int, direction, armA, armB Vec) *row {
	r := m.appendRow(m.a.motion, m.b.motion, direction, armA, armB)
	r.low, r.high = math.Inf(-1), math.Inf(1)
	r.joint, r.force = m.joint, &m.joint.forces[slot]
	r.impulse = float64(*r.force * m.seconds)
	return r
}

// along is a row for how fast B's end leaves A's in a direction.
func (m *rowMaker) along(slot int, direction Vec) *row {
	return m.newRow(slot, direction, m.a.arm.Cross(direction), m.b.arm.Cross(direction))
}

// alongTrack is the same for a direction that turns with A.
func (m *rowMaker) alongTrack(slot int, direction Vec) *row {
	return m.newRow(slot, direction, m.a.arm.Add(m.offset()).Cross(direction), m.b.arm.Cross(direction))
}

// about is a row for how much faster B turns than A.
func (m *rowMaker) about(slot int, axis Vec) *row { return m.newRow(slot, Vec{}, axis, axis) }

func (m *rowMaker) offset() Vec { return m.b.Position.Sub(m.a.Position) }

const (
	// correction is the share of a joint's error that a substep removes.
	correction = 0.3
	// These bound how fast a joint that is far apart closes.
	maxCorrectionSpeed, maxCorrectionSpin = 300, 40
)

// hold makes a row remove an error.
func (m *rowMaker) hold(r *row, err float64) {
	most := float64(maxCorrectionSpeed)
	if r.direction == (Vec{}) {
		most = maxCorrectionSpin
	}
	r.bias = clamp(-err*correction/m.seconds, -most, most)
}

// minLimitBounce is the speed, in studs or radians a second, below which a limit does not bounce.
const minLimitBounce = 1

// keepWithin makes a row stop at a limit that is some way ahead. The sign is 1 if going forwards closes that gap.
func (m *rowMaker) keepWithin(r *row, sign, gap, restitution float64) {
	if sign > 0 {
		r.high = 0
	} else {
		r.low = 0
	}
	if gap < 0 {
		m.hold(r, -sign*gap)
	}
	closing := float64(sign * r.speed())
	r.strikes = closing > minLimitBounce && closing*m.seconds > gap
	if r.strikes && restitution > 0 {
		r.bias = 0
		r.target -= float64(sign * closing * min(restitution, 1))
	} else if gap > 0 {
		r.target += sign * min(gap, maxSpeed) / m.seconds
	}
}

// power makes a row reach a speed, with no more than a force.
func (m *rowMaker) power(r *row, speed, force float64) {
	r.target = clamp(speed, -maxSpeed, maxSpeed)
	m.bound(r, force)
	const creep = 0.005
	m.busy = m.busy || force > 0 && math.Abs(speed) > creep && math.Abs(r.speed()) > creep
}

func (m *rowMaker) bound(r *row, force float64) {
	most := m.maxForce
	if r.direction == (Vec{}) {
		most = m.maxTorque
	}
	r.high = float64(clamp(force, 0, most) * m.seconds)
	r.low = -r.high
}

// maxStiffness keeps an infinite spring finite.
const maxStiffness = 1e20

// spring makes a row a spring that is stretched by some amount.
func (m *rowMaker) spring(r *row, stretch, stiffness, damping, force float64) {
	h := m.seconds
	stiffness, damping = clamp(stiffness, 0, maxStiffness), clamp(damping, 0, maxStiffness)
	// To look ahead keeps a stiff spring stable, but damps it, so a soft one looks ahead very little.
	ahead := float64(h * min(stiffness*h*h*r.response, 1))
	resistance := damping + float64(stiffness*ahead)
	if resistance < 1e-30 {
		m.bound(r, 0)
		return
	}
	r.give += 1 / (h * resistance)
	r.target = -stiffness * clamp(stretch, -maxSpeed, maxSpeed) / resistance
	m.bound(r, force)
}

// share makes the rows from one on share a limit on the length of their force.
func (m *rowMaker) share(first int, force float64) {
	for n := first; n < len(m.rows) && !math.IsInf(force, 1); n++ {
		m.rows[n].group, m.rows[n].groupLimit = [2]int{first, len(m.rows)}, float64(max(force, 0)*m.seconds)
	}
}

// curve returns how far the ends will bend away from their velocities in this substep, as a velocity.
// A joint that allows for it loses no energy by swinging.
func (m *rowMaker) curve() Vec {
	of := func(s *side) Vec {
		spin := limited(s.spin, 0.5/m.seconds)
		return spin.Cross(spin.Cross(s.arm))
	}
	return of(&m.b).Sub(of(&m.a)).Scale(m.seconds / 2)
}
