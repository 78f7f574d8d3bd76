package parts

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Characters is what the simulation needs from the package above it that moves characters. Each side has its own.
type Characters interface {
	// Arrived is called for each instance in the Workspace that a side is built with.
	Arrived(i *engine.Instance)
	// Busy reports whether Step has work.
	Busy() bool
	Step(seconds float64)
	// Touched is called after a part's Touched has fired.
	Touched(part, other *engine.Instance)
}

// Driver is the character that moves an assembly. It is kept in the root's space.Part.Driver.
type Driver interface {
	Velocity() geometry.Vec
	// Owner returns the player whose client moves the character, or nil.
	Owner() *engine.Instance
}

// arrivals is what to do when an instance of a class has a new ancestor, or is in the Workspace that a side is built with.
var arrivals = []struct {
	class  string
	handle func(*engine.Instance)
}{
	{"BasePart", partArrived},
	{"JointInstance", space.JointChanged},
	{"WeldConstraint", space.JointChanged},
	{"Constraint", constraintArrived},
	{"BodyMover", doubt},
	{"ProximityPrompt", Track},
	{"PathfindingLink", Track},
}

func defineSimulation(c *engine.Catalog) {
	for _, each := range arrivals {
		c.Define(each.class, engine.Model{Moved: each.handle})
	}
	c.Define("BasePart", engine.Model{Stored: partStored})
}

// SetUpSimulation adds the frame task that moves characters and finds touches.
func SetUpSimulation(side *engine.Side, characters Characters) {
	sim := simulationOf(side)
	sim.characters = characters
	if side.Role != engine.Edit {
		side.EachFrame(engine.Simulation, engine.FrameTask{Busy: sim.busy, Run: sim.step})
	}
	for _, i := range sim.workspace.Descendants() {
		for _, each := range arrivals {
			if i.IsA(each.class) {
				each.handle(i)
			}
		}
		characters.Arrived(i)
	}
}

// simulation is what stands in for physics on one side. It has work only while something moves.
type simulation struct {
	workspace  *engine.Instance
	characters Characters
	// doubtful instances may be ones that physics would act on.
	doubtful []*engine.Instance
	falling  bool // has been noted
	// fuses are the explosions that go off in the next step.
	fuses []*engine.Instance
	// rosters holds the instances in the Workspace of a few classes, oldest first.
	rosters map[string][]*engine.Instance
}

func simulationOf(side *engine.Side) *simulation {
	sim := engine.StateOf[simulation](side.Game)
	if sim.workspace == nil {
		sim.workspace, sim.rosters = side.Service("Workspace"), map[string][]*engine.Instance{}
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
	return len(sim.doubtful) > 0 || len(sim.fuses) > 0 || s != nil && s.Stirred() || sim.characters.Busy()
}

func (sim *simulation) step(seconds float64) {
	sim.detonate()
	sim.characters.Step(seconds)
	if s := space.Find(sim.workspace); s != nil && s.Stirred() {
		sim.fireTouches(s.Touches(touchesUseGroups(sim.workspace)))
	}
	sim.noteWhatPhysicsWouldDo()
}

// enlisted is the state of an instance that may be on a roster.
type enlisted struct{ now bool }

func Track(i *engine.Instance) {
	state, present := engine.StateOf[enlisted](i), InWorkspace(i)
	if state.now == present {
		return
	}
	state.now = present
	rosters, class := simulationOf(i.Side()).rosters, i.ClassName()
	rosters[class] = member.SetListed(rosters[class], i, present)
}

func Tracked(side *engine.Side, class string) []*engine.Instance {
	return simulationOf(side).rosters[class]
}

func partArrived(part *engine.Instance) {
	space.PartMoved(part)
	if !engine.Get[bool](part, "Anchored") {
		doubt(part)
	}
}

func partStored(part *engine.Instance, property string) {
	space.PartStored(part, property)
	if property == "Anchored" {
		doubt(part)
	}
}

func CentreOf(part *engine.Instance) geometry.Vec { return geometry.VecOf(CFrameOf(part).Position) }

func SizeOf(part *engine.Instance) value.Vector3 { return engine.Get[value.Vector3](part, "Size") }

func VecArg(c engine.Call, n int) geometry.Vec {
	return geometry.VecOf(member.DataArg[value.Vector3](c, n, "Vector3"))
}

func CFrameAt(x, y, z float32) value.CFrame { return value.CFrameAt(value.Vector3{X: x, Y: y, Z: z}) }
