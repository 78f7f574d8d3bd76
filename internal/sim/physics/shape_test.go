package physics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func solidOf(shape Shape, pose Pose) solid {
	return solid{pose.Position, shape.halfSize(), pose.Axes, shape.Form}
}

func TestMassAndInertiaAreThoseOfThePointsInside(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for form := range Ball + 1 {
		shape, pose := Shape{form, vec(2, 3, 4)}, turned(at(1, 2, 3), vec(0.3, 0.5, 0.7))
		b := NewBody(Identity, []*Collider{{Shape: shape, Pose: pose, Material: Material{Density: 1}}})
		s, axis := solidOf(shape, pose), unit(vec(1, -2, 3))
		const samples = 40000
		var mass, inertia float64
		var moment Vec
		for range samples {
			point := pose.Point(stretched(randomVec(r, 0.5), shape.Size))
			if _, distance := s.nearest(point); distance < 0 {
				arm, each := across(point.Sub(b.Centre()), axis), 2.0*3*4/samples
				mass, inertia, moment = mass+each, inertia+each*arm.Dot(arm), moment.Add(point.Scale(each))
			}
		}
		tensor := b.Inertia()
		near(t, fmt.Sprint("the mass of form ", form), b.Mass(), mass, mass*0.03)
		near(t, fmt.Sprint("the error in the centre of form ", form), moment.Scale(1/mass).Sub(b.Centre()).Length(), 0, 0.03)
		near(t, fmt.Sprint("the inertia of form ", form), tensor.Apply(axis).Dot(axis), inertia, inertia*0.03)
	}
}

func TestNoDirectionPartsTwoSolidsBetterThanTheOneFound(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	var s separator
	var c clipper
	for range 1500 {
		a := solidOf(randomShape(r), turned(Identity, randomVec(r, 3)))
		b := solidOf(randomShape(r), turned(Pose{unit(randomVec(r, 1)).Scale(8), Identity.Axes}, randomVec(r, 3)))
		// They are brought together, and then a little further.
		travel := b.centre.Add(b.axes.Apply(Shape{b.form, b.half}.Centre())).Sub(a.axes.Apply(Shape{a.form, a.half}.Centre()))
		s.sweep(&a, &b, travel, math.Inf(1))
		a.centre = a.centre.Add(s.best.normal.Scale(s.best.gap + 0.03))
		s.separate(&a, &b, math.Inf(1))
		better := s.best
		for n := range 300 {
			if found := measure(&a, &b, unit(better.normal.Add(randomVec(r, 3/float64(n+1))))); found.gap > better.gap {
				better = found
			}
		}
		if better.gap > s.best.gap+0.02 {
			t.Errorf("forms %d and %d have a gap of %.3f, and %.3f was found", a.form, b.form, better.gap, s.best.gap)
		}
		for _, touch := range c.find(&a, &b, s.best, 0) {
			_, fromA := a.nearest(touch.at)
			_, fromB := b.nearest(touch.at)
			if max(fromA, fromB) > 0.2 {
				t.Errorf("forms %d and %d touch at a point %.3f and %.3f from them", a.form, b.form, fromA, fromB)
			}
		}
	}
}

func TestABallAndAWheelRollDownAWedgeAsTheirInertiaSays(t *testing.T) {
	for form, share := range map[Form]float64{Ball: 5.0 / 7, Cylinder: 2.0 / 3} {
		s := newScene()
		s.fix(Wedge, vec(20, 70, 240), Identity)
		const sin, cos = 70.0 / 250, 240.0 / 250
		b := s.drop(form, vec(2, 2, 2), at(0, cos, -sin))
		s.run(1)
		near(t, fmt.Sprint("the speed of form ", form), b.Velocity().Length(), gravity*sin*share, 0.2)
	}
}
