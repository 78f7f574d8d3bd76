package characters

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
)

func defineAccessories(c *engine.Catalog) {
	c.Define("Humanoid", engine.Model{Members: engine.Members{
		"AddAccessory": member.Action(func(c engine.Call) {
			accessory := member.ClassArg(c, 1, "Accoutrement")
			accessory.SetParent(c.Self.Parent())
			fitAccessory(accessory)
		}),
		"GetAccessories": member.Query(func(c engine.Call) any { return c.World.List(accessoriesOf(c.Self)) }),
		"RemoveAccessories": member.Action(func(c engine.Call) {
			for _, accessory := range accessoriesOf(c.Self) {
				accessory.Discard()
			}
		}),
		"GetAppliedDescription": member.Limited(member.Query(func(c engine.Call) any { return member.EnsureChild(c.Self, "HumanoidDescription").Clone() }), plainAvatar),
	}.With(member.Inert,
		"ApplyDescription", "ApplyDescriptionAsync", "ApplyDescriptionReset", "ApplyDescriptionResetAsync", "ApplyDescriptionFinished",
		"PlayEmote", "PlayEmoteAsync",
	)})
	c.Define("Accoutrement", engine.Model{Moved: func(accessory *engine.Instance) {
		if !network.IsReplica(accessory) && accessory.Side().Role != engine.Edit {
			accessory.World().Later(func() { fitAccessory(accessory) }, accessory.Value())
		}
	}})
}

func accessoriesOf(humanoid *engine.Instance) []*engine.Instance {
	if humanoid.Parent() == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(humanoid.Parent().Children()), func(child *engine.Instance) bool { return !child.IsA("Accoutrement") })
}

// fitAccessory welds a handle to the limb that has an attachment of the same name as its own.
func fitAccessory(accessory *engine.Instance) {
	handle := handleOf(accessory)
	character := accessory.Parent()
	if handle == nil {
		return
	}
	if weld := handle.Child("AccessoryWeld"); weld != nil && weld.IsA("Weld") {
		if limb := engine.Get[*engine.Instance](weld, "Part1"); limb != nil && limb.Parent() == character {
			return
		}
		weld.Discard()
	}
	own := handle.Find(false, member.OfClass("Attachment"))
	if own == nil || humanoidIn(character) == nil {
		return
	}
	for _, limb := range character.Children() {
		if theirs := limb.Child(own.Name()); limb.IsA("BasePart") && theirs != nil && theirs.IsA("Attachment") {
			parts.NewWeld("AccessoryWeld", handle, parts.CFrameOf(own), limb, parts.CFrameOf(theirs)).SetParent(handle)
			return
		}
	}
}
