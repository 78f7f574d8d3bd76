package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/characters"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// maxServers bounds a game that starts servers without end.
const maxServers = 1000

// Experience is a whole game: its places, the servers that run them, and the
// players on those. Its methods may be called from a native function.
type Experience struct {
	World *engine.World
	// First is the server that the world began with. The host's own code lives on its side, so
	// when it closes its scripts stop and its side stays. Any other server is freed.
	First *Game

	places  []engine.Place // the main one first
	servers []*Game        // those that have not closed, oldest first
	setUps  []func(*Game)
	// usedIDs holds the id of everyone who has joined.
	usedIDs map[int64]bool
	booted  bool
	// ended is set when the host has stopped the game, so that no server may start.
	ended bool
}

// NewExperience opens a server on the main place, and starts none of its scripts. The other places are the world's Options.Places.
func NewExperience(w *engine.World, place *tree.Instance) *Experience {
	e := newExperience(w, place)
	web.CloudOf(w).Servers = teleportHost{e}
	return e
}

func newExperience(w *engine.World, place *tree.Instance) *Experience {
	main := engine.Place{Name: engine.MainPlace, ID: w.Options.PlaceID, Load: func() (*tree.Instance, error) { return place, nil }}
	e := &Experience{World: w, places: append([]engine.Place{main}, w.Options.Places...), usedIDs: map[int64]bool{}}
	w.OnScriptStart = noteScriptStart
	e.First = e.open(main, place, "")
	return e
}

// scriptRan is the state of a world. The world's hook outlives a game, so it must not hold one.
type scriptRan bool

func noteScriptStart(script *engine.Instance) {
	if !characters.IsDefaultScript(script) {
		*engine.WorldState[scriptRan](script.World()) = true
	}
}

// ScriptRan reports whether any of the game's own scripts has started.
func (e *Experience) ScriptRan() bool { return bool(*engine.WorldState[scriptRan](e.World)) }

// Booted reports whether any server has booted.
func (e *Experience) Booted() bool { return e.booted }

// EachServer calls setUp with each server there is, and with each later one before it boots.
func (e *Experience) EachServer(setUp func(*Game)) {
	e.setUps = append(e.setUps, setUp)
	for _, g := range e.servers {
		setUp(g)
	}
}

func (e *Experience) open(place engine.Place, game *tree.Instance, privateID string) *Game {
	server := e.World.NewSideOf(engine.Server, place, game)
	server.PrivateServerID = privateID
	server.Live = true
	g := &Game{World: e.World, Server: server, Network: network.Open(server, core.SetTag), experience: e, place: game}
	e.servers = append(e.servers, g)
	for _, setUp := range e.setUps {
		setUp(g)
	}
	engine.Emit(server, engine.ServerStarted{Reserved: privateID != ""})
	return g
}

// StartServer starts a public server of a place, and its scripts. An empty name is the main place.
func (e *Experience) StartServer(name string) (*Game, error) {
	var names []string
	for _, place := range e.places {
		if place.Name == cmp.Or(name, engine.MainPlace) {
			return e.start(place, "")
		}
		names = append(names, place.Name)
	}
	return nil, fmt.Errorf("the game has no place named %q, only %s. Add a table [places.%s] with its project and PlaceId to rbxls.toml",
		name, strings.Join(names, ", "), name)
}

func (e *Experience) start(place engine.Place, privateID string) (*Game, error) {
	if len(e.servers) >= maxServers {
		return nil, fmt.Errorf("%d servers are running, which is the limit. Shut down those that are empty", maxServers)
	}
	game, err := place.Load()
	if err != nil {
		return nil, err
	}
	e.World.SeveralServers = true
	g := e.open(place, game, privateID)
	g.Boot()
	e.World.Drain()
	return g, nil
}

// Servers returns those that have not closed, oldest first. The slice stays as it is when they change.
func (e *Experience) Servers() []*Game { return slices.Clip(e.servers) }

// ServerNumbered returns the server with a ServerNumber, or nil if it has closed.
func (e *Experience) ServerNumbered(number int) *Game {
	at, found := slices.BinarySearchFunc(e.servers, number, func(g *Game, number int) int { return g.Server.ServerNumber - number })
	if !found {
		return nil
	}
	return e.servers[at]
}

// AddPlayer is Game.AddPlayer on the oldest public server of the main place that is running.
func (e *Experience) AddPlayer(who Identity) (*network.Client, error) {
	for _, g := range e.servers {
		if g.Running() && g.Server.Place.Name == engine.MainPlace && g.Server.PrivateServerID == "" {
			return g.AddPlayer(who)
		}
	}
	return nil, errors.New("the server has shut down, so no player can join. Start another with world:StartServer()")
}

// admit checks that a player may join a server, and gives them an id if they have none.
func (e *Experience) admit(who *Identity, g *Game) error {
	if who.UserID == 0 {
		who.UserID = players.FirstUserID
		for e.usedIDs[who.UserID] {
			who.UserID++
		}
	}
	switch {
	case who.Name == "":
		return errors.New("a player needs a name")
	case e.ClientNamed(who.Name) != nil:
		return fmt.Errorf("a player named %s is already in the game", who.Name)
	case e.ClientWithID(who.UserID) != nil:
		return fmt.Errorf("a player with the id %d is already in the game", who.UserID)
	}
	if err := web.CloudOf(e.World).CheckBan(*who, *g.Server.Place); err != nil {
		return err
	}
	e.usedIDs[who.UserID] = true
	return nil
}

// Clients returns those of the players on every server, by server and then by age.
func (e *Experience) Clients() (clients []*network.Client) {
	for _, g := range e.servers {
		clients = append(clients, g.Clients()...)
	}
	return clients
}

func (e *Experience) findClient(matches func(*network.Client) bool) *network.Client {
	for _, g := range e.servers {
		if at := slices.IndexFunc(g.Clients(), matches); at >= 0 {
			return g.Clients()[at]
		}
	}
	return nil
}

// ClientNamed returns the client of the player who joined by a name, or nil.
func (e *Experience) ClientNamed(name string) *network.Client {
	return e.findClient(func(c *network.Client) bool { return c.Side.Player == name })
}

// ClientWithID returns the client of the player with a UserId, or nil.
func (e *Experience) ClientWithID(id int64) *network.Client {
	return e.findClient(func(c *network.Client) bool { return engine.Get[int64](c.Player, "UserId") == id })
}

// PlaceWithID returns one of the game's places. Its error says how to add one.
func (e *Experience) PlaceWithID(id int64) (engine.Place, error) {
	var known []string
	for _, place := range e.places {
		if place.ID == id {
			return place, nil
		}
		known = append(known, fmt.Sprintf("%s (%d)", place.Name, place.ID))
	}
	return engine.Place{}, fmt.Errorf("the game has no place with the PlaceId %[1]d, only %[2]s. If that is the main place, write PlaceId = %[1]d in rbxls.toml. "+
		`If it is another, add a table [places.Name] there, with project = "name.project.json" and PlaceId = %[1]d`, id, strings.Join(known, ", "))
}
