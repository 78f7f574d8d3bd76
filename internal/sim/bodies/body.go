package bodies

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// body is a loose assembly in the Workspace, on one side.
type body struct {
	world *World
	root  *space.Part
	// assembly is nil once it has been replaced. The next body of each part then takes over what this one knew.
	assembly  *space.Assembly
	partCount int
	// driver is set if the root is a character's.
	driver Driver
	walks  bool
	// replica is a part that a client has from its server, if there is one.
	replica *space.Part

	// rigid is made on first use. Until it is inWorld, the motion is in the fields below.
	rigid   *physics.Body
	inWorld bool
	motion
	resting bool
	// piled is set for a body that is left alone, because too many share its place.
	piled                bool
	reviewedAt, drivenAt int64
	bumps                []bump

	ownership
}

// motion is the velocity of a centre of mass, and the angular velocity.
type motion struct{ velocity, spin Vec }

// part is what this package keeps in space.Part.Physics.
type part struct {
	body *body
	// last is how the part was moving when its body was replaced.
	last   motion
	queued bool
	// wasLent is set if a client was moving the part when it lost its last body.
	wasLent bool
	links   []*space.Part
	fixed   *fixedShape
}

func stateOf(p *space.Part) *part {
	state, ok := p.Physics.(*part)
	switch {
	case ok:
		return state
	case p.IsTerrain():
		state = &part{}
	default:
		state = engine.StateOf[part](p.Instance) // which counts towards the memory limit
	}
	p.Physics = state
	return state
}

// current returns the part's body, if it has one that has not been replaced.
func current(p *space.Part) *body {
	if state, ok := p.Physics.(*part); ok && state.body != nil && state.body.assembly != nil {
		return state.body
	}
	return nil
}

// of returns the body of a part. It is nil if the part is anchored, or not in the Workspace.
func (w *World) of(p *space.Part) *body {
	if b := current(p); b != nil {
		return b
	}
	if w.space == nil {
		if space.RootOf(p.Instance) != w.workspace || p.Anchored() && len(p.Assembly().Parts) == 1 {
			return nil
		}
		w.space = space.Of(w.workspace)
	}
	if !w.space.Has(p) || p.IsTerrain() {
		return nil
	}
	a := p.Assembly()
	if !a.Anchored {
		return w.newBody(a)
	}
	if a.OnSplit == nil && len(a.Parts) > 1 {
		a.OnSplit = func() { w.enqueue(a.Parts...) }
	}
	return nil
}

func (w *World) bodyOf(i *engine.Instance) *body { return w.of(space.PartOf(i)) }

func (w *World) newBody(a *space.Assembly) *body {
	b := &body{world: w, root: a.Root, assembly: a, partCount: len(a.Parts), resting: true}
	b.driver, _ = a.Root.Driver.(Driver)
	b.walks = b.driver != nil && b.driver.Walks()
	var old *body
	for _, p := range a.Parts {
		state := stateOf(p)
		if old == nil && state.body != nil {
			old, b.motion = state.body, state.last
		}
		if b.replica == nil && network.IsReplica(p.Instance) {
			b.replica = p
		}
		state.body = b
	}
	if old == nil && b.replica == nil {
		b.motion = storedMotion(a.Root.Instance)
	}
	b.inherit(old)
	if state := stateOf(a.Root); state.wasLent {
		b.renew, state.wasLent = true, false
	}
	if b.walks && b.motion != (motion{}) && (old == nil || !old.walks) && b.driver.Moves() {
		b.driver.SetVelocity(b.velocity, b.spin)
	}
	a.OnSplit = b.split
	return b
}

// split ends the body, and queues its parts for new ones.
func (b *body) split() {
	a := b.assembly
	if a == nil {
		return
	}
	now := b.currentMotion()
	for n, p := range a.Parts {
		last := now
		if n > 0 && now.spin != (Vec{}) {
			last.velocity = b.velocityAt(physics.PoseOf(b.root.CFrame().Mul(a.Offset(n))).Position)
		}
		stateOf(p).last = last
	}
	b.leave()
	b.assembly, b.rigid, b.mechanism = nil, nil, nil
	b.world.linkRevision++
	b.world.enqueue(a.Parts...)
	a.OnSplit = nil
}

// shape returns the rigid body. Outside the physics world it is brought up to date first.
func (b *body) shape() *physics.Body {
	if b.inWorld {
		return b.rigid
	}
	if b.rigid == nil {
		b.rigid = newRigid(b.assembly)
		b.rigid.Data = b
	}
	now := b.currentMotion()
	b.rigid.SetPose(physics.PoseOf(b.root.CFrame()))
	b.rigid.SetVelocity(now.velocity)
	b.rigid.SetSpin(now.spin)
	return b.rigid
}

func (b *body) mass() float64 {
	if b.rigid == nil {
		b.shape()
	}
	return b.rigid.Mass()
}

// enter puts the body in the physics world, asleep if it is resting.
func (b *body) enter() {
	if b.inWorld {
		return
	}
	b.world.watch()
	b.world.Physics.Add(b.shape())
	b.inWorld = true
	b.tellHooks()
	if b.resting {
		b.rigid.Sleep()
	}
}

func (b *body) wake() {
	b.resting, b.piled = false, false
	b.enter()
	b.rigid.Wake()
}

// leave takes the body out of the physics world, and wakes what lies beside it.
func (b *body) leave() { b.leaveBy((*physics.World).Remove) }

// handOver is leave for a body that stays where it is, as another side's.
func (b *body) handOver() { b.leaveBy((*physics.World).Withdraw) }

func (b *body) leaveBy(remove func(*physics.World, *physics.Body)) {
	if b.inWorld {
		b.motion = b.currentMotion()
		remove(&b.world.Physics, b.rigid)
		// The solver's working space may point to it for as long as nothing else moves.
		b.rigid.Data = nil
		for _, c := range b.rigid.Colliders() {
			c.Data = nil
		}
		b.inWorld, b.rigid = false, nil
	}
}

// movesHere reports whether this side is the one that moves the body.
func (b *body) movesHere() bool {
	switch {
	case b.driver != nil:
		return b.driver.Moves()
	case b.replica != nil:
		return b.mine
	}
	return b.owner == nil
}

// shift shows a pose of the root, and returns bounds that hold the move.
func (b *body) shift(to value.CFrame, teleported bool) geometry.Bounds {
	w := b.world
	swept := b.assembly.Shift(to, teleported)
	if b.replica == nil && to.Position.Y < w.destroyHeight() {
		w.fallen = append(w.fallen, b)
	}
	return swept
}

func (w *World) destroyHeight() float32 {
	if !engine.Get[bool](w.workspace, "FallHeightEnabled") {
		return -math.MaxFloat32
	}
	return engine.Get[float32](w.workspace, "FallenPartsDestroyHeight")
}

// Rigid returns the body of a part's assembly, for a Hook to act on in this step. It is nil if the part is
// anchored, another side moves it, or it stays put for lack of ground. Its frame is that of the assembly's root.
// That of a character that walks is upright, and collides with nothing: the character's own step does that.
func (w *World) Rigid(i *engine.Instance) *physics.Body {
	b := w.bodyOf(i)
	switch {
	case b == nil || !b.movesHere():
		return nil
	case b.walks:
		b.drive()
	case !w.space.HasFloor():
		return nil
	default:
		b.enter()
	}
	return b.rigid
}

// Offset returns where a part is in the frame of its Rigid.
func (*World) Offset(i *engine.Instance) physics.Pose {
	p := space.PartOf(i)
	return physics.PoseOf(p.Assembly().OffsetOf(p))
}
