package simstudio

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

const (
	// characterFrames is how long after its model a character's parts reach a client.
	characterFrames = 20
	// streamFrames is how often the parts that are waiting are looked at.
	streamFrames = 5
)

// streamer keeps from clients the parts that Roblox would send later: a character's for a moment, and
// with StreamingEnabled those beyond the target radius until the player comes near. Nothing streams out.
type streamer struct {
	server  *engine.Side
	clients map[*network.Client]*clientParts
}

// clientParts is what one client has of the server's parts.
type clientParts struct {
	arrived map[*engine.Instance]bool
	since   map[*engine.Instance]int64 // the frame in which each that waits was first kept back
	waiting []*engine.Instance
}

func startStreaming(server *network.Server) *streamer {
	s := &streamer{server: server.Side, clients: map[*network.Client]*clientParts{}}
	server.Withholds = s.withholds
	return s
}

func (s *streamer) withholds(client *network.Client, original *engine.Instance) bool {
	if !original.IsA("BasePart") && streamingMode(original) != "Atomic" || original.IsA("Terrain") {
		return false
	}
	if s.clients[client] == nil {
		s.clients[client] = &clientParts{arrived: map[*engine.Instance]bool{}, since: map[*engine.Instance]int64{}}
	}
	state := s.clients[client]
	if _, waits := state.since[original]; waits || state.arrived[original] {
		return waits
	}
	if s.isDue(client, original, 0) {
		state.arrived[original] = true
		return false
	}
	state.since[original] = s.server.World.Frames()
	state.waiting = append(state.waiting, original)
	return true
}

func streamingMode(i *engine.Instance) string {
	if !i.IsA("Model") || i.IsA("WorldRoot") {
		return ""
	}
	return engine.Get[value.EnumItem](i, "ModelStreamingMode").Name
}

// isDue reports whether a part or an atomic model may reach a client, after waiting some frames.
func (s *streamer) isDue(client *network.Client, original *engine.Instance, waited int64) bool {
	workspace := s.server.Service("Workspace")
	if !original.IsDescendantOf(workspace) {
		return true
	}
	for at := original.Parent(); at != workspace; at = at.Parent() {
		if mode := streamingMode(at); mode == "Atomic" || mode == "Persistent" {
			return true
		}
		for _, player := range client.Server.Clients() {
			if engine.Get[*engine.Instance](player.Player, "Character") == at {
				return waited >= characterFrames
			}
		}
	}
	if !engine.Get[bool](workspace, "StreamingEnabled") {
		return true
	}
	focus := focusOf(client.Player)
	radius := float64(engine.Get[int32](workspace, "StreamingTargetRadius"))
	parts := slices.DeleteFunc(append([]*engine.Instance{original}, original.Descendants()...), func(i *engine.Instance) bool { return !i.IsA("BasePart") })
	return len(parts) == 0 || slices.ContainsFunc(parts, func(part *engine.Instance) bool {
		reach := float64(engine.Get[value.Vector3](part, "Size").Magnitude() / 2)
		return float64(positionOf(part).Sub(focus).Magnitude())-reach <= radius
	})
}

func positionOf(part *engine.Instance) value.Vector3 {
	return engine.Get[value.CFrame](part, "CFrame").Position
}

// focusOf is where a player's parts stream in around. With no character it is the origin.
func focusOf(player *engine.Instance) value.Vector3 {
	focus := engine.Get[*engine.Instance](player, "ReplicationFocus")
	if character := engine.Get[*engine.Instance](player, "Character"); focus == nil && character != nil {
		focus = character.Child("HumanoidRootPart")
	}
	if focus == nil || !focus.IsA("BasePart") {
		return value.Vector3{}
	}
	return positionOf(focus)
}

// step sends what has become due, and runs after each frame.
func (s *streamer) step(clients []*network.Client) {
	now := s.server.World.Frames()
	if now%streamFrames != 0 {
		return
	}
	for _, client := range clients {
		state := s.clients[client]
		if state == nil {
			continue
		}
		waiting := state.waiting
		state.waiting = nil
		for _, original := range waiting {
			if s.isDue(client, original, now-state.since[original]) {
				delete(state.since, original)
				state.arrived[original] = true
				client.Release(original)
			} else {
				state.waiting = append(state.waiting, original)
			}
		}
	}
}
