package bodies

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Driver is the character whose root a part is. It is kept in space.Part.Driver.
// It sends its own poses to other sides. None of its methods runs Luau.
type Driver interface {
	// Owner returns the player whose client moves the character, or nil.
	Owner() *engine.Instance
	// Moves reports whether this side moves it.
	Moves() bool
	// OnOwner is for the server, and calls run with the root on the side that moves it.
	OnOwner(run func(root *engine.Instance))
	// Walks is false while it is an ordinary body. Limp is true if its arms and legs then collide.
	Walks() bool
	Limp() bool

	Velocity() (velocity, spin Vec)
	SetVelocity(velocity, spin Vec)
	// Tumbled gives it a step that it has made as an ordinary body.
	Tumbled(at value.CFrame, velocity, spin Vec)
	// Steer returns the velocities with which it would begin this step by itself.
	Steer(seconds float64) (velocity, spin Vec)
	// Driven gives it the step that movers and gravity have made of that, with no collisions.
	Driven(step DrivenStep)
}

// DrivenStep is what movers have done to a character that walks.
type DrivenStep struct {
	Move, Velocity, Spin Vec
	Rotation             value.Matrix3
}

// Rebuild must be called when a part has become a character's root, or the answers of Walks or Limp have changed.
func (w *World) Rebuild(p *space.Part) {
	if b := current(p); b != nil {
		b.split()
	}
	w.enqueue(p)
}

func isLimp(part *engine.Instance) bool {
	if space.HumanoidIn(part.Parent()) == nil {
		return false
	}
	root := part.Parent().Child("HumanoidRootPart")
	if root == nil || !root.IsA("BasePart") {
		return false
	}
	driver, ok := space.PartOf(root).Driver.(Driver)
	return ok && driver.Limp()
}

// drive puts a character that walks in the physics world for this step.
func (b *body) drive() {
	w := b.world
	if b.drivenAt == w.now() {
		return
	}
	b.drivenAt = w.now()
	w.driven = append(w.driven, b)
	b.wake()
	velocity, spin := b.driver.Steer(w.seconds)
	b.rigid.SetPose(physics.PoseOf(b.root.CFrame()))
	b.rigid.SetVelocity(velocity)
	b.rigid.SetSpin(spin)
}

func (w *World) finishDriving() {
	for _, b := range w.wasDriven {
		if b.drivenAt != w.now() {
			b.leave()
		}
	}
	for _, b := range w.driven {
		if b.inWorld {
			pose := b.rigid.Pose()
			move := pose.Position.Sub(physics.PoseOf(b.root.CFrame()).Position)
			b.driver.Driven(DrivenStep{move, b.rigid.Velocity(), b.rigid.Spin(), pose.CFrame().Rotation})
		}
	}
	w.wasDriven, w.driven = w.driven, nil
}

const (
	// lightMass is the most that bounces off a character. It is about four times the character's own.
	lightMass = 60
	// pushForce is how hard a character can push.
	pushForce = 10000
)

// Light reports whether a part is loose, and light enough to give way to a character.
func (w *World) Light(p *space.Part) bool {
	b := w.of(p)
	return b != nil && w.space.HasFloor() && b.mass() <= lightMass
}

// Push has a character walk into a loose part at a point, for a time. It works whichever side moves the part.
func (w *World) Push(p *space.Part, point, direction Vec, speed, seconds float64) {
	push := func(rigid *physics.Body) {
		at := Vec{X: point.X, Y: rigid.Centre().Y, Z: point.Z}
		arm := at.Sub(rigid.Centre()).Cross(direction)
		inertia := rigid.Inertia()
		inverse := inertia.Inverse()
		give := 1/rigid.Mass() + arm.Dot(inverse.Apply(arm))
		if lacking := speed - rigid.VelocityAt(at).Dot(direction); lacking > 0 {
			rigid.ApplyImpulseAt(direction.Scale(min(lacking/give, pushForce*seconds)), at)
		}
	}
	b := w.of(p)
	switch {
	case b == nil || !w.space.HasFloor():
	case b.replica == nil || b.mine || w.claim(b):
		b.apply(push)
	default:
		if original := w.onServer(b); original != nil {
			part := original.root.Instance
			network.ToServer(w.side, func(*engine.Instance) { Apply(part, push) }, part.Value())
		}
	}
}
