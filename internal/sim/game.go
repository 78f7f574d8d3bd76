package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/characters"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// Identity is who a player is.
type Identity = players.Identity

// closeSeconds is how long a server waits for the callbacks of BindToClose.
const closeSeconds = 30

// GraceSeconds is how long what is already on its way gets to arrive, once a playtest or a scenario is over.
const GraceSeconds = 1

// Game is a server and its clients. Several may share a world. Its methods may
// be called from a native function.
type Game struct {
	World   *engine.World
	Server  *engine.Side
	Network *network.Server

	place           *tree.Instance
	booted, closing bool
	// usedIDs holds the id of everyone who has joined.
	usedIDs map[int64]bool
}

// NewGame opens a server on a place, and starts none of its scripts.
func NewGame(w *engine.World, place *tree.Instance) *Game {
	server := w.NewSide(engine.Server, place)
	server.Live = true
	g := &Game{World: w, Server: server, Network: network.Open(server, core.SetTag), place: place, usedIDs: map[int64]bool{}}
	w.OnScriptStart = noteScriptStart
	return g
}

// scriptRan is the state of a server. The world's hook outlives a game, so it must not hold one.
type scriptRan bool

func noteScriptStart(script *engine.Instance) {
	if !characters.IsDefaultScript(script) {
		*engine.SideState[scriptRan](script.Side().Server) = true
	}
}

// Booted reports whether Boot was called.
func (g *Game) Booted() bool { return g.booted }

// ScriptRan reports whether any of the game's own scripts has started.
func (g *Game) ScriptRan() bool { return bool(*engine.SideState[scriptRan](g.Server)) }

// Boot starts the server's scripts, and those of present and later clients.
func (g *Game) Boot() {
	g.booted = true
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
func (g *Game) AddPlayer(who Identity) (*network.Client, error) {
	if who.UserID == 0 {
		who.UserID = players.FirstUserID
		for g.usedIDs[who.UserID] {
			who.UserID++
		}
	}
	switch {
	case g.closing:
		return nil, errors.New("the server has shut down, so no player can join")
	case who.Name == "":
		return nil, errors.New("a player needs a name")
	case g.ClientNamed(who.Name) != nil:
		return nil, fmt.Errorf("a player named %s is already in the game", who.Name)
	case g.ClientWithID(who.UserID) != nil:
		return nil, fmt.Errorf("a player with the id %d is already in the game", who.UserID)
	}
	if len(g.usedIDs) == 0 {
		parts.NoteStreaming(g.Server)
	}
	g.usedIDs[who.UserID] = true
	return players.Join(g.Network, g.place, who, g.booted), nil
}

// RemovePlayer makes a player leave, unless it has left.
func (g *Game) RemovePlayer(client *network.Client) { players.Leave(client) }

// Clients returns those of the players who are in the game, oldest first.
func (g *Game) Clients() []*network.Client { return g.Network.Clients() }

func (g *Game) findClient(matches func(*network.Client) bool) *network.Client {
	if at := slices.IndexFunc(g.Clients(), matches); at >= 0 {
		return g.Clients()[at]
	}
	return nil
}

// ClientOf returns the client of any side's Player, or nil.
func (g *Game) ClientOf(player *engine.Instance) *network.Client {
	wanted := network.ClientOf(player)
	return g.findClient(func(c *network.Client) bool { return c == wanted })
}

// ClientNamed returns the client of the player who joined by a name, or nil.
func (g *Game) ClientNamed(name string) *network.Client {
	return g.findClient(func(c *network.Client) bool { return c.Side.Player == name })
}

// ClientWithID returns the client of the player with a UserId, or nil.
func (g *Game) ClientWithID(id int64) *network.Client {
	return g.findClient(func(c *network.Client) bool { return engine.Get[int64](c.Player, "UserId") == id })
}

// SetLatency sets the seconds that each message takes, beyond waiting for the next frame.
func (g *Game) SetLatency(seconds float64) {
	g.World.Conditions.NetworkLatency = engine.TicksOf(seconds)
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

// Shutdown starts the callbacks of BindToClose, makes the players leave, and
// runs frames until the callbacks have returned. The server's code then stops.
func (g *Game) Shutdown() { g.shutDown(0, func() bool { return true }, func() {}) }

// runWorkDue runs frames, up to a time, for as long as something that began after a moment is due by then.
func (g *Game) runWorkDue(since engine.Moment, end engine.Ticks, goOn func() bool) {
	for w := g.World; w.Now() < end && !w.Halted() && goOn() && w.HasWorkDue(since, end); {
		w.AdvanceBefore(end)
	}
}

// shutDown asks before each frame whether to go on. What the shutdown itself starts gets a grace period.
// onStuck is called if a BindToClose callback never returns.
func (g *Game) shutDown(grace engine.Ticks, goOn func() bool, onStuck func()) {
	if g.closing {
		return
	}
	g.closing = true
	began, graceEnd := g.World.Moment(), g.World.Now()+grace
	w, closing := g.World, core.BeginClosing(g.Server)
	for _, client := range g.Clients() {
		players.Leave(client)
	}
	for end := w.Now() + engine.TicksOf(closeSeconds); w.Now() < end && !w.Halted() && len(closing.Unfinished()) > 0; {
		if !goOn() {
			return
		}
		w.AdvanceBefore(end)
	}
	if w.Halted() {
		return
	}
	if len(closing.Unfinished()) > 0 {
		onStuck()
	}
	for _, stack := range closing.Unfinished() {
		g.Server.Advise(fmt.Sprintf("This BindToClose callback had not returned after %d seconds, so the server closed without it.", closeSeconds), stack)
	}
	w.Drain()
	g.runWorkDue(began, graceEnd, goOn)
	g.Server.Game.Fire("Close")
	w.Drain()
	// A Promise reports its rejection only at the next Heartbeat, which will not come.
	w.EndHeartbeatWaits(began)
	g.Server.StopScripts()
}

// SetPosition moves a player's character so that its root part is at a position, and makes one if needed.
func (g *Game) SetPosition(client *network.Client, position value.Vector3) {
	characters.PlaceCharacter(client.Player, position)
}
