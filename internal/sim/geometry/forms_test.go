package geometry

import (
	"math"
	"math/rand/v2"
	"testing"
)

// holds is each form's definition, written without the code under test.
func holds(s *Shape, point Vec) bool {
	p := s.local(point.Sub(s.Centre))
	x, y, z := p.X/s.Half.X, p.Y/s.Half.Y, p.Z/s.Half.Z
	inside := [...]bool{
		Block: true, Wedge: y <= z, Ball: p.Length() <= s.Half.X,
		Cylinder: math.Hypot(p.Y, p.Z) <= min(s.Half.Y, s.Half.Z), CornerWedge: y <= x && y <= -z,
	}
	return inside[s.Form] && max(math.Abs(x), math.Abs(y), math.Abs(z)) <= 1
}

func TestEveryFormMatchesItsDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		s, from, move := randomShape(r), randomVec(r, 10), randomVec(r, 4)
		move = move.Add(s.Centre.Sub(from))
		nearest, ray := s.Closest(from), Point(from)
		hit, found := Sweep(&ray, move, &s)
		for n := range 100 {
			point := s.Centre.Add(randomVec(r, 3))
			if holds(&s, point) != s.Contains(point) {
				t.Fatalf("%+v is wrong about %v", s, point)
			}
			if holds(&s, point) && point.Sub(nearest).Dot(from.Sub(nearest)) > 1e-3 {
				t.Fatalf("%v is not the point of %+v nearest to %v", nearest, s, from)
			}
			if time := float64(n) / 100; !holds(&s, from) && holds(&s, from.Add(move.Scale(time))) && (!found || hit.Time > time+1e-5) {
				t.Fatalf("a ray from %v by %v passes into %+v", from, move, s)
			}
		}
	}
}

func TestShapesThatOverlapShareAPoint(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 5000 {
		a, b := randomShape(r), randomShape(r)
		point := Contact(&a, &b)
		gap := a.Closest(point).Sub(point).Length()
		if overlap := Overlap(&a, &b, 0); overlap && gap > 0.05 || !Overlap(&a, &b, -1e-3) && gap < 1e-6 {
			t.Fatalf("%+v and %+v are %v apart, and Overlap gives %t", a, b, gap, overlap)
		}
	}
}
