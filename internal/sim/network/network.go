// Package network joins a server to its clients. It carries the server's changes,
// and whatever else is sent, in one order: each arrives in the first frame after
// the one it was sent in at which the delay that the world's Decider gave it has passed.
// Only unreliable and throttled remotes leave that order: see remote.go.
//
// The server queues each write, as it is made, for the clients that
// see the instance, so a frame costs what changed in it, times those clients.
// Only a join costs in proportion to the place.
//
// A side with no server has no network. For it lookups give nil, and nothing is sent.
package network

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Server is a server's end of the network.
type Server struct {
	Side *engine.Side
	// OnNote is called with what a remote lost. Without it, that is a warning.
	OnNote func(engine.Log)

	endpoint *endpoint
	setTag   TagSetter
	clients  []*Client
	inbox    queue
	// awaitingImages holds the instances that came into view in this frame.
	awaitingImages []*node
	// arrivals holds those that are still to be filled.
	arrivals []*arrival
	// clientMove is the move that the server is making for a client, which has made it already.
	clientMove clientMove
}

// TagSetter adds or removes a tag, and fires CollectionService's events.
type TagSetter func(i *engine.Instance, tag string, present bool)

// Client is one player's connection.
type Client struct {
	Server *Server
	Side   *engine.Side
	// Player is the server's instance.
	Player *engine.Instance

	// slot is the client's place in each instance's replicas. A later client may have it again.
	slot      int
	inbox     queue
	loaded    bool
	receiving bool
	moving    *engine.Instance // the replica that the server is giving a new parent
	// When the latest reliable message in each direction arrives.
	lastToServer, lastToClient engine.Ticks
	// streamed is the parts and models in Workspace that a server with a Streamer has sent.
	streamed map[*engine.Instance]bool
	remotes  remoteLimits
}

// endpoint is the state of a side that is on a network.
type endpoint struct {
	server   *Server
	client   *Client  // nil on the server
	streamer Streamer // nil unless the side is a server that streams
}

// connection is the state of a server's Player. Its client is nil once the player has left.
type connection struct{ client *Client }

// Open makes a side a server that clients can connect to.
func Open(side *engine.Side, setTag TagSetter) *Server {
	s := &Server{Side: side, setTag: setTag, endpoint: engine.SideState[endpoint](side)}
	s.endpoint.server = s
	side.AfterChange = s.replicate
	side.EachFrame(engine.Receive, engine.FrameTask{Busy: s.busy, Run: s.deliver})
	return s
}

// Trace keeps alive what is on its way.
func (e *endpoint) Trace(m *vm.Marker) {
	if e.client != nil {
		m.Mark(e.client.Player.Value())
		e.client.inbox.trace(m)
	} else if e.server != nil {
		e.server.inbox.trace(m)
	}
}

// Clients returns those that are connected, oldest first. The slice stays as it is when they change.
func (s *Server) Clients() []*Client { return s.clients }

// Connect attaches a new client's side. Messages wait for it from now on, and it has
// none of the server's instances until Load.
func (s *Server) Connect(side *engine.Side, player *engine.Instance) *Client {
	c := &Client{Server: s, Side: side, Player: player}
	for slices.ContainsFunc(s.clients, func(other *Client) bool { return other.slot == c.slot }) {
		c.slot++
	}
	s.clients = append(slices.Clip(s.clients), c)
	*engine.SideState[endpoint](side) = endpoint{server: s, client: c}
	engine.StateOf[connection](player).client = c
	return c
}

// Disconnect closes the client's side, and drops what is on its way to it and from it.
func (c *Client) Disconnect() {
	c.Side.Close()
	c.inbox = nil
	c.streamed = nil
	engine.StateOf[connection](c.Player).client = nil // a game may keep the Player for ever
	c.Server.clients = slices.DeleteFunc(slices.Clone(c.Server.clients), func(other *Client) bool { return other == c })
}

// Connected reports whether the client has not been disconnected.
func (c *Client) Connected() bool { return !c.Side.Closed() }

// LocalPlayer returns the client's own copy of its player.
func (c *Client) LocalPlayer() *engine.Instance { return c.replicaOf(c.Player) }

// ServerOf returns the server whose network a side is on, or nil.
func ServerOf(side *engine.Side) *Server { return engine.SideState[endpoint](side).server }

// ServerSide returns the side of ServerOf, or nil.
func ServerSide(side *engine.Side) *engine.Side {
	if s := ServerOf(side); s != nil {
		return s.Side
	}
	return nil
}

// ClientAt returns the client that a side is, or nil.
func ClientAt(side *engine.Side) *Client { return engine.SideState[endpoint](side).client }

// ClientOf returns the client of any side's Player, or nil if the player has left.
func ClientOf(player *engine.Instance) *Client {
	if player == nil {
		return nil
	}
	if link := engine.FindState[origin](player); link != nil {
		player = link.original
	}
	if found := engine.FindState[connection](player); found != nil && found.client != nil && found.client.Connected() {
		return found.client
	}
	return nil
}

// Receiving reports whether a side is a client that is taking on one of its server's changes.
func Receiving(side *engine.Side) bool {
	c := ClientAt(side)
	return c != nil && c.receiving
}

// Note reports something that a remote or a store lost, at the call that sent it.
func Note(side *engine.Side, message string, stack []vm.Frame) {
	if s := ServerOf(side); s != nil && s.OnNote != nil {
		line := side.Line(engine.LevelWarn, message, stack)
		line.Kind = engine.KindNote
		s.OnNote(line)
	} else {
		side.Advise(message, stack)
	}
}
