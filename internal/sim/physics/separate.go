package physics

import "math"

// This file finds the direction along which two solids are furthest apart, or
// least deep in each other, by the separating axis test. Each candidate is
// measured against the true shapes, so a poor one is never worse than useless.

// axis is a direction from one solid to another, and the gap between them along it.
type axis struct {
	normal Vec
	gap    float64
}

// measure returns the better of the two ways along a unit vector.
func measure(a, b *solid, direction Vec) axis {
	aBack, aAhead := a.reach(direction)
	bBack, bAhead := b.reach(direction)
	apart := b.centre.Sub(a.centre).Dot(direction)
	forwards, backwards := apart-aAhead-bBack, -apart-aBack-bAhead
	if forwards >= backwards {
		return axis{direction, forwards}
	}
	return axis{negated(direction), backwards}
}

// faceBias is how much better than a face another axis must be. A face gives steadier contacts.
const faceBias = 0.002

// separator holds the search for one pair. It is used again to save allocations.
type separator struct {
	a, b *solid
	best axis
	// onFace is whether the best axis is one of faces.
	onFace bool
	faces  []axis
}

// separate finds the best axis. It may stop at any with a gap that is enough.
func (s *separator) separate(a, b *solid, enough float64) {
	s.a, s.b = a, b
	s.best, s.onFace = axis{gap: math.Inf(-1)}, true
	s.faces = s.faces[:0]
	var buffer [10]Vec
	for _, normal := range b.appendNormals(a.appendNormals(buffer[:0])) {
		found := measure(a, b, normal)
		s.faces = append(s.faces, found)
		if found.gap > s.best.gap {
			s.best = found
		}
	}
	switch {
	case s.best.gap > enough:
	case a.form == Ball:
		normal, distance := b.nearest(a.centre)
		s.useExact(axis{negated(normal), distance - a.half.X})
	case b.form == Ball:
		normal, distance := a.nearest(b.centre)
		s.useExact(axis{normal, distance - b.half.X})
	case a.form == Cylinder && b.form == Cylinder:
		s.tryCylinders()
	case a.form == Cylinder:
		s.tryCylinderAndHull(a, b, enough)
	case b.form == Cylinder:
		s.tryCylinderAndHull(b, a, enough)
	default:
		s.tryEdges()
	}
}

func (s *separator) useExact(found axis) {
	s.onFace = found.normal.Dot(s.best.normal) > 1-1e-9
	s.best = found
}

// try measures a direction of any length.
func (s *separator) try(direction Vec) {
	square := direction.Dot(direction)
	if square < 1e-8 {
		return
	}
	found := measure(s.a, s.b, direction.Scale(1/math.Sqrt(square)))
	if found.gap > s.best.gap+faceBias || !s.onFace && found.gap > s.best.gap {
		s.best, s.onFace = found, false
	}
}

func (s *separator) tryEdges() {
	var ours, theirs [6]Vec
	edges := s.b.appendEdges(theirs[:0])
	for _, u := range s.a.appendEdges(ours[:0]) {
		for _, v := range edges {
			s.try(u.Cross(v))
		}
	}
}

func (s *separator) tryCylinderAndHull(cylinder, h *solid, margin float64) {
	along := cylinder.axes[0]
	reach := cylinder.outerRadius() + margin
	var corners [8]Vec
	for n := range hulls[h.form].corners {
		corners[n] = h.corner(uint8(n))
		if offset := corners[n].Sub(cylinder.centre); offset.Dot(offset) < reach*reach {
			normal, _ := cylinder.nearest(corners[n])
			s.try(normal)
			s.try(across(offset, along))
		}
	}
	for _, edge := range hulls[h.form].edges {
		from, to := corners[edge[0]], corners[edge[1]]
		if offset := closestOnSegment(from, to, cylinder.centre).Sub(cylinder.centre); offset.Dot(offset) < reach*reach {
			direction := unit(to.Sub(from))
			s.try(along.Cross(direction))
			s.tryRims(cylinder, from, direction)
		}
	}
}

// rimRounds bounds the searches for the nearest point of a rim, which has no closed form.
const rimRounds = 6

func (s *separator) tryCylinders() {
	a, b := s.a, s.b
	between := b.centre.Sub(a.centre)
	s.try(a.axes[0].Cross(b.axes[0]))
	s.try(across(between, a.axes[0]))
	s.try(across(between, b.axes[0]))
	s.tryRims(a, b.centre, b.axes[0])
	s.tryRims(b, a.centre, a.axes[0])
	// Where rim meets rim, the normal is at right angles to both.
	for range rimRounds {
		onA, onB := a.rimPoint(s.best.normal), b.rimPoint(negated(s.best.normal))
		for range rimRounds {
			onA = a.rimPoint(onB.Sub(a.centre))
			onB = b.rimPoint(onA.Sub(b.centre))
		}
		before := s.best.gap
		s.try(unit(a.axes[0].Cross(onA.Sub(a.centre))).Cross(unit(b.axes[0].Cross(onB.Sub(b.centre)))))
		if s.best.gap < before+faceBias {
			return
		}
	}
}

