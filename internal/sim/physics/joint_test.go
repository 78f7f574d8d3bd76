package physics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

var inf = math.Inf(1)

// join puts a joint at a pose in the world. Either body may be nil.
func (s *scene) join(a, b *Body, pose Pose, rule Rule) *Joint { return s.span(a, pose, b, pose, rule) }

func (s *scene) span(a *Body, from Pose, b *Body, to Pose, rule Rule) *Joint {
	end := func(body *Body, pose Pose) End {
		if body != nil {
			pose = body.Pose().Inverse().Mul(pose)
		}
		return End{Body: body, Pose: pose}
	}
	j := &Joint{A: end(a, from), B: end(b, to), Rule: rule}
	s.Attach(j)
	return j
}

func (s *scene) weight(form Form, size Vec, pose Pose, density float64) *Body {
	material := plastic
	material.Density = density
	return s.dropAll(pose, &Collider{Shape: Shape{form, size}, Pose: Identity, Material: material})
}

// swing returns the period with which a measure changes sign, and its greatest size in the last second.
func (s *scene) swing(seconds int, measure func() float64) (period, amplitude float64) {
	var crossings []float64
	last := measure()
	for step := range seconds * 60 {
		s.Step(frame)
		now := measure()
		if last < 0 && now >= 0 {
			crossings = append(crossings, (float64(step)+last/(last-now))*frame)
		}
		if step >= (seconds-1)*60 {
			amplitude = max(amplitude, math.Abs(now))
		}
		last = now
	}
	if len(crossings) < 2 {
		return 0, amplitude
	}
	return (crossings[len(crossings)-1] - crossings[0]) / float64(len(crossings)-1), amplitude
}

var alongZ = turned(Identity, vec(0, math.Pi/2, 0))

func TestAPendulumKeepsItsPeriodAndItsSwing(t *testing.T) {
	const length, angle = 5, 0.5
	for _, rule := range []Rule{&Hinge{}, &BallSocket{}, &Rod{Length: length}, &Rope{Length: length}} {
		s := newScene()
		bob := s.drop(Ball, vec(0.2, 0.2, 0.2), at(length*math.Sin(angle), -length*math.Cos(angle), 0))
		switch rule.(type) {
		case *Rod, *Rope:
			s.span(nil, Identity, bob, bob.Pose(), rule)
		default:
			s.join(nil, bob, alongZ, rule)
		}
		period, amplitude := s.swing(20, func() float64 { return bob.Centre().X })
		near(t, fmt.Sprintf("the period on a %T", rule), period, 2*math.Pi*math.Sqrt(length/gravity)*(1+angle*angle/16), 0.003)
		near(t, fmt.Sprintf("the swing on a %T", rule), amplitude, length*math.Sin(angle), 0.05)
	}
}

func TestASpringKeepsItsPeriodAndItsSwing(t *testing.T) {
	s := newScene()
	b := s.weight(Block, vec(1, 1, 1), at(0, -10, 0), 2)
	s.span(nil, Identity, b, b.Pose(), &Spring{Length: 10, Stiffness: 200, MaxForce: inf})
	sag := 2 * gravity / 200
	period, amplitude := s.swing(20, func() float64 { return b.Centre().Y + 10 + sag })
	near(t, "the period", period, 2*math.Pi*math.Sqrt(2.0/200), 0.002)
	near(t, "the swing", amplitude, sag, 0.05)
}

func TestLightLinksHoldAHeavyWeight(t *testing.T) {
	s := newScene()
	s.Filter = func(_, _ *Collider) bool { return false }
	var last *Body
	var joints []*Joint
	for n := range 20 {
		density := 1.0
		if n == 19 {
			density = 100
		}
		link := s.weight(Block, vec(1, 0.5, 0.5), at(float64(n)+0.5, 0, 0), density)
		joints = append(joints, s.join(last, link, at(float64(n), 0, 0), &BallSocket{}))
		last = link
	}
	worst, start := 0.0, s.energy()
	for range 300 {
		s.Step(frame)
		worst = max(worst, widest(joints))
		if gain := (s.energy() - start) / (last.mass * gravity); gain > 0.5 {
			t.Fatalf("it gained the energy of %.1f studs", gain)
		}
	}
	near(t, "the widest gap", worst, 0, 0.2)
}

