package service

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

func init() { register(defineGroups) }

func defineGroups(c *catalog) {
	about := func(get func(groupRole) any) behaviour {
		return remoteQuery(func(c call) any { return get(accountOf(c.Self).groups[idArg(c, 1)]) })
	}
	c.Define("Player", model{Members: members{}.
		With(about(func(role groupRole) any { return role.rank > 0 }), "IsInGroup", "IsInGroupAsync").
		With(about(func(role groupRole) any { return role.rank }), "GetRankInGroup", "GetRankInGroupAsync").
		With(about(func(role groupRole) any { return cmp.Or(role.name, guestRole) }), "GetRoleInGroup", "GetRoleInGroupAsync"),
	})
	c.Define("GroupService", model{Members: members{
		"GetGroupInfoAsync":    limited(remoteQuery(groupInfo), madeUp),
		"GetGroupsAsync":       remoteQuery(groupsOfUser),
		"GetRolesInGroupAsync": remoteQuery(rolesInGroup),
		"PromptJoinAsync": asInert(remoteQuery(func(c call) any {
			if player := LocalPlayer(c.Self.Side()); player != nil && accountOf(player).groups[idArg(c, 1)].rank > 0 {
				return enumItem("GroupMembershipStatus", "AlreadyMember")
			}
			return enumItem("GroupMembershipStatus", "None")
		}), "nobody joins"),
	}.With(limited(remoteQuery(func(c call) any { return emptyPages(c, "StandardPages") }), "there are none"), "GetAlliesAsync", "GetEnemiesAsync")})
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

func groupInfo(c call) any {
	w, id, cloud := c.World, idArg(c, 1), CloudOf(c.World)
	roles := map[int]string{0: guestRole, 1: "Member", ownerRank: "Owner"}
	var owner any
	for _, userID := range slices.Sorted(maps.Keys(cloud.accounts)) {
		a := cloud.accounts[userID]
		if role, isMember := a.groups[id]; isMember {
			roles[role.rank] = role.name
			if role.rank == ownerRank {
				owner = dictionary(w, "Name", a.name, "Id", a.id)
			}
		}
	}
	return dictionary(w, "Name", groupName(id), "Id", id, "Owner", owner, "EmblemUrl", "", "Description", "",
		"Roles", arrayOf(w, slices.Sorted(maps.Keys(roles)), func(rank int) any { return dictionary(w, "Name", roles[rank], "Rank", rank) }))
}

func groupsOfUser(c call) any {
	groups := accountArg(c, 1).groups
	return arrayOf(c.World, slices.Sorted(maps.Keys(groups)), func(id int64) any {
		return dictionary(c.World, "Name", groupName(id), "Id", id, "EmblemUrl", "", "EmblemId", 0,
			"Rank", groups[id].rank, "Role", groups[id].name, "IsPrimary", false, "IsInClan", false)
	})
}

func rolesInGroup(c call) any {
	var roles []groupRole
	if role, isMember := accountArg(c, 1).groups[idArg(c, 2)]; isMember {
		roles = append(roles, role)
	}
	return dictionary(c.World, "IsMember", len(roles) > 0, "Roles", arrayOf(c.World, roles, func(role groupRole) any {
		return dictionary(c.World, "Id", role.rank, "Name", role.name, "Rank", role.rank)
	}))
}
