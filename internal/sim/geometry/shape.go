package geometry

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Form is what a shape makes of its box.
type Form uint8

// The forms.
const (
	Block Form = iota
	// Wedge is the half of its box below the plane from the bottom front edge to the top back edge.
	Wedge
	// Ball has the radius Half.X.
	Ball
)

// Shape is a convex solid, turned any way.
type Shape struct {
	Centre Vec
	// Axes are the directions of its own X, Y and Z.
	Axes [3]Vec
	Half Vec
	Form Form
	// aligned is true of a block that equals its bounds, so that three axes decide any test.
	aligned bool
}

var worldAxes = [3]Vec{{X: 1}, {Y: 1}, {Z: 1}}

// NewShape returns a shape of a size, placed as a part is.
func NewShape(form Form, at value.CFrame, size value.Vector3) Shape {
	s := Shape{Centre: VecOf(at.Position), Half: VecOf(size).Abs().Scale(0.5), Form: form, aligned: form == Block}
	for n := range s.Axes {
		axis := Vec{float64(at.Rotation[0][n]), float64(at.Rotation[1][n]), float64(at.Rotation[2][n])}
		s.Axes[n] = axis
		s.aligned = s.aligned && isWorldAxis(axis.Abs())
	}
	if form == Ball {
		return Sphere(s.Centre, min(s.Half.X, s.Half.Y, s.Half.Z))
	}
	return s
}

func isWorldAxis(v Vec) bool { return v == worldAxes[0] || v == worldAxes[1] || v == worldAxes[2] }

// Shape returns the block that fills the bounds.
func (b Bounds) Shape() Shape {
	return Shape{Centre: b.Centre(), Axes: worldAxes, Half: b.Size().Scale(0.5), aligned: true}
}

// Point returns a shape with no size. Swept, it is a ray.
func Point(at Vec) Shape { return Shape{Centre: at, Axes: worldAxes, aligned: true} }

// Sphere returns a ball.
func Sphere(centre Vec, radius float64) Shape {
	return Shape{Centre: centre, Axes: worldAxes, Half: Vec{radius, radius, radius}, Form: Ball}
}

// Box returns the block that the shape was made from.
func (s Shape) Box() Shape {
	s.Form = Block
	return s
}

// Aligned reports whether the shape is exactly its bounds.
func (s *Shape) Aligned() bool { return s.aligned }

// Finite reports whether the shape is anywhere at all.
func (s *Shape) Finite() bool {
	return s.Centre.Add(s.Half).Add(s.Axes[0]).Add(s.Axes[1]).Add(s.Axes[2]).Finite()
}

// Bounds returns bounds that hold the shape.
func (s *Shape) Bounds() Bounds {
	reach := s.Axes[0].Abs().Scale(s.Half.X).Add(s.Axes[1].Abs().Scale(s.Half.Y)).Add(s.Axes[2].Abs().Scale(s.Half.Z))
	return Around(s.Centre, reach)
}

func (s *Shape) local(direction Vec) Vec {
	return Vec{direction.Dot(s.Axes[0]), direction.Dot(s.Axes[1]), direction.Dot(s.Axes[2])}
}

func (s *Shape) world(direction Vec) Vec {
	return s.Axes[0].Scale(direction.X).Add(s.Axes[1].Scale(direction.Y)).Add(s.Axes[2].Scale(direction.Z))
}

// projection returns how far a block or a wedge reaches from its centre, backwards and forwards along an axis.
func (s *Shape) projection(axis Vec) (low, high float64) {
	l := s.local(axis)
	x := math.Abs(float64(l.X * s.Half.X))
	y := float64(l.Y * s.Half.Y)
	z := float64(l.Z * s.Half.Z)
	if s.Form == Wedge {
		return min(-y-z, z-y, y+z) - x, max(-y-z, z-y, y+z) + x
	}
	reach := x + math.Abs(y) + math.Abs(z)
	return -reach, reach
}

// Closest returns the point of the shape that is nearest to another, which may be that one.
func (s *Shape) Closest(to Vec) Vec {
	offset := to.Sub(s.Centre)
	if s.Form == Ball {
		if offset.Length() <= s.Half.X {
			return to
		}
		return s.Centre.Add(offset.Unit().Scale(s.Half.X))
	}
	p := s.local(offset)
	nearest := p.Max(s.Half.Scale(-1)).Min(s.Half)
	if slope := (Vec{Y: s.Half.Y, Z: s.Half.Z}); s.Form == Wedge && float64(p.Y*slope.Z) > float64(p.Z*slope.Y) {
		nearest = slope.Scale(min(max(p.Dot(slope)/slope.Dot(slope), -1), 1)).Add(Vec{X: nearest.X})
	}
	if nearest == p {
		return to
	}
	return s.Centre.Add(s.world(nearest))
}

// Contains reports whether a point is in the shape or on it.
func (s *Shape) Contains(point Vec) bool { return s.Closest(point) == point }

// directions holds the normals of a shape's faces, or the directions of its edges.
type directions struct {
	list  [4]Vec
	count int
}

func (s *Shape) normals() directions { return s.axesAnd(Vec{Y: s.Half.Z, Z: -s.Half.Y}) }
func (s *Shape) edges() directions   { return s.axesAnd(Vec{Y: s.Half.Y, Z: s.Half.Z}) }

func (s *Shape) axesAnd(ofWedge Vec) directions {
	d := directions{[4]Vec{s.Axes[0], s.Axes[1], s.Axes[2]}, 3}
	if s.Form == Wedge {
		d.list[3] = s.world(ofWedge).Unit()
		d.count = 4
	}
	return d
}

// minCrossLength is the sine below which two edges count as parallel.
const minCrossLength = 1e-4

// separatingAxes gives each direction along which two polyhedra could be apart, b's faces first.
func separatingAxes(a, b *Shape, yield func(Vec) bool) {
	faces := b.normals()
	for _, axis := range faces.list[:faces.count] {
		if !yield(axis) {
			return
		}
	}
	if a.Half == (Vec{}) || a.aligned && b.aligned {
		return
	}
	faces = a.normals()
	for _, axis := range faces.list[:faces.count] {
		if !yield(axis) {
			return
		}
	}
	ours, theirs := a.edges(), b.edges()
	for _, u := range ours.list[:ours.count] {
		for _, v := range theirs.list[:theirs.count] {
			if cross := u.Cross(v); cross.Length() > minCrossLength && !yield(cross.Unit()) {
				return
			}
		}
	}
}

// span returns the range of moves along an axis over which a's projection meets b's.
func span(a, b *Shape, axis Vec) (from, to float64) {
	aLow, aHigh := a.projection(axis)
	bLow, bHigh := b.projection(axis)
	apart := b.Centre.Sub(a.Centre).Dot(axis)
	return apart + bLow - aHigh, apart + bHigh - aLow
}
