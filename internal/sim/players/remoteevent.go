package players

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

const (
	// maxQueuedEvents is how many a RemoteEvent keeps while nothing listens.
	maxQueuedEvents    = 256
	maxUnreliableBytes = 1000
)

func defineRemoteEvents(c *engine.Catalog) {
	c.DefineEach([]string{"RemoteEvent", "UnreliableRemoteEvent"}, engine.Model{Members: engine.Members{
		"FireServer":     member.Limited(member.Action(fireServer), "inert in edit mode"),
		"FireClient":     member.Action(fireClient),
		"FireAllClients": member.Action(fireAllClients),
		"OnServerEvent":  remoteSignal("OnServerEvent", engine.Server),
		"OnClientEvent":  remoteSignal("OnClientEvent", engine.Client),
	}})
}

// requireRole raises on the wrong side. Studio in edit mode counts as both.
func requireRole(side *engine.Side, role engine.Role, format string) {
	if side.Role != role && side.Role != engine.Edit {
		side.World.Fail(format, role)
	}
}

func playerArg(c engine.Call, method string) *engine.Instance {
	player := c.Instance(1)
	if !player.IsA("Player") {
		c.World.Fail("%s: player argument must be a Player object", method)
	}
	return player
}

// beginSending records a call, and notes a remote that the other end will never have.
func beginSending(c engine.Call) *packer {
	remote, side := c.Self, c.Self.Side()
	p, server := newPacker(side), network.ServerOf(side)
	if server == nil {
		return p
	}
	p.cause = engine.Emit(side, engine.RemoteSent{Remote: remote})
	if side.Role == engine.Client && !network.IsReplica(remote) || side.Role == engine.Server && remote.InGame() && !network.Replicates(remote) {
		p.note("unseen remote: the %s cannot see %s, so nothing arrives", p.receiver(), remote.FullName())
	}
	return p
}

// fits reports whether a remote carries a payload of this size.
func (p *packer) fits(remote *engine.Instance, sent *payload) bool {
	if !remote.IsA("UnreliableRemoteEvent") {
		return true
	}
	size := wireSize(p.World, sent.values.Value())
	if size > maxUnreliableBytes {
		p.note("payload too large: %s drops about %d bytes, since it carries at most %d", remote.FullName(), size, maxUnreliableBytes)
	}
	return size <= maxUnreliableBytes
}

func fireServer(c engine.Call) {
	side := c.Self.Side()
	requireRole(side, engine.Client, "FireServer can only be called from the %s")
	p := beginSending(c)
	sent, original := p.pack(c.Args(), nil), network.Counterpart(c.Self, network.ServerSide(side))
	if p.fits(c.Self, sent) && original != nil && network.ClientAt(side) != nil {
		p.sendToServer(original, sent, receiveEvent)
	}
	p.report(c.Thread.Stack)
	if network.ServerOf(side) == nil {
		c.World.NoteInert(c.Self.ClassName() + ".FireServer")
	}
}

func fireClient(c engine.Call) {
	requireRole(c.Self.Side(), engine.Server, "FireClient can only be called from the %s")
	var clients []*network.Client
	if client := network.ClientOf(playerArg(c, "FireClient")); client != nil {
		clients = append(clients, client)
	}
	fireClients(c, clients, c.Args()[1:])
}

func fireAllClients(c engine.Call) {
	requireRole(c.Self.Side(), engine.Server, "FireAllClients can only be called from the %s")
	var clients []*network.Client
	if server := network.ServerOf(c.Self.Side()); server != nil {
		clients = server.Clients()
	}
	fireClients(c, clients, c.Args())
}

func fireClients(c engine.Call, clients []*network.Client, args []vm.Value) {
	p := beginSending(c)
	if len(clients) == 0 {
		p.fits(c.Self, p.pack(args, nil))
	}
	for _, client := range clients {
		if sent := p.pack(args, client); p.fits(c.Self, sent) {
			p.sendToClient(c.Self, client, sent, receiveEvent)
		}
	}
	p.report(c.Thread.Stack)
}

