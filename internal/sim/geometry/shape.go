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
	// Cylinder lies along X, and is as thick as the lesser of Y and Z.
	Cylinder
	// CornerWedge rises from the bottom of its box to the top corner at the right and the front.
	CornerWedge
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

// projection returns how far any shape but a ball reaches from its centre, backwards and forwards along an axis.
func (s *Shape) projection(axis Vec) (low, high float64) {
	l := s.local(axis)
	x := math.Abs(float64(l.X * s.Half.X))
	y := float64(l.Y * s.Half.Y)
	z := float64(l.Z * s.Half.Z)
	reach := x + math.Abs(y) + math.Abs(z)
	switch s.Form {
	case Wedge:
		return min(-y-z, z-y, y+z) - x, max(-y-z, z-y, y+z) + x
	case CornerWedge:
		base, apex := x+math.Abs(z), l.Dot(s.apex())
		return min(-y-base, apex), max(base-y, apex)
	case Cylinder:
		reach = x + float64(s.radius()*Vec{Y: l.Y, Z: l.Z}.Length())
	}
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
	switch s.Form {
	case Wedge:
		nearest = belowSlope(p, nearest, Vec{Y: s.Half.Y, Z: s.Half.Z})
	case CornerWedge:
		nearest = s.closestOnCornerWedge(p, nearest)
	case Cylinder:
		nearest.Y, nearest.Z = p.Y, p.Z
		if across := (Vec{Y: p.Y, Z: p.Z}); across.Length() > s.radius() {
			nearest = across.Unit().Scale(s.radius()).Add(Vec{X: nearest.X})
		}
	}
	if nearest == p {
		return to
	}
	return s.Centre.Add(s.world(nearest))
}

func (s *Shape) radius() float64 { return min(s.Half.Y, s.Half.Z) }

// apex returns the top of a corner wedge, in its own frame.
func (s *Shape) apex() Vec { return Vec{s.Half.X, s.Half.Y, -s.Half.Z} }

// A slope goes through the centre of a box, and is given by the middle of its top edge.

func slopeNormal(slope Vec) Vec {
	run := slope.Flat()
	return run.Unit().Scale(-slope.Y).Raised(run.Length())
}

// belowSlope returns the point nearest to p in the half of a box that is under a slope. inBox is the nearest in all of it.
func belowSlope(p, inBox, slope Vec) Vec {
	if p.Dot(slopeNormal(slope)) <= 0 {
		return inBox
	}
	if slope.X == 0 {
		return closestOnSegment(p, slope).Add(Vec{X: inBox.X})
	}
	return closestOnSegment(p, slope).Add(Vec{Z: inBox.Z})
}

// closestOnSegment is for the segment from minus end to end.
func closestOnSegment(p, end Vec) Vec { return end.Scale(min(max(p.Dot(end)/end.Dot(end), -1), 1)) }

func (s *Shape) cornerSlopes() [2]Vec {
	return [2]Vec{{X: s.Half.X, Y: s.Half.Y}, {Y: s.Half.Y, Z: -s.Half.Z}}
}

// closestOnCornerWedge treats it as what two wedges share. If neither's nearest point is in the other, it is on their ridge.
func (s *Shape) closestOnCornerWedge(p, inBox Vec) Vec {
	slopes := s.cornerSlopes()
	for n, slope := range slopes {
		if nearest := belowSlope(p, inBox, slope); nearest.Dot(slopeNormal(slopes[1-n])) <= 0 {
			return nearest
		}
	}
	return closestOnSegment(p, s.apex())
}

// Contains reports whether a point is in the shape or on it.
func (s *Shape) Contains(point Vec) bool { return s.Closest(point) == point }

// directions holds the normals of a shape's faces, or the directions of its edges.
type directions struct {
	list  [6]Vec
	count int
}

func (s *Shape) normals(d *directions) {
	switch s.Form {
	case Wedge:
		s.axesAnd(d, Vec{Y: s.Half.Z, Z: -s.Half.Y})
	case CornerWedge:
		slopes := s.cornerSlopes()
		s.axesAnd(d, slopeNormal(slopes[0]), slopeNormal(slopes[1]))
	default:
		s.axesAnd(d)
	}
}

