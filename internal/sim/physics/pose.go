package physics

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// Vec is a point or a direction, in studs.
type Vec = geometry.Vec

// Matrix is three columns. Those of a rotation are its X, Y and Z axes.
type Matrix [3]Vec

// Apply returns the matrix times a vector.
func (m *Matrix) Apply(v Vec) Vec {
	return m[0].Scale(v.X).Add(m[1].Scale(v.Y)).Add(m[2].Scale(v.Z))
}

// Local returns the transpose times a vector, which undoes a rotation.
func (m *Matrix) Local(v Vec) Vec { return Vec{X: m[0].Dot(v), Y: m[1].Dot(v), Z: m[2].Dot(v)} }

func (m *Matrix) mul(n *Matrix) Matrix { return Matrix{m.Apply(n[0]), m.Apply(n[1]), m.Apply(n[2])} }

func (m *Matrix) transposed() Matrix {
	return Matrix{{X: m[0].X, Y: m[1].X, Z: m[2].X}, {X: m[0].Y, Y: m[1].Y, Z: m[2].Y}, {X: m[0].Z, Y: m[1].Z, Z: m[2].Z}}
}

// Inverse is for a symmetric matrix, such as an inertia tensor.
func (m *Matrix) Inverse() Matrix {
	k := 1 / m[0].Dot(m[1].Cross(m[2]))
	return Matrix{m[1].Cross(m[2]).Scale(k), m[2].Cross(m[0]).Scale(k), m[0].Cross(m[1]).Scale(k)}
}

// tensor returns a tensor that is given in a rotation's own axes, in those of the world.
func (m *Matrix) tensor(local *Matrix) Matrix {
	back := m.transposed()
	half := m.mul(local)
	return half.mul(&back)
}

// turn rotates the axes about a vector, by its length in radians.
func (m *Matrix) turn(by Vec) {
	// The half angle is halved until a short series is exact, and the result doubled as often.
	half := by.Scale(0.5)
	doublings := 0
	for ; half.Dot(half) > 0.01; doublings++ {
		half = half.Scale(0.5)
	}
	square := half.Dot(half)
	cos := 1 - float64(square*(0.5-float64(square*(1.0/24-square/720))))
	sin := half.Scale(1 - float64(square*(1.0/6-float64(square*(1.0/120-square/5040)))))
	for range doublings {
		sin, cos = sin.Scale(2*cos), float64(cos*cos)-sin.Dot(sin)
	}
	for n := range 2 {
		twice := sin.Cross(m[n]).Scale(2)
		m[n] = m[n].Add(twice.Scale(cos)).Add(sin.Cross(twice))
	}
	m.straighten()
}

// straighten makes the axes unit vectors at right angles, keeping X.
func (m *Matrix) straighten() {
	m[0] = unit(m[0])
	if m[0] == (Vec{}) {
		m[0] = Identity.Axes[0]
	}
	m[2] = unit(m[0].Cross(m[1]))
	if m[2] == (Vec{}) {
		m[2] = perpendicular(m[0])
	}
	m[1] = m[2].Cross(m[0])
}

// Pose is a position and a rotation: a CFrame in float64.
type Pose struct {
	Position Vec
	Axes     Matrix
}

// Identity is at the origin, and not turned.
var Identity = Pose{Axes: Matrix{{X: 1}, {Y: 1}, {Z: 1}}}

// PoseOf widens a CFrame.
func PoseOf(c value.CFrame) Pose {
	p := Pose{Position: geometry.VecOf(c.Position)}
	for n := range p.Axes {
		p.Axes[n] = Vec{X: float64(c.Rotation[0][n]), Y: float64(c.Rotation[1][n]), Z: float64(c.Rotation[2][n])}
	}
	return p
}

// CFrame rounds the pose to what scripts see.
func (p Pose) CFrame() value.CFrame {
	c := value.CFrame{Position: p.Position.Vector3()}
	for n := range p.Axes {
		axis := p.Axes[n].Vector3()
		c.Rotation[0][n], c.Rotation[1][n], c.Rotation[2][n] = axis.X, axis.Y, axis.Z
	}
	return c
}

// Point returns where a point of the pose's own frame is.
func (p Pose) Point(local Vec) Vec { return p.Position.Add(p.Axes.Apply(local)) }

// Mul returns where a pose of p's own frame is.
func (p Pose) Mul(local Pose) Pose {
	return Pose{p.Position.Add(p.Axes.Apply(local.Position)), p.Axes.mul(&local.Axes)}
}

// Inverse returns the pose that undoes this one.
func (p Pose) Inverse() Pose { return Pose{negated(p.Axes.Local(p.Position)), p.Axes.transposed()} }

// Finite reports whether the pose is anywhere at all.
func (p Pose) Finite() bool { return p.Position.Add(p.Axes[0]).Add(p.Axes[1]).Add(p.Axes[2]).Finite() }

func negated(v Vec) Vec { return Vec{X: -v.X, Y: -v.Y, Z: -v.Z} }

// unit is Vec.Unit with one division.
func unit(v Vec) Vec {
	if square := v.Dot(v); square > 1e-30 {
		return v.Scale(1 / math.Sqrt(square))
	}
	return Vec{}
}

// across returns the part of v that is at right angles to a unit vector.
func across(v, axis Vec) Vec { return v.Sub(axis.Scale(v.Dot(axis))) }

// perpendicular returns a unit vector at right angles to another.
func perpendicular(v Vec) Vec {
	if math.Abs(v.X) > 0.6 {
		return unit(Vec{X: v.Y, Y: -v.X})
	}
	return unit(Vec{Y: v.Z, Z: -v.Y})
}

// limited shortens a vector to a length. One that is not finite becomes zero.
func limited(v Vec, length float64) Vec {
	if v.Dot(v) <= length*length {
		return v
	}
	if !v.Finite() {
		return Vec{}
	}
	size := v.Abs()
	return unit(v.Scale(1 / max(size.X, size.Y, size.Z))).Scale(length)
}

// clamp is for numbers that are not NaN, where it is faster than min and max.
func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}
