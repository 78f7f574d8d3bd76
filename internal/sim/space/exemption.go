package space

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// exemption is the state of a constraint: the parts that it keeps from colliding now.
type exemption struct {
	instance *engine.Instance
	space    *Space
	parts    [2]*Part
}

// NoCollisionChanged must be called for each NoCollisionConstraint that has a new ancestor or a new value in a property.
func NoCollisionChanged(i *engine.Instance) {
	if engine.Get[bool](i, "Enabled") {
		Exempt(i, engine.Get[*engine.Instance](i, "Part0"), engine.Get[*engine.Instance](i, "Part1"))
	} else {
		Exempt(i, nil, nil)
	}
}

// Exempt has a constraint keep two parts from colliding, instead of any that it kept before. They may be nil.
func Exempt(i, first, second *engine.Instance) {
	var now exemption
	if root := RootOf(i); root != nil && first != nil && second != nil && first != second {
		now = exemption{i, Of(root), [2]*Part{PartOf(first), PartOf(second)}}
	}
	e := engine.StateOf[exemption](i)
	if *e == now {
		return
	}
	for n := range 2 {
		if s, p := e.space, e.parts[n]; s != nil {
			s.apart[p] = without(s.apart[p], e)
			if len(s.apart[p]) == 0 {
				delete(s.apart, p)
			}
			p.Disturb()
		}
	}
	*e = now
	for _, p := range now.parts {
		if s := now.space; s != nil {
			engine.Put(&s.apart, p, append(s.apart[p], e))
			p.Disturb()
		}
	}
}

// NoCollisionConstraints returns those that act on the part, oldest first.
func (p *Part) NoCollisionConstraints() (list []*engine.Instance) {
	if p.space != nil {
		for _, e := range p.space.apart[p] {
			if e.instance.IsA("NoCollisionConstraint") {
				list = append(list, e.instance)
			}
		}
	}
	return list
}

// Collide reports whether neither their collision groups nor a NoCollisionConstraint lets two parts pass through each other.
func (s *Space) Collide(a, b *Part) bool {
	return s.Groups.Collide(a.Group, b.Group) && !s.passes(a, b) && !s.passes(b, a)
}

// passes reports whether a NoCollisionConstraint lets a mover through a part. The root of a
// character stands for all its parts. The mover may be nil.
func (s *Space) passes(mover, p *Part) bool {
	return len(s.apart) > 0 && mover != nil && slices.ContainsFunc(s.apart[p], func(e *exemption) bool {
		other := e.parts[0]
		if other == p {
			other = e.parts[1]
		}
		return other == mover || mover.Driver != nil && other.Assembly().Root == mover
	})
}
