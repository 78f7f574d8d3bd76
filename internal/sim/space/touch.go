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

// hull is a box of a body that one of its parts feels solid things with. A body
// is wider than its limbs, so without it they would never reach the wall that stops them.
type hull struct {
	root   *Part
	bounds geometry.Bounds // from the root's centre
}

func (h *hull) around(p *Part) geometry.Bounds {
	if p == h.root {
		return h.bounds.Shifted(p.Shape.Centre)
	}
	return h.bounds.Shifted(geometry.VecOf(h.root.CFrame().Position))
}

// Sense makes the part's touches worth finding from now on.
func (p *Part) Sense() {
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

func (s *Space) stir(p *Part) {
	if s.sensorCount > 0 && !p.stirred {
		p.stirred, s.stirred = true, append(s.stirred, p)
	}
}

// Stirred reports whether Touches could find anything.
func (s *Space) Stirred() bool { return len(s.stirred) > 0 }

// Touch is the beginning or the end of a contact.
type Touch struct {
	Parts [2]*Part
	Began bool
}

// Touches returns the contacts of sensors that have begun or ended since it was last called.
func (s *Space) Touches(honourGroups bool) []Touch {
	s.refresh()
	sensorMoved := slices.ContainsFunc(s.stirred, (*Part).IsSensor)
	s.catchUpWith(func(a *Assembly) bool { return sensorMoved || s.mayTouch(a) })
	var touches []Touch
	var passing, now []*Part
	for _, p := range s.stirred {
		if p.space != s || !p.stirred {
			continue
		}
		now = s.appendContacts(now[:0], p, honourGroups)
		touches = p.setContacts(now, touches)
		if len(now) > 0 && p.travel.Length() > longStep {
			passing = append(passing, p)
		}
		p.stirred, p.travel = false, geometry.Vec{}
	}
	clear(s.stirred)
	s.stirred = s.stirred[:0]
	for _, p := range passing {
		s.stir(p)
	}
	return touches
}

func (s *Space) appendContacts(list []*Part, p *Part, honourGroups bool) []*Part {
	if !p.Touches || p.entry == nil {
		return list
	}
	bounds := p.bounds
	if p.hull != nil {
		bounds = bounds.Union(p.hull.around(p))
	}
	visit := func(other *Part) {
		if other != p && other.Touches && (!p.Anchored() || !other.Anchored()) && !p.joinedTo(other) &&
			(!honourGroups || s.Groups.Collide(p.Group, other.Group)) && p.meets(other) {
			list = append(list, other)
		}
	}
	bounds = bounds.Union(bounds.Shifted(p.travel.Scale(-1))).Grown(touchGap)
	if p.isSensor {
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
	if geometry.Overlap(&p.Shape, &other.Shape, -touchGap) || p.feels(other) || other.feels(p) {
		return true
	}
	if p.travel.Length() <= longStep {
		return false
	}
	_, passed := geometry.Sweep(&p.Shape, p.travel.Scale(-1), &other.Shape)
	return passed && !slices.Contains(p.touching, other)
}

func (p *Part) feels(other *Part) bool {
	if p.hull == nil || !other.Blocks(p.hull.root.Group) {
		return false
	}
	box := p.hull.around(p).Shape()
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
