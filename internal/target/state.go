package target

import (
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// maxCapturedClients bounds the cost of a State in a full server.
const maxCapturedClients = 3

// State is a game's instances at one moment.
type State struct {
	Seconds  float64
	Sides    []SideState
	Pictures []Picture
}

// SideState is one DataModel. A reference in it holds its target's full name.
type SideState struct {
	Side   event.Side
	Player string
	Game   *tree.Instance
}

// Scene is a game that can be looked into: only during the call that gave it.
type Scene interface {
	// State has the server and the first clients, and always that of a named player.
	State(player string) State
}

// Witness is a Listener that wants the State when a job calls host.snapshot.
type Witness interface{ Saw(State) }

// AtStart returns what a side of a place holds before any script has run.
func AtStart(place *tree.Instance, side event.Side) *tree.Instance {
	return sim.NewWorld(engine.Options{}).AddSide(engine.Role(side), "", place).Capture()
}

type simScene struct{ world *engine.World }

func (s *simScene) State(player string) State {
	state := s.instances(player)
	state.Pictures = s.pictures(player)
	return state
}

// instances is a State with no pictures, which would slow each failed spec and show a game that is not being played.
func (s *simScene) instances(player string) State {
	state, clients := State{Seconds: s.world.Now().Seconds()}, 0
	for _, side := range s.world.Sides() {
		if side.Closed() || side.Game == nil {
			continue
		}
		if side.Role == engine.Client {
			clients++
			if clients > maxCapturedClients && side.Player != player {
				continue
			}
		}
		state.Sides = append(state.Sides, SideState{event.Side(side.Role), side.Player, side.Capture()})
	}
	return state
}
