package space

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

const (
	// touchGap is the widest gap across which two parts touch.
	touchGap = 0.05
	// longStep is the length of a step from which a part might pass clean through another.
	longStep = 1
)

// touchBox is a box around a body, with which one of its parts touches solid things. A body
// is wider than its limbs, so without it they would never reach the wall that stops them.
type touchBox struct {
	root   *Part
	bounds geometry.Bounds // from the root's centre
}

func (h *touchBox) around(p *Part) geometry.Bounds {
	if p == h.root {
		return h.bounds.Shifted(p.Shape.Centre)
	}
	return h.bounds.Shifted(geometry.VecOf(h.root.CFrame().Position))
}

// WatchTouches makes the part's touches worth finding from now on.
func (p *Part) WatchTouches() {
	if p.isSensor {
		return
	}
	p.isSensor = true
	if p.space != nil {
		p.space.sensorCount++
		p.space.mark(p)
	} else {
		PartMoved(p.Instance)
	}
}

// IsSensor reports whether Sense was called.
func (p *Part) IsSensor() bool { return p.isSensor }

func (s *Space) markForTouches(p *Part) {
	if s.sensorCount > 0 && !p.touchesStale {
		p.touchesStale = true
		s.touchesStale = append(s.touchesStale, p)
	}
}

// TouchesStale reports whether Touches could find anything.
func (s *Space) TouchesStale() bool {
	return len(s.touchesStale) > 0 || s.sensorCount > 0 && len(s.arrivals) > 0
}

// Touch is the beginning or the end of a contact.
type Touch struct {
	Parts [2]*Part
	Began bool
}

// TouchRules says which contacts count.
type TouchRules struct {
	HonourGroups bool
	// Awake reports whether physics moves a loose part. An anchored part that a script moves touches only those.
	Awake func(*Part) bool
}

// Bump makes two parts touch that met during a step, even if they have bounced apart since.
func (s *Space) Bump(a, b *Part) {
	if (a.isSensor || b.isSensor) && a.space == s && b.space == s && !slices.Contains(a.touching, b) {
		s.bumps = append(s.bumps, [2]*Part{a, b})
		s.markForTouches(a)
	}
}

func (s *Space) appendBumps(touches []Touch) []Touch {
	for _, pair := range s.bumps {
		a, b := pair[0], pair[1]
		if a.space == s && b.space == s && a.Touches && b.Touches && !slices.Contains(a.touching, b) {
			a.touching = append(a.touching, b)
			b.touching = append(b.touching, a)
			touches = append(touches, Touch{pair, true})
			s.markForTouches(a) // which ends it in the next step
		}
	}
	s.bumps = nil
	return touches
}

// Touches returns the contacts of sensors that have begun or ended since it was last called.
func (s *Space) Touches(rules TouchRules) []Touch {
	s.refresh()
	sensorMoved := slices.ContainsFunc(s.touchesStale, (*Part).IsSensor)
	s.catchUpWith(func(a *Assembly) bool { return sensorMoved || s.mayTouch(a) })
	var touches []Touch
	var passing, now []*Part
	for _, p := range s.touchesStale {
		if p.space != s || !p.touchesStale {
			continue
		}
		now = s.appendContacts(now[:0], p, rules)
		touches = p.setContacts(now, touches)
		if len(now) > 0 && p.travel.Length() > longStep {
			passing = append(passing, p)
		}
		p.touchesStale = false
		p.travel = geometry.Vec{}
	}
	clear(s.touchesStale)
	s.touchesStale = s.touchesStale[:0]
	for _, p := range passing {
		s.markForTouches(p)
	}
	return s.appendBumps(touches)
}

func (s *Space) appendContacts(list []*Part, p *Part, rules TouchRules) []*Part {
	if !p.Touches || p.entry == nil {
		return list
	}
	bounds := p.bounds
	if p.touchBox != nil {
		bounds = bounds.Union(p.touchBox.around(p))
	}
	visit := func(other *Part) {
		if other != p && other.Touches && (!p.Anchored() || !other.Anchored()) && !p.joinedTo(other) &&
			(!rules.HonourGroups || s.Groups.Collide(p.Group, other.Group)) && p.meets(other) &&
			(!p.Anchored() || rules.Awake(other) || slices.Contains(p.touching, other)) {
			list = append(list, other)
		}
	}
	bounds = bounds.Union(bounds.Shifted(p.travel.Scale(-1))).Grown(touchGap)
	if p.isSensor {
		s.wakeWithin(bounds)
		s.still.Near(bounds, visit)
		s.moving.Near(bounds, visit)
		s.walking.Near(bounds, visit)
	} else {
		s.sensors.Near(bounds, visit)
	}
	slices.SortFunc(list, bySerial)
	return list
}

func (p *Part) joinedTo(other *Part) bool {
	return len(p.joints) > 0 && len(other.joints) > 0 && p.Assembly() == other.Assembly()
}

func (p *Part) meets(other *Part) bool {
	if geometry.Overlap(&p.Shape, &other.Shape, -touchGap) || p.touchBoxMeets(other) || other.touchBoxMeets(p) {
		return true
	}
	if p.travel.Length() <= longStep {
		return false
	}
	_, passed := geometry.Sweep(&p.Shape, p.travel.Scale(-1), &other.Shape)
	return passed && !slices.Contains(p.touching, other)
}

func (p *Part) touchBoxMeets(other *Part) bool {
	if p.touchBox == nil || !other.Blocks(p.touchBox.root.Group) {
		return false
	}
	box := p.touchBox.around(p).Shape()
	return geometry.Overlap(&box, &other.Shape, -touchGap)
}

func (p *Part) setContacts(now []*Part, touches []Touch) []Touch {
	for _, other := range p.touching {
		if !slices.Contains(now, other) {
			other.touching = without(other.touching, p)
			touches = append(touches, Touch{[2]*Part{p, other}, false})
		}
	}
	for _, other := range now {
		if !slices.Contains(p.touching, other) {
			other.touching = append(other.touching, p)
			touches = append(touches, Touch{[2]*Part{p, other}, true})
		}
	}
	p.touching = append(p.touching[:0], now...)
	return touches
}
