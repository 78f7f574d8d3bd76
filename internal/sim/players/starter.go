package players

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// SetUpStarters creates the containers that StarterPlayer always has.
func SetUpStarters(side *engine.Side) {
	member.EnsureChild(side.Service("StarterPlayer"), "StarterPlayerScripts")
	member.EnsureChild(side.Service("StarterPlayer"), "StarterCharacterScripts")
}

// CopyChildren puts clones of the children that are wanted under another parent.
func CopyChildren(from, to *engine.Instance, wanted func(*engine.Instance) bool) {
	for _, child := range slices.Clone(from.Children()) {
		if !wanted(child) {
			continue
		}
		if replica := child.Clone(); replica != nil {
			replica.SetParent(to)
		}
	}
}

func EveryChild(*engine.Instance) bool { return true }

func fillPlayerScripts(player *engine.Instance) {
	starters := member.EnsureChild(player.Side().Service("StarterPlayer"), "StarterPlayerScripts")
	CopyChildren(starters, member.EnsureChild(player, "PlayerScripts"), EveryChild)
	engine.StateOf[defaultScripts](player.Side().Game).add(player)
}

// defaultScripts is the state of a client's DataModel.
type defaultScripts struct{ add func(player *engine.Instance) }

// SetDefaultScripts sets what adds Roblox's own scripts to a client's PlayerScripts, after the place's.
func SetDefaultScripts(client *engine.Side, add func(player *engine.Instance)) {
	engine.StateOf[defaultScripts](client.Game).add = add
}

// spawned is the state of a Player whose containers have been filled.
type spawned struct{}

// FillPlayer is RefillPlayer for a player who has never spawned, and otherwise does nothing.
func FillPlayer(player *engine.Instance) {
	if engine.FindState[spawned](player) == nil {
		RefillPlayer(player)
	}
}

// RefillPlayer gives a player what each spawn brings: a Backpack from StarterPack
// and StarterGear, and StarterGui's contents. The first spawn takes nothing away.
func RefillPlayer(player *engine.Instance) {
	side, first := player.Side(), engine.FindState[spawned](player) == nil
	engine.StateOf[spawned](player)
	gui := member.EnsureChild(player, "PlayerGui")
	if !first {
		if backpack := player.Find(false, member.OfClass("Backpack")); backpack != nil {
			backpack.Discard()
		}
		// What the client made for itself resets too.
		network.ToReplicas(gui, clearResettingGuis)
		clearResettingGuis(gui)
	}
	backpack := member.EnsureChild(player, "Backpack")
	CopyChildren(side.Service("StarterPack"), backpack, EveryChild)
	CopyChildren(member.EnsureChild(player, "StarterGear"), backpack, EveryChild)
	CopyChildren(side.Service("StarterGui"), gui, func(child *engine.Instance) bool { return first || resetsOnSpawn(child) })
}

// resetsOnSpawn is for a direct child of PlayerGui or StarterGui. Only there does ResetOnSpawn count.
func resetsOnSpawn(child *engine.Instance) bool {
	return !child.IsA("LayerCollector") || engine.Get[bool](child, "ResetOnSpawn")
}

// clearResettingGuis leaves a replica for the server to decide on.
func clearResettingGuis(gui *engine.Instance) {
	for _, child := range slices.Clone(gui.Children()) {
		if resetsOnSpawn(child) && !network.IsReplica(child) {
			child.Discard()
		}
	}
}

// CopyForClient returns the copy of a server's instance that a client uses: the one
// that a starter container gave to its player, or else its replica. It may be nil.
func CopyForClient(i *engine.Instance, client *network.Client) *engine.Instance {
	player := client.LocalPlayer()
	if i == nil || player == nil {
		return nil
	}
	switch i.ClassName() {
	case "StarterPlayerScripts":
		return player.Find(false, member.OfClass("PlayerScripts"))
	case "StarterGui":
		return player.Find(false, member.OfClass("PlayerGui"))
	case "StarterPack":
		return player.Find(false, member.OfClass("Backpack"))
	case "StarterCharacterScripts":
		return engine.Get[*engine.Instance](player, "Character")
	}
	parent := CopyForClient(i.Parent(), client)
	switch {
	case parent == network.Counterpart(i.Parent(), client.Side) && parent != nil, i.Parent() == nil:
		return network.Counterpart(i, client.Side)
	case parent == nil:
		return nil
	}
	return parent.Child(i.Name())
}
