package physics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestAStackOfTenStandsForAMinute(t *testing.T) {
	for _, size := range []Vec{vec(1, 1, 1), vec(2, 2, 2), vec(4, 1, 2)} {
		s, r := onFloor(), rand.New(rand.NewPCG(1, 1))
		var top *Body
		for n := range 10 {
			off := randomVec(r, 0.05)
			top = s.drop(Block, size, turned(at(off.X, size.Y*(float64(n)+0.5), off.Z), vec(0, off.Y, 0)))
		}
		start := top.Centre()
		s.run(3)
		if s.AwakeCount() != 0 {
			t.Errorf("a stack of %v does not fall asleep", size)
		}
		// Sleep must not be what holds it up.
		for range 60 * 4 {
			top.Wake()
			s.run(0.25)
		}
		near(t, fmt.Sprint("the drift of the top of a stack of ", size), top.Centre().Sub(start).Length(), 0, 0.1)
	}
}

func TestEveryFormComesToRestOnEveryFloor(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for n := range 60 {
		s := newScene()
		if n%2 == 0 {
			s.fix(Block, vec(400, 2, 400), at(0, -1, 0))
		} else {
			s.fix(Cylinder, vec(2, 400, 400), turned(at(0, -1, 0), vec(0, 0, math.Pi/2)))
		}
		shape := randomShape(r)
		b := s.drop(shape.Form, shape.Size, turned(at(0, 6, 0), randomVec(r, 3)))
		s.run(6)
		b.sweep(0)
		below, _ := b.solids[0].reach(vec(0, 1, 0))
		near(t, fmt.Sprint("the gap under ", shape), b.solids[0].centre.Y-below, 0, 0.02)
		if b.Awake() && shape.Form < Cylinder {
			t.Errorf("%v is still awake", shape)
		}
	}
}

func TestABounceKeepsItsShareOfTheHeight(t *testing.T) {
	for _, form := range []Form{Ball, Block} {
		s := onFloor()
		b := s.drop(form, vec(2, 2, 2), at(0, 21, 0))
		s.run(0.5)
		highest := 0.0
		for range 30 {
			s.Step(frame)
			highest = max(highest, b.Centre().Y-1)
		}
		near(t, "the height", highest, 20*0.5*0.5, 0.15)
		near(t, "the spin", b.Spin().Length(), 0, 0.05)
	}
}

func tiled() *scene {
	s := newScene()
	for n := range 60 {
		s.fix(Block, vec(20, 1, 4), at(0, -0.5, float64(4*n)))
	}
	return s
}

func TestASlideEndsWhereFrictionSaysOverSeams(t *testing.T) {
	for _, s := range []*scene{onFloor(), tiled()} {
		b := s.drop(Block, vec(2, 1, 2), at(0, 0.5, 0))
		s.run(0.2)
		b.SetVelocity(vec(0, 0, 60))
		s.run(2)
		near(t, "the distance", b.Centre().Z, 60*60/(2*0.3*gravity), 0.4)
		near(t, "the drift", b.Centre().X, 0, 0.05)
	}
}

func TestWheelsRollSmoothlyOverSeams(t *testing.T) {
	for form, share := range map[Form]float64{Ball: 5.0 / 7, Cylinder: 2.0 / 3} {
		s := tiled()
		b := s.drop(form, vec(2, 2, 2), at(0, 1, 0))
		b.SetVelocity(vec(0, 0, 60))
		for range 240 {
			s.Step(frame)
			if math.Abs(b.Centre().Y-1) > 0.02 {
				t.Fatalf("form %d is at %v", form, b.Centre())
			}
		}
		near(t, "the rolling speed", b.Velocity().Z, 60*share, 0.3)
		near(t, "the drift", b.Centre().X, 0, b.Centre().Z/100)
	}
}

