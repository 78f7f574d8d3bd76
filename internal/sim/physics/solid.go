package physics

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// solid is a shape at a place in the world.
type solid struct {
	centre, half Vec
	axes         Matrix
	form         Form
}

func sphere(centre Vec, radius float64) solid {
	return solid{centre, Vec{X: radius, Y: radius, Z: radius}, Identity.Axes, Ball}
}

func (s *solid) isRound() bool { return s.form >= Cylinder }

// outerRadius is that of a ball that holds the solid.
func (s *solid) outerRadius() float64 {
	if s.form == Ball {
		return s.half.X
	}
	return s.half.Length()
}

// thickness is half the least side of its box.
func (s *solid) thickness() float64 { return min(s.half.X, s.half.Y, s.half.Z) }

func (s *solid) bounds() geometry.Bounds {
	if s.form == Ball {
		return geometry.Around(s.centre, s.half)
	}
	reach := s.axes[0].Abs().Scale(s.half.X).Add(s.axes[1].Abs().Scale(s.half.Y)).Add(s.axes[2].Abs().Scale(s.half.Z))
	return geometry.Around(s.centre, reach)
}

// reach returns how far the solid goes from its centre, against a unit vector and along it.
func (s *solid) reach(direction Vec) (back, ahead float64) {
	x := float64(s.axes[0].Dot(direction) * s.half.X)
	y := float64(s.axes[1].Dot(direction) * s.half.Y)
	z := float64(s.axes[2].Dot(direction) * s.half.Z)
	switch s.form {
	case Block:
		ahead = math.Abs(x) + math.Abs(y) + math.Abs(z)
	case Wedge:
		return math.Abs(x) + max(y-z, math.Abs(y+z)), math.Abs(x) + max(z-y, math.Abs(y+z))
	case CornerWedge:
		base := math.Abs(x) + math.Abs(z)
		return max(base+y, z-x-y), max(base-y, x+y-z)
	case Cylinder:
		ahead = math.Abs(x) + math.Sqrt(float64(y*y)+float64(z*z))
	case Ball:
		ahead = s.half.X
	}
	return ahead, ahead
}

// hull describes a form with flat faces, in a box from -1 to 1.
type hull struct {
	corners []Vec
	faces   []face
	edges   [][2]uint8
	// slopes and slants are the normals and the edge directions that are not along an axis.
	slopes, slants []Vec
}

type face struct {
	normal  Vec
	corners []uint8 // in order around it
}

var hulls = [...]hull{
	Block: newHull(
		[][3]float64{{-1, -1, -1}, {1, -1, -1}, {1, -1, 1}, {-1, -1, 1}, {-1, 1, -1}, {1, 1, -1}, {1, 1, 1}, {-1, 1, 1}},
		[][]uint8{{0, 1, 2, 3}, {7, 6, 5, 4}, {4, 5, 1, 0}, {5, 6, 2, 1}, {6, 7, 3, 2}, {7, 4, 0, 3}}),
	Wedge: newHull(
		[][3]float64{{-1, -1, -1}, {1, -1, -1}, {1, -1, 1}, {-1, -1, 1}, {1, 1, 1}, {-1, 1, 1}},
		[][]uint8{{0, 1, 2, 3}, {5, 4, 1, 0}, {4, 2, 1}, {4, 5, 3, 2}, {5, 0, 3}}),
	CornerWedge: newHull(
		[][3]float64{{-1, -1, -1}, {1, -1, -1}, {1, -1, 1}, {-1, -1, 1}, {1, 1, -1}},
		[][]uint8{{0, 1, 2, 3}, {4, 1, 0}, {4, 2, 1}, {4, 3, 2}, {4, 0, 3}}),
}

// newHull takes faces whose corners go anticlockwise, seen from outside.
func newHull(corners [][3]float64, faces [][]uint8) (h hull) {
	for _, c := range corners {
		h.corners = append(h.corners, Vec{X: c[0], Y: c[1], Z: c[2]})
	}
	offAxis := func(v Vec) bool { return math.Abs(v.X)+math.Abs(v.Y)+math.Abs(v.Z) > 1.01*v.Length() }
	for _, f := range faces {
		first := h.corners[f[0]]
		normal := unit(h.corners[f[1]].Sub(first).Cross(h.corners[f[2]].Sub(first)))
		h.faces = append(h.faces, face{normal, f})
		if offAxis(normal) {
			h.slopes = append(h.slopes, normal)
		}
		for n, from := range f {
			if to := f[(n+1)%len(f)]; from < to {
				h.edges = append(h.edges, [2]uint8{from, to})
				if along := h.corners[to].Sub(h.corners[from]); offAxis(along) {
					h.slants = append(h.slants, along)
				}
			}
		}
	}
	return h
}

