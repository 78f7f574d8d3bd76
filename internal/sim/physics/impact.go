package physics

// An impact is solved apart from resting contact, at the moment within a
// substep when it happens. Its impulse is large and does not last, so it must
// not warm start the next substep.

const (
	// minImpactSpeed is the least at which anything bounces.
	minImpactSpeed = 5
	// maxImpacts is how many times one contact can be struck in a substep, as when a plank lands end after end.
	maxImpacts = 3
	// impactRounds bounds the search for the impulses of points that strike together.
	impactRounds = 24
	// togetherGap is how close a point must be to strike together with the first.
	togetherGap = 0.01
)

// strike solves the impacts that the contact would have within a substep.
func (c *contact) strike(seconds float64) {
	for range maxImpacts {
		first := seconds
		for n := range c.count {
			p := &c.points[n]
			if p.impulse > 0 {
				continue
			}
			if speed := p.normal.speed(c.a, c.b, c.normal); speed < -minImpactSpeed {
				first = min(first, max(c.gapAt(p), 0)/-speed)
			}
		}
		if first == seconds {
			return
		}
		c.strikeAt(first)
	}
}

// blow is a point that takes part in an impact.
type blow struct {
	*point
	rebound, impulse float64
	rub              [2]float64
}

func (c *contact) strikeAt(delay float64) {
	var buffer [maxPoints]blow
	blows := buffer[:0]
	for n := range c.count {
		p := &c.points[n]
		speed := p.normal.speed(c.a, c.b, c.normal)
		if c.gapAt(p)+float64(speed*delay) < togetherGap {
			blows = append(blows, blow{point: p, rebound: float64(c.elasticity * max(-speed, 0))})
		}
	}
	// The bodies go forward to the moment at their old speeds, and back from it at their new ones.
	// That would pull a joint apart, so what is joined is struck a little early.
	if c.owner.body.isPinned() || c.other.body.isPinned() {
		delay = 0
	}
	c.a.advance(delay)
	c.advanceOther(delay)
	c.stop(blows)
	c.bounce(blows)
	c.a.advance(-delay)
	c.advanceOther(-delay)
	c.pressed = true
}

func (c *contact) advanceOther(seconds float64) {
	if c.other.body != nil {
		c.b.advance(seconds)
	}
}

// stop ends the approach, with the friction of the whole impact.
func (c *contact) stop(blows []blow) {
	for range impactRounds {
		settled := true
		for n := range blows {
			b := &blows[n]
			settled = c.drive(b, 0) && settled
		}
		for n := range blows {
			b := &blows[n]
			c.rub(b.point, &b.rub, c.friction*(1+c.elasticity)*b.impulse)
		}
		if settled {
			return
		}
	}
}

func (c *contact) bounce(blows []blow) {
	for range impactRounds {
		settled := true
		for n := range blows {
			settled = c.drive(&blows[n], blows[n].rebound) && settled
		}
		if settled {
			return
		}
	}
}

// drive pushes a point until it parts at a speed, and reports whether it very nearly did already.
func (c *contact) drive(b *blow, speed float64) bool {
	change := max(float64(b.mass*(speed-b.normal.speed(c.a, c.b, c.normal))), -b.impulse)
	b.impulse += change
	b.normal.push(c.a, c.b, c.normal, change)
	const tolerance = 1e-3
	return change < tolerance*b.mass && change > -tolerance*b.mass
}

func (m *motion) advance(seconds float64) {
	m.moved = m.moved.Add(m.velocity.Scale(seconds))
	m.turned = m.turned.Add(m.spin.Scale(seconds))
}
