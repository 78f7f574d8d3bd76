package parts

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func defineJoints(c *engine.Catalog) {
	c.DefineEach([]string{"JointInstance", "WeldConstraint"}, engine.Model{
		Members: engine.Members{"Active": member.Computed(func(i *engine.Instance) any { return space.Holds(i) })},
		Stored: func(i *engine.Instance, property string) {
			if property != "Transform" {
				jointChanged(i)
			}
		},
	})
	c.Define("Motor", engine.Model{Members: engine.Members{}.With(member.Inert, "DesiredAngle", "CurrentAngle", "SetDesiredAngle")})
	c.Define("Motor6D", engine.Model{Members: engine.Members{
		"Transform": {Fidelity: engine.Inert, Get: member.StoredOr("Transform", value.IdentityCFrame).Get},
	}})
	c.Define("BasePart", engine.Model{Members: engine.Members{
		"AssemblyRootPart":  member.Computed(assemblyRoot),
		"GetRootPart":       member.Query(func(c engine.Call) any { return assemblyRoot(c.Self) }),
		"IsGrounded":        member.Query(func(c engine.Call) any { return space.PartOf(c.Self).Anchored() }),
		"GetJoints":         member.Query(func(c engine.Call) any { return member.ArrayOf(c.World, space.PartOf(c.Self).Joints(), jointInstance) }),
		"GetConnectedParts": member.Query(connectedParts),
		"BreakJoints":       member.Action(func(c engine.Call) { BreakJoints(c.Self) }),
		"MakeJoints":        member.Inert,
	}})
	c.Define("Model", engine.Model{Members: engine.Members{"BreakJoints": member.Action(func(c engine.Call) { BreakJoints(c.Self) }), "MakeJoints": member.Inert}})
}

// turningJoints are the old joints that turn in Roblox, such as those of hinge surfaces. Here they hold as welds do.
var turningJoints = []string{"Rotate", "RotateP", "RotateV", "VelocityMotor"}

func jointChanged(joint *engine.Instance) {
	space.JointChanged(joint)
	if side := joint.Side(); slices.Contains(turningJoints, joint.ClassName()) && side.Role != engine.Edit && !network.IsReplica(joint) {
		side.World.After(0, func() {
			if InWorkspace(joint) && space.Holds(joint) {
				member.NoteInertOn(side, joint.ClassName())
			}
		}, joint.Value())
	}
}

func jointInstance(joint *space.Joint) any { return joint.Instance }

func partInstance(p *space.Part) any { return p.Instance }

func assemblyRoot(part *engine.Instance) any {
	if space.RootOf(part) == nil {
		return nil
	}
	return space.PartOf(part).Assembly().Root.Instance
}

func connectedParts(c engine.Call) any {
	p := space.PartOf(c.Self)
	if c.Arg(1).Truthy() {
		return member.ArrayOf(c.World, p.Connected(), partInstance)
	}
	var parts []*space.Part
	for _, joint := range p.Joints() {
		if other := joint.Other(p); other != nil && !slices.Contains(parts, other) {
			parts = append(parts, other)
		}
	}
	return member.ArrayOf(c.World, parts, partInstance)
}

// In returns an instance if it is a part, and the parts under it.
func In(i *engine.Instance) []*engine.Instance {
	return slices.DeleteFunc(append([]*engine.Instance{i}, i.Descendants()...), func(each *engine.Instance) bool {
		return !each.IsA("BasePart") || each.IsA("Terrain")
	})
}

func BreakJoints(of *engine.Instance) {
	parts := []*engine.Instance{of}
	if !of.IsA("BasePart") {
		parts = In(of)
	}
	for _, part := range parts {
		for _, joint := range space.PartOf(part).Joints() {
			joint.Instance.Discard()
		}
	}
}

// NewWeld returns a Weld with no parent, that holds a frame of one part to a frame of another.
func NewWeld(name string, part0 *engine.Instance, c0 value.CFrame, part1 *engine.Instance, c1 value.CFrame) *engine.Instance {
	weld := member.NewRecord(part0.Side(), "Weld", "Part0", part0, "C0", c0, "Part1", part1, "C1", c1)
	weld.SetName(name)
	return weld
}
