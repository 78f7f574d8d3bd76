package network

import "github.com/rbxls/rbxls/internal/sim/engine"

type clientMove struct {
	client   *Client
	instance *engine.Instance
}

// MovedByServer reports whether a replica is getting its new parent from the server, and not from a script.
func MovedByServer(replica *engine.Instance) bool {
	c := ClientAt(replica.Side())
	return c != nil && c.moving == replica
}

// MoveFor makes on the server a move that a player's client has made, and sends it only to the other clients.
func MoveFor(player, i, parent *engine.Instance) {
	s := ServerOf(i.Side())
	s.clientMove = clientMove{ClientOf(player), i}
	i.SetParent(parent)
	s.clientMove = clientMove{}
}
