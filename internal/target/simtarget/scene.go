package simtarget

import (
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// maxCapturedSides bounds the servers and the clients in a State, and so its cost in a full game.
const maxCapturedSides = 3

// AtStart returns what a side of a place holds before any script has run.
func AtStart(place *tree.Instance, side event.Side) *tree.Instance {
	return sim.NewWorld(engine.Options{}).NewSide(engine.Role(side), place).Capture()
}

type scene struct {
	world *engine.World
	// watcher, unless nil, also gets each console line.
	watcher func(engine.Log)
}

func (s *scene) State(player string, server int) target.State {
	state := s.instances(player, server)
	state.Drawings = s.drawings(player, server)
	return state
}

// sides has the first few servers and clients, and always the client of a named player and a numbered server.
// With a number it has only that server's clients.
func (s *scene) sides(player string, server int) (sides []*engine.Side) {
	counts := map[engine.Role]int{}
	for _, side := range s.world.Sides() {
		isElsewhere := server != 0 && side.ServerNumber != server
		if !side.CanCapture() || side.Role == engine.Client && isElsewhere {
			continue
		}
		counts[side.Role]++
		if counts[side.Role] <= maxCapturedSides || side.Player == player && (player != "" || side.ServerNumber == server) {
			sides = append(sides, side)
		}
	}
	return sides
}

// instances is a State with no pictures, which would slow each failed spec and show a game that is not being played.
func (s *scene) instances(player string, server int) target.State {
	state := target.State{Seconds: s.world.Now().Seconds()}
	for _, side := range s.sides(player, server) {
		state.Sides = append(state.Sides, target.SideState{Side: event.Side(side.Role), Player: side.Player, OnServer: serverOf(side), Game: side.Capture()})
	}
	return state
}
