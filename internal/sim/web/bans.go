package web

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

func defineBans(c *engine.Catalog) {
	c.Define("Players", engine.Model{Members: engine.Members{
		"BanAsync":           member.Limited(member.AsyncMethod(banUsers), "no user has another account or shares a device"),
		"UnbanAsync":         member.AsyncMethod(unbanUsers),
		"GetBanHistoryAsync": member.AsyncMethod(banHistory),
	}})
}

const (
	maxBannedAtOnce  = 50
	maxDisplayReason = 400
	maxPrivateReason = 1000
	bansPerPage      = 50
	// forever is the Duration of a permanent ban, and everyPlace the PlaceId of one for the whole game.
	forever, everyPlace = -1, -1
)

// ban is a ban or an unban.
type ban struct {
	isBan                        bool
	placeID                      int64
	start                        time.Time
	seconds                      int64
	displayReason, privateReason string
}

// banConfig is the table that BanAsync and UnbanAsync take.
type banConfig struct {
	engine.Call
	*vm.Table
}

func checkBanning(c engine.Call) {
	onlyServersMayCall(c)
	if c.Self.Get("BanningEnabled") == false {
		c.World.Fail("%s is disabled, since Players.BanningEnabled is false.", c.Method())
	}
}

func (c banConfig) need(ok bool, field, wanted string) {
	if !ok {
		c.World.Fail("%s: %s must be %s.", c.Method(), field, wanted)
	}
}

func (c banConfig) flag(field string, fallback bool) bool {
	v := c.GetField(field)
	c.need(v.IsNil() || v.Kind() == vm.KindBoolean, field, "true or false")
	return v.Truthy() || v.IsNil() && fallback
}

func (c banConfig) reason(field string, limit int) string {
	text, ok := c.GetField(field).AsString()
	c.need(ok && utf8.RuneCountInString(text) <= limit, field, fmt.Sprintf("a string of at most %d characters", limit))
	return text
}

// readBan reads what a ban and an unban have in common.
func readBan(call engine.Call) (c banConfig, entry ban, userIDs []int64) {
	checkBanning(call)
	c = banConfig{call, member.TableArg(call, 1, "Dictionary")}
	list := c.GetField("UserIds").AsTable()
	c.need(list != nil && list.Len() > 0 && list.Len() <= maxBannedAtOnce, "UserIds", fmt.Sprintf("an array of 1 to %d ids", maxBannedAtOnce))
	for at := 1; at <= list.Len(); at++ {
		id, _ := list.GetInt(at).AsNumber()
		c.need(isInteger(list.GetInt(at)) && id > 0, "each of UserIds", "a whole number above zero")
		userIDs = append(userIDs, int64(id))
	}
	entry.placeID = everyPlace
	if !c.flag("ApplyToUniverse", true) {
		entry.placeID = c.Self.Side().Place.ID
	}
	return c, entry, userIDs
}

func banUsers(call engine.Call) member.Reply {
	c, entry, userIDs := readBan(call)
	seconds, _ := c.GetField("Duration").AsNumber()
	c.need(isInteger(c.GetField("Duration")) && (seconds > 0 || seconds == forever), "Duration", "a whole number of seconds above zero, or -1")
	entry.isBan = true
	entry.seconds = int64(min(seconds, 1<<53))
	entry.displayReason = c.reason("DisplayReason", maxDisplayReason)
	entry.privateReason = c.reason("PrivateReason", maxPrivateReason)
	c.flag("ExcludeAltAccounts", false)
	c.flag("ApplyDeviceBlock", false)
	return func() []any { return CloudOf(c.World).addBans(entry, userIDs) }
}

func unbanUsers(call engine.Call) member.Reply {
	_, entry, userIDs := readBan(call)
	return func() []any { return CloudOf(call.World).addBans(entry, userIDs) }
}

// addBans also evicts those who may no longer be where they are.
func (cloud *Cloud) addBans(entry ban, userIDs []int64) []any {
	entry.start = cloud.world.Date()
	for _, id := range userIDs {
		a := cloud.account(id)
		a.bans = append(a.bans, entry)
		if client := network.ClientOf(playerAnywhere(cloud.world, id)); client != nil {
			if active := cloud.activeBan(id, *client.Side.Place); active != nil {
				players.Evict(client, engine.Banned, "You have been banned from the game: "+active.displayReason)
			}
		}
	}
	return nil
}

// activeBan returns the ban that keeps a user out of a place, or nil. A ban from the main place keeps them out of all.
func (cloud *Cloud) activeBan(userID int64, place engine.Place) *ban {
	a := cloud.accounts[userID]
	if a == nil {
		return nil
	}
	for _, scope := range []int64{everyPlace, cloud.world.Options.PlaceID, place.ID} {
		for _, entry := range slices.Backward(a.bans) {
			if entry.placeID != scope {
				continue
			}
			if entry.isBan && (entry.seconds == forever || cloud.world.Date().Sub(entry.start).Seconds() < float64(entry.seconds)) {
				return &entry
			}
			break // the newest replaces the rest
		}
	}
	return nil
}

// CheckBan returns an error if a user is banned from a place.
func (cloud *Cloud) CheckBan(who players.Identity, place engine.Place) error {
	if active := cloud.activeBan(who.UserID, place); active != nil {
		return fmt.Errorf("%s is banned, and cannot join: %s", who.Name, active.displayReason)
	}
	return nil
}

// banHistory lists the newest first.
func banHistory(c engine.Call) member.Reply {
	checkBanning(c)
	a := AccountArg(c, 1)
	return func() []any {
		history := slices.Clone(a.bans)
		slices.Reverse(history)
		pages, _ := newPages(c.Self.Side(), "BanHistoryPages", history, bansPerPage, func(entry ban) any {
			return member.Dictionary(c.World, "Ban", entry.isBan, "PlaceId", entry.placeID, "StartTime", entry.start.Format(time.RFC3339),
				"Duration", entry.seconds, "DisplayReason", entry.displayReason, "PrivateReason", entry.privateReason)
		})
		return member.Results(pages)
	}
}