func TestAConveyorCarries(t *testing.T) {
	s := tiled()
	for _, tile := range s.fixtures {
		tile.Velocity = vec(0, 0, 2)
	}
	b := s.drop(Block, vec(1, 1, 1), at(0, 0.5, 0))
	s.run(10)
	near(t, "the distance", b.Centre().Z, 20, 0.2)
}

func TestFastBodiesHitThinWallsAndMissWhatIsBesideThem(t *testing.T) {
	for n := range 50 {
		s := newScene()
		s.Gravity = Vec{}
		wall := s.fix(Block, vec(1, 10, 10), at(30+float64(n)/5, 0, 0))
		s.fix(Block, vec(1, 10, 10), at(-2, 0, 0))
		s.fix(Block, vec(2, 2, 2), at(15, 0, 1.6))
		b := s.drop(Form(n%5), vec(1, 1, 1), Identity)
		b.SetVelocity(vec(500, 0, 0))
		var hit *Collider
		for range 5 {
			s.Step(frame)
			for _, other := range s.Contacts {
				if hit == nil {
					hit = other
				}
			}
		}
		if hit != wall || b.Centre().X > wall.Pose.Position.X {
			t.Errorf("form %d is at %v, and hit %v", n%5, b.Centre(), hit)
		}
	}
}

func TestAFastBallStaysInASmallRoom(t *testing.T) {
	s, r := onFloor(), rand.New(rand.NewPCG(3, 3))
	s.pit(5)
	s.fix(Block, vec(9, 1, 9), at(0, 5.5, 0))
	b := s.drop(Ball, vec(1, 1, 1), at(0, 2, 0))
	for range 300 {
		b.SetVelocity(randomVec(r, 1500))
		s.run(2 * frame)
		if off := b.Centre().Sub(vec(0, 2.5, 0)).Abs(); max(off.X, off.Y, off.Z) > 2.5 {
			t.Fatalf("it left, to %v", b.Centre())
		}
	}
}

func TestSleepersWakeWhenHitOrLeftInTheAir(t *testing.T) {
	s := onFloor()
	lower, upper := s.drop(Block, vec(2, 2, 2), at(0, 1, 0)), s.drop(Block, vec(2, 2, 2), at(0, 3, 0))
	s.run(1)
	s.Step(frame)
	if len(s.Moved()) != 0 {
		t.Fatal("they do not sleep")
	}
	s.Remove(lower)
	s.run(2)
	near(t, "the height", upper.Centre().Y, 1, 0.02)
	s.drop(Ball, vec(2, 2, 2), at(-10, 1, 0)).SetVelocity(vec(100, 0, 0))
	s.run(1)
	if upper.Centre().X < 2 {
		t.Errorf("the struck box is at %v", upper.Centre())
	}
}

func TestTheFilterLetsPairsThrough(t *testing.T) {
	s := onFloor()
	shelf := s.fix(Block, vec(9, 1, 9), at(0, 5, 0))
	s.Filter = func(a, b *Collider) bool { return a != shelf && b != shelf }
	b := s.drop(Ball, vec(2, 2, 2), at(0, 9, 0))
	s.run(3)
	near(t, "the height", b.Centre().Y, 1, 0.02)
}

func TestBadNumbersStayContained(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), 1e300, -3e38} {
		s := onFloor()
		v := vec(bad, bad, 1)
		s.fix(Block, v, at(500, 0, 0)).Passable = bad == 1e300 || bad == -3e38
		s.fix(Block, vec(4, 1, 4), at(0, 0, 0)).Velocity = v
		s.drop(Block, v, at(0, 50, 900))
		s.drop(Block, vec(1, 1, 1), at(bad, 0, 0))
		s.drop(Wedge, Vec{}, Pose{Position: vec(0, 9, 0)})
		b := s.drop(Block, vec(2, 2, 2), at(0, 1.5, 0))
		other := s.drop(Ball, vec(2, 2, 2), at(0, 3.5, 0))
		b.Force, b.Torque = v, v
		for range 20 {
			b.ApplyImpulseAt(v, v)
			b.SetSpin(v)
			s.Step(frame)
			s.Gravity = v
		}
		for _, each := range []*Body{b, other} {
			if !each.Pose().Finite() || !each.Velocity().Add(each.Spin()).Finite() {
				t.Errorf("with %g, a body is at %v", bad, each.Pose())
			}
		}
	}
}

