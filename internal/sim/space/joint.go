package space

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// Joint is a JointInstance, a WeldConstraint or a RigidConstraint.
type Joint struct {
	Instance *engine.Instance

	// parts lists the joint while it is in a Workspace, whether or not they are.
	parts  [2]*Part
	active bool
	offset value.CFrame // of the second part from the first
}

// JointChanged must be called for each joint that has a new ancestor or a new value in a property.
func JointChanged(i *engine.Instance) {
	if engine.FindState[Joint](i) != nil || RootOf(i) != nil {
		j := engine.StateOf[Joint](i)
		j.Instance = i
		j.refresh()
	}
}

// Holds reports whether a joint keeps its parts together now.
func Holds(joint *engine.Instance) bool {
	j := engine.FindState[Joint](joint)
	return j != nil && j.active && j.parts[0].Assembly() == j.parts[1].Assembly()
}

// Joints returns the joints in a Workspace that name the part, oldest first.
func (p *Part) Joints() []*Joint { return slices.Clone(p.joints) }

// Other returns the part that the joint holds to p, or nil if it holds none.
func (j *Joint) Other(p *Part) *Part {
	switch {
	case !j.active:
		return nil
	case j.parts[0] == p:
		return j.parts[1]
	}
	return j.parts[0]
}

func (j *Joint) reference(name string) *engine.Instance {
	return engine.Get[*engine.Instance](j.Instance, name)
}

func (j *Joint) namedParts() (parts [2]*Part) {
	for n, end := range [...]string{"0", "1"} {
		var part *engine.Instance
		if j.Instance.ClassName() != "RigidConstraint" {
			part = j.reference("Part" + end)
		} else if attachment := j.reference("Attachment" + end); attachment != nil {
			part = attachment.Parent()
		}
		if part == nil || !part.IsA("BasePart") {
			return [2]*Part{}
		}
		parts[n] = PartOf(part)
	}
	return parts
}

func (j *Joint) refresh() {
	root := RootOf(j.Instance)
	was := *j
	var parts [2]*Part
	if root != nil {
		parts = j.namedParts()
	}
	if parts[0] == parts[1] {
		parts = [2]*Part{}
	}
	if parts != j.parts {
		j.relist(parts)
	}
	j.active = parts[0] != nil && engine.Get[bool](j.Instance, "Enabled") &&
		RootOf(parts[0].Instance) == root && RootOf(parts[1].Instance) == root
	if j.active && (!j.takesOffsetFromParts() || !was.active || was.parts != parts) {
		j.offset = j.statedOffset()
	}
	if *j == was {
		return
	}
	for _, p := range [...]*Part{was.parts[0], was.parts[1], parts[0], parts[1]} {
		if p != nil {
			p.assembly.invalidate()
		}
	}
	if j.active && !parts[0].CFrame().Mul(j.offset).FuzzyEq(parts[1].CFrame(), jointTolerance) {
		j.pullTogether()
	}
}

// jointTolerance is how near its place a part must be for a new joint to leave it alone.
const jointTolerance = 1e-4

func (j *Joint) relist(parts [2]*Part) {
	for _, old := range j.parts {
		if old != nil {
			old.joints = without(old.joints, j)
		}
	}
	j.parts = parts
	for _, p := range parts {
		if p != nil {
			p.joints = append(p.joints, j)
		}
	}
}

func (j *Joint) takesOffsetFromParts() bool { return j.Instance.ClassName() == "WeldConstraint" }

func (j *Joint) statedOffset() value.CFrame {
	i := j.Instance
	switch {
	case i.ClassName() == "RigidConstraint":
		first, second := j.reference("Attachment0"), j.reference("Attachment1")
		return engine.Get[value.CFrame](first, "CFrame").Mul(engine.Get[value.CFrame](second, "CFrame").Inverse())
	case !j.takesOffsetFromParts():
		return engine.Get[value.CFrame](i, "C0").Mul(engine.Get[value.CFrame](i, "C1").Inverse())
	}
	// A client's character is ahead of where the server welded something to it.
	if original := network.Counterpart(i, network.ServerSide(i.Side())); original != nil && original != i && Holds(original) {
		return engine.FindState[Joint](original).offset
	}
	return j.parts[0].CFrame().ToObjectSpace(j.parts[1].CFrame())
}

// pullTogether leaves the root of the assembly where it is.
func (j *Joint) pullTogether() {
	if a := j.parts[0].Assembly(); a == j.parts[1].Assembly() {
		a.place(a.Root.CFrame())
	}
}

func (j *Joint) setOffset(offset value.CFrame) {
	j.offset = offset
	j.parts[0].assembly.invalidate()
	j.parts[1].assembly.invalidate()
}

// stretch makes the joint hold its parts as they lie now, one of them having moved alone.
func (j *Joint) stretch(moved *Part) {
	offset := j.parts[0].CFrame().ToObjectSpace(j.parts[1].CFrame())
	switch i := j.Instance; {
	case j.takesOffsetFromParts():
		j.setOffset(offset)
		network.ToReplicas(i, func(twin *engine.Instance) {
			if theirs := engine.FindState[Joint](twin); theirs != nil && theirs.active {
				theirs.setOffset(offset)
			}
		})
	case i.ClassName() == "RigidConstraint":
		j.pullTogether()
	case moved == j.parts[0]:
		i.Store("C0", offset.Mul(engine.Get[value.CFrame](i, "C1")))
	default:
		i.Store("C1", offset.Inverse().Mul(engine.Get[value.CFrame](i, "C0")))
	}
}
