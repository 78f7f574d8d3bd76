package characters

import (
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineLimbs(c *engine.Catalog) {
	c.Define("Humanoid", engine.Model{Members: engine.Members{"GetLimb": member.Query(limbOf), "GetBodyPartR15": member.Query(bodyPartOf)}})
	colors := engine.Members{}
	for _, limb := range []string{"Head", "Torso", "LeftArm", "RightArm", "LeftLeg", "RightLeg"} {
		colors[limb+"Color"] = member.BrickColorOf(limb + "Color3")
	}
	c.Define("BodyColors", engine.Model{Members: colors})
}

// limbNames turns the name of an R6 or R15 part into that of its Enum.Limb.
var limbNames = strings.NewReplacer(" ", "", "Upper", "", "Lower", "", "Hand", "Arm", "Foot", "Leg")

func limbOf(c engine.Call) any {
	part := member.ClassArg(c, 1, "BasePart")
	if part.Parent() != c.Self.Parent() {
		c.World.Fail("Part %s is not in the same model as the Humanoid", part.Name())
	}
	return itemOrUnknown("Limb", limbNames.Replace(part.Name()))
}

func bodyPartOf(c engine.Call) any {
	part := member.ClassArg(c, 1, "BasePart")
	if part.Parent() != c.Self.Parent() {
		return member.EnumItem("BodyPartR15", "Unknown")
	}
	return itemOrUnknown("BodyPartR15", strings.TrimPrefix(part.Name(), "Humanoid"))
}

func itemOrUnknown(enum, name string) any {
	if _, found := api.Enum(enum).Item(name); !found {
		name = "Unknown"
	}
	return member.EnumItem(enum, name)
}
