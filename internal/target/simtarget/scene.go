package simtarget

import (
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// maxCapturedClients bounds the cost of a State in a full server.
const maxCapturedClients = 3

// AtStart returns what a side of a place holds before any script has run.
func AtStart(place *tree.Instance, side event.Side) *tree.Instance {
	return sim.NewWorld(engine.Options{}).NewSide(engine.Role(side), place).Capture()
}

type scene struct{ world *engine.World }

func (s *scene) State(player string) target.State {
	state := s.instances(player)
	state.Drawings = s.drawings(player)
	return state
}

// instances is a State with no pictures, which would slow each failed spec and show a game that is not being played.
func (s *scene) instances(player string) target.State {
	state := target.State{Seconds: s.world.Now().Seconds()}
	clients := 0
	for _, side := range s.world.Sides() {
		if !side.CanCapture() {
			continue
		}
		if side.Role == engine.Client {
			clients++
			if clients > maxCapturedClients && side.Player != player {
				continue
			}
		}
		state.Sides = append(state.Sides, target.SideState{Side: event.Side(side.Role), Player: side.Player, Game: side.Capture()})
	}
	return state
}
