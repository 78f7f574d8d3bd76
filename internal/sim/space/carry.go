package space

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// lag is the state of an assembly that has been carried. A step moves only its
// root, on every side. The rest catches up when it is needed: a read of a
// part's properties, a query, or a sensor nearby.
type lag struct {
	root           value.CFrame // where the last step ended
	behind, listed bool
	reach          float64 // known in advance, since measuring the parts makes them catch up
	catchUp        func()
}

// Carry moves the part's assembly as a body's own step does, on this side alone.
// Unless it is teleported, it touches all that lies between.
func (p *Part) Carry(to value.CFrame, teleported bool) {
	a := p.Assembly()
	if a.Root != p {
		return
	}
	travel := geometry.VecOf(to.Position.Sub(p.CFrame().Position))
	p.carryAlone(to)
	network.PartMoved(p.Instance)
	if p.touchesStale && !teleported {
		p.travel = p.travel.Add(travel)
	}
	if a.lag == nil {
		a.lag = &lag{catchUp: a.catchUp, reach: a.reach()}
		a.reindex()
	}
	a.lag.root = to
	if !a.lag.behind {
		a.lag.behind = true
		for _, each := range a.Parts[1:] {
			each.Instance.Postpone(a.lag.catchUp)
		}
	}
	if s := p.space; s != nil && !a.lag.listed {
		a.lag.listed = true
		s.lagging = append(s.lagging, a)
	}
}

// reindex has the parts moved into the index of walking parts, or out of it.
func (a *Assembly) reindex() {
	for _, p := range a.Parts {
		if p.space != nil {
			p.space.markStale(p)
		}
	}
}

// A Delay decides which steps of an assembly can wait until its root is next read. See Instance.Postpone.
type Delay struct {
	space *Space
	reach float64
}

// Delay reports whether the part's next Carry may wait. From then on, whatever needs its position reads the part first.
func (p *Part) Delay() (Delay, bool) {
	a := p.Assembly()
	if a.Root != p || p.space == nil || a.lag == nil || !a.lag.behind || a.inTouch() {
		return Delay{}, false
	}
	return Delay{p.space, a.lag.reach}, true
}

// Allows reports whether a step is too far from every sensor to touch one.
func (d Delay) Allows(from, to value.Vector3) bool {
	return d.space.sensorCount == 0 || !d.space.hasSensorNear(to, d.reach+float64(to.Sub(from).Magnitude()))
}

func (p *Part) carryAlone(to value.CFrame) {
	side := p.Instance.Side()
	replicate := side.AfterChange
	side.AfterChange, p.carried = nil, true
	p.Instance.Store("CFrame", to)
	side.AfterChange, p.carried = replicate, false
}

func (a *Assembly) catchUp() {
	if a.lag == nil || !a.lag.behind {
		return
	}
	a.Root.CFrame() // takes a step that was delayed
	a.lag.behind = false
	for n, each := range a.Parts[1:] {
		each.Instance.Postpone(nil)
		each.carryAlone(a.lag.root.Mul(a.offsets[n+1]))
		if each.touchesStale {
			each.travel = a.Root.travel
		}
	}
}

// stopLagging is for an assembly that breaks up or leaves its space, which must not keep it in memory.
func (a *Assembly) stopLagging() {
	a.catchUp()
	if s := a.Root.space; s != nil && a.lag != nil && a.lag.listed {
		a.lag.listed = false
		s.lagging = without(s.lagging, a)
	}
}

// catchUpWith brings up to date the assemblies that pass a test.
func (s *Space) catchUpWith(needed func(*Assembly) bool) {
	s.lagging = slices.DeleteFunc(s.lagging, func(a *Assembly) bool {
		if a.lag.behind && needed(a) {
			a.catchUp()
		}
		a.lag.listed = a.lag.behind
		return !a.lag.listed
	})
	s.refresh()
}

func everyAssembly(*Assembly) bool { return true }

// mayTouch reports whether an assembly's last step could have begun or ended a touch.
func (s *Space) mayTouch(a *Assembly) bool {
	return a.Root.touchesStale && (a.inTouch() || s.hasSensorNear(a.lag.root.Position, a.lag.reach+a.Root.travel.Length()))
}

// inTouch reports whether any of the assembly is a sensor, or is touching one.
func (a *Assembly) inTouch() bool {
	return slices.ContainsFunc(a.Parts, func(p *Part) bool { return p.isSensor || len(p.touching) > 0 })
}

func (s *Space) hasSensorNear(at value.Vector3, distance float64) (found bool) {
	s.sensors.Near(geometry.Around(geometry.VecOf(at), geometry.Vec{}).Grown(distance), func(*Part) { found = true })
	return found
}
