package web

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

const madeUp = "made up"

func defineAccounts(c *engine.Catalog) {
	c.Define("Players", engine.Model{Members: engine.Members{
		"GetNameFromUserIdAsync": member.Limited(member.AsyncQuery(func(c engine.Call) any { return AccountArg(c, 1).name }), madeUp),
		"GetUserIdFromNameAsync": member.Limited(member.AsyncQuery(userIDFromName), madeUp),
		"GetUserThumbnailAsync":  member.AsyncMethod(userThumbnail),
		"GetFriendsAsync":        member.AsyncQuery(friendPages),
	}.With(member.Inert, "PlayerMembershipChanged", "UserSubscriptionStatusChanged")})
	c.Define("Player", engine.Model{
		Moved: func(player *engine.Instance) {
			if player.Parent() != nil {
				a := accountOf(player)
				a.name = player.Name()
				a.displayName = cmp.Or(engine.Get[string](player, "DisplayName"), player.Name())
			}
		},
		Members: engine.Members{
			"AccountAge":            member.Limited(member.StoredOr("AccountAge", madeUpAccountAge), madeUp),
			"MembershipType":        member.Constant(member.EnumItem("MembershipType", "None")),
			"HasRobloxSubscription": member.Constant(false),
			"FollowUserId":          member.Constant(0),
			"PartyId":               member.Constant(""),
			"IsVerified":            member.Answer(false),
		}.With(member.AsyncQuery(func(c engine.Call) any { return accountOf(c.Self).friends[member.IDArg(c, 1)] }), "IsFriendsWith", "IsFriendsWithAsync").
			With(member.AsyncQuery(friendsOnline), "GetFriendsOnline", "GetFriendsOnlineAsync"),
	})
	c.Define("UserService", engine.Model{Members: engine.Members{"GetUserInfosByUserIdsAsync": member.Limited(member.AsyncQuery(userInfos), madeUp)}})
}

const (
	madeUpAccountAge = 365 // days
	friendsPerPage   = 50
)

// account is what Roblox knows of a user. Every positive id has one.
type account struct {
	id                int64
	name, displayName string
	friends           map[int64]bool
	groups            map[int64]groupRole
	owned             map[Item]bool
	badges            map[int64]int64 // when each was awarded, in milliseconds
	receipts          []*Receipt      // those that are unresolved, oldest first
	prompt            *Item
	bans              []ban // and unbans, oldest first
}

func (cloud *Cloud) account(userID int64) *account {
	a := member.EntryOf(&cloud.accounts, userID)
	if a.name == "" {
		name := fmt.Sprint("User", userID)
		*a = account{
			id: userID, name: name, displayName: name,
			friends: map[int64]bool{}, groups: map[int64]groupRole{}, owned: map[Item]bool{}, badges: map[int64]int64{},
		}
		cloud.world.VM.Charge(accountSize)
	}
	return a
}

func (cloud *Cloud) traceAccounts(m *vm.Marker) { m.Count(len(cloud.accounts) * accountSize) }

// accountSize is what an account counts for in the memory limit.
const accountSize = 400

func userIDOf(player *engine.Instance) int64 { return engine.Get[int64](player, "UserId") }

func accountOf(player *engine.Instance) *account {
	return CloudOf(player.World()).account(userIDOf(player))
}

func AccountArg(c engine.Call, n int) *account {
	id := member.IDArg(c, n)
	if id <= 0 {
		c.World.Fail("Unknown user: there is no account with the id %d", id)
	}
	return CloudOf(c.World).account(id)
}

// Befriend makes two users friends of each other.
func (cloud *Cloud) Befriend(a, b int64) {
	cloud.account(a).friends[b], cloud.account(b).friends[a] = true, true
}

// userIDFromName agrees with GetNameFromUserIdAsync, whichever is asked first.
func userIDFromName(c engine.Call) any {
	cloud, name := CloudOf(c.World), c.Text(1)
	for _, id := range slices.Sorted(maps.Keys(cloud.accounts)) {
		if strings.EqualFold(cloud.accounts[id].name, name) {
			return id
		}
	}
	const shortest, longest, nameLetters = 3, 20, "abcdefghijklmnopqrstuvwxyz0123456789_"
	lower := strings.ToLower(name)
	if len(name) < shortest || len(name) > longest || strings.Trim(lower, nameLetters) != "" {
		c.World.Fail("Players:GetUserIdFromNameAsync() failed: Unknown user")
	}
	if digits, found := strings.CutPrefix(lower, "user"); found {
		if id, err := strconv.ParseInt(digits, 10, 64); err == nil && id > 0 && cloud.accounts[id] == nil {
			return id
		}
	}
	const firstMadeUpID = 1_000_000_000
	a := cloud.account(firstMadeUpID + int64(crc32.ChecksumIEEE([]byte(lower))))
	a.name, a.displayName = name, name
	return a.id
}

func userThumbnail(c engine.Call) member.Reply {
	kinds := map[string]string{"HeadShot": "AvatarHeadShot", "AvatarBust": "AvatarBust", "AvatarThumbnail": "Avatar"}
	id, kind := member.IDArg(c, 1), kinds[member.ItemArg(c, 2, "ThumbnailType", "")]
	width, height, _ := strings.Cut(strings.TrimPrefix(member.ItemArg(c, 3, "ThumbnailSize", ""), "Size"), "x")
	return func() []any {
		return member.Results(fmt.Sprintf("rbxthumb://type=%s&id=%d&w=%s&h=%s", kind, id, width, height), true)
	}
}

func (cloud *Cloud) friendsOf(a *account) (friends []*account) {
	for _, id := range slices.Sorted(maps.Keys(a.friends)) {
		friends = append(friends, cloud.account(id))
	}
	return friends
}

func friendPages(c engine.Call) any {
	pages, _ := newPages(c.Self.Side(), "FriendPages", CloudOf(c.World).friendsOf(AccountArg(c, 1)), friendsPerPage, func(a *account) any {
		return member.Dictionary(c.World, "Id", a.id, "Username", a.name, "DisplayName", a.displayName)
	})
	return pages
}

// friendsOnline counts only those in this game as online.
func friendsOnline(c engine.Call) any {
	const inGame = 4 // a LocationType
	w := c.World
	friends := slices.DeleteFunc(CloudOf(w).friendsOf(accountOf(c.Self)), func(a *account) bool { return playerAnywhere(w, a.id) == nil })
	return member.ArrayOf(w, friends[:min(len(friends), max(member.IntOr(c, 1, 200), 0))], func(a *account) any {
		server := playerAnywhere(w, a.id).Side()
		return member.Dictionary(w, "VisitorId", a.id, "UserName", a.name, "DisplayName", a.displayName, "IsOnline", true,
			"LastLocation", server.Game.Name(), "PlaceId", server.Place.ID, "GameId", server.JobID(), "LocationType", inGame)
	})
}

func userInfos(c engine.Call) any {
	ids := slices.DeleteFunc(member.IDsArg(c, 1), func(id int64) bool { return id <= 0 })
	return member.ArrayOf(c.World, ids, func(id int64) any {
		a := CloudOf(c.World).account(id)
		return member.Dictionary(c.World, "Id", id, "Username", a.name, "DisplayName", a.displayName, "HasVerifiedBadge", false)
	})
}
