package physics

import "math"

// Range is the limits of a slide, in studs, or of a turn, in radians.
type Range struct {
	Enabled                   bool
	Lower, Upper, Restitution float64
}

// Actuator is what powers a Drive.
type Actuator uint8

// The actuators.
const (
	Unpowered Actuator = iota
	// Motor keeps a speed.
	Motor
	// Servo goes to a target, at no more than a speed.
	Servo
)

// Drive is one way in which a joint is free to slide or turn.
type Drive struct {
	Range
	Actuator        Actuator
	Speed, MaxForce float64
	// MaxAcceleration is a motor's.
	MaxAcceleration float64
	// Target and Responsiveness are a servo's.
	Target, Responsiveness float64
}

// slide adds up to three rows from a slot on.
func (d *Drive) slide(m *rowMaker, slot int, direction Vec) {
	position := m.offset().Dot(direction)
	d.addRows(m, slot, position, d.Target-position, func(slot int) *row { return m.alongTrack(slot, direction) })
}

// turn adds up to three rows from a slot on. The angle is from one direction to another.
func (d *Drive) turn(m *rowMaker, slot int, axis, from, to Vec) {
	var angle, remaining float64
	if d.Enabled {
		middle := float64((clamp(d.Lower, -math.Pi, math.Pi) + clamp(d.Upper, -math.Pi, math.Pi)) / 2)
		angle = middle + wrapped(AngleAbout(axis, from, to)-middle)
		remaining = d.Target - angle
	} else if d.Actuator == Servo {
		remaining = wrapped(d.Target - AngleAbout(axis, from, to))
	}
	d.addRows(m, slot, angle, remaining, func(slot int) *row { return m.about(slot, axis) })
}

func (d *Drive) addRows(m *rowMaker, slot int, position, remaining float64, newRow func(slot int) *row) {
	lower, upper := min(d.Lower, d.Upper), max(d.Lower, d.Upper)
	if d.Actuator != Unpowered && d.MaxForce > 0 {
		r := newRow(slot)
		speed := d.wantedSpeed(m, r, remaining)
		// A motor that drove on at its limit would fight it with all its force.
		if d.Enabled {
			speed = clamp(speed, min(lower-position, 0)/m.seconds, max(upper-position, 0)/m.seconds)
		}
		m.power(r, speed, d.MaxForce)
	}
	if d.Enabled {
		m.keepWithin(newRow(slot+1), -1, position-lower, d.Restitution)
		m.keepWithin(newRow(slot+2), 1, upper-position, d.Restitution)
	}
}

func (d *Drive) wantedSpeed(m *rowMaker, r *row, remaining float64) float64 {
	if d.Actuator == Motor {
		now, change := r.speed(), float64(max(d.MaxAcceleration, 0)*m.seconds)
		return clamp(d.Speed, now-change, now+change)
	}
	// It goes no faster than it could stop from.
	remaining = clamp(remaining, -maxSpeed, maxSpeed)
	stoppable := math.Sqrt(min(d.MaxForce, maxStiffness) * r.response * math.Abs(remaining))
	return m.approach(remaining, d.Responsiveness, min(math.Abs(d.Speed), stoppable))
}

// approach returns the speed at which a servo closes a distance.
func (m *rowMaker) approach(remaining, responsiveness, speed float64) float64 {
	return clamp(float64(clamp(remaining, -maxSpeed, maxSpeed)*clamp(responsiveness, 0, 1/m.seconds)), -speed, speed)
}

// Cone is a limit on the angle between two directions.
type Cone struct {
	Enabled            bool
	Angle, Restitution float64
}

func (c *Cone) addRow(m *rowMaker, slot int, from, to Vec) {
	if c.Enabled {
		axis, angle := Swing(from, to)
		m.keepWithin(m.about(slot, axis), 1, c.Angle-angle, c.Restitution)
	}
}
