package physics

import (
	"math"
	"slices"
)

// island is bodies that act on each other, and on no others.
type island struct {
	bodies   []*Body
	contacts []*contact
}

func (b *Body) findLeader() *Body {
	for b.leader != b {
		b.leader = b.leader.leader
		b = b.leader
	}
	return b
}

func unite(a, b *Body) {
	if a != nil && b != nil {
		b.findLeader().leader = a.findLeader()
	}
}

func (w *World) findIslands() []*island {
	for _, b := range w.awake {
		b.leader, b.island = b, nil
	}
	for _, c := range w.contacts {
		unite(c.owner.body, c.other.body)
	}
	count := 0
	for _, b := range w.awake {
		leader := b.findLeader()
		if leader.island == nil {
			if count == len(w.islands) {
				w.islands = append(w.islands, &island{})
			}
			leader.island = w.islands[count]
			leader.island.reset()
			count++
		}
		b.island = leader.island
		b.island.bodies = append(b.island.bodies, b)
	}
	for _, c := range w.contacts {
		into := c.owner.body.island
		into.contacts = append(into.contacts, c)
	}
	return w.islands[:count]
}

func (i *island) reset() {
	clear(i.bodies)
	i.bodies, i.contacts = i.bodies[:0], i.contacts[:0]
}

// softness turns a constraint into a stiff, damped spring.
type softness struct {
	// rate is the speed of correction for each stud of error.
	rate float64
	// keep is the share of the rigid impulse that is applied.
	keep float64
}

var rigid = softness{keep: 1}

func newSoftness(hertz, dampingRatio, seconds float64) softness {
	omega := 2 * math.Pi * hertz
	damping := float64(2*dampingRatio) + float64(seconds*omega)
	stiffness := float64(seconds * omega * damping)
	return softness{rate: omega / damping, keep: stiffness / (1 + stiffness)}
}

const (
	// contactPeriod is how many substeps a contact's spring takes to swing. With fewer, stacks shake.
	contactPeriod  = 4
	contactDamping = 10
)

func (i *island) solve(gravity Vec, seconds float64) {
	for _, b := range i.bodies {
		b.moved, b.turned = Vec{}, Vec{}
		b.updateInertia()
	}
	for _, c := range i.contacts {
		c.prepare()
	}
	substeps := i.substeps(gravity, seconds)
	h := seconds / float64(substeps)
	soft := newSoftness(1/(contactPeriod*h), contactDamping, h)
	for _, c := range i.contacts {
		c.rescale(h)
	}
	for range substeps {
		for _, b := range i.bodies {
			b.accelerate(gravity, h)
		}
		for _, c := range i.contacts {
			c.strike(h)
		}
		for _, c := range i.contacts {
			c.warmStart()
		}
		for _, c := range i.contacts {
			c.solve(&soft, 1/h)
		}
		for _, b := range i.bodies {
			b.limitSpeed()
			b.advance(h)
		}
		for _, c := range i.contacts {
			c.solve(&rigid, 1/h)
		}
	}
	for _, b := range i.bodies {
		b.limitSpeed()
		b.finishMove()
	}
}

func (b *Body) accelerate(gravity Vec, seconds float64) {
	b.velocity = b.velocity.Add(gravity.Scale(seconds))
	if b.Force != (Vec{}) || b.Torque != (Vec{}) {
		b.velocity = b.velocity.Add(limited(b.Force.Scale(b.inverseMass*seconds), maxSpeed))
		b.spin = b.spin.Add(limited(b.inverseInertia.Apply(b.Torque).Scale(seconds), maxSpin))
	}
}

func (b *Body) limitSpeed() {
	b.velocity, b.spin = limited(b.velocity, maxSpeed), limited(b.spin, maxSpin)
}

func (b *Body) finishMove() {
	b.moved, b.turned = limited(b.moved, maxSpeed), limited(b.turned, maxSpin)
	b.centre = b.centre.Add(b.moved)
	if b.turned != (Vec{}) {
		b.axes.turn(b.turned)
	}
}

func (i *island) sleepIfStill(seconds float64) {
	still := true
	for _, b := range i.bodies {
		still = b.settle(seconds) && still
	}
	if !still || slices.ContainsFunc(i.contacts, (*contact).isDriven) {
		return
	}
	sleepers := slices.Clone(i.bodies)
	for _, b := range sleepers {
		b.Sleep()
		b.sleepers = sleepers
	}
}
