package players

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// departure is the state of a server's Player that is on its way out.
type departure struct {
	// reason is set from the moment that the player is kicked or banned, or else begins to leave.
	reason engine.LeaveReason
	begun  bool
}

// exitReasons has the item of Enum.PlayerExitReason for each reason that has its own.
var exitReasons = map[engine.LeaveReason]string{engine.Kicked: "CreatorKick", engine.Banned: "PlatformKick"}

// Leave takes a player out of the game, as when they quit.
func Leave(client *network.Client) { LeaveBecause(client, engine.Quit) }

// LeaveBecause takes a player off the server, unless they have left. What the client has sent
// still reaches the server, unless it was kicked or banned or the server crashed. Other clients see it in the next frame.
func LeaveBecause(client *network.Client, reason engine.LeaveReason) {
	state := engine.StateOf[departure](client.Player)
	if state.begun {
		return
	}
	state.begun = true
	isCutOff := state.reason != "" || reason == engine.ServerCrashed
	if reason != engine.ServerCrashed {
		reason = cmp.Or(state.reason, reason)
	}
	state.reason = reason
	if !isCutOff {
		client.Flush()
	}
	left := engine.Emit(client.Server.Side, engine.PlayerLeft{User: IdentityOf(client).User(), Reason: reason})
	client.Side.World.CausedBy(left, func() {
		if reason != engine.ServerCrashed {
			fireRemoving(client, cmp.Or(exitReasons[reason], "Unknown"))
		}
		remove(client)
	})
}

// ReasonForLeaving is empty until a player has left, or was kicked and is about to.
func ReasonForLeaving(client *network.Client) engine.LeaveReason {
	return engine.StateOf[departure](client.Player).reason
}

func fireRemoving(client *network.Client, exitReason string) {
	player, w := client.Player, client.Side.World
	reason := w.ToLuau(member.EnumItem("PlayerExitReason", exitReason))
	player.Side().Service("Players").Fire("PlayerRemoving", player.Value(), reason)
	if local := client.LocalPlayer(); local != nil {
		client.Side.Service("Players").Fire("PlayerRemoving", local.Value(), reason)
	}
	w.Drain()
	fireOnOtherClients(player, "PlayerRemoving", reason)
}

func remove(client *network.Client) {
	player, w := client.Player, client.Side.World
	w.PlayerLeaving(player)
	w.Drain()

	client.Disconnect()
	if DestroysLeavers(player.Side()) {
		player.Discard()
	} else if !player.Locked() {
		player.SetParent(nil)
	}
	w.Drain()
}

func DestroysLeavers(server *engine.Side) bool {
	return engine.Get[value.EnumItem](server.Service("Workspace"), "PlayerCharacterDestroyBehavior").Name == "Enabled"
}

// leaveSoon lets the script that is running go on with a player who is still there.
func leaveSoon(client *network.Client) {
	client.Side.World.After(0, func() { Leave(client) })
}

func disconnectIfRemoved(player *engine.Instance) {
	client := network.ClientOf(player)
	if client != nil && client.Player == player && player.Parent() != player.Side().Service("Players") {
		leaveSoon(client)
	}
}

func kick(c engine.Call) {
	side, client := c.Self.Side(), network.ClientOf(c.Self)
	message := "You have been kicked from the game"
	if !c.Arg(1).IsNil() {
		message += ": " + c.Text(1)
	}
	switch {
	case side.Role == engine.Client && c.Self != LocalPlayer(side):
		c.World.Fail("Cannot kick a non-local Player from a LocalScript")
	case network.ServerOf(side) == nil:
		c.World.NoteInert("Player.Kick")
	case client != nil:
		Evict(client, engine.Kicked, message)
	}
}

// Evict shows a player a message, and makes them leave in the next frame.
func Evict(client *network.Client, reason engine.LeaveReason, message string) {
	if ReasonForLeaving(client) == "" {
		engine.StateOf[departure](client.Player).reason = reason
		if !core.IsClosing(client.Server.Side) { // or else they are leaving anyway
			client.Side.Log(engine.LevelWarn, message)
		}
		leaveSoon(client)
	}
}