// observe reports that a payload is sent.
func (p *packer) observe(remote *engine.Instance, sent *payload) {
	p.from.ObserveSent(remote, func() int { return wireSize(p.World, sent.values.Value()) })
}

// receiver is what a side does with the arguments that reach its copy of a remote.
type receiver func(remote *engine.Instance, args []vm.Value)

func (receive receiver) recordAndCall(remote *engine.Instance, args []vm.Value) {
	received := engine.Emit(remote.Side(), engine.RemoteReceived{Remote: remote, Args: args})
	remote.World().CausedBy(received, func() { receive(remote, args) })
}

// sendToServer calls receive with the server's remote, and with the player before the arguments.
func (p *packer) sendToServer(remote *engine.Instance, sent *payload, receive receiver, holds ...vm.Value) {
	p.observe(remote, sent)
	p.from.World.CausedBy(p.cause, func() {
		throttleBegan := network.ClientAt(p.from).RemoteToServer(remote, func(player *engine.Instance) {
			receive.recordAndCall(remote, append([]vm.Value{player.Value()}, sent.open(remote.Side())...))
		}, append(holds, remote.Value(), sent.values.Value())...)
		if throttleBegan {
			p.noteThrottle(remote)
		}
	})
}

func (p *packer) noteThrottle(remote *engine.Instance) {
	outcome := "arrives late"
	if remote.IsA("UnreliableRemoteEvent") {
		outcome = "is dropped"
	}
	p.note("throttled: a client may fire about %d %ss a second, so %s %s", network.EventsPerSecond, remote.ClassName(), remote.FullName(), outcome)
}

// sendToClient calls receive with the client's replica of a remote, if it has one by then.
func (p *packer) sendToClient(remote *engine.Instance, client *network.Client, sent *payload, receive receiver) {
	p.observe(remote, sent)
	p.from.World.CausedBy(p.cause, func() {
		client.RemoteToClient(remote, func(side *engine.Side) {
			if replica := network.Counterpart(remote, side); replica != nil {
				receive.recordAndCall(replica, sent.open(side))
			}
		}, remote.Value(), sent.values.Value())
	})
}

// eventQueue is the state of a RemoteEvent: the arguments that nothing has listened for yet.
type eventQueue [][]vm.Value

func (queue *eventQueue) Trace(m *vm.Marker) {
	for _, args := range *queue {
		m.MarkAll(args)
	}
}

func receivingEvent(side *engine.Side) string {
	if side.Role == engine.Client {
		return "OnClientEvent"
	}
	return "OnServerEvent"
}

func receiveEvent(remote *engine.Instance, args []vm.Value) {
	event := receivingEvent(remote.Side())
	signal, queue := remote.Event(event), engine.StateOf[eventQueue](remote)
	discard := func(level engine.Level) {
		remote.Side().LogAt(level, fmt.Sprintf("Remote event invocation discarded for %s; did you forget to implement %s?", remote.FullName(), event), nil)
	}
	switch {
	case signal.HasListeners() && len(*queue) == 0:
		signal.Fire(args...)
	case remote.Destroyed():
	case remote.IsA("UnreliableRemoteEvent"):
		discard(engine.LevelWarn)
	case len(*queue) >= maxQueuedEvents && !signal.HasListeners():
		discard(engine.LevelError)
	default:
		*queue = append(*queue, args)
	}
}

func remoteSignal(event string, role engine.Role) engine.Behaviour {
	return engine.Behaviour{Listen: func(remote *engine.Instance, _ bool) {
		requireRole(remote.Side(), role, event+" can only be used on the %s")
		if queue := engine.StateOf[eventQueue](remote); len(*queue) > 0 {
			remote.World().Later(func() { queue.release(remote.Event(event), remote.World()) }, remote.Value())
		}
	}}
}

// release lets each event's handlers run before the next, since a Once or a Wait takes only one.
func (queue *eventQueue) release(signal *engine.Signal, w *engine.World) {
	for len(*queue) > 0 && signal.HasListeners() {
		args := (*queue)[0]
		*queue = (*queue)[1:]
		signal.Fire(args...)
		w.Drain()
	}
}