// outwards returns the direction from a cylinder's axis that is most like another.
func (s *solid) outwards(direction Vec) Vec {
	if out := across(direction, s.axes[0]); out.Dot(out) > 1e-12 {
		return unit(out)
	}
	return s.axes[1]
}

// rimPoint returns the point of a cylinder that is furthest in a direction.
func (s *solid) rimPoint(direction Vec) Vec {
	end := s.axes[0].Scale(math.Copysign(s.half.X, direction.Dot(s.axes[0])))
	return s.centre.Add(end).Add(s.outwards(direction).Scale(s.half.Y))
}

// tryRims tries the normal between each rim of a cylinder and a line. Seen along
// the line, a rim is an ellipse and the line is a point.
func (s *separator) tryRims(cylinder *solid, through, direction Vec) {
	along := cylinder.axes[0]
	long := along.Cross(direction)
	if long.Dot(long) < 1e-8 {
		return
	}
	long = unit(long)
	short := direction.Cross(long)
	if short.Dot(along) < 0 {
		short = negated(short)
	}
	offset := through.Sub(cylinder.centre)
	x, y := offset.Dot(long), offset.Dot(short)
	// Only the outer half of the nearer rim is on the outline.
	past := max(math.Abs(y)-float64(cylinder.half.X*short.Dot(along)), 1e-6)
	major := cylinder.half.Y
	minor := max(float64(major*math.Abs(along.Dot(direction))), major*1e-6)
	nx, ny := ellipseNormal(major, minor, math.Abs(x), past)
	s.try(long.Scale(math.Copysign(nx, x)).Add(short.Scale(math.Copysign(ny, y))))
}

// ellipseNormal returns the normal at the point of an ellipse that is nearest to (x, y), both positive.
// Each round treats the curve as a circle about its centre of curvature.
func ellipseNormal(major, minor, x, y float64) (nx, ny float64) {
	on := Vec{X: math.Sqrt2 / 2, Y: math.Sqrt2 / 2}
	focal := float64(major*major) - float64(minor*minor)
	for range rimRounds {
		centre := Vec{X: focal * on.X * on.X * on.X / major, Y: -focal * on.Y * on.Y * on.Y / minor}
		radius := stretched(on, Vec{X: major, Y: minor}).Sub(centre).Length()
		next := centre.Add(unit(Vec{X: x, Y: y}.Sub(centre)).Scale(radius))
		on = unit(Vec{X: clamp(next.X/major, 0, 1), Y: clamp(next.Y/minor, 1e-9, 1)})
	}
	normal := unit(Vec{X: float64(on.X * minor), Y: float64(on.Y * major)})
	return normal.X, normal.Y
}

const (
	// grazeDepth is how far a solid may dip below the plane of a face and still pass over its edge.
	grazeDepth = 0.02
	// minRolling is the travel in a step from which a round solid can graze.
	minRolling = 0.01
)

// grazes reports whether the solids only pass each other's edges as a travels.
// Without this, what slides or rolls over a floor of tiles would catch on each seam.
func (s *separator) grazes(travel Vec) bool {
	depth := min(grazeDepth, s.a.thickness()/2, s.b.thickness()/2)
	rolls := (s.a.isRound() || s.b.isRound()) && !s.onFace && travel.Dot(travel) > minRolling*minRolling
	for _, f := range s.faces {
		if f.gap > -depth && f.gap-travel.Dot(f.normal) > -depth && (rolls || f.normal.Dot(s.best.normal) < 0.7) {
			return true
		}
	}
	return false
}

const (
	// touchGap is the gap below which two solids count as having met. It is more than a body falls from rest in a step.
	touchGap = 0.05
	// maxAdvances bounds sweep, which needs many rounds only where round solids barely miss.
	maxAdvances = 16
)

// sweep moves a along its travel until it meets b, or until the best axis shows
// that it will not. It returns the share of the travel that it made.
func (s *separator) sweep(a, b *solid, travel Vec, margin float64) (share float64) {
	start := a.centre
	enough := margin + travel.Length()
	for range maxAdvances {
		s.separate(a, b, enough)
		closing := travel.Dot(s.best.normal)
		if s.best.gap < touchGap || s.best.gap > closing*(1-share) {
			break
		}
		share += (s.best.gap - touchGap/4) / closing
		a.centre = start.Add(travel.Scale(share))
	}
	return share
}