func (s *Shape) edges(d *directions) {
	switch s.Form {
	case Wedge:
		s.axesAnd(d, Vec{Y: s.Half.Y, Z: s.Half.Z})
	case CornerWedge:
		slopes := s.cornerSlopes()
		s.axesAnd(d, slopes[0], slopes[1], s.apex())
	default:
		s.axesAnd(d)
	}
}

func (s *Shape) axesAnd(d *directions, more ...Vec) {
	d.count = copy(d.list[:], s.Axes[:])
	for _, direction := range more {
		d.list[d.count] = s.world(direction).Unit()
		d.count++
	}
}

// minCrossLength is the sine below which two edges count as parallel.
const minCrossLength = 1e-4

// separatingAxes gives each direction along which two shapes could be apart, b's faces first. Neither is a ball.
func separatingAxes(a, b *Shape, yield func(Vec) bool) {
	var faces, ours, theirs directions
	b.normals(&faces)
	for _, axis := range faces.list[:faces.count] {
		if !yield(axis) {
			return
		}
	}
	if a.Form == Cylinder && !curvedAxes(a, b, yield) || b.Form == Cylinder && !curvedAxes(b, a, yield) {
		return
	}
	if a.Half == (Vec{}) || a.aligned && b.aligned {
		return
	}
	a.normals(&faces)
	for _, axis := range faces.list[:faces.count] {
		if !yield(axis) {
			return
		}
	}
	a.edges(&ours)
	b.edges(&theirs)
	for _, u := range ours.list[:ours.count] {
		for _, v := range theirs.list[:theirs.count] {
			if cross := u.Cross(v); cross.Length() > minCrossLength && !yield(cross.Unit()) {
				return
			}
		}
	}
}

// curvedAxes gives the directions in which another shape may be apart from a cylinder's side or its rim.
// It reports whether to go on.
func curvedAxes(cylinder, other *Shape, yield func(Vec) bool) bool {
	offer := func(axis Vec) bool { return axis.Length() < settled || yield(axis.Unit()) }
	along := cylinder.Axes[0]
	core := Shape{Centre: cylinder.Centre, Axes: cylinder.Axes, Half: Vec{X: cylinder.Half.X}}
	near, far := nearestPoints(&core, other)
	if !offer(along.Cross(far.Sub(near)).Cross(along)) {
		return false
	}
	near, far = nearestPoints(cylinder, other)
	if !offer(far.Sub(near)) {
		return false
	}
	var edges directions
	other.edges(&edges)
	if other.Form == Cylinder {
		edges.list[1], edges.count = other.rimAt(far), 2
	}
	rim := cylinder.rimAt(near)
	for _, edge := range edges.list[:edges.count] {
		if !offer(rim.Cross(edge)) {
			return false
		}
	}
	return true
}

// rimAt returns the direction of a cylinder's rim beside a point.
func (s *Shape) rimAt(point Vec) Vec { return s.Axes[0].Cross(point.Sub(s.Centre)).Unit() }

// settled is a length that is as good as none.
const settled = 1e-7

// nearestPoints goes back and forth between two shapes, to find roughly where each is nearest to the other.
func nearestPoints(a, b *Shape) (onA, onB Vec) {
	const rounds = 32
	onA = a.Closest(b.Centre)
	for range rounds {
		last := onA
		onB = b.Closest(onA)
		onA = a.Closest(onB)
		if onA.Sub(last).Length() < settled {
			break
		}
	}
	return onA, onB
}

// span returns the range of moves along an axis over which a's projection meets b's.
func span(a, b *Shape, axis Vec) (from, to float64) {
	aLow, aHigh := a.projection(axis)
	bLow, bHigh := b.projection(axis)
	apart := b.Centre.Sub(a.Centre).Dot(axis)
	return apart + bLow - aHigh, apart + bHigh - aLow
}
