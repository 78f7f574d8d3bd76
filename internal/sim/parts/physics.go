package parts

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func definePhysics(c *engine.Catalog) {
	c.Define("Constraint", engine.Model{
		Members: engine.Members{"Active": member.Computed(func(i *engine.Instance) any { return constraintActs(i) })},
		Stored:  func(i *engine.Instance, _ string) { constraintChanged(i) },
	})
}

func constraintChanged(constraint *engine.Instance) {
	if constraint.IsA("RigidConstraint") {
		space.JointChanged(constraint)
	} else {
		checkForPhysics(constraint)
	}
}

func constraintActs(constraint *engine.Instance) bool {
	return engine.Get[bool](constraint, "Enabled") && InWorkspace(constraint) && constraint.Get("Attachment0") != nil
}

// checkForPhysics makes the next step check whether physics would act on an instance. By then a script has finished setting it up.
func checkForPhysics(i *engine.Instance) {
	if side := i.Side(); side.Role != engine.Edit && !network.IsReplica(i) && InWorkspace(i) {
		sim := simulationOf(side)
		sim.unchecked = append(sim.unchecked, i)
	}
}

func (sim *simulation) noteMissingPhysics() {
	unchecked := sim.unchecked
	sim.unchecked = nil
	if sim.workspace.World().VM.IsOutOfMemory() {
		return // the run has failed, and checking its parts would double the memory
	}
	for _, i := range unchecked {
		switch {
		case !InWorkspace(i):
		case !i.IsA("Constraint") || constraintActs(i):
			member.NoteInertOn(i.Side(), i.ClassName())
		}
	}
}
