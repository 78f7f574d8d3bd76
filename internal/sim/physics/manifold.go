package physics

import "math"

// This file finds the points at which two solids touch, once the normal is
// known. It clips the feature that one shows to the other against the other's.

// maxPoints is how many points a contact keeps.
const maxPoints = 4

// touch is a point midway between two solids, and the gap there.
type touch struct {
	at  Vec
	gap float64
}

// feature is a face of a solid, or the line along a cylinder's side.
type feature struct {
	corners []Vec
	normal  Vec
}

// capCorners are the cosines and sines at which a cylinder's end is taken as a polygon.
var capCorners = func() (list [12][2]float64) {
	cosines := [...]float64{1, math.Sqrt(3) / 2, 0.5, 0, -0.5, -math.Sqrt(3) / 2, -1}
	cos := func(n int) float64 { return cosines[min(n%12, 12-n%12)] }
	for n := range list {
		list[n] = [2]float64{cos(n), cos(n + 9)}
	}
	return list
}()

// facing sets the feature to the one of a solid that most faces a direction.
func (f *feature) facing(s *solid, direction Vec) {
	f.corners = f.corners[:0]
	if s.form == Cylinder {
		f.ofCylinder(s, direction)
		return
	}
	local := s.axes.Local(direction)
	faces := hulls[s.form].faces
	best, most := 0, math.Inf(-1)
	for n := range faces {
		if facing := s.localNormal(faces[n].normal).Dot(local); facing > most {
			best, most = n, facing
		}
	}
	f.normal = s.axes.Apply(s.localNormal(faces[best].normal))
	for _, corner := range faces[best].corners {
		f.corners = append(f.corners, s.corner(corner))
	}
}

func (f *feature) ofCylinder(s *solid, direction Vec) {
	along, out := s.axes[0], s.outwards(direction)
	if along.Dot(direction) < 0 {
		along = negated(along)
	}
	end := s.centre.Add(along.Scale(s.half.X))
	facing := along.Dot(direction)
	if facing < math.Sqrt2/2 {
		rim := end.Add(out.Scale(s.half.Y))
		f.corners, f.normal = append(f.corners, rim, rim.Sub(along.Scale(2*s.half.X))), out
		return
	}
	// When it stands flat, the lowest point wanders, and the corners should not.
	if facing > 1-1e-5 {
		out = s.axes[1]
	}
	f.normal = along
	u, v := out.Scale(s.half.Y), along.Cross(out).Scale(s.half.Y)
	for _, corner := range capCorners {
		f.corners = append(f.corners, end.Add(u.Scale(corner[0])).Add(v.Scale(corner[1])))
	}
}

func (f *feature) isLine() bool { return len(f.corners) == 2 }

// clipper holds the search for one pair. It is used again to save allocations.
type clipper struct {
	features [2]feature
	spare    []Vec
	touches  []touch
}

// find returns the points whose gap is less than a margin. They last until the next call.
func (c *clipper) find(a, b *solid, between axis, margin float64) []touch {
	c.touches = c.touches[:0]
	normal := between.normal
	switch {
	case a.form == Ball:
		c.add(a.centre.Add(normal.Scale(a.half.X)), normal, between.gap)
	case b.form == Ball:
		c.add(b.centre.Sub(normal.Scale(b.half.X)), negated(normal), between.gap)
	default:
		c.clipFeatures(a, b, normal, margin)
	}
	if len(c.touches) == 0 && between.gap < 0 {
		c.touches = append(c.touches, touch{commonPoint(a, b, normal), between.gap})
	}
	return reduced(c.touches, normal)
}

// add takes a point of one solid, from which the other lies in a direction.
func (c *clipper) add(from, direction Vec, gap float64) {
	c.touches = append(c.touches, touch{from.Add(direction.Scale(gap / 2)), gap})
}

