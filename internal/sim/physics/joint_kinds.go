package physics

import "math"

// pin keeps the ends at one point, with slots 0 to 2.
func (m *rowMaker) pin() {
	offset, curve := m.offset(), m.curve()
	for slot, direction := range Identity.Axes {
		r := m.along(slot, direction)
		r.target = -curve.Dot(direction)
		m.hold(r, offset.Dot(direction))
	}
}

// keepParallel keeps a direction of B along one of A, with slots 3 and 4.
func (m *rowMaker) keepParallel(ours, theirs Vec) {
	axis, angle := Swing(ours, theirs)
	u := perpendicular(ours)
	for n, about := range [...]Vec{u, ours.Cross(u)} {
		m.hold(m.about(3+n, about), angle*axis.Dot(about))
	}
}

// Hinge lets B turn about the X axis that it shares with A. The angle is between their Y axes.
type Hinge struct{ Drive }

func (h *Hinge) addRows(m *rowMaker) {
	m.pin()
	m.keepParallel(m.a.Axes[0], m.b.Axes[0])
	h.turn(m, 5, m.a.Axes[0], m.a.Axes[1], m.b.Axes[1])
}

// Slider lets B slide along A's X axis.
type Slider struct {
	Slide Drive
	// Turns also lets B turn about its own X axis, which leans from A's by Inclination towards A's Y.
	Turns       bool
	Inclination float64
	Turn        Drive
}

func (s *Slider) addRows(m *rowMaker) {
	for slot, direction := range m.a.Axes[1:] {
		m.hold(m.alongTrack(slot, direction), m.offset().Dot(direction))
	}
	if s.Turns {
		axes := m.a.Axes.Inclined(s.Inclination)
		m.keepParallel(axes[0], m.b.Axes[0])
		s.Turn.turn(m, 5, axes[0], axes[1], m.b.Axes[1])
	} else {
		twist := rotationBetween(&m.a.Axes, &m.b.Axes)
		for n, axis := range Identity.Axes {
			m.hold(m.about(3+n, axis), twist.Dot(axis))
		}
	}
	s.Slide.slide(m, 8, m.a.Axes[0])
}

// BallSocket keeps the ends at one point. Its cone and its twist are those of their X axes.
type BallSocket struct {
	Cone  Cone
	Twist Range
	// Friction is a torque.
	Friction float64
}

func (b *BallSocket) addRows(m *rowMaker) {
	m.pin()
	b.Cone.addRow(m, 3, m.a.Axes[0], m.b.Axes[0])
	// Seen from halfway between the X axes, a swing adds nothing to the angle.
	if halfway := unit(m.a.Axes[0].Add(m.b.Axes[0])); b.Twist.Enabled && halfway != (Vec{}) {
		twist := Drive{Range: b.Twist}
		twist.turn(m, 4, halfway, m.a.Axes[1], m.b.Axes[1])
	}
	if b.Friction > 0 {
		first := len(m.rows)
		for n, axis := range Identity.Axes {
			m.power(m.about(7+n, axis), 0, b.Friction)
		}
		m.share(first, b.Friction)
	}
}

// Universal keeps the ends at one point, and their Y axes at right angles. Its cone is that of their X axes.
type Universal struct{ Cone Cone }

func (u *Universal) addRows(m *rowMaker) {
	m.pin()
	axis, angle := Swing(m.a.Axes[1], m.b.Axes[1])
	m.hold(m.about(3, axis), angle-math.Pi/2)
	u.Cone.addRow(m, 4, m.a.Axes[0], m.b.Axes[0])
}

// Plane keeps B in the plane through A whose normal is A's X axis.
type Plane struct{}

func (*Plane) addRows(m *rowMaker) {
	m.hold(m.alongTrack(0, m.a.Axes[0]), m.offset().Dot(m.a.Axes[0]))
}

// line returns the direction from A to B, and the distance.
func (m *rowMaker) line() (Vec, float64) {
	if direction := unit(m.offset()); direction != (Vec{}) {
		return direction, m.offset().Length()
	}
	return m.a.Axes[0], 0
}

// lengthRow is a row for the distance between the ends. Its target is that which keeps the distance as they swing.
func (m *rowMaker) lengthRow(slot int) *row {
	direction, length := m.line()
	r := m.along(slot, direction)
	r.target = -m.curve().Dot(direction)
	sideways := across(m.b.pointVelocity().Sub(m.a.pointVelocity()), direction).Length()
	if length > 0 {
		r.target -= float64(sideways * min(sideways*m.seconds/length, 0.5) / 2)
	}
	return r
}

