package parts

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// definePhysics lists what only rigid-body physics would act on.
func definePhysics(c *engine.Catalog) {
	velocity := func(property string) engine.Behaviour {
		return engine.Behaviour{Fidelity: engine.Inert, Limit: "a character's is its true speed", Get: func(i *engine.Instance) any {
			if driver, ok := space.PartOf(i).Assembly().Root.Driver.(Driver); ok {
				return driver.Velocity().Vector3()
			}
			return i.Get(property)
		}}
	}
	c.Define("BasePart", engine.Model{Members: engine.Members{
		"AssemblyLinearVelocity":  velocity("AssemblyLinearVelocity"),
		"Velocity":                velocity("Velocity"),
		"GetNetworkOwner":         member.Limited(member.Query(networkOwner), "a character's player, or else nil"),
		"GetNetworkOwnershipAuto": member.Answer(true),
		"CanSetNetworkOwnership":  member.Method(canSetNetworkOwnership),
	}.With(member.AsInert(member.Action(checkNetworkOwnership), "raises where Roblox does"), "SetNetworkOwner", "SetNetworkOwnershipAuto").With(member.Inert,
		"ApplyImpulse", "ApplyImpulseAtPosition", "ApplyAngularImpulse",
		"AssemblyAngularVelocity", "RotVelocity",
	)})
	c.Define("Constraint", engine.Model{
		Members: engine.Members{"Active": member.Computed(func(i *engine.Instance) any { return constraintActs(i) })},
		Stored:  func(i *engine.Instance, _ string) { constraintChanged(i) },
	})
}

const ownershipOnServer = "Network Ownership API can only be called from the Server."

func networkOwner(c engine.Call) any {
	member.OnlyOnServer(c, ownershipOnServer)
	if driver, ok := space.PartOf(c.Self).Assembly().Root.Driver.(Driver); ok {
		return driver.Owner()
	}
	return nil
}

// whyNoOwner is empty for a part that can have a network owner.
func whyNoOwner(part *engine.Instance) string {
	switch {
	case !InWorkspace(part):
		return "Can only call Network Ownership API on a part that is descendent of Workspace"
	case space.PartOf(part).Anchored():
		return "Network Ownership API cannot be called on Anchored parts or parts welded to Anchored parts."
	}
	return ""
}

func canSetNetworkOwnership(c engine.Call) vm.Result {
	if reason := whyNoOwner(c.Self); reason != "" {
		return c.Return(vm.Bool(false), vm.String(reason))
	}
	return c.Return(vm.Bool(true))
}

func checkNetworkOwnership(c engine.Call) {
	member.OnlyOnServer(c, ownershipOnServer)
	if reason := whyNoOwner(c.Self); reason != "" {
		c.World.Fail("%s", reason)
	}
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
		if sim := simulationOf(side); !sim.falling || !i.IsA("BasePart") {
			sim.unchecked = append(sim.unchecked, i)
		}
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
		case i.IsA("BasePart"):
			if !sim.falling && wouldFall(i) {
				sim.falling = true
				member.NoteInertOn(i.Side(), "the fall of unanchored parts")
			}
		case !i.IsA("Constraint") || constraintActs(i):
			member.NoteInertOn(i.Side(), i.ClassName())
		}
	}
}

func wouldFall(part *engine.Instance) bool {
	p := space.PartOf(part)
	return !p.Anchored() && !p.OnCharacter() && !SpaceOn(part.Side()).Supported(p.Assembly())
}
