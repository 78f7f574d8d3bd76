// Package hub is the server that forwards messages between one user's plugin copies and rbxls processes, its members. A
// member connects by WebSocket or by HTTP polling, proves that it has the user's secret, and gets an address. The hub
// stores nothing except who is connected, so any process can host the next one when this one's host exits.
package hub

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/studio/wire"
)

// Host is the only address on which a hub listens.
const Host = "127.0.0.1"

const (
	// maxLinks limits the connections that programs can hold open without finishing a handshake.
	maxLinks = 256
	// shutdownTimeout is how long Close waits for the last replies to polls.
	shutdownTimeout = 200 * time.Millisecond
)

// Hub is a listening hub.
type Hub struct {
	key      wire.Key
	started  time.Time
	listener net.Listener
	server   *http.Server
	running  sync.WaitGroup

	mu          sync.Mutex
	closed      bool
	conns       map[*wire.Conn]bool
	members     []*member // oldest first
	lastAddress wire.Address
	polls       map[string]*pollLink
}

type member struct {
	wire.Member
	conn *wire.Conn
}

// Listen starts a hub, unless the port is taken.
func Listen(key wire.Key) (*Hub, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort(Host, strconv.Itoa(key.Port)))
	if err != nil {
		return nil, err
	}
	h := &Hub{key: key, started: time.Now(), listener: listener, conns: map[*wire.Conn]bool{}, polls: map[string]*pollLink{}}
	h.server = &http.Server{Handler: h.routes(), ReadHeaderTimeout: wire.HandshakeTimeout, IdleTimeout: time.Minute}
	h.running.Go(func() { _ = h.server.Serve(listener) }) // ends only with Close
	return h, nil
}

// Close frees the port first, so that a member can take it as soon as it is disconnected.
func (h *Hub) Close() {
	h.listener.Close()
	h.mu.Lock()
	h.closed = true
	var closing sync.WaitGroup
	for conn := range h.conns {
		closing.Go(conn.Close)
	}
	h.mu.Unlock()
	closing.Wait()

	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	_ = h.server.Shutdown(ctx)
	h.server.Close()
	h.running.Wait()
}

// accept serves a link until it ends, and reports whether there was room for it.
func (h *Hub) accept(link wire.Link) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed || len(h.conns) >= maxLinks {
		link.Abort()
		return false
	}
	conn := wire.NewConn(link)
	h.conns[conn] = true
	h.running.Go(func() {
		h.serve(conn)
		conn.Close()
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.conns, conn)
	})
	return true
}

func (h *Hub) serve(conn *wire.Conn) {
	identity, err := conn.Accept(h.key)
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok && refusal.Plugin {
		h.sendToProcesses(wire.Control(wire.KindProblem, refusal))
	}
	if err != nil {
		return
	}
	m := &member{identity, conn}
	h.join(m)
	for {
		message, err := conn.Receive()
		if err != nil {
			h.mu.Lock()
			h.remove(m, errors.Is(err, wire.ErrTooLong))
			h.mu.Unlock()
			return
		}
		h.forward(m, message)
	}
}

func (h *Hub) join(joining *member) {
	h.mu.Lock()
	defer h.mu.Unlock()
	// A member can reconnect before its old link is known to be dead.
	if i := slices.IndexFunc(h.members, func(m *member) bool { return m.ID == joining.ID }); i >= 0 {
		h.running.Go(h.members[i].conn.Close)
		h.remove(h.members[i], false)
	}
	h.lastAddress++
	joining.Address = h.lastAddress
	welcome := wire.Welcome{Address: joining.Address, Members: []wire.Member{}, Age: time.Since(h.started).Seconds()}
	for _, m := range h.members {
		if m.canReach(joining) {
			m.conn.Send(wire.Control(wire.KindJoined, joining.Member))
			welcome.Members = append(welcome.Members, m.Member)
		}
	}
	h.members = append(h.members, joining)
	joining.conn.Send(wire.Control(wire.KindWelcome, welcome))
}

func (h *Hub) remove(leaving *member, oversize bool) {
	i := slices.Index(h.members, leaving)
	if i < 0 {
		return
	}
	h.members = slices.Delete(h.members, i, i+1)
	for _, m := range h.members {
		if m.canReach(leaving) {
			m.conn.Send(wire.Control(wire.KindLeft, wire.Left{Member: wire.Member{Address: leaving.Address, ID: leaving.ID}, Oversize: oversize}))
		}
	}
}

// canReach reports whether two members may talk. Two plugin copies may not.
func (m *member) canReach(other *member) bool {
	return !m.IsStudio() || !other.IsStudio()
}

// forward drops a message whose receiver has left, since the sender is about to get a KindLeft.
func (h *Hub) forward(sender *member, message wire.Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range h.members {
		if m.Address == message.To && m.canReach(sender) {
			message.To = 0
			message.From = sender.Address
			m.conn.Send(message)
			return
		}
	}
}

func (h *Hub) sendToProcesses(message wire.Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range h.members {
		if !m.IsStudio() {
			m.conn.Send(message)
		}
	}
}
