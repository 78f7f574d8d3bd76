package bodies

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// An assembly with no body keeps its velocities in the properties of its root, which
// files, clones and clients then have. Each has an old name, which is the one that Studio saves.
var (
	velocityNames = [2]string{"Velocity", "AssemblyLinearVelocity"}
	spinNames     = [2]string{"RotVelocity", "AssemblyAngularVelocity"}
)

func storedMotion(i *engine.Instance) motion {
	read := func(names [2]string) Vec {
		for _, name := range names {
			if v := geometry.VecOf(engine.Get[value.Vector3](i, name)); v != (Vec{}) && v.Finite() {
				return v
			}
		}
		return Vec{}
	}
	return motion{read(velocityNames), read(spinNames)}
}

func storeMotion(i *engine.Instance, m motion) {
	for n := range 2 {
		i.Store(velocityNames[n], m.velocity.Vector3())
		i.Store(spinNames[n], m.spin.Vector3())
	}
}

// retire is for a part that has been anchored or has left the Workspace. It keeps the velocity that it had, and loses its owner.
func retire(p *space.Part) {
	state, ok := p.Physics.(*part)
	if !ok || state.body == nil {
		return
	}
	if state.body.walks {
		state.last = motion{}
	}
	if state.body.replica == nil && state.last != storedMotion(p.Instance) {
		storeMotion(p.Instance, state.last)
	}
	if owner := state.body.owner; owner != nil {
		// The owner's copy has gone further than the server has heard.
		state.wasLent = true
		part, at := p.Instance, p.CFrame()
		network.ToClient(owner, func(client *engine.Side) {
			if twin := network.Counterpart(part, client); twin != nil {
				On(client).putBack(space.PartOf(twin), at)
			}
		}, part.Value())
	}
	state.body = nil
}

func (b *body) currentMotion() motion {
	switch {
	case b.walks || b.driver != nil && !b.driver.Moves():
		velocity, spin := b.driver.Velocity()
		return motion{velocity, spin}
	case b.inWorld:
		return motion{b.rigid.Velocity(), b.rigid.Spin()}
	}
	return b.motion
}

func (b *body) velocityAt(point Vec) Vec {
	now := b.currentMotion()
	if now.spin == (Vec{}) {
		return now.velocity
	}
	return now.velocity.Add(now.spin.Cross(point.Sub(b.shape().Centre())))
}

// holder returns a part's body, or else the root whose properties have its velocities.
func (w *World) holder(i *engine.Instance) (*body, *engine.Instance) {
	p := space.PartOf(i)
	if b := w.of(p); b != nil {
		return b, nil
	}
	root := p.Assembly().Root
	retire(root)
	return nil, root.Instance
}

// Velocity returns that of the centre of mass of a part's assembly, and its angular velocity.
func (w *World) Velocity(i *engine.Instance) (velocity, spin Vec) {
	b, root := w.holder(i)
	if b == nil {
		stored := storedMotion(root)
		return stored.velocity, stored.spin
	}
	now := b.currentMotion()
	return now.velocity, now.spin
}

// VelocityAt returns the velocity of a point that moves with a part.
func (w *World) VelocityAt(i *engine.Instance, point Vec) Vec {
	w.holder(i)
	velocity, _ := w.SurfaceMotion(space.PartOf(i), point)
	return velocity
}

// SurfaceMotion returns the velocity of a part at a point, and its spin. Those of an anchored part make it a conveyor.
func (w *World) SurfaceMotion(p *space.Part, point Vec) (velocity, spin Vec) {
	if p.IsTerrain() {
		return Vec{}, Vec{}
	}
	if !p.Anchored() {
		if b := w.of(p); b != nil {
			return b.velocityAt(point), b.currentMotion().spin
		}
	}
	root := p.Assembly().Root
	stored := fixedShapeOf(root).stored
	if stored.spin == (Vec{}) {
		return stored.velocity, Vec{}
	}
	return stored.velocity.Add(stored.spin.Cross(point.Sub(geometry.VecOf(root.CFrame().Position)))), stored.spin
}

// SetVelocity is the setter of any of the four properties that are a part's velocity or angular velocity.
func SetVelocity(i *engine.Instance, property string, to value.Vector3) {
	if network.Receiving(i.Side()) {
		i.Store(property, to)
		return
	}
	v := geometry.VecOf(to)
	linear := property == velocityNames[0] || property == velocityNames[1]
	switch b, root := On(i.Side()).holder(i); {
	case !v.Finite():
	case b == nil && linear:
		storeMotion(root, motion{v, storedMotion(root).spin})
	case b == nil:
		storeMotion(root, motion{storedMotion(root).velocity, v})
	case linear:
		b.apply(func(rigid *physics.Body) { rigid.SetVelocity(v) })
	default:
		b.apply(func(rigid *physics.Body) { rigid.SetSpin(v) })
	}
}

// Apply changes the velocities of a loose part's assembly, on the side that moves it. A client can change only what it owns.
func Apply(i *engine.Instance, change func(*physics.Body)) {
	if b := On(i.Side()).bodyOf(i); b != nil {
		b.apply(change)
	}
}

func (b *body) apply(change func(*physics.Body)) {
	w := b.world
	if b.driver == nil {
		w.takeForScript(b)
	}
	if !b.movesHere() && !w.isServer() {
		return
	}
	if b.walks {
		b.leave()
	}
	rigid := b.shape()
	change(rigid)
	b.motion = motion{rigid.Velocity(), rigid.Spin()}
	if b.driver != nil {
		b.driver.SetVelocity(b.velocity, b.spin)
	}
	switch {
	case b.movesHere():
		b.resting = false
		w.enqueue(b.root)
	case b.driver != nil:
		b.driver.OnOwner(func(root *engine.Instance) { Apply(root, change) })
	default:
		root := b.root.Instance
		network.ToClient(b.owner, func(client *engine.Side) {
			if twin := network.Counterpart(root, client); twin != nil {
				Apply(twin, change)
			}
		}, root.Value())
	}
}
