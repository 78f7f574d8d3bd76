package physics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

const (
	frame   = 1.0 / 60
	gravity = 196.2
)

var plastic = Material{Density: 0.7, Friction: 0.3, FrictionWeight: 1, Elasticity: 0.5, ElasticityWeight: 1}

func vec(x, y, z float64) Vec { return Vec{X: x, Y: y, Z: z} }

func at(x, y, z float64) Pose { return Pose{vec(x, y, z), Identity.Axes} }

func turned(p Pose, by Vec) Pose {
	p.Axes.turn(by)
	return p
}

type scene struct {
	World
	fixtures []*Collider
	bodies   []*Body
}

// newScene has gravity and nothing else.
func newScene() *scene {
	s := &scene{}
	s.Gravity = vec(0, -gravity, 0)
	s.Fixed = func(_ geometry.Bounds, visit func(*Collider)) {
		for _, c := range s.fixtures {
			visit(c)
		}
	}
	return s
}

// onFloor has a floor whose top is at 0.
func onFloor() *scene {
	s := newScene()
	s.fix(Block, vec(2000, 10, 2000), at(0, -5, 0))
	return s
}

func (s *scene) fix(form Form, size Vec, pose Pose) *Collider {
	c := &Collider{Shape: Shape{form, size}, Pose: pose, Material: plastic}
	s.fixtures = append(s.fixtures, c)
	return c
}

func (s *scene) drop(form Form, size Vec, pose Pose) *Body {
	return s.dropAll(pose, &Collider{Shape: Shape{form, size}, Pose: Identity, Material: plastic})
}

func (s *scene) dropAll(pose Pose, colliders ...*Collider) *Body {
	b := NewBody(pose, colliders)
	s.Add(b)
	s.bodies = append(s.bodies, b)
	return b
}

// pit walls in a square of the floor.
func (s *scene) pit(side float64) {
	for _, sign := range []float64{-1, 1} {
		s.fix(Block, vec(2, 2000, side+4), at(sign*(side/2+1), 0, 0))
		s.fix(Block, vec(side+4, 2000, 2), at(0, 0, sign*(side/2+1)))
	}
}

func (s *scene) run(seconds float64) {
	for range int(math.Round(seconds / frame)) {
		s.Step(frame)
	}
}

func (s *scene) energy() (total float64) {
	for _, b := range s.bodies {
		inertia := b.Inertia()
		total += b.mass*(b.velocity.Dot(b.velocity)/2-s.Gravity.Dot(b.centre)) + b.spin.Dot(inertia.Apply(b.spin))/2
	}
	return total
}

func randomVec(r *rand.Rand, reach float64) Vec {
	return vec(r.Float64()-0.5, r.Float64()-0.5, r.Float64()-0.5).Scale(2 * reach)
}

func randomShape(r *rand.Rand) Shape {
	return Shape{Form(r.IntN(5)), randomVec(r, 1.5).Add(vec(2, 2, 2))}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f within %g", what, got, want, tolerance)
	}
}
