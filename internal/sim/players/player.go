package players

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// FirstUserID is the id of the first player to join.
const FirstUserID = 1001

func definePlayers(c *engine.Catalog) {
	c.Define("Players", engine.Model{Members: engine.Members{
		"LocalPlayer":            member.Computed(func(i *engine.Instance) any { return LocalPlayer(i.Side()) }),
		"NumPlayers":             member.Computed(func(i *engine.Instance) any { return len(List(i)) }),
		"GetPlayers":             member.Query(func(c engine.Call) any { return c.World.List(List(c.Self)) }),
		"GetPlayerByUserId":      member.Query(func(c engine.Call) any { return playerWith(c.Self, "UserId", int64(c.Number(1))) }),
		"GetPlayerFromCharacter": member.Query(playerFromCharacter),
	}.With(member.Modelled, "PlayerAdded", "PlayerRemoving")})
	c.Define("Player", engine.Model{
		Members: engine.Members{
			"UserId":         member.Computed(func(i *engine.Instance) any { return i.Get("UserId") }),
			"LocaleId":       member.Constant(core.LocaleID),
			"Kick":           member.Action(kick),
			"GetNetworkPing": member.Query(networkPing),
			"Idled":          member.Inert,
		},
		Moved: disconnectIfRemoved,
	})
}

func List(service *engine.Instance) []*engine.Instance {
	return member.ChildrenOfClass(service, "Player")
}

func playerWith(service *engine.Instance, property string, v any) *engine.Instance {
	return service.Find(false, func(child *engine.Instance) bool { return child.IsA("Player") && child.Get(property) == v })
}

func playerFromCharacter(c engine.Call) any {
	if character := c.OptInstance(1); character != nil {
		return playerWith(c.Self, "Character", character)
	}
	return nil
}

// LocalPlayer returns a client's own player, and nil on any other side.
func LocalPlayer(side *engine.Side) *engine.Instance {
	return engine.Get[*engine.Instance](side.Service("Players"), "LocalPlayer")
}

func networkPing(c engine.Call) any {
	client := network.ClientOf(c.Self)
	if client == nil {
		return 0
	}
	link := c.World.Conditions.LinkOf(client.Side)
	return (2*link.Latency + link.Jitter).Seconds()
}

// Identity is who a player is.
type Identity struct {
	Name string
	// DisplayName is Name unless it is given.
	DisplayName string
	UserID      int64
	Device      device.Device
}

// IdentityOf returns who a client's player joined as.
func IdentityOf(client *network.Client) Identity { return *engine.SideState[Identity](client.Side) }

// User returns the player as records name it.
func (who Identity) User() engine.User { return engine.User{Name: who.Name, UserID: who.UserID} }

// inheritedSettings pairs a new player's properties with those of StarterPlayer that they come from.
var inheritedSettings = [][2]string{
	{"AutoJumpEnabled", "AutoJumpEnabled"},
	{"CameraMaxZoomDistance", "CameraMaxZoomDistance"},
	{"CameraMinZoomDistance", "CameraMinZoomDistance"},
	{"CameraMode", "CameraMode"},
	{"CanLoadCharacterAppearance", "LoadCharacterAppearance"},
	{"DevCameraOcclusionMode", "DevCameraOcclusionMode"},
	{"DevComputerCameraMode", "DevComputerCameraMovementMode"},
	{"DevComputerMovementMode", "DevComputerMovementMode"},
	{"DevEnableMouseLock", "EnableMouseLockOption"},
	{"DevTouchCameraMode", "DevTouchCameraMovementMode"},
	{"DevTouchMovementMode", "DevTouchMovementMode"},
	{"HealthDisplayDistance", "HealthDisplayDistance"},
	{"NameDisplayDistance", "NameDisplayDistance"},
}

// newPlayer returns a Player with empty containers, and no parent.
func newPlayer(side *engine.Side, who Identity) *engine.Instance {
	player := side.New("Player")
	player.SetName(who.Name)
	player.Store("DisplayName", cmp.Or(who.DisplayName, who.Name))
	player.Store("UserId", who.UserID)
	player.Store("CharacterAppearanceId", who.UserID)
	player.Store("Archivable", false)
	for _, setting := range inheritedSettings {
		if v, known := side.Service("StarterPlayer").Lookup(setting[1]); known {
			player.Store(setting[0], v)
		}
	}
	for _, class := range []string{"StarterGear", "Backpack", "PlayerGui"} {
		member.EnsureChild(player, class)
	}
	return player
}

// AddEditor puts a user who edits the place together with others into Players.
func AddEditor(side *engine.Side, name string, userID int64) *engine.Instance {
	service, player := side.Service("Players"), newPlayer(side, Identity{Name: name, UserID: userID})
	player.SetParent(service)
	service.Fire("PlayerAdded", player.Value())
	return player
}

// PlayerOn returns a side's Player with an id, or nil.
func PlayerOn(side *engine.Side, userID int64) *engine.Instance {
	return playerWith(side.Service("Players"), "UserId", userID)
}

func CharacterOf(player *engine.Instance) *engine.Instance {
	return engine.Get[*engine.Instance](player, "Character")
}
