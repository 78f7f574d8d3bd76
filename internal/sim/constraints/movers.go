package constraints

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/physics"
)

var movers = map[string]*kind{
	"LinearVelocity":   acting(ifRelative("ReactionForceEnabled"), linearVelocity),
	"AngularVelocity":  acting(ifRelative("ReactionTorqueEnabled"), angularVelocity),
	"AlignPosition":    acting(ifTwoAttachments("ReactionForceEnabled"), alignPosition),
	"AlignOrientation": acting(ifTwoAttachments("ReactionTorqueEnabled"), alignOrientation),
	"VectorForce":      acting(ifRelative(""), vectorForce),
	"Torque":           acting(ifRelative(""), torque),
	"LineForce":        acting(func(i *engine.Instance) role { return roleBy(i, "ReactionForceEnabled") }, lineForce),
}

// roleBy takes the name of the property that turns on the opposite force, if the class has one.
func roleBy(i *engine.Instance, reaction string) role {
	if reaction != "" && engine.Get[bool](i, reaction) {
		return partner
	}
	return goal
}

func ifRelative(reaction string) func(*engine.Instance) role {
	return func(i *engine.Instance) role {
		if member.ItemName(i, "RelativeTo") != "Attachment1" {
			return unused
		}
		return roleBy(i, reaction)
	}
}

func ifTwoAttachments(reaction string) func(*engine.Instance) role {
	return func(i *engine.Instance) role {
		if member.ItemName(i, "Mode") == "OneAttachment" {
			return unused
		}
		return roleBy(i, reaction)
	}
}

func linearVelocity(c *constraint) physics.Rule {
	axes := c.axes("RelativeTo")
	most := math.Inf(1)
	if c.flag("ForceLimitsEnabled") {
		most = c.number("MaxForce")
	}
	strength := physics.StrengthOf(most)
	perAxis := c.flag("ForceLimitsEnabled") && c.choice("ForceLimitMode") == "PerAxis"
	var speeds physics.Vec
	switch c.choice("VelocityConstraintMode") {
	case "Line":
		axes = physics.Matrix{axes.Apply(c.vector("LineDirection").Unit())}
		speeds.X = c.number("LineVelocity")
		strength.Each = physics.Vec{X: most}
	case "Plane":
		if c.choice("RelativeTo") == "World" {
			axes = physics.Matrix{c.vector("PrimaryTangentAxis").Unit(), c.vector("SecondaryTangentAxis").Unit()}
		}
		speeds = c.pair("PlaneVelocity")
		strength.Each.Z = 0
		if perAxis {
			strength = physics.StrengthAlong(axes, c.pair("MaxPlanarAxesForce"))
		}
	default:
		speeds = c.vector("VectorVelocity")
		if perAxis {
			strength = physics.StrengthAlong(axes, c.vector("MaxAxesForce"))
		}
	}
	strength.Axes = axes
	return &physics.Velocity{Goal: axes.Apply(speeds), Strength: strength}
}

func angularVelocity(c *constraint) physics.Rule {
	return &physics.Velocity{Goal: c.relativeVector("AngularVelocity"), Turns: true, Strength: physics.StrengthOf(c.number("MaxTorque"))}
}

func vectorForce(c *constraint) physics.Rule {
	return &physics.Push{Force: c.relativeVector("Force"), AtCentre: c.flag("ApplyAtCenterOfMass")}
}

func torque(c *constraint) physics.Rule { return &physics.Push{Torque: c.relativeVector("Torque")} }

func lineForce(c *constraint) physics.Rule {
	push := &physics.Push{AtCentre: c.flag("ApplyAtCenterOfMass")}
	from := c.joint.A.World().Position
	if push.AtCentre && c.joint.A.Body != nil {
		from = c.joint.A.Body.Centre()
	}
	line, size := c.joint.B.World().Position.Sub(from), c.number("Magnitude")
	if c.flag("InverseSquareLaw") {
		most := c.number("MaxForce")
		size = min(max(size/line.Dot(line), -most), most)
	}
	push.Force = line.Unit().Scale(size)
	return push
}