func (c *clipper) clipFeatures(a, b *solid, normal Vec, margin float64) {
	reference, incident := &c.features[0], &c.features[1]
	reference.facing(a, normal)
	incident.facing(b, negated(normal))
	if reference.isLine() && incident.isLine() {
		c.joinLines(reference.corners, incident.corners, normal, margin)
		return
	}
	if reference.isLine() || !incident.isLine() && -incident.normal.Dot(normal) > reference.normal.Dot(normal)+1e-6 {
		reference, incident, normal = incident, reference, negated(normal)
	}
	from := reference.corners[len(reference.corners)-1]
	for _, to := range reference.corners {
		c.clip(incident, from, to.Sub(from).Cross(normal))
		from = to
	}
	slope := reference.normal.Dot(normal)
	if slope < 0.1 {
		return
	}
	for _, corner := range incident.corners {
		if gap := corner.Sub(from).Dot(reference.normal) / slope; gap < margin {
			c.add(corner, negated(normal), gap)
		}
	}
}

// clipSlack keeps a point that is on a plane but for rounding.
const clipSlack = 1e-4

// clip cuts away what is beyond a plane.
func (c *clipper) clip(f *feature, through, outward Vec) {
	if len(f.corners) == 0 {
		return
	}
	limit := through.Dot(outward) + clipSlack
	kept := c.spare[:0]
	from := f.corners[len(f.corners)-1]
	fromPast := from.Dot(outward) - limit
	for n, to := range f.corners {
		toPast := to.Dot(outward) - limit
		if (fromPast > 0) != (toPast > 0) && (n > 0 || !f.isLine()) {
			kept = append(kept, from.Add(to.Sub(from).Scale(fromPast/(fromPast-toPast))))
		}
		if toPast <= 0 {
			kept = append(kept, to)
		}
		from, fromPast = to, toPast
	}
	f.corners, c.spare = kept, f.corners
}

// joinLines finds where the sides of two cylinders touch: at a point, or along a line if they are parallel.
func (c *clipper) joinLines(a, b []Vec, normal Vec, margin float64) {
	ends := b
	side := unit(a[1].Sub(a[0]).Cross(normal))
	first, second := b[0].Sub(a[0]).Dot(side), b[1].Sub(a[0]).Dot(side)
	if math.Abs(first-second) > 0.05*b[1].Sub(b[0]).Length() {
		ends = []Vec{b[0].Add(b[1].Sub(b[0]).Scale(clamp(first/(first-second), 0, 1)))}
	}
	for _, end := range ends {
		onA := closestOnSegment(a[0], a[1], end)
		if gap := closestOnSegment(b[0], b[1], onA).Sub(onA).Dot(normal); gap < margin {
			c.add(onA, normal, gap)
		}
	}
}

// commonPoint returns a point in or near both of two solids that overlap.
// On a cylinder's side it is in line with the axis, or a wheel would be kicked by its own spin.
func commonPoint(a, b *solid, normal Vec) Vec {
	if b.form == Cylinder {
		a, b, normal = b, a, negated(normal)
	}
	point := a.centre
	for range 8 {
		point = a.closest(b.closest(point))
	}
	if a.form == Cylinder && math.Abs(a.axes[0].Dot(normal)) < math.Sqrt2/2 {
		side := a.axes[0].Cross(a.outwards(normal))
		return a.centre.Add(across(point.Sub(a.centre), side))
	}
	return point
}

// reduced keeps the deepest point, and those that span the most area with it.
func reduced(list []touch, normal Vec) []touch {
	if len(list) <= maxPoints {
		return list
	}
	choose := func(place int, score func(touch) float64) {
		best, most := place, math.Inf(-1)
		for n := place; n < len(list); n++ {
			// The first of near equals wins, so that a resting body keeps its points.
			if got := score(list[n]); got > most+1e-3 {
				best, most = n, got
			}
		}
		list[place], list[best] = list[best], list[place]
	}
	choose(0, func(t touch) float64 { return -t.gap })
	choose(1, func(t touch) float64 { return t.at.Sub(list[0].at).Length() })
	side := list[1].at.Sub(list[0].at).Cross(normal)
	choose(2, func(t touch) float64 { return t.at.Sub(list[0].at).Dot(side) })
	choose(3, func(t touch) float64 { return -t.at.Sub(list[0].at).Dot(side) })
	return list[:maxPoints]
}
