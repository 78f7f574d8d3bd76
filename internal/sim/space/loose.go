package space

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// What package bodies needs to move loose assemblies, and to know when to wake them.

// legRoom is how far below the box of its root a character may stand on something, or be hit by it.
const legRoom = 4

// Shift moves an assembly as physics does, on this side alone, and returns bounds that hold
// the whole move. Unless it is teleported, it touches all that lies between.
func (a *Assembly) Shift(to value.CFrame, teleported bool) geometry.Bounds {
	start, end := geometry.VecOf(a.Root.CFrame().Position), geometry.VecOf(to.Position)
	swept := geometry.Bounds{Min: start.Min(end), Max: start.Max(end)}.Grown(a.reach())
	for n, p := range a.Parts {
		at := to
		if n > 0 {
			at = to.Mul(a.offsets[n])
		}
		p.carryAlone(at)
		if n == 0 {
			network.PartMoved(p.Instance)
		}
		if p.touchesStale && !teleported {
			p.travel = p.travel.Add(end.Sub(start))
		}
		if p.Driver != nil {
			p.Driver.Jostled()
		}
	}
	if s := a.Root.space; s != nil {
		s.walking.Near(withLegRoom(swept), func(p *Part) {
			if p.Driver != nil {
				p.Driver.Jostled()
			}
		})
	}
	return swept
}

func withLegRoom(bounds geometry.Bounds) geometry.Bounds {
	bounds.Max.Y += legRoom
	return bounds
}

// ReadWalkers applies the delayed steps of characters, for AppendSolids to find them where they are.
func (s *Space) ReadWalkers() {
	for _, a := range slices.Clone(s.lagging) {
		a.Root.CFrame()
	}
}

// AppendSolids adds the parts near some bounds that a body could hit, oldest first. A character that is not anchored is its root alone.
func (s *Space) AppendSolids(list []*Part, bounds geometry.Bounds) []*Part {
	s.refresh()
	visit := func(p *Part) {
		if p.Driver != nil || p.Collides && bounds.Meets(&p.bounds) {
			list = append(list, p)
		}
	}
	wide := withLegRoom(bounds)
	s.wakeWithin(bounds)
	first := len(list)
	s.still.Near(wide, visit)
	s.moving.Near(wide, visit)
	s.walking.Near(wide, visit)
	slices.SortFunc(list[first:], bySerial)
	return list
}

// Bumper returns the box that loose parts bounce off, for the root of a character.
func (p *Part) Bumper() (geometry.Bounds, bool) {
	if p.bumper == nil {
		return geometry.Bounds{}, false
	}
	return p.bumper.around(p), true
}

// LooseWithin returns the parts in some bounds that are neither anchored nor carried by a character, oldest first.
func (s *Space) LooseWithin(bounds geometry.Bounds) []*Part {
	s.refresh()
	return collect(bounds, func(p *Part) bool { return bounds.Meets(&p.bounds) && !p.Anchored() }, &s.still, &s.moving)
}

// Piled reports whether more than a number of solid loose parts lie on the centre of a part.
func (s *Space) Piled(p *Part, limit int) bool {
	s.refresh()
	centre := geometry.Around(p.Shape.Centre, geometry.Vec{})
	count := func(other *Part) bool {
		if other.Collides && other.bounds.Holds(&centre) && !other.Anchored() && other.assembly != p.assembly {
			limit--
		}
		return limit < 0
	}
	return p.Collides && (s.still.Any(centre, count) || s.moving.Any(centre, count))
}

// TrackDisturbances makes the space keep what TakeDisturbances returns, from now on.
func (s *Space) TrackDisturbances() { s.tracksDisturbances = true }

// Disturb counts a part as changed for what stands or lies on it.
func (p *Part) Disturb() {
	if s := p.space; s != nil {
		s.revision++
		s.noteDisturbance(p)
	}
}

// noteDisturbance is for where the part was when it was last updated.
func (s *Space) noteDisturbance(p *Part) {
	if s.tracksDisturbances && p.entry != nil && !p.disturbs && (p.Collides || p.fill != nil) {
		s.disturbed = append(s.disturbed, p.bounds.Grown(touchGap))
	}
}

// TakeDisturbances returns where solid parts have come, gone or changed since it was last called, other than by physics.
func (s *Space) TakeDisturbances() []geometry.Bounds {
	s.refresh()
	disturbed := s.disturbed
	s.disturbed = nil
	return disturbed
}
