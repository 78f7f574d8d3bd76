package streaming

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// loadedAreas is the state of a client whose place pauses it outside them. On any other side they are nil.
type loadedAreas struct {
	areas []sphere
	// needed is the radius around the character that must have arrived.
	needed float64
}

func (s *streamer) sendLoadedAreas(client *network.Client, areas []sphere) {
	loaded := loadedAreas{areas: areas}
	if s.integrity == "MinimumRadiusPause" {
		loaded.needed = s.minRadius
	} else if s.integrity != "PauseOutsideLoadedArea" {
		return
	}
	network.ToClient(client.Player, func(side *engine.Side) {
		*engine.SideState[loadedAreas](side) = loaded
		if players.LocalPlayer(side).Get("GameplayPaused") == true {
			Paused(side)
		}
	})
}

// Paused reports whether a client's character must wait for the world around it, and keeps GameplayPaused up to date.
func Paused(client *engine.Side) bool {
	loaded := engine.SideState[loadedAreas](client)
	if loaded.areas == nil {
		return false
	}
	player := players.LocalPlayer(client)
	paused := false
	if part := mainPart(player); part != nil && part.IsA("BasePart") {
		around := sphere{parts.CentreOf(part), loaded.needed}
		paused = !slices.ContainsFunc(loaded.areas, func(area sphere) bool { return area.holds(around) })
	}
	if paused != engine.Get[bool](player, "GameplayPaused") {
		player.Set("GameplayPaused", paused)
		network.ToServer(client, func(original *engine.Instance) { original.Set("GameplayPaused", paused) })
	}
	return paused
}
