// Package bodies makes the loose assemblies of a Workspace move. Package physics
// does the sums; this one turns parts into its bodies, and shows the results on parts.
//
// Each side has a World. An assembly is moved by one side, its owner, which sends the
// others one pose a frame (owner.go, sync.go). To the others it is a fixed shape.
//
// A change to a part only queues it, and the next step looks at it once a script has finished
// setting it up (review.go). A part that lies flat at rest gets no body until something
// comes near, and anchored parts never do, so a place at rest costs nothing.
package bodies

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Vec is a point or a direction, in studs.
type Vec = geometry.Vec

// World is the bodies of one side, and the state of its DataModel.
type World struct {
	Physics physics.World

	side      *engine.Side
	workspace *engine.Instance
	// space is nil until the side has a loose part.
	space *space.Space
	hooks []Hook
	// seconds is the length of the step that is being taken.
	seconds float64

	queue []*space.Part
	// watching is set once a change to the space could wake something. The revisions are those last seen.
	watching                 bool
	revision, groupsRevision int
	hasGround                bool
	// driven holds the characters that movers act on in this step. wasDriven is for the last.
	driven, wasDriven []*body
	fallen            []*body
	// passed is where the bodies of other sides have moved since the last step.
	passed []geometry.Bounds
	noted  map[string]bool
	// near is working space for fixed.
	near []*space.Part

	owners
}

// Hook is for constraints. Any of its functions may be nil, and none may run Luau.
type Hook struct {
	// Before and After are called in each step, around that of World.Physics.
	Before, After func(seconds float64)
	// Changed is called with the parts of a loose assembly that this side may have begun to move.
	Changed func(parts []*space.Part)
}

func (b *body) tellHooks() {
	for _, hook := range b.world.hooks {
		if hook.Changed != nil {
			hook.Changed(b.assembly.Parts)
		}
	}
}

// On returns the World of a side.
func On(side *engine.Side) *World {
	w := engine.StateOf[World](side.Game)
	if w.side == nil {
		w.side, w.workspace = side, side.Service("Workspace")
		w.Physics.Fixed, w.Physics.Filter = w.fixed, w.collide
	}
	return w
}

// AddHook adds a hook, after those that the world has.
func (w *World) AddHook(hook Hook) { w.hooks = append(w.hooks, hook) }

// Busy reports whether Step has work.
func (w *World) Busy() bool {
	return len(w.queue) > 0 || w.Physics.AwakeCount() > 0 || len(w.reported) > 0 || len(w.wasDriven) > 0 || len(w.passed) > 0 ||
		w.watching && w.space.Revision() != w.revision
}

// Step moves the side's bodies on by a frame. It runs Luau only at its end, to destroy fallen parts.
func (w *World) Step(seconds float64) {
	if !w.Busy() {
		return
	}
	w.seconds = seconds
	w.Physics.Gravity = Vec{Y: -member.NumberOf(w.workspace, "Gravity")}
	w.reviewChanges()
	for _, hook := range w.hooks {
		if hook.Before != nil {
			hook.Before(seconds)
		}
	}
	if w.Physics.AwakeCount() > len(w.driven) {
		w.space.ReadWalkers()
	}
	w.Physics.Step(seconds)
	w.noteContacts()
	for _, rigid := range w.Physics.Moved() {
		if b, present := rigid.Data.(*body); present && !b.walks {
			b.showStep()
		}
	}
	for _, hook := range w.hooks {
		if hook.After != nil {
			hook.After(seconds)
		}
	}
	w.finishDriving()
	w.reassign()
	w.removeFallen()
}

// showStep puts an assembly where this side's step has taken it.
func (b *body) showStep() {
	w := b.world
	at := b.rigid.Pose().CFrame()
	b.resting = !b.rigid.Awake()
	b.float()
	if b.driver != nil {
		b.driver.Tumbled(at, b.rigid.Velocity(), b.rigid.Spin())
		b.bumps = nil
		return
	}
	b.shift(at, false)
	b.send(false)
	if w.isServer() {
		w.reported = append(w.reported, b)
	}
}

// waterDrag is the share of its speed that water takes from a body in a second, at that rate.
const waterDrag = 3

// float sets the forces of Terrain water, whose density is 1, for the next step.
func (b *body) float() {
	rigid := b.rigid
	rigid.Force, rigid.Torque = Vec{}, Vec{}
	if !b.world.space.HasWater() {
		return
	}
	bounds := rigid.Bounds()
	level, wet := b.world.space.WaterLevel(bounds)
	if !wet {
		return
	}
	share := min((level-bounds.Min.Y)/bounds.Size().Y, 1)
	volume := 0.0
	for _, c := range rigid.Colliders() {
		if c.Material.Density > 0 {
			volume += c.Volume()
		}
	}
	inertia := rigid.Inertia()
	// A very light body would otherwise be thrown out further in each step.
	lift := b.world.Physics.Gravity.Scale(-min(volume, 4*rigid.Mass()))
	rigid.Force = lift.Sub(rigid.Velocity().Scale(waterDrag * rigid.Mass())).Scale(share)
	rigid.Torque = inertia.Apply(rigid.Spin()).Scale(-waterDrag * share)
}

// removeFallen destroys the assemblies that have gone below FallenPartsDestroyHeight, and the models that they leave with no part.
func (w *World) removeFallen() {
	var parts []*space.Part
	for _, b := range w.fallen {
		if b.assembly != nil {
			parts = append(parts, b.assembly.Parts...)
		}
	}
	w.fallen = nil
	for _, p := range parts {
		above := p.Instance.Parent()
		p.Instance.Discard()
		for above != nil && above.IsA("Model") && !above.IsA("WorldRoot") && !above.Locked() && above.Find(true, member.WhichIsA("BasePart")) == nil {
			model := above
			above = model.Parent()
			model.Discard()
		}
	}
}

// Awake reports whether physics is moving a part's assembly. Where there is no ground, it would be.
func (w *World) Awake(p *space.Part) bool {
	b := w.of(p)
	return b != nil && (!b.resting || b.driver != nil || !w.space.HasFloor())
}

// AwakeParts returns how many parts physics is moving.
func (w *World) AwakeParts() int {
	if w.space == nil || !w.space.HasFloor() {
		return 0
	}
	loose := w.space.LooseWithin(geometry.Everywhere)
	return len(slices.DeleteFunc(loose, func(p *space.Part) bool { return !w.Awake(p) }))
}
