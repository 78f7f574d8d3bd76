package parts

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// The limits of each side of a part, in studs.
const (
	minPartSize = 0.001
	MaxPartSize = 2048
)

func defineParts(c *engine.Catalog) {
	part := Placement{CFrameOf, moveAlone}
	c.Define("BasePart", engine.Model{
		Members: engine.Members{
			"CFrame":      Placement{CFrameOf, moveWithAssembly}.cframe(),
			"Position":    part.Position(),
			"Orientation": part.angles(value.OrderYXZ),
			"Rotation":    part.angles(value.OrderXYZ),
			"Size":        {Set: setPartSize},
			"Color":       {Set: func(i *engine.Instance, v any) { setPartColor(i, v.(value.Color3)) }},
			"BrickColor": {
				Get: func(i *engine.Instance) any { return value.NearestBrickColor(engine.Get[value.Color3](i, "Color")) },
				Set: func(i *engine.Instance, v any) { setPartColor(i, v.(value.BrickColor).Color3()) },
			},
		},
		Derived: []string{"BrickColor", "Rotation", "Orientation", "Position"},
	})

	local := Placement{CFrameOf, storeCFrame}
	world := Placement{
		Get: func(i *engine.Instance) value.CFrame { return attachmentBase(i).Mul(CFrameOf(i)) },
		Set: func(i *engine.Instance, to value.CFrame) { storeCFrame(i, attachmentBase(i).ToObjectSpace(to)) },
	}
	c.Define("Attachment", engine.Model{
		Members: engine.Members{
			"CFrame":             local.cframe(),
			"Position":           local.Position(),
			"Orientation":        local.angles(value.OrderYXZ),
			"Rotation":           local.angles(value.OrderXYZ),
			"WorldCFrame":        world.cframe(),
			"WorldPosition":      world.Position(),
			"WorldOrientation":   world.angles(value.OrderYXZ),
			"Axis":               local.axis(),
			"SecondaryAxis":      local.secondaryAxis(),
			"WorldAxis":          world.axis(),
			"WorldSecondaryAxis": world.secondaryAxis(),
		},
		Derived: []string{"Axis", "SecondaryAxis", "Orientation", "Position"},
	})
}

func moveWithAssembly(i *engine.Instance, to value.CFrame) {
	from := watchedCFrame(i)
	if i.Parent() == nil && engine.FindState[space.Part](i) == nil {
		i.Store("CFrame", to) // it has no joints, and may never need a Part
	} else {
		space.PartOf(i).Move(to)
	}
	fireMoved(i, from)
}

func moveAlone(i *engine.Instance, to value.CFrame) {
	from := watchedCFrame(i)
	if p := engine.FindState[space.Part](i); p != nil {
		p.MoveAlone(to)
	} else {
		i.Store("CFrame", to)
	}
	fireMoved(i, from)
}

func setPartSize(i *engine.Instance, v any) {
	one := value.Vector3{X: 1, Y: 1, Z: 1}
	i.Set("Size", v.(value.Vector3).Max(one.Scale(minPartSize)).Min(one.Scale(MaxPartSize)))
}

// setPartColor keeps a byte for each channel, as a part does.
func setPartColor(i *engine.Instance, color value.Color3) {
	if i.Store("Color", color.Uint8().Color3()) {
		i.Changed("Color", "BrickColor")
	}
}

// attachmentBase returns what an attachment's CFrame is relative to.
func attachmentBase(attachment *engine.Instance) value.CFrame {
	switch parent := attachment.Parent(); {
	case parent != nil && parent.IsA("BasePart"):
		return CFrameOf(parent)
	case parent != nil && parent.IsA("Attachment"):
		return attachmentBase(parent).Mul(CFrameOf(parent))
	}
	return value.IdentityCFrame
}

func AttachmentPosition(attachment *engine.Instance) geometry.Vec {
	return geometry.VecOf(attachmentBase(attachment).Mul(CFrameOf(attachment)).Position)
}
