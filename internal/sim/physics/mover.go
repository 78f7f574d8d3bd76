package physics

import "math"

// A mover acts on A. B is its goal, and takes the opposite force if it has a body.

func isMover(rule Rule) bool {
	switch rule.(type) {
	case *Push, *Velocity, *Align:
		return true
	}
	return false
}

// Push is a steady force and torque, in the world's axes.
type Push struct {
	Force, Torque Vec
	// AtCentre applies the force at the centre of mass, and not at the end.
	AtCentre bool
}

func (p *Push) addRows(m *rowMaker) {
	if p.AtCentre {
		m.a.arm = Vec{}
	}
	apply := func(s *side, seconds float64) {
		torque := p.Torque.Add(s.arm.Cross(p.Force))
		s.kick = s.kick.Add(limited(p.Force.Scale(seconds*s.inverseMass), maxSpeed))
		s.twist = s.twist.Add(limited(s.inverseInertia.Apply(torque).Scale(seconds), maxSpin))
	}
	apply(&m.a, m.seconds)
	apply(&m.b, -m.seconds)
}

// Strength is the most force or torque that a mover has.
type Strength struct {
	// Axes are in the world. It has up to Each along them, and does nothing along one with none.
	Axes Matrix
	Each Vec
	// Total bounds the length of the whole.
	Total float64
}

// StrengthOf returns a strength that is the same in every direction.
func StrengthOf(total float64) Strength {
	return Strength{Identity.Axes, Vec{X: total, Y: total, Z: total}, total}
}

// StrengthAlong returns a strength that has a limit for each axis.
func StrengthAlong(axes Matrix, each Vec) Strength { return Strength{axes, each, math.Inf(1)} }

func (s *Strength) each() [3]float64 { return [...]float64{s.Each.X, s.Each.Y, s.Each.Z} }

// addRows calls set with a row for each axis that it acts along.
func (s *Strength) addRows(m *rowMaker, turns bool, set func(r *row, axis Vec, force float64)) {
	first := len(m.rows)
	for slot, force := range s.each() {
		switch axis := s.Axes[slot]; {
		case force <= 0:
		case turns:
			set(m.about(slot, axis), axis, force)
		default:
			set(m.along(slot, axis), axis, force)
		}
	}
	m.share(first, s.Total)
}

// Velocity keeps A moving or turning faster than B by a goal, in the world's axes.
type Velocity struct {
	Goal            Vec
	Turns, AtCentre bool
	Strength        Strength
}

func (v *Velocity) addRows(m *rowMaker) {
	if v.AtCentre {
		m.a.arm = Vec{}
	}
	goal := limited(v.Goal, maxSpeed)
	v.Strength.addRows(m, v.Turns, func(r *row, axis Vec, force float64) { m.power(r, -goal.Dot(axis), force) })
}

// Alignment is what an Align brings together.
type Alignment uint8

// The alignments.
const (
	// Positions is those of the ends.
	Positions Alignment = iota
	// AllAxes turns A as B is turned.
	AllAxes
	// Parallel and Perpendicular are what A's X axis is to B's.
	Parallel
	Perpendicular
	// LookAt points A's X axis at B.
	LookAt
)

// Align brings A to B as a damped spring would.
type Align struct {
	Alignment Alignment
	AtCentre  bool
	// Stiffness and Damping are for each unit of mass.
	Stiffness, Damping float64
	// Yields lets other forces stretch the spring. Without it, they are resisted with all of Strength.
	Yields bool
	// Rigid closes the distance at once, and leaves no speed from doing so.
	Rigid    bool
	MaxSpeed float64
	Strength Strength
}

func (a *Align) addRows(m *rowMaker) {
	if a.AtCentre {
		m.a.arm = Vec{}
	}
	remaining, strength := a.remaining(m)
	turns := a.Alignment != Positions
	switch {
	case a.Rigid:
		strength.addRows(m, turns, func(r *row, axis Vec, force float64) {
			m.bound(r, force)
			r.bias = clamp(-remaining.Dot(axis)*correction/m.seconds, -maxSpeed, maxSpeed)
		})
	case a.Yields:
		strength.addRows(m, turns, func(r *row, axis Vec, force float64) {
			if r.response > 0 {
				m.spring(r, remaining.Dot(axis), a.Stiffness/r.response, a.Damping/r.response, force)
			}
		})
	default:
		speed := m.a.pointVelocity().Sub(m.b.pointVelocity())
		if turns {
			speed = m.a.spin.Sub(m.b.spin)
		}
		pull := float64(clamp(a.Stiffness, 0, maxStiffness) * m.seconds)
		drag := 1 + float64(m.seconds*(clamp(a.Damping, 0, maxStiffness)+pull))
		speed = limited(speed.Add(remaining.Scale(pull)).Scale(1/drag), max(a.MaxSpeed, 0))
		strength.addRows(m, turns, func(r *row, axis Vec, force float64) { m.power(r, -speed.Dot(axis), force) })
	}
}

// remaining returns how far A has to move or turn, and its strength along the axes that matter.
func (a *Align) remaining(m *rowMaker) (Vec, Strength) {
	ours, theirs := m.a.Axes[0], m.b.Axes[0]
	switch a.Alignment {
	case Positions:
		return m.offset(), a.Strength
	case AllAxes:
		return a.remainingTurn(m), a.Strength
	case LookAt:
		theirs, _ = m.line()
	}
	axis, angle := Swing(ours, theirs)
	total := a.Strength.Total
	if a.Alignment == Perpendicular {
		return axis.Scale(angle - math.Pi/2), Strength{Matrix{axis}, Vec{X: total}, total}
	}
	return axis.Scale(angle), Strength{m.a.Axes, Vec{Y: total, Z: total}, total}
}

func (a *Align) remainingTurn(m *rowMaker) Vec {
	each := a.Strength.each()
	for n, free := range a.Strength.Axes {
		// However far it has turned about an axis with no strength, only the tilt of that axis counts.
		if each[n] <= 0 && each[(n+1)%3] > 0 && each[(n+2)%3] > 0 {
			axis, angle := Swing(m.a.Axes.Apply(m.b.Axes.Local(free)), free)
			return axis.Scale(angle)
		}
	}
	return rotationBetween(&m.a.Axes, &m.b.Axes)
}
