package web

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

func defineBadges(c *engine.Catalog) {
	c.Define("BadgeService", engine.Model{Members: engine.Members{
		"GetBadgeInfoAsync": member.Limited(member.AsyncQuery(func(c engine.Call) any {
			return member.Dictionary(c.World, "Name", fmt.Sprint("Badge ", member.IDArg(c, 1)), "Description", "", "IconImageId", 0, "IsEnabled", true)
		}), madeUp),
		"CheckUserBadgesAsync": member.AsyncQuery(func(c engine.Call) any { return member.List(c.World, ownedBadges(c, maxBadgesChecked)) }),
		"GetUserBadgesAsync": member.AsyncQuery(func(c engine.Call) any {
			return member.ArrayOf(c.World, ownedBadges(c, maxBadgesListed), func(id int64) any {
				return member.Dictionary(c.World, "BadgeId", id, "AwardedDate", datatype.DateTime(AccountArg(c, 1).badges[id]))
			})
		}),
		"IsDisabled": member.AsyncQuery(func(engine.Call) any { return false }),
		"IsLegal":    member.AsyncQuery(func(engine.Call) any { return true }),
	}.With(member.AsyncQuery(awardBadge), "AwardBadge", "AwardBadgeAsync").
		With(member.AsyncQuery(func(c engine.Call) any { return AccountArg(c, 1).hasBadge(member.IDArg(c, 2)) }), "UserHasBadge", "UserHasBadgeAsync")})
}

// The most badges in one request.
const maxBadgesChecked, maxBadgesListed = 10, 100

func (a *account) hasBadge(id int64) bool {
	_, has := a.badges[id]
	return has
}

func awardBadge(c engine.Call) any {
	member.OnlyOnServer(c, "Badges can only be awarded by the server.")
	a, id := AccountArg(c, 1), member.IDArg(c, 2)
	if a.hasBadge(id) || players.PlayerOn(c.Self.Side(), a.id) == nil {
		return false
	}
	a.badges[id] = CloudOf(c.World).millis()
	return true
}

func ownedBadges(c engine.Call, most int) []int64 {
	a, ids := AccountArg(c, 1), member.IDsArg(c, 2)
	if len(ids) > most {
		c.World.Fail("Too many badge ids: a request may have %d.", most)
	}
	return slices.DeleteFunc(ids, func(id int64) bool { return !a.hasBadge(id) })
}