// maxStable is the square of the radians that a line may swing through in a substep, undamped.
const maxStable = 0.25

// steadyLine damps the swing of a short line under great tension, which would be too fast for a substep.
func (m *rowMaker) steadyLine() {
	direction, length := m.line()
	resistance := m.joint.tension * m.seconds * m.seconds / max(length, minSize)
	u := perpendicular(direction)
	for n, sideways := range [...]Vec{u, direction.Cross(u)} {
		r := m.along(maxSlots-1-n, sideways)
		if excess := float64(resistance*r.response) - maxStable; excess > 0 {
			r.give, r.impulse, r.force = r.response/excess, 0, nil
		} else {
			m.rows = m.rows[:len(m.rows)-1]
		}
	}
}

// Rod keeps the ends a length apart. Its cones are between it and the X axis of each end.
type Rod struct {
	Length float64
	Cones  [2]Cone
}

func (r *Rod) addRows(m *rowMaker) {
	direction, length := m.line()
	m.hold(m.lengthRow(0), length-max(r.Length, 0))
	m.steadyLine()
	if length < minSize {
		return
	}
	for n, end := range [...]*side{&m.a, &m.b} {
		if !r.Cones[n].Enabled {
			continue
		}
		// The angle grows as the rod swings about the axis, and shrinks as the end turns about it.
		axis, angle := Swing(end.Axes[0], direction)
		sideways := axis.Cross(direction).Scale(1 / length)
		armA, armB := m.a.arm.Cross(sideways), m.b.arm.Cross(sideways)
		if n == 0 {
			armA = armA.Add(axis)
		} else {
			armB = armB.Sub(axis)
		}
		m.keepWithin(m.newRow(1+n, sideways, armA, armB), 1, r.Cones[n].Angle-angle, 0)
	}
}

// Rope keeps the ends no more than a length apart.
type Rope struct {
	// Length is changed by the winch.
	Length, Restitution float64
	// Winch is a servo, or unpowered.
	Winch Drive
}

func (r *Rope) addRows(m *rowMaker) {
	_, distance := m.line()
	r.Length = clamp(r.Length, 0, maxSpeed)
	if w := &r.Winch; w.Actuator == Servo && w.MaxForce > 0 {
		speed := m.approach(max(w.Target, 0)-r.Length, w.Responsiveness, max(w.Speed, 0))
		// It takes in only the rope that is slack, which its pull makes so.
		next := max(r.Length+float64(speed*m.seconds), min(distance, r.Length))
		m.busy = m.busy || math.Abs(next-r.Length) > 1e-5
		r.Length = next
		if speed < 0 {
			pull := m.lengthRow(1)
			pull.target += speed + max(r.Length-distance, 0)/m.seconds
			m.bound(pull, w.MaxForce)
			pull.high = 0
		}
	}
	m.keepWithin(m.lengthRow(0), 1, r.Length-distance, r.Restitution)
	m.steadyLine()
}

// Spring pulls and pushes the ends towards a length.
type Spring struct {
	Length, Stiffness, Damping, MaxForce float64
	Range                                Range
}

func (s *Spring) addRows(m *rowMaker) {
	direction, length := m.line()
	m.spring(m.along(0, direction), length-s.Length, s.Stiffness, s.Damping, s.MaxForce)
	if s.Range.Enabled {
		m.keepWithin(m.lengthRow(1), -1, length-min(s.Range.Lower, s.Range.Upper), 0)
		m.keepWithin(m.lengthRow(2), 1, max(s.Range.Lower, s.Range.Upper)-length, 0)
	}
}

// TorsionSpring turns the Y axes of the ends towards each other. Its cone is theirs too.
type TorsionSpring struct {
	Stiffness, Damping, MaxTorque float64
	Cone                          Cone
}

func (s *TorsionSpring) addRows(m *rowMaker) {
	ours, theirs := m.a.Axes[1], m.b.Axes[1]
	axis, angle := Swing(ours, theirs)
	first := len(m.rows)
	for slot, about := range [...]Vec{m.a.Axes[0], m.a.Axes[2]} {
		m.spring(m.about(slot, about), angle*axis.Dot(about), s.Stiffness, s.Damping, s.MaxTorque)
	}
	m.share(first, s.MaxTorque)
	s.Cone.addRow(m, 2, ours, theirs)
}
