package parts

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/bodies"
	"github.com/rbxls/rbxls/internal/sim/constraints"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Characters is what the simulation needs from the package above it that moves characters. Each side has its own.
type Characters interface {
	// Added is called for each instance in the Workspace that a side is built with.
	Added(i *engine.Instance)
	// Busy reports whether Step has work.
	Busy() bool
	// Prepare is called before bodies move, and Step after.
	Prepare()
	Step(seconds float64)
	// Touched is called after a part's Touched has fired.
	Touched(part, other *engine.Instance)
}

// movedHooks is what to do when an instance of a class has a new ancestor, or is in the Workspace that a side is built with.
var movedHooks = []struct {
	class  string
	handle func(*engine.Instance)
}{
	{"BasePart", partMoved},
	{"JointInstance", jointChanged},
	{"WeldConstraint", space.JointChanged},
	{"NoCollisionConstraint", space.NoCollisionChanged},
	{"Constraint", constraints.Moved},
	{"BodyMover", constraints.Moved},
	{"ProximityPrompt", Track},
	{"PathfindingLink", Track},
}

func defineSimulation(c *engine.Catalog) {
	for _, each := range movedHooks {
		c.Define(each.class, engine.Model{Moved: each.handle})
	}
	c.Define("BasePart", engine.Model{Stored: partStored})
	c.Define("NoCollisionConstraint", engine.Model{Stored: func(i *engine.Instance, _ string) { space.NoCollisionChanged(i) }})
}

// SetUpSimulation adds the frame task that moves bodies and characters, and finds touches.
func SetUpSimulation(side *engine.Side, characters Characters) {
	sim := simulationOf(side)
	sim.characters = characters
	if side.Role != engine.Edit {
		side.EachFrame(engine.Simulation, engine.FrameTask{Busy: sim.busy, Run: sim.step})
	}
	var class string
	var hooks []func(*engine.Instance)
	for _, i := range sim.workspace.Descendants() {
		if i.ClassName() != class {
			class, hooks = i.ClassName(), hooks[:0]
			for _, each := range movedHooks {
				if i.IsA(each.class) {
					hooks = append(hooks, each.handle)
				}
			}
		}
		for _, handle := range hooks {
			handle(i)
		}
		characters.Added(i)
	}
}

// simulation is what moves things on one side. It has work only while something moves.
type simulation struct {
	workspace  *engine.Instance
	characters Characters
	bodies     *bodies.World
	// explosions are the explosions that go off in the next step.
	explosions []*engine.Instance
	// tracked holds the instances in the Workspace of a few classes, oldest first.
	tracked map[string][]*engine.Instance
}

func simulationOf(side *engine.Side) *simulation {
	sim := engine.StateOf[simulation](side.Game)
	if sim.workspace == nil {
		sim.workspace = side.Service("Workspace")
		sim.bodies = bodies.On(side)
		sim.tracked = map[string][]*engine.Instance{}
	}
	return sim
}

func SpaceOn(side *engine.Side) *space.Space { return space.Of(simulationOf(side).workspace) }

func InWorkspace(i *engine.Instance) bool {
	root := space.RootOf(i)
	return root != nil && root.ClassName() == "Workspace"
}

func (sim *simulation) busy() bool {
	s := space.Find(sim.workspace)
	return len(sim.explosions) > 0 || s != nil && s.TouchesStale() || sim.characters.Busy() || sim.bodies.Busy()
}

func (sim *simulation) step(seconds float64) {
	sim.explodeScheduled()
	sim.characters.Prepare()
	sim.bodies.Step(seconds)
	sim.characters.Step(seconds)
	if s := space.Find(sim.workspace); s != nil && s.TouchesStale() {
		sim.fireTouches(s.Touches(space.TouchRules{HonourGroups: touchesUseGroups(sim.workspace), Awake: sim.bodies.Awake}))
	}
}

// trackedState is the state of an instance that Track has been called for.
type trackedState struct{ now bool }

// Track keeps an instance in the list that Tracked returns, for as long as it is in the Workspace.
func Track(i *engine.Instance) {
	state := engine.StateOf[trackedState](i)
	present := InWorkspace(i)
	if state.now == present {
		return
	}
	state.now = present
	tracked := simulationOf(i.Side()).tracked
	class := i.ClassName()
	tracked[class] = member.SetListed(tracked[class], i, present)
}

// Tracked returns the tracked instances of a class, oldest first.
func Tracked(side *engine.Side, class string) []*engine.Instance {
	return simulationOf(side).tracked[class]
}

func partMoved(part *engine.Instance) {
	space.PartMoved(part)
	bodies.PartMoved(part)
}

func partStored(part *engine.Instance, property string) {
	space.PartStored(part, property)
	bodies.PartStored(part, property)
}

func CentreOf(part *engine.Instance) geometry.Vec { return geometry.VecOf(CFrameOf(part).Position) }

func SizeOf(part *engine.Instance) value.Vector3 { return engine.Get[value.Vector3](part, "Size") }

func VecArg(c engine.Call, n int) geometry.Vec {
	return geometry.VecOf(member.DataArg[value.Vector3](c, n, "Vector3"))
}

func CFrameAt(x, y, z float32) value.CFrame { return value.CFrameAt(value.Vector3{X: x, Y: y, Z: z}) }
