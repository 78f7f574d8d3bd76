package constraints

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/bodies"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// ends is what a constraint names. A body mover has parts and no attachments.
type ends struct {
	attachments, parts [2]*engine.Instance
	role               role
}

var attachmentNames = [...]string{"Attachment0", "Attachment1"}

func endsOf(i *engine.Instance) (e ends) {
	if !inWorkspace(i) {
		return e
	}
	e.role = partner
	if k := kindOf(i); k != nil {
		e.role = k.second(i)
	}
	if i.IsA("BodyMover") {
		e.parts[0] = partAt(i.Parent())
		if e.role != unused {
			e.parts[1] = engine.Get[*engine.Instance](i, "Target")
		}
		return e
	}
	for n, name := range attachmentNames {
		if n == 0 || e.role != unused {
			e.attachments[n] = engine.Get[*engine.Instance](i, name)
			e.parts[n] = partAt(holderOf(e.attachments[n]))
		}
	}
	return e
}

// acts reports whether a constraint is enabled, and all that it needs is in the Workspace.
func acts(i *engine.Instance, e ends) bool {
	switch {
	case !inWorkspace(e.parts[0]):
		return false
	case i.IsA("RocketPropulsion"):
		return engine.StateOf[rocket](i).fired
	case i.IsA("BodyMover"):
		return true
	}
	return engine.Get[bool](i, "Enabled") && (e.role == unused || inWorkspace(e.parts[1]))
}

func inWorkspace(i *engine.Instance) bool {
	if i == nil {
		return false
	}
	root := space.RootOf(i)
	return root != nil && root.ClassName() == "Workspace"
}

// holderOf returns what an attachment is in, past any attachments that it is nested in.
func holderOf(attachment *engine.Instance) *engine.Instance {
	for attachment != nil && attachment.IsA("Attachment") {
		attachment = attachment.Parent()
	}
	return attachment
}

func partAt(i *engine.Instance) *engine.Instance {
	if i == nil || !i.IsA("BasePart") {
		return nil
	}
	return i
}

func poseOf(i *engine.Instance) physics.Pose {
	return physics.PoseOf(engine.Get[value.CFrame](i, "CFrame"))
}

// within returns where an attachment is in its part. For nil, that is the middle.
func within(attachment *engine.Instance) physics.Pose {
	if attachment == nil {
		return physics.Identity
	}
	if parent := attachment.Parent(); parent != nil && parent.IsA("Attachment") {
		return within(parent).Mul(poseOf(attachment))
	}
	return poseOf(attachment)
}

// worldPose returns where an attachment is.
func worldPose(attachment *engine.Instance) physics.Pose {
	if part := partAt(holderOf(attachment)); part != nil {
		return poseOf(part).Mul(within(attachment))
	}
	return within(attachment)
}

// end returns one end of the joint. It has a body if it may be moved, and this side is the one to move it.
func (c *constraint) end(w *bodies.World, n int, moves bool) physics.End {
	part, local := c.parts[n], within(c.attachments[n])
	if moves {
		if body := w.Rigid(part); body != nil {
			return physics.End{Body: body, Pose: w.Offset(part).Mul(local)}
		}
	}
	end := physics.End{Pose: poseOf(part).Mul(local)}
	if inWorkspace(part) && !space.PartOf(part).Anchored() {
		end.Velocity = w.VelocityAt(part, end.Pose.Position)
		_, end.Spin = w.Velocity(part)
	}
	return end
}

func constraintsOf(call engine.Call) any {
	top := call.Self
	for top.Parent() != nil {
		top = top.Parent()
	}
	return call.World.List(slices.DeleteFunc(top.Descendants(), func(i *engine.Instance) bool {
		return !i.IsA("Constraint") || i.Get("Attachment0") != call.Self && i.Get("Attachment1") != call.Self
	}))
}
