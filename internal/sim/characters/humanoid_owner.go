package characters

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// characterOwner is the state of a model that is, or was, a player's character.
type characterOwner struct{ player *engine.Instance }

// player returns the player whose character the humanoid is in, or nil.
func (h *humanoid) player() *engine.Instance {
	if model := h.self.Parent(); model != nil {
		if state := engine.FindState[characterOwner](model); state != nil && players.CharacterOf(state.player) == model {
			return state.player
		}
	}
	return nil
}

// owned reports whether this side moves the humanoid.
func (h *humanoid) owned() bool {
	if side := h.self.Side(); side.Role == engine.Client {
		return !network.IsReplica(h.self) || h.controlled()
	}
	return network.ClientOf(h.player()) == nil
}

// controlled reports whether the humanoid is that of its side's own player.
func (h *humanoid) controlled() bool {
	player := h.player()
	return player != nil && player == players.LocalPlayer(h.self.Side())
}

// onOwner calls run on the side that moves the humanoid. A client cannot reach any other.
func (h *humanoid) onOwner(run func(*humanoid), holds ...vm.Value) {
	if h.owned() {
		run(h)
	} else if h.self.Side().Role == engine.Server {
		network.ToClient(h.player(), func(client *engine.Side) {
			if twin := network.Counterpart(h.self, client); twin != nil {
				run(humanoidOf(twin))
			}
		}, append(holds, h.self.Value())...)
	}
}

// onServer calls run on the server, for a client's own character.
func (h *humanoid) onServer(run func(*humanoid)) {
	original := network.Counterpart(h.self, network.ServerSide(h.self.Side()))
	if original != nil && original != h.self && h.controlled() {
		network.ToServer(h.self.Side(), func(player *engine.Instance) {
			if theirs := humanoidOf(original); theirs.player() == player {
				run(theirs)
			}
		}, original.Value())
	}
}

// onClients calls run on each client but one, which may be nil.
func (h *humanoid) onClients(except *engine.Side, run func(*humanoid)) {
	network.ToReplicas(h.self, func(twin *engine.Instance) {
		if twin.Side() != except {
			run(humanoidOf(twin))
		}
	})
}

// onOtherSides is for the owner, and calls run on every other side.
func (h *humanoid) onOtherSides(run func(*humanoid)) {
	side := h.self.Side()
	h.onClients(nil, run)
	h.onServer(func(theirs *humanoid) {
		theirs.onClients(side, run)
		run(theirs)
	})
}

// teleports is the state of a Player: how many times the server has placed their
// character, as far as this side knows. A step from before the last must not undo it.
type teleports struct{ count int }

// Placed is called when a script or the server has moved the root part.
func (h *humanoid) Placed() {
	side := h.self.Side()
	receiving := network.Receiving(side)
	h.placed = true
	h.at = parts.CentreOf(h.root.Instance)
	if h.present {
		crowdOf(side).sortAt = 0
	}
	h.wake()
	if h.goal != nil && (!receiving || h.goal.fromServer) {
		h.interruptMoveTo()
	}
	switch player := h.player(); {
	case player == nil, receiving:
	case side.Role == engine.Client:
		h.sendStep(true)
	default:
		state := engine.StateOf[teleports](player)
		state.count++
		count := state.count
		network.ToReplicas(player, func(twin *engine.Instance) { engine.StateOf[teleports](twin).count = count })
	}
}

// sendStep is for the owner, and sends the other sides where the humanoid is and how it is moving.
func (h *humanoid) sendStep(teleported bool) {
	side := h.self.Side()
	now := &pose{at: h.root.CFrame(), motion: h.motion, teleported: teleported}
	if side.Role != engine.Client {
		h.sendPose(nil, now)
	} else if player := h.player(); player != nil {
		known := engine.StateOf[teleports](player).count
		h.onServer(func(theirs *humanoid) {
			if engine.StateOf[teleports](theirs.player()).count == known && theirs.root != nil && !theirs.root.Anchored() {
				theirs.sendPose(side, now)
				theirs.wake()
				theirs.follow(now, nil)
			} else {
				theirs.setMotion(now.motion)
			}
		})
	}
}
