package characters

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/bodies"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// A humanoid is either walking, which needs no solver, or tumbling as any other body does.
// This file has the change between the two, and what package bodies asks of a humanoid.

type posture uint8

const (
	walking posture = iota
	stiff
	limp // its arms and legs collide too
)

// postures holds the states in which a humanoid does not walk.
var postures = map[string]posture{"Physics": stiff, "Ragdoll": limp, "FallingDown": limp, "Dead": limp}

// fallenSeconds is the "few moments" after which a humanoid that has been tripped gets up.
const fallenSeconds = 3

// updatePosture is for every side, before bodies move.
func (h *humanoid) updatePosture() {
	if !h.present || h.steady && h.measured != nil && h.measured == h.root.Assembly() {
		return
	}
	h.measure()
	if h.root == nil {
		return
	}
	now := postures[h.state]
	if now == walking && (h.heldState() != "" || !engine.Get[bool](h.self, "EvaluateStateMachine")) {
		now = stiff
	}
	h.solid = now == walking && h.measured.Root == h.root
	h.steady = h.solid
	// With no map under it, it stays on the level floor that it has been given.
	if s := parts.SpaceOn(h.self.Side()); now != walking && (!s.HasFloor() || h.body.FloatsOverVoid && s.OverVoid(&h.body)) {
		now = walking
	}
	all := crowdOf(h.self.Side()).bodies
	if now != h.posture {
		h.posture, h.toppled = now, true
		for _, part := range parts.In(h.self.Parent()) {
			all.Rebuild(space.PartOf(part))
		}
	} else if h.rebuild {
		all.Rebuild(h.root)
	}
	h.rebuild = false
}

func (h *humanoid) getUpLater() {
	h.self.World().After(engine.TicksOf(fallenSeconds), func() {
		if h.state == "FallingDown" {
			h.enter("GettingUp")
		}
	}, h.self.Value())
}

// standUp returns where a root that has been tumbling is once it is upright, and clear of the floor.
func (h *humanoid) standUp(s *space.Space, at value.CFrame) value.CFrame {
	h.toppled, h.body.Grounded, h.body.Floor = false, false, nil
	centre := geometry.VecOf(at.Position)
	if hit, found := s.Ray(centre, geometry.Up.Scale(-h.rootHeight), func(p *space.Part) bool { return p.Blocks(h.body.Group) }); found {
		centre.Y += float64(h.rootHeight * (1 - hit.Time))
	}
	return facing(centre.Vector3(), geometry.VecOf(at.LookVector()))
}

var _ bodies.Driver = (*humanoid)(nil)

func (h *humanoid) Owner() *engine.Instance { return h.player() }

func (h *humanoid) Moves() bool { return h.owned() }

func (h *humanoid) Walks() bool { return h.posture == walking }

func (h *humanoid) Limp() bool { return h.posture == limp }

func (h *humanoid) OnOwner(run func(root *engine.Instance)) {
	h.onOwner(func(owner *humanoid) {
		if owner.root != nil {
			run(owner.root.Instance)
		}
	})
}

func (h *humanoid) Jostled() {
	if !h.awake && h.watchesSpace && h.owned() {
		h.wake()
	}
}

func (h *humanoid) Velocity() (velocity, spin geometry.Vec) {
	h.catchUp()
	return h.motion.velocity, h.motion.spin
}

func (h *humanoid) SetVelocity(velocity, spin geometry.Vec) {
	h.motion.velocity, h.motion.spin = velocity, spin
	if h.owned() {
		h.launch = &velocity
		h.wake()
	}
}

func (h *humanoid) Tumbled(at value.CFrame, velocity, spin geometry.Vec) {
	h.root.Carry(at, false)
	h.at = geometry.VecOf(at.Position)
	h.motion = motion{velocity: velocity, spin: spin}
	h.sendStep(false)
	h.wake()
}

// turnSpeed is how fast AutoRotate turns a humanoid that a mover acts on, in radians a second. The mover may overrule it.
const turnSpeed = 12

func (h *humanoid) Steer(seconds float64) (velocity, spin geometry.Vec) {
	var direction, stride geometry.Vec
	if h.heldState() == "" && !h.dead() {
		h.readControls()
		direction, stride = h.stride(seconds)
	}
	spin.Y = h.motion.spin.Y / 2
	if direction != (geometry.Vec{}) && engine.Get[bool](h.self, "AutoRotate") {
		look := geometry.VecOf(h.root.CFrame().LookVector())
		sine := look.Cross(direction.Unit()).Y
		if look.Dot(direction) < 0 {
			sine = math.Copysign(1, sine)
		}
		spin.Y = min(max(sine/seconds, -turnSpeed), turnSpeed)
	}
	if h.launch != nil {
		return *h.launch, spin
	}
	return stride.Scale(1 / seconds).Add(h.drift).Add(h.floorVelocity.Flat()).Raised(h.body.Rise), spin
}

func (h *humanoid) Driven(step bodies.DrivenStep) {
	h.driven = &step
	h.wake()
}
