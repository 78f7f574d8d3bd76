package geometry

import "math"

// Penetration returns the shortest move that takes a out of b, as a direction
// and a depth. When they are apart the depth is negative: minus the gap between
// them, or somewhat nearer to zero where only corners or edges face each other.
func Penetration(a, b *Shape) (direction Vec, depth float64) {
	switch {
	case a.Form == Ball:
		return ballPenetration(a, b)
	case b.Form == Ball:
		direction, depth = ballPenetration(b, a)
		return direction.Scale(-1), depth
	}
	depth = math.Inf(1)
	separatingAxes(a, b, func(axis Vec) bool {
		from, to := span(a, b, axis)
		if to < depth {
			direction, depth = axis, to
		}
		if -from < depth {
			direction = axis.Scale(-1)
			depth = -from
		}
		return true
	})
	return direction, depth
}

func ballPenetration(ball, b *Shape) (Vec, float64) {
	if b.Form == Ball {
		away := ball.Centre.Sub(b.Centre)
		if away == (Vec{}) {
			return Up, ball.Half.X + b.Half.X
		}
		return away.Unit(), ball.Half.X + b.Half.X - away.Length()
	}
	if away := ball.Centre.Sub(b.Closest(ball.Centre)); away != (Vec{}) {
		return away.Unit(), ball.Half.X - away.Length()
	}
	centre := Point(ball.Centre)
	direction, depth := Penetration(&centre, b)
	return direction, depth + ball.Half.X
}

// Overlap reports whether two shapes go into each other by more than a depth.
// A negative depth allows for a gap.
func Overlap(a, b *Shape, depth float64) bool {
	if a.Form == Ball || b.Form == Ball {
		_, actual := Penetration(a, b)
		return actual > depth
	}
	overlap := true
	separatingAxes(a, b, func(axis Vec) bool {
		from, to := span(a, b, axis)
		overlap = min(to, -from) > depth
		return overlap
	})
	return overlap
}

// Hit is where a moving shape first meets another.
type Hit struct {
	// Time is the fraction of the move that was made, from 0 to 1.
	Time float64
	// Normal points out of the shape that was hit.
	Normal Vec
}

// Sweep moves a, and returns where it meets b. Shapes that start in each other never meet.
func Sweep(a *Shape, move Vec, b *Shape) (Hit, bool) {
	switch {
	case a.Form == Ball:
		return sweepBall(a.Centre, a.Half.X, move, b)
	case b.Form == Ball:
		hit, ok := sweepBall(b.Centre, b.Half.X, move.Scale(-1), a)
		if a.Half == (Vec{}) {
			return Hit{hit.Time, a.Centre.Add(move.Scale(hit.Time)).Sub(b.Centre).Unit()}, ok
		}
		return Hit{hit.Time, hit.Normal.Scale(-1)}, ok
	case b.Form == Cylinder && a.Half == (Vec{}):
		return rayAtCylinder(a.Centre, move, b)
	case b.Form == Cylinder && a.Form != Cylinder && staysOverEnds(a, move, b):
		box := b.Box()
		return Sweep(a, move, &box)
	case a.Form == Cylinder || b.Form == Cylinder:
		return sweepCurved(*a, move, b)
	}
	enter := Hit{Time: math.Inf(-1)}
	leave := math.Inf(1)
	separatingAxes(a, b, func(axis Vec) bool {
		from, to := span(a, b, axis)
		speed := move.Dot(axis)
		if speed == 0 {
			if from > 0 || to < 0 {
				leave = math.Inf(-1)
			}
			return leave >= 0
		}
		if speed > 0 {
			axis = axis.Scale(-1)
		} else {
			from, to = to, from
		}
		if time := from / speed; time > enter.Time {
			enter = Hit{time, axis}
		}
		leave = min(leave, to/speed)
		return enter.Time <= min(leave, 1)
	})
	return enter, enter.Time >= 0 && enter.Time <= min(leave, 1)
}

const (
	// ballTolerance is the gap at which a ball has arrived.
	ballTolerance = 1e-9
	maxBallSteps  = 64
)

// sweepBall is Newton's method on the gap, which is convex in time, so that no step overshoots.
func sweepBall(centre Vec, radius float64, move Vec, b *Shape) (Hit, bool) {
	hit := Hit{}
	for step := range maxBallSteps {
		at := centre.Add(move.Scale(hit.Time))
		away := at.Sub(b.Closest(at))
		gap := away.Length() - radius
		if step == 0 && (gap < 0 || away == Vec{}) {
			return hit, false
		}
		if away.Length() > ballTolerance {
			hit.Normal = away.Unit()
		}
		closing := -move.Dot(hit.Normal)
		if gap <= ballTolerance || closing <= 0 {
			return hit, closing > 0
		}
		hit.Time += gap / closing
		if hit.Time > 1 {
			break
		}
	}
	return hit, false
}

// staysOverEnds reports whether a moving shape is too near a cylinder's axis to tell it from its box, as on a round floor.
func staysOverEnds(a *Shape, move Vec, cylinder *Shape) bool {
	room := cylinder.radius() - a.Half.Length()
	from := a.Centre.Sub(cylinder.Centre)
	return from.Cross(cylinder.Axes[0]).Length() < room && from.Add(move).Cross(cylinder.Axes[0]).Length() < room
}

// sweepCurved moves a across the widest gap between the two, again and again. No step can overshoot.
func sweepCurved(a Shape, move Vec, b *Shape) (Hit, bool) {
	const arrived = 1e-6
	start, hit := a.Centre, Hit{}
	for step := range maxBallSteps {
		normal, depth := Penetration(&a, b)
		if depth >= -arrived && step > 0 {
			return hit, true
		}
		closing := -move.Dot(normal)
		if depth > 0 || closing <= 0 {
			break
		}
		hit = Hit{hit.Time - depth/closing, normal}
		if hit.Time > 1 {
			break
		}
		a.Centre = start.Add(move.Scale(hit.Time))
	}
	return hit, false
}

// rayAtCylinder finds when the ray is both between the ends and within the radius.
func rayAtCylinder(from, move Vec, s *Shape) (Hit, bool) {
	box, point := s.Box(), Point(from)
	p, m := s.local(from.Sub(s.Centre)), s.local(move)
	across, heading := Vec{Y: p.Y, Z: p.Z}, Vec{Y: m.Y, Z: m.Z}
	radius := s.radius()
	if hit, found := Sweep(&point, move, &box); found && across.Add(heading.Scale(hit.Time)).Length() <= radius {
		return hit, true
	}
	speed := heading.Dot(heading)
	nearestAt := -across.Dot(heading) / speed
	miss := across.Add(heading.Scale(nearestAt))
	time := nearestAt - math.Sqrt((float64(radius*radius)-miss.Dot(miss))/speed)
	found := time >= 0 && time <= 1 && math.Abs(p.X+float64(m.X*time)) <= s.Half.X // and false for NaN
	return Hit{time, s.world(across.Add(heading.Scale(time))).Unit()}, found
}

// maxContactSteps bounds the search of Contact, which is slow only where faces meet at a fine angle.
const maxContactSteps = 256

// Contact returns a point of b at which a touches it, near a's centre.
func Contact(a, b *Shape) Vec {
	point := b.Closest(a.Centre)
	for range maxContactSteps {
		next := b.Closest(a.Closest(point))
		if next.Sub(point).Length() < ballTolerance {
			break
		}
		point = next
	}
	return point
}
