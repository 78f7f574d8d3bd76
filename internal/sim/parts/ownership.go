package parts

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func defineOwnership(c *engine.Catalog) {
	c.Define("BasePart", engine.Model{Members: engine.Members{
		"GetNetworkOwner": member.Query(func(c engine.Call) any {
			checkOwnership(c)
			player, _ := bodiesOf(c.Self).Owner(c.Self)
			return player
		}),
		"GetNetworkOwnershipAuto": member.Query(func(c engine.Call) any {
			checkOwnership(c)
			_, automatic := bodiesOf(c.Self).Owner(c.Self)
			return automatic
		}),
		"SetNetworkOwner": member.Limited(member.Action(setNetworkOwner), "a character stays with its player, or else with the server"),
		"SetNetworkOwnershipAuto": member.Action(func(c engine.Call) {
			checkOwnership(c)
			bodiesOf(c.Self).SetOwner(c.Self, nil, true)
		}),
		"CanSetNetworkOwnership": member.Method(canSetNetworkOwnership),
	}})
	c.OnPlayerLeaving(func(player *engine.Instance) { bodiesOf(player).PlayerLeaving(player) })
}

// whyNoOwner is empty for a part that can have a network owner.
func whyNoOwner(part *engine.Instance) string {
	switch {
	case !InWorkspace(part):
		return "Can only call Network Ownership API on a part that is descendent of Workspace"
	case space.PartOf(part).Anchored() || part.IsA("Terrain"):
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

func checkOwnership(c engine.Call) {
	member.OnlyOnServer(c, "Network Ownership API can only be called from the Server.")
	if reason := whyNoOwner(c.Self); reason != "" {
		c.World.Fail("%s", reason)
	}
}

func setNetworkOwner(c engine.Call) {
	player := c.OptInstance(1)
	if player != nil {
		member.ClassArg(c, 1, "Player")
	}
	checkOwnership(c)
	if !bodiesOf(c.Self).SetOwner(c.Self, player, false) {
		c.World.NoteInert("BasePart.SetNetworkOwner on a character")
	}
}
