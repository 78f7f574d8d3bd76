package sim

import (
	"errors"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/characters"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// Identity is who a player is.
type Identity = players.Identity

// GraceSeconds is how long what is already on its way gets to arrive, once a playtest or a scenario is over.
const GraceSeconds = 1

// Game is a server and its clients. Its methods may be called from a native function.
type Game struct {
	World   *engine.World
	Server  *engine.Side
	Network *network.Server

	experience *Experience
	place      *tree.Instance
	// A game is closing from the start of its shutdown, and stays so once it has closed.
	booted, closing, closed bool
}

// NewGame opens a server on a place, and starts none of its scripts. It has no other server to teleport to.
func NewGame(w *engine.World, place *tree.Instance) *Game { return newExperience(w, place).First }

// Running reports whether the server takes players: it has not crashed, nor begun to shut down.
func (g *Game) Running() bool { return !g.closing }

// Closed reports whether the server has crashed, or finished shutting down.
func (g *Game) Closed() bool { return g.closed }

// Boot starts the server's scripts, and those of present and later clients.
func (g *Game) Boot() {
	g.booted = true
	g.experience.booted = true
	players.StartSide(g.Server)
	for _, client := range g.Clients() {
		players.StartSide(client.Side)
	}
}

// RunScript starts one script, wherever it is and even if it is disabled. The
// server's copy of a client's script starts on every client that has it.
func (g *Game) RunScript(script *engine.Instance) {
	if script.Side() != g.Server || !core.IsClientScript(script) {
		script.StartScript()
	} else {
		for _, client := range g.Clients() {
			if local := players.CopyForClient(script, client); local != nil {
				local.StartScript()
			}
		}
	}
	g.World.Drain()
}

// AddPlayer joins a player, whose client has loaded when it returns. With no
// UserID the player gets the first that nobody has had.
func (g *Game) AddPlayer(who Identity) (*network.Client, error) { return g.join(who, nil) }

func (g *Game) join(who Identity, arrive func(*network.Client)) (*network.Client, error) {
	if g.closing {
		return nil, errors.New("the server has shut down, so no player can join")
	}
	e := g.experience
	if err := e.admit(&who, g); err != nil {
		return nil, err
	}
	return players.JoinWith(g.Network, g.place, who, g.booted, arrive), nil
}

// RemovePlayer makes a player leave, unless it has left.
func (g *Game) RemovePlayer(client *network.Client) { players.Leave(client) }

// Clients returns those of the players who are in the game, oldest first.
func (g *Game) Clients() []*network.Client { return g.Network.Clients() }

// ClientNamed returns the client of the player who joined this server by a name, or nil.
func (g *Game) ClientNamed(name string) *network.Client {
	if client := g.experience.ClientNamed(name); client != nil && client.Server == g.Network {
		return client
	}
	return nil
}

// SetLatency sets the seconds that each message takes, beyond waiting for the next frame.
func (g *Game) SetLatency(seconds float64) {
	g.World.Conditions.Link.Latency = engine.TicksOf(seconds)
}

// SetStudio sets what RunService:IsStudio() answers, in the whole world.
func (g *Game) SetStudio(studio bool) { g.World.Options.Published = !studio }

// Step runs the world for at least this many seconds, in frames of dt seconds, or with zero of 1/60.
func (g *Game) Step(seconds, dt float64) {
	w := g.World
	end, length := w.Now()+engine.TicksOf(seconds), engine.TicksOf(dt)
	w.Drain()
	for w.Now() < end && !w.Halted() {
		if length == 0 || length == engine.Frame {
			w.AdvanceBefore(end)
		} else {
			w.Step(length)
		}
	}
}

// SetPosition moves a player's character so that its root part is at a position, and makes one if needed.
func (g *Game) SetPosition(client *network.Client, position value.Vector3) {
	characters.PlaceCharacter(client.Player, position)
}