// thrown is a pit with random assemblies flying about in it.
func thrown(seed uint64) *scene {
	s, r := onFloor(), rand.New(rand.NewPCG(seed, 4))
	s.pit(24)
	for n := range 8 {
		var colliders []*Collider
		for range 1 + r.IntN(3) {
			material := Material{0.3 + 5*r.Float64(), r.Float64(), 1, r.Float64(), 1}
			pose := turned(Pose{randomVec(r, 1), Identity.Axes}, randomVec(r, 3))
			colliders = append(colliders, &Collider{Shape: randomShape(r), Pose: pose, Material: material})
		}
		b := s.dropAll(turned(at(float64(n%2*10-5), float64(6+n/4*10), float64(n/2%2*10-5)), randomVec(r, 3)), colliders...)
		b.SetVelocity(randomVec(r, 60))
		b.SetSpin(randomVec(r, 10))
	}
	return s
}

func TestEnergyNeverGrows(t *testing.T) {
	for seed := range uint64(20) {
		thrown(seed).checkEnergy(t, seed)
	}
}

func (s *scene) checkEnergy(t *testing.T, seed uint64) {
	t.Helper()
	least := s.energy()
	// Pushing an overlap apart lifts a body a little.
	slack := 0.0
	for _, b := range s.bodies {
		slack += b.mass * gravity * 0.1
	}
	for step := range 240 {
		s.Step(frame)
		energy := s.energy()
		if !(energy <= least+slack) {
			t.Errorf("seed %d, step %d: the energy went from %.0f to %.0f, slack %.0f", seed, step, least, energy, slack)
			break
		}
		least = min(least, energy)
	}
	for _, b := range s.bodies {
		if c := b.Centre(); c.Y < 0 || math.Abs(c.X) > 12 || math.Abs(c.Z) > 12 {
			t.Errorf("seed %d: a body left the pit, to %v", seed, c)
		}
	}
}

func TestRunsRepeatExactly(t *testing.T) {
	first, second := thrown(1), thrown(1)
	first.run(2)
	second.run(2)
	for n, b := range first.bodies {
		if b.Pose() != second.bodies[n].Pose() {
			t.Errorf("body %d is at %v, and then at %v", n, b.Pose(), second.bodies[n].Pose())
		}
	}
}

func BenchmarkTumbling(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s, r := onFloor(), rand.New(rand.NewPCG(5, 5))
			side := int(math.Sqrt(float64(count) / 3))
			s.pit(float64(side) * 3)
			for n := range count {
				place := func(k int) float64 { return 3*float64(k%side) - 1.5*float64(side-1) }
				s.drop(Block, vec(2, 2, 2), at(place(n), float64(2+n/side/side*3), place(n/side)))
			}
			for step := 0; b.Loop(); step++ {
				for n := step % 60; n < count; n += 60 {
					s.bodies[n].SetVelocity(randomVec(r, 20).Add(vec(0, 40, 0)))
					s.bodies[n].SetSpin(randomVec(r, 10))
				}
				s.Step(frame)
			}
			b.ReportMetric(float64(len(s.contacts)), "contacts")
		})
	}
}

func TestAHeavyBlockLandsOnALightPlate(t *testing.T) {
	s := onFloor()
	s.drop(Block, vec(4, 1, 4), at(0, 0.5, 0))
	block := s.weight(Block, vec(4, 4, 4), at(0, 5, 0), 10)
	s.run(3)
	near(t, "the height", block.Centre().Y, 3, 0.03)
}
