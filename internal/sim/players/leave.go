package players

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// departure is the state of a server's Player that is on its way out.
type departure struct{ kicked, begun bool }

// Leave takes a player out of the game. What the client has sent still reaches the
// server, unless the player was kicked. Other clients see it in the next frame.
func Leave(client *network.Client) {
	player, w := client.Player, client.Side.World
	state := engine.StateOf[departure](player)
	if state.begun {
		return
	}
	state.begun = true
	reason := w.ToLuau(member.EnumItem("PlayerExitReason", "Unknown"))
	if state.kicked {
		reason = w.ToLuau(member.EnumItem("PlayerExitReason", "CreatorKick"))
	} else {
		client.Flush()
	}

	server := player.Side()
	server.Service("Players").Fire("PlayerRemoving", player.Value(), reason)
	if local := client.LocalPlayer(); local != nil {
		client.Side.Service("Players").Fire("PlayerRemoving", local.Value(), reason)
	}
	w.Drain()
	fireOnOtherClients(player, "PlayerRemoving", reason)
	w.PlayerLeaving(player)
	w.Drain()

	client.Disconnect()
	if DestroysLeavers(server) {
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
	case client != nil && !engine.StateOf[departure](client.Player).kicked:
		engine.StateOf[departure](client.Player).kicked = true
		client.Side.Log(engine.LevelWarn, message)
		leaveSoon(client)
	}
}