func (s *solid) corner(n uint8) Vec {
	return s.centre.Add(s.axes.Apply(stretched(hulls[s.form].corners[n], s.half)))
}

// localNormal turns a normal of the hull into one of the solid, in its own frame.
func (s *solid) localNormal(of Vec) Vec {
	if s.form == Block {
		return of
	}
	return unit(Vec{X: of.X / s.half.X, Y: of.Y / s.half.Y, Z: of.Z / s.half.Z})
}

// appendNormals appends a direction for each flat face, or pair of opposite faces.
func (s *solid) appendNormals(list []Vec) []Vec {
	switch s.form {
	case Ball:
		return list
	case Cylinder:
		return append(list, s.axes[0])
	}
	list = append(list, s.axes[:]...)
	for _, slope := range hulls[s.form].slopes {
		list = append(list, s.axes.Apply(s.localNormal(slope)))
	}
	return list
}

// appendEdges appends the directions of a hull's edges.
func (s *solid) appendEdges(list []Vec) []Vec {
	list = append(list, s.axes[:]...)
	for _, slant := range hulls[s.form].slants {
		list = append(list, s.axes.Apply(unit(stretched(slant, s.half))))
	}
	return list
}

// nearest returns the outward normal where the surface is nearest to a point,
// and the distance to there, which is negative from inside.
func (s *solid) nearest(point Vec) (normal Vec, distance float64) {
	p := s.axes.Local(point.Sub(s.centre))
	switch s.form {
	case Ball:
		normal, distance = unit(p), p.Length()-s.half.X
		if normal == (Vec{}) {
			return geometry.Up, distance
		}
	case Cylinder:
		normal, distance = s.nearestOnCylinder(p)
	default:
		normal, distance = s.nearestOnHull(p)
	}
	return s.axes.Apply(normal), distance
}

// closest returns the point of the solid that is nearest to another, which may be that one.
func (s *solid) closest(point Vec) Vec {
	normal, distance := s.nearest(point)
	return point.Sub(normal.Scale(max(distance, 0)))
}

func (s *solid) nearestOnCylinder(p Vec) (Vec, float64) {
	along, out := Vec{X: math.Copysign(1, p.X)}, unit(Vec{Y: p.Y, Z: p.Z})
	if out == (Vec{}) {
		out.Y = 1
	}
	pastCap, pastSide := math.Abs(p.X)-s.half.X, out.Dot(p)-s.half.Y
	switch {
	case pastCap > 1e-9 && pastSide > 1e-9:
		away := along.Scale(pastCap).Add(out.Scale(pastSide))
		return unit(away), away.Length()
	case pastCap > pastSide:
		return along, pastCap
	}
	return out, pastSide
}

func (s *solid) nearestOnHull(p Vec) (normal Vec, distance float64) {
	h := &hulls[s.form]
	distance = math.Inf(-1)
	var outermost face
	for _, f := range h.faces {
		out := s.localNormal(f.normal)
		if past := out.Dot(p.Sub(stretched(h.corners[f.corners[0]], s.half))); past > distance {
			normal, distance, outermost = out, past, f
		}
	}
	if distance <= 1e-9 {
		return normal, distance
	}
	overFace := true
	from := stretched(h.corners[outermost.corners[len(outermost.corners)-1]], s.half)
	for _, corner := range outermost.corners {
		to := stretched(h.corners[corner], s.half)
		overFace = overFace && to.Sub(from).Cross(normal).Dot(p.Sub(from)) <= 0
		from = to
	}
	if overFace {
		return normal, distance
	}
	least := Vec{X: math.Inf(1)}
	for _, edge := range h.edges {
		away := p.Sub(closestOnSegment(stretched(h.corners[edge[0]], s.half), stretched(h.corners[edge[1]], s.half), p))
		if away.Dot(away) < least.Dot(least) {
			least = away
		}
	}
	return unit(least), least.Length()
}

func closestOnSegment(from, to, point Vec) Vec {
	along := to.Sub(from)
	return from.Add(along.Scale(clamp(point.Sub(from).Dot(along)/along.Dot(along), 0, 1)))
}