func hingeAngle(j *Joint) float64 {
	a, b := j.A.World(), j.B.World()
	return AngleAbout(a.Axes[0], a.Axes[1], b.Axes[1])
}

func TestMotorsServosAndLimits(t *testing.T) {
	s := newScene()
	wheel := s.weight(Cylinder, vec(1, 4, 4), Identity, 1)
	hinge := &Hinge{Drive{Actuator: Motor, Speed: 10, MaxForce: 50, MaxAcceleration: inf}}
	j := s.join(nil, wheel, Identity, hinge)
	s.join(nil, wheel, at(0.5, 0, 0), &Hinge{})
	s.run(1)
	near(t, "the spin from a torque", wheel.Spin().X, 50/(wheel.mass*2), 0.01)
	s.run(5)
	near(t, "the full spin", wheel.Spin().X, 10, 0.001)
	hinge.Drive = Drive{Actuator: Servo, Speed: 2, MaxForce: 1000, Target: -2, Responsiveness: 45}
	s.run(4)
	near(t, "the servo's angle", hingeAngle(j), -2, 0.001)
	if wheel.Awake() {
		t.Error("a servo at its target does not sleep")
	}
	hinge.Drive = Drive{Range: Range{true, -2.5, 1, 0}, Actuator: Motor, Speed: 5, MaxForce: inf, MaxAcceleration: inf}
	wheel.Wake()
	s.run(2)
	near(t, "the angle at the limit", hingeAngle(j), 1, 0.001)
	hinge.Drive = Drive{Range: Range{true, -1, 1, 0.5}}
	wheel.SetSpin(vec(-4, 0, 0))
	s.run(0.75)
	near(t, "the spin after a bounce", wheel.Spin().X, 2, 0.01)
	hinge.Drive = Drive{Actuator: Motor, Speed: 0.02, MaxForce: inf, MaxAcceleration: inf}
	from := hingeAngle(j)
	s.run(5)
	near(t, "the turn of a slow motor", hingeAngle(j)-from, 0.1, 0.001)
}

func TestAMoverWithNoLimitStopsAtAWall(t *testing.T) {
	for _, speed := range []float64{5, 60, 500} {
		for _, form := range []Form{Ball, Block} {
			s := newScene()
			s.fix(Block, vec(1, 200, 200), at(10.5, 0, 0))
			b := s.drop(form, vec(1, 1, 1), Identity)
			s.join(b, nil, Identity, &Velocity{Goal: vec(speed, 0, 0), Strength: StrengthOf(inf)})
			s.run(4)
			near(t, fmt.Sprint("the position at ", speed), b.Centre().X, 9.5, 0.25)
		}
	}
}

// car has a body that is many times as heavy as its wheels, and steers through knuckles that are lighter still.
func (s *scene) car(density float64) (body *Body, motors, servos []*Hinge) {
	s.Filter = func(a, b *Collider) bool { return a.body == nil || b.body == nil }
	body = s.weight(Block, vec(6, 1, 10), at(0, 1.5, 0), density)
	for _, z := range []float64{-4, 4} {
		for _, x := range []float64{-3.5, 3.5} {
			hub, holder := at(x, 1.5, z), body
			wheel := s.drop(Cylinder, vec(1, 3, 3), hub)
			wheel.colliders[0].Material.Friction = 1.5
			axle := &Hinge{}
			if z < 0 {
				holder = s.drop(Block, vec(0.4, 0.4, 0.4), hub)
				servo := &Hinge{Drive{Actuator: Servo, Speed: 3, MaxForce: 1e6, Responsiveness: 45}}
				s.join(body, holder, turned(hub, vec(0, 0, math.Pi/2)), servo)
				servos = append(servos, servo)
			} else {
				axle.Drive = Drive{Actuator: Motor, MaxForce: 15 * body.mass, MaxAcceleration: inf}
				motors = append(motors, axle)
			}
			s.join(holder, wheel, hub, axle)
		}
	}
	return body, motors, servos
}

