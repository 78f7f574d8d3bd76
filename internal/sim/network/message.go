package network

import (
	"slices"
	"sort"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// message is something to do at the other end. Several clients may share one.
type message struct {
	frame int64 // in which it was sent
	cause engine.RecordID
	// run is given the client that gets the message, or that sent it.
	run   func(*Client)
	holds []vm.Value
	// bytes is the memory that it takes for each client, with that of the instances that it will make there.
	bytes int
}

// delivery is a message on its way to or from one client.
type delivery struct {
	*message
	client *Client
	due    engine.Ticks
}

const messageSize = int(unsafe.Sizeof(message{})) + 64 // and its closure

func (d delivery) arrive() {
	d.client.Side.World.CausedBy(d.cause, func() { d.run(d.client) })
}

type queue []delivery

func (q queue) trace(m *vm.Marker) {
	for _, each := range q {
		m.Count(each.bytes)
		m.MarkAll(each.holds)
	}
}

// deliverDue delivers messages until it meets one that has not arrived.
func (q *queue) deliverDue(w *engine.World) {
	for len(*q) > 0 && !w.Halted() {
		first := (*q)[0]
		if first.frame == w.Frames() || first.due > w.Now() {
			return
		}
		(*q)[0] = delivery{}
		*q = (*q)[1:]
		if first.client.Connected() {
			first.arrive()
		}
	}
}

func (s *Server) newMessage(run func(*Client), holds []vm.Value) *message {
	w := s.Side.World
	return &message{frame: w.Frames(), cause: w.Cause(), run: run, holds: slices.Clone(holds), bytes: messageSize}
}

// add keeps the queue sorted by time, so that a slow message holds up only those that must follow it.
func (q *queue) add(d delivery) {
	d.client.Side.World.VM.Charge(d.bytes)
	at := len(*q)
	if at > 0 && (*q)[at-1].due > d.due {
		at = sort.Search(at, func(n int) bool { return (*q)[n].due > d.due })
	}
	*q = slices.Insert(*q, at, d)
}

// arrivalTime is when a message that is sent now would arrive, if nothing were ahead of it.
func arrivalTime(from, to *engine.Side) engine.Ticks {
	return from.World.Now() + from.World.Decider.MessageDelay(from, to)
}

func (s *Server) sendTo(c *Client, m *message) {
	c.lastToClient = max(c.lastToClient, arrivalTime(s.Side, c.Side))
	c.inbox.add(delivery{m, c, c.lastToClient})
}

// nextToServer returns when the client's next reliable message arrives.
func (c *Client) nextToServer() engine.Ticks {
	c.lastToServer = max(c.lastToServer, arrivalTime(c.Side, c.Server.Side))
	return c.lastToServer
}

func (s *Server) busy() bool {
	return len(s.inbox) > 0 || len(s.awaitingImages) > 0 || slices.ContainsFunc(s.clients, func(c *Client) bool { return len(c.inbox) > 0 })
}

// deliver gives a client all that has arrived before any deferred work runs, so
// that a script which starts or wakes sees the whole of a frame's changes.
func (s *Server) deliver(float64) {
	w := s.Side.World
	s.takeImages()
	s.inbox.deliverDue(w)
	w.Drain()
	for _, c := range s.clients {
		c.inbox.deliverDue(w)
		w.Drain()
	}
}

// Flush gives the server at once what the client has sent, as before an orderly leave.
func (c *Client) Flush() {
	var sent queue
	c.Server.inbox = slices.DeleteFunc(c.Server.inbox, func(each delivery) bool {
		if each.client == c {
			sent = append(sent, each)
		}
		return each.client == c
	})
	for _, each := range sent {
		each.arrive()
	}
	c.Side.World.Drain()
}

// CatchUp gives the client at once what the server has sent.
func (c *Client) CatchUp() {
	c.Server.takeImages()
	sent := c.inbox
	c.inbox = nil
	for _, each := range sent {
		each.arrive()
	}
	c.Side.World.Drain()
}

// ToServer calls run on a client's server, with the server's copy of the client's
// player. It keeps holds alive until then, and reports whether anything was sent.
func ToServer(from *engine.Side, run func(player *engine.Instance), holds ...vm.Value) bool {
	c := ClientAt(from)
	if c == nil || !c.Connected() {
		return false
	}
	m := c.Server.newMessage(func(c *Client) { run(c.Player) }, holds)
	c.Server.inbox.add(delivery{m, c, c.nextToServer()})
	return true
}

// ToClient calls run on a player's client. It keeps holds alive until then.
func ToClient(player *engine.Instance, run func(client *engine.Side), holds ...vm.Value) {
	if c := ClientOf(player); c != nil {
		c.Server.sendTo(c, c.Server.newMessage(func(c *Client) { run(c.Side) }, holds))
	}
}

// ToReplicas calls run on each client that sees one of the server's instances, with
// that client's replica. It keeps holds alive until then.
func ToReplicas(i *engine.Instance, run func(replica *engine.Instance), holds ...vm.Value) {
	ToViewers(i, func(c *Client) {
		if replica := c.presentReplica(i); replica != nil {
			run(replica)
		}
	}, holds...)
}

// ToViewers is ToReplicas for a caller that may not need the replica, which the client may also lack.
func ToViewers(i *engine.Instance, run func(*Client), holds ...vm.Value) {
	s := ServerOf(i.Side())
	if s == nil || s.Side != i.Side() {
		return
	}
	viewers := visibilityOf(i)
	shared := s.newMessage(run, append(slices.Clip(holds), i.Value()))
	for _, c := range s.clients {
		if viewers.includes(c) {
			s.sendTo(c, shared)
		}
	}
}
