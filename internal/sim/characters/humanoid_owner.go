package characters

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// played is the state of a model that is, or was, a player's character.
type played struct{ player *engine.Instance }

// player returns the player whose character the humanoid is in, or nil.
func (h *humanoid) player() *engine.Instance {
	if model := h.self.Parent(); model != nil {
		if state := engine.FindState[played](model); state != nil && players.CharacterOf(state.player) == model {
			return state.player
		}
	}
	return nil
}

// owned reports whether this side moves the humanoid.
func (h *humanoid) owned() bool {
	if side := h.self.Side(); side.Role == engine.Client {
		return !network.IsTwin(h.self) || h.controlled()
	}
	return network.ClientOf(h.player()) == nil
}

// controlled reports whether the humanoid is that of its side's own player.
func (h *humanoid) controlled() bool {
	player := h.player()
	return player != nil && player == players.LocalPlayer(h.self.Side())
}

// tellOwner calls run on the side that moves the humanoid. A client cannot reach any other.
func (h *humanoid) tellOwner(run func(*humanoid), holds ...vm.Value) {
	if h.owned() {
		run(h)
	} else if h.self.Side().Role == engine.Server {
		network.ToClient(h.player(), func(client *engine.Side) {
			if twin := network.Twin(h.self, client); twin != nil {
				run(humanoidOf(twin))
			}
		}, append(holds, h.self.Value())...)
	}
}

// tellServer calls run on the server, for a client's own character.
func (h *humanoid) tellServer(run func(*humanoid)) {
	original := network.Twin(h.self, network.ServerSide(h.self.Side()))
	if original != nil && original != h.self && h.controlled() {
		network.ToServer(h.self.Side(), func(player *engine.Instance) {
			if theirs := humanoidOf(original); theirs.player() == player {
				run(theirs)
			}
		}, original.Value())
	}
}

// tellClients calls run on each client but one, which may be nil.
func (h *humanoid) tellClients(except *engine.Side, run func(*humanoid)) {
	network.ToTwins(h.self, func(twin *engine.Instance) {
		if twin.Side() != except {
			run(humanoidOf(twin))
		}
	})
}

// share is for the owner, and calls run on every other side.
func (h *humanoid) share(run func(*humanoid)) {
	side := h.self.Side()
	h.tellClients(nil, run)
	h.tellServer(func(theirs *humanoid) {
		theirs.tellClients(side, run)
		run(theirs)
	})
}

// teleports is the state of a Player: how many times the server has placed their
// character, as far as this side knows. A step from before the last must not undo it.
type teleports struct{ count int }

// Placed hears that a script or the server has moved the root part.
func (h *humanoid) Placed() {
	side := h.self.Side()
	receiving := network.Receiving(side)
	h.placed = true
	h.wake()
	if h.goal != nil && (!receiving || h.goal.fromServer) {
		h.giveUp()
	}
	switch player := h.player(); {
	case player == nil, receiving:
	case side.Role == engine.Client:
		h.report(true)
	default:
		state := engine.StateOf[teleports](player)
		state.count++
		count := state.count
		network.ToTwins(player, func(twin *engine.Instance) { engine.StateOf[teleports](twin).count = count })
	}
}

// report is for the owner, and tells the other sides where the humanoid is and how it is moving.
func (h *humanoid) report(leaps bool) {
	side := h.self.Side()
	now := &pose{at: h.root.CFrame(), gait: h.gait, leaps: leaps}
	if side.Role != engine.Client {
		h.sendPose(nil, now)
	} else if player := h.player(); player != nil {
		known := engine.StateOf[teleports](player).count
		h.tellServer(func(theirs *humanoid) {
			if engine.StateOf[teleports](theirs.player()).count == known && theirs.root != nil && !theirs.root.Anchored() {
				theirs.sendPose(side, now)
				theirs.wake()
				theirs.follow(now, nil)
			} else {
				theirs.setGait(now.gait)
			}
		})
	}
}

var _ parts.Driver = (*humanoid)(nil)

func (h *humanoid) Velocity() geometry.Vec {
	h.catchUp()
	return h.gait.velocity
}

func (h *humanoid) Owner() *engine.Instance { return h.player() }
