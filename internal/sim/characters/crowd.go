package characters

import (
	"github.com/rbxls/rbxls/internal/sim/bodies"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func defineCrowd(c *engine.Catalog) {
	c.DefineEach([]string{"Humanoid", "Seat", "VehicleSeat", "SpawnLocation", "Tool"}, engine.Model{Moved: onMoved})
	c.Define("Humanoid", engine.Model{Members: engine.Members{"Touched": {Listen: func(i *engine.Instance, _ bool) {
		if i.Parent() != nil {
			for _, limb := range i.Parent().Children() {
				if limb.IsA("BasePart") {
					parts.WatchTouches(limb)
				}
			}
		}
	}}}})
}

// crowd is all the characters of one side, and the state of its DataModel.
type crowd struct {
	workspace *engine.Instance
	// The humanoids in watchesSpace wake when the space changes, and those awake take the next step.
	watchesSpace, awake []*humanoid
	revision            int
	// followers is by the server's humanoid.
	followers map[*humanoid]*follower
	toolsSeen int
	bodies    *bodies.World
	light     func(*space.Part) bool
	// present holds the humanoids in the Workspace, along X. sortAt is the frame in which they must be sorted again.
	present []spot
	sortAt  int64
}

// On returns the characters of a side, for its simulation to step.
func On(side *engine.Side) parts.Characters { return crowdOf(side) }

func crowdOf(side *engine.Side) *crowd {
	c := engine.StateOf[crowd](side.Game)
	if c.workspace == nil {
		c.workspace = side.Service("Workspace")
		c.bodies = bodies.On(side)
		c.light = c.bodies.Light
		c.followers = map[*humanoid]*follower{}
	}
	return c
}

func (*crowd) Added(i *engine.Instance) { onMoved(i) }

func onMoved(i *engine.Instance) {
	switch {
	case i.IsA("Humanoid"):
		humanoidMoved(i)
	case i.IsA("Seat"), i.IsA("VehicleSeat"):
		parts.WatchTouches(i)
	case i.IsA("SpawnLocation"):
		spawnMoved(i)
	case i.IsA("Tool"):
		toolMoved(i)
	}
}

func (c *crowd) Busy() bool {
	if len(c.awake) > 0 {
		return true
	}
	s := space.Find(c.workspace)
	return s != nil && len(c.watchesSpace) > 0 && s.Revision() != c.revision
}

func (c *crowd) Prepare() {
	c.wakeIfSpaceChanged()
	for _, h := range c.awake {
		h.updatePosture()
	}
}

func (c *crowd) wakeIfSpaceChanged() {
	if s := space.Find(c.workspace); s != nil && s.Revision() != c.revision {
		c.revision = s.Revision()
		for _, h := range c.watchesSpace {
			h.wake()
		}
	}
}

func (c *crowd) Step(seconds float64) {
	c.wakeIfSpaceChanged()
	stepping := c.awake
	c.awake = nil
	for _, h := range stepping {
		h.awake = false
		h.step(seconds)
	}
}

// Touched fires Humanoid.Touched, and lets a character use the seat, spawn or tool that it touched.
func (*crowd) Touched(part, other *engine.Instance) {
	if own := humanoidIn(part.Parent()); own != nil && other.Parent() != part.Parent() {
		own.self.Fire("Touched", other.Value(), part.Value())
	}
	switch h := humanoidIn(other.Parent()); {
	case h == nil || h.dead():
	case part.IsA("Seat") || part.IsA("VehicleSeat"):
		seatTouched(part, h)
	case part.IsA("SpawnLocation"):
		spawnTouched(part, h)
	case part.Name() == "Handle" && part.Parent() != nil && part.Parent().IsA("Tool"):
		toolTouched(part.Parent(), h)
	}
}
