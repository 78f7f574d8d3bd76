package physics

import (
	"math"
	"slices"
)

// island is bodies that act on each other, and on no others.
type island struct {
	bodies []*Body
	// loose are those of contacts that no mechanism solves.
	contacts, loose []*contact
	mechanisms      []*mechanism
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
		b.leader, b.island, b.mechanism, b.touching = b, nil, nil, false
		b.grips = b.grips[:0]
	}
	for _, c := range w.contacts {
		unite(c.owner.body, c.other.body)
		if c.touches() {
			c.owner.body.touching = true
			if c.other.body != nil {
				c.other.body.touching = true
			}
		}
	}
	mechanisms := w.findMechanisms()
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
		if b := c.gripper(); b != nil {
			b.grips = append(b.grips, c)
		} else {
			into.loose = append(into.loose, c)
		}
	}
	for _, m := range mechanisms {
		into := m.bodies[0].island
		into.mechanisms = append(into.mechanisms, m)
	}
	return w.islands[:count]
}

func (w *World) findMechanisms() []*mechanism {
	count := 0
	for _, b := range w.awake {
		if len(b.joints) == 0 || b.mechanism != nil {
			continue
		}
		if count == len(w.mechanisms) {
			w.mechanisms = append(w.mechanisms, &mechanism{})
		}
		m := w.mechanisms[count]
		count++
		m.gather(b, w.steps)
		m.limitPower()
		for _, joined := range m.bodies {
			unite(b, joined)
		}
	}
	return w.mechanisms[:count]
}

func (i *island) reset() {
	clear(i.bodies)
	i.bodies, i.contacts, i.loose, i.mechanisms = i.bodies[:0], i.contacts[:0], i.loose[:0], i.mechanisms[:0]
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
		b.moved, b.turned, b.shownMove, b.shownTurn = Vec{}, Vec{}, Vec{}, Vec{}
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
	for n := range substeps {
		for _, m := range i.mechanisms {
			m.prepare(h, float64(n)*h)
		}
		i.substep(gravity, &soft, h)
	}
	for _, b := range i.bodies {
		b.limitSpeed()
		b.catchUp()
	}
}

// substep solves contacts after joints, so that where they disagree nothing goes through a wall.
func (i *island) substep(gravity Vec, soft *softness, seconds float64) {
	for _, b := range i.bodies {
		b.accelerate(gravity, seconds)
	}
	for _, c := range i.loose {
		c.strike(seconds)
	}
	for _, c := range i.loose {
		c.warmStart()
	}
	for _, m := range i.mechanisms {
		m.warmStart()
		m.correct()
	}
	for _, c := range i.loose {
		c.solve(soft, 1/seconds)
	}
	for _, b := range i.bodies {
		b.limitSpeed()
		b.advance(seconds)
	}
	for _, m := range i.mechanisms {
		m.relax()
	}
	for _, c := range i.loose {
		c.solve(&rigid, 1/seconds)
	}
}

func (b *Body) accelerate(gravity Vec, seconds float64) {
	b.velocity = b.velocity.Add(gravity.Scale(seconds))
	if b.mechanism != nil {
		b.velocity, b.spin = b.velocity.Add(b.kick), b.spin.Add(b.twist)
		b.kick, b.twist = Vec{}, Vec{}
	}
	if b.Force != (Vec{}) || b.Torque != (Vec{}) {
		b.velocity = b.velocity.Add(limited(b.Force.Scale(b.inverseMass*seconds), maxSpeed))
		b.spin = b.spin.Add(limited(b.inverseInertia.Apply(b.Torque).Scale(seconds), maxSpin))
	}
}

func (b *Body) limitSpeed() {
	b.velocity, b.spin = limited(b.velocity, maxSpeed), limited(b.spin, maxSpin)
}

// catchUp brings the pose up to date with the step so far.
func (b *Body) catchUp() {
	b.centre = b.centre.Add(limited(b.moved.Sub(b.shownMove), maxSpeed))
	if b.turned != b.shownTurn {
		b.axes.turn(limited(b.turned.Sub(b.shownTurn), maxSpin))
	}
	b.shownMove, b.shownTurn = b.moved, b.turned
}

func (i *island) sleepIfStill(seconds float64) {
	still := true
	for _, b := range i.bodies {
		still = b.settle(seconds) && still
	}
	for _, m := range i.mechanisms {
		still = still && !m.busy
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
