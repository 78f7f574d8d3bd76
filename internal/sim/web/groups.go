package web

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

func defineGroups(c *engine.Catalog) {
	about := func(get func(groupRole) any) engine.Behaviour {
		return member.AsyncQuery(func(c engine.Call) any { return get(accountOf(c.Self).groups[member.IDArg(c, 1)]) })
	}
	c.Define("Player", engine.Model{Members: engine.Members{}.
		With(about(func(role groupRole) any { return role.rank > 0 }), "IsInGroup", "IsInGroupAsync").
		With(about(func(role groupRole) any { return role.rank }), "GetRankInGroup", "GetRankInGroupAsync").
		With(about(func(role groupRole) any { return cmp.Or(role.name, guestRole) }), "GetRoleInGroup", "GetRoleInGroupAsync"),
	})
	c.Define("GroupService", engine.Model{Members: engine.Members{
		"GetGroupInfoAsync":    member.Limited(member.AsyncQuery(groupInfo), madeUp),
		"GetGroupsAsync":       member.AsyncQuery(groupsOfUser),
		"GetRolesInGroupAsync": member.AsyncQuery(rolesInGroup),
		"PromptJoinAsync": member.AsInert(member.AsyncQuery(func(c engine.Call) any {
			if player := players.LocalPlayer(c.Self.Side()); player != nil && accountOf(player).groups[member.IDArg(c, 1)].rank > 0 {
				return member.EnumItem("GroupMembershipStatus", "AlreadyMember")
			}
			return member.EnumItem("GroupMembershipStatus", "None")
		}), "nobody joins"),
	}.With(member.Limited(member.AsyncQuery(func(c engine.Call) any { return emptyPages(c, "StandardPages") }), "there are none"), "GetAlliesAsync", "GetEnemiesAsync")})
}

const (
	guestRole = "Guest"
	ownerRank = 255
)

type groupRole struct {
	rank int
	name string
}

// SetGroupRank puts a user in a group, or takes them out for rank 0. An empty role is "Member", or "Owner" at rank 255.
func (cloud *Cloud) SetGroupRank(userID, groupID int64, rank int, role string) error {
	switch groups := cloud.account(userID).groups; {
	case rank < 0 || rank > ownerRank:
		return fmt.Errorf("a rank is from 0 to %d, not %d", ownerRank, rank)
	case rank == 0:
		delete(groups, groupID)
	case rank == ownerRank:
		groups[groupID] = groupRole{rank, cmp.Or(role, "Owner")}
	default:
		groups[groupID] = groupRole{rank, cmp.Or(role, "Member")}
	}
	return nil
}

func groupName(id int64) string { return fmt.Sprint("Group ", id) }

func groupInfo(c engine.Call) any {
	w, id, cloud := c.World, member.IDArg(c, 1), CloudOf(c.World)
	roles := map[int]string{0: guestRole, 1: "Member", ownerRank: "Owner"}
	var owner any
	for _, userID := range slices.Sorted(maps.Keys(cloud.accounts)) {
		a := cloud.accounts[userID]
		if role, isMember := a.groups[id]; isMember {
			roles[role.rank] = role.name
			if role.rank == ownerRank {
				owner = member.Dictionary(w, "Name", a.name, "Id", a.id)
			}
		}
	}
	return member.Dictionary(w, "Name", groupName(id), "Id", id, "Owner", owner, "EmblemUrl", "", "Description", "",
		"Roles", member.ArrayOf(w, slices.Sorted(maps.Keys(roles)), func(rank int) any { return member.Dictionary(w, "Name", roles[rank], "Rank", rank) }))
}

func groupsOfUser(c engine.Call) any {
	groups := AccountArg(c, 1).groups
	return member.ArrayOf(c.World, slices.Sorted(maps.Keys(groups)), func(id int64) any {
		return member.Dictionary(c.World, "Name", groupName(id), "Id", id, "EmblemUrl", "", "EmblemId", 0,
			"Rank", groups[id].rank, "Role", groups[id].name, "IsPrimary", false, "IsInClan", false)
	})
}

func rolesInGroup(c engine.Call) any {
	var roles []groupRole
	if role, isMember := AccountArg(c, 1).groups[member.IDArg(c, 2)]; isMember {
		roles = append(roles, role)
	}
	return member.Dictionary(c.World, "IsMember", len(roles) > 0, "Roles", member.ArrayOf(c.World, roles, func(role groupRole) any {
		return member.Dictionary(c.World, "Id", role.rank, "Name", role.name, "Rank", role.rank)
	}))
}
