package physics

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/number"
)

// AngleAbout returns the angle from one direction to another, seen along a unit axis, from -π to π.
func AngleAbout(axis, from, to Vec) float64 {
	return number.Atan2(from.Cross(to).Dot(axis), across(from, axis).Dot(to))
}

// Swing returns the least rotation from one unit vector to another, as a unit axis and an angle.
func Swing(from, to Vec) (axis Vec, angle float64) {
	cross := from.Cross(to)
	sin, cos := cross.Length(), from.Dot(to)
	if sin < 1e-9 {
		axis = perpendicular(from)
	} else {
		axis = cross.Scale(1 / sin)
	}
	if cos > 0 && sin < 1e-3 {
		return axis, sin
	}
	return axis, number.Atan2(sin, cos)
}

// rotationBetween returns the least rotation from one set of axes to another, as its axis times its angle.
func rotationBetween(from, to *Matrix) Vec {
	var sin Vec
	cos := -0.5
	for n := range from {
		sin = sin.Add(from[n].Cross(to[n]).Scale(0.5))
		cos += float64(from[n].Dot(to[n]) / 2)
	}
	length := sin.Length()
	switch {
	case length > 1e-3:
		return sin.Scale(number.Atan2(length, cos) / length)
	case cos > 0:
		return sin
	}
	// In a half turn, each axis and its image add up to a vector along the one that is turned about.
	var axis Vec
	for n := range from {
		if sum := from[n].Add(to[n]); sum.Dot(sum) > axis.Dot(axis) {
			axis = sum
		}
	}
	return unit(axis).Scale(math.Pi)
}

// wrapped returns the same angle, from -π to π.
func wrapped(angle float64) float64 {
	if math.IsInf(angle, 0) {
		return 0
	}
	return math.Remainder(angle, 2*math.Pi)
}

// Inclined returns the axes turned about their own Z.
func (m *Matrix) Inclined(angle float64) Matrix {
	turned := *m
	if angle != 0 {
		turned.turn(m[2].Scale(wrapped(angle)))
	}
	return turned
}