func TestACarDrivesStraightAndTurnsAsItsWheelsPoint(t *testing.T) {
	for _, density := range []float64{0.7, 10, 50} {
		s := onFloor()
		body, motors, servos := s.car(density)
		s.run(2)
		near(t, fmt.Sprint(density, ": the height at rest"), body.Centre().Y, 1.5, 0.05)
		if body.Awake() {
			t.Errorf("%v: a parked car does not sleep", density)
		}
		for _, motor := range motors {
			motor.Speed = -20
		}
		body.Wake()
		s.run(4)
		near(t, fmt.Sprint(density, ": the speed"), body.Velocity().Z, -30, 0.1)
		near(t, fmt.Sprint(density, ": the drift"), body.Centre().X, 0, 0.5)
		motors[0].Actuator = Unpowered
		for _, servo := range servos {
			servo.Target = 0.2
		}
		s.run(2)
		for range 30 {
			s.Step(frame)
			if radius := body.Velocity().Length() / body.Spin().Y; math.Abs(radius-8/math.Tan(0.2)) > 6 {
				t.Fatalf("%v: the radius of the turn is %.1f", density, radius)
			}
		}
	}
}

func TestJointsAddNoEnergy(t *testing.T) {
	for seed := range uint64(12) {
		jointed(seed).checkEnergy(t, seed)
	}
}

func jointed(seed uint64) *scene {
	s, r := thrown(seed), rand.New(rand.NewPCG(seed, 6))
	for n := 1; n < len(s.bodies); n++ {
		a, b := s.bodies[r.IntN(n)], s.bodies[n]
		pose := turned(Pose{a.Centre().Add(b.Centre()).Scale(0.5), Identity.Axes}, randomVec(r, 3))
		apart := a.Centre().Sub(b.Centre()).Length()
		limits, cone := Range{true, -1, 1, r.Float64()}, Cone{true, 1, r.Float64()}
		switch kind := r.IntN(6); kind {
		case 0:
			s.span(a, a.Pose(), b, b.Pose(), &Rope{Length: a.Pose().Position.Sub(b.Pose().Position).Length() + apart/4})
		case 1:
			s.span(a, a.Pose(), b, b.Pose(), &Rod{Length: a.Pose().Position.Sub(b.Pose().Position).Length()})
		default:
			rules := []Rule{&Hinge{Drive{Range: limits}}, &Slider{Slide: Drive{Range: limits}}, &Slider{Slide: Drive{Range: limits}, Turns: true}, &BallSocket{cone, limits, 5}}
			s.join(a, b, pose, rules[kind-2])
		}
	}
	return s
}

func BenchmarkCar(b *testing.B) {
	s := onFloor()
	_, motors, servos := s.car(10)
	motors[0].Speed, servos[0].Target, servos[1].Target = -20, 0.2, 0.2
	motors[1].Speed = -20
	for b.Loop() {
		s.Step(frame)
	}
}

func TestARopeBridgeCarriesACrate(t *testing.T) {
	s := newScene()
	var last *Body
	var ropes []*Joint
	for n := 1.0; n <= 31; n++ {
		var plank *Body
		if n < 31 {
			plank = s.drop(Block, vec(6, 0.5, 2), at(0, 0, 2.5*n))
		}
		for _, x := range []float64{-3, 3} {
			ropes = append(ropes, s.span(last, at(x, 0, 2.5*n-1.5), plank, at(x, 0, 2.5*n-1), &Rope{Length: 0.6}))
		}
		last = plank
	}
	s.drop(Block, vec(4, 4, 4), at(0, 4, 40))
	for step := range 240 {
		s.Step(frame)
		if longest := widest(ropes); longest > 1 {
			t.Fatalf("at step %d a rope is %.2f long", step, longest)
		}
	}
	near(t, "the longest rope in the end", widest(ropes), 0.6, 0.01)
}

func TestHundredsOfJointsOnOneBodyHold(t *testing.T) {
	s := newScene()
	s.Filter = func(_, _ *Collider) bool { return false }
	hub := s.drop(Block, vec(4, 4, 4), Identity)
	joints := []*Joint{s.join(nil, hub, Identity, &BallSocket{})}
	for n := range 200 {
		pose := turned(Identity, vec(0, float64(n), 0)).Mul(at(10, 0, 0))
		joints = append(joints, s.join(hub, s.drop(Block, vec(1, 1, 1), pose), Identity, &BallSocket{}))
	}
	s.run(0.5)
	near(t, "the widest gap", widest(joints), 0, 0.2)
}

func widest(joints []*Joint) (gap float64) {
	for _, j := range joints {
		gap = max(gap, j.A.World().Position.Sub(j.B.World().Position).Length())
	}
	return gap
}
