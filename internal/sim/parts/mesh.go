package parts

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineMeshes(c *engine.Catalog) {
	c.Define("TriangleMeshPart", engine.Model{Members: engine.Members{
		"MeshSize": member.Computed(func(i *engine.Instance) any { return i.Get("InitialSize") }),
	}})
	c.Define("Bone", engine.Model{Members: engine.Members{
		"TransformedCFrame":      member.Computed(func(i *engine.Instance) any { return transformedCFrame(i) }),
		"TransformedWorldCFrame": member.Computed(func(i *engine.Instance) any { return transformedWorldCFrame(i) }),
	}})
}

func transformedCFrame(bone *engine.Instance) value.CFrame {
	return CFrameOf(bone).Mul(engine.Get[value.CFrame](bone, "Transform"))
}

func transformedWorldCFrame(bone *engine.Instance) value.CFrame {
	if parent := bone.Parent(); parent != nil && parent.IsA("Bone") {
		return transformedWorldCFrame(parent).Mul(transformedCFrame(bone))
	}
	return attachmentBase(bone).Mul(transformedCFrame(bone))
}