// The range of Responsiveness.
const minResponsiveness, maxResponsiveness = 5, 200

// align takes Responsiveness as the frequency, in radians a second, of a spring that does not overshoot.
func (c *constraint) align(alignment physics.Alignment, maxForce, maxSpeed string) *physics.Align {
	if c.flag("RigidityEnabled") {
		return &physics.Align{Alignment: alignment, Rigid: true, Strength: physics.StrengthOf(math.Inf(1))}
	}
	// It is drawn to where its goal is, and so trails one that moves.
	c.joint.B.Velocity, c.joint.B.Spin = physics.Vec{}, physics.Vec{}
	rate := min(max(c.number("Responsiveness"), minResponsiveness), maxResponsiveness)
	return &physics.Align{
		Alignment: alignment, Stiffness: rate * rate, Damping: 2 * rate,
		MaxSpeed: c.number(maxSpeed), Strength: physics.StrengthOf(c.number(maxForce)),
	}
}

func alignPosition(c *constraint) physics.Rule {
	if c.role == unused {
		c.joint.B.Pose.Position = c.vector("Position")
	}
	align := c.align(physics.Positions, "MaxForce", "MaxVelocity")
	align.AtCentre = c.flag("ApplyAtCenterOfMass")
	if !align.Rigid && c.choice("ForceLimitMode") == "PerAxis" {
		align.Strength = physics.StrengthAlong(c.axes("ForceRelativeTo"), c.vector("MaxAxesForce"))
	}
	return align
}

var alignments = map[string]physics.Alignment{
	"AllAxes": physics.AllAxes, "PrimaryAxisParallel": physics.Parallel,
	"PrimaryAxisPerpendicular": physics.Perpendicular, "PrimaryAxisLookAt": physics.LookAt,
	"Parallel": physics.AllAxes, "Perpendicular": physics.AllAxes,
}

func alignOrientation(c *constraint) physics.Rule {
	if c.role == unused {
		c.joint.B.Pose = physics.Pose{Position: c.vector("LookAtPosition"), Axes: poseOf(c.self).Axes}
	}
	alignType := c.choice("AlignType")
	alignment := alignments[alignType]
	if alignment == physics.AllAxes && c.flag("PrimaryAxisOnly") {
		alignment = physics.Parallel
		if alignType == "Perpendicular" {
			alignment = physics.Perpendicular
		}
	}
	return c.align(alignment, "MaxTorque", "MaxAngularVelocity")
}

func defineAlignOrientation(c *engine.Catalog) {
	c.Define("AlignOrientation", engine.Model{Members: engine.Members{
		"PrimaryAxis":    goalAxis(0),
		"SecondaryAxis":  goalAxis(1),
		"LookAtPosition": member.StoredOr("LookAtPosition", value.Vector3{}),
	}})
}

// goalAxis is an axis of an AlignOrientation's CFrame. Setting X keeps Y as near as it can, and setting Y keeps X.
func goalAxis(n int) engine.Behaviour {
	return engine.Behaviour{
		Get: func(i *engine.Instance) any { return poseOf(i).Axes[n].Vector3() },
		Set: func(i *engine.Instance, v any) {
			pose := poseOf(i)
			old, given := pose.Axes, geometry.VecOf(v.(value.Vector3)).Unit()
			if given == (physics.Vec{}) || !given.Finite() {
				return
			}
			pose.Axes[n] = given
			// Where the new axis is along the other, it is the other that gives way.
			if pose.Axes[0].Cross(pose.Axes[1]).Length() < 1e-6 {
				pose.Axes[1-n] = old[n]
			}
			pose.Axes[2] = pose.Axes[0].Cross(pose.Axes[1]).Unit()
			pose.Axes[1] = pose.Axes[2].Cross(pose.Axes[0])
			i.Set("CFrame", pose.CFrame())
		},
	}
}
