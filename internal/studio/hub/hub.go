// Package hub passes messages between the plugin copies and rbxls processes of
// one user. It keeps nothing but who is connected, so any process can take its
// place when the one that hosts it exits.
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
	// maxLinks bounds what programs that never finish a handshake can hold.
	maxLinks = 256
	// shutdownGrace is how long the last replies to polls get to leave.
	shutdownGrace = 200 * time.Millisecond
)

// Hub is a listening hub.
type Hub struct {
	key      wire.Key
	began    time.Time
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
	h := &Hub{key: key, began: time.Now(), listener: listener, conns: map[*wire.Conn]bool{}, polls: map[string]*pollLink{}}
	h.server = &http.Server{Handler: h.routes(), ReadHeaderTimeout: wire.HandshakeTimeout, IdleTimeout: time.Minute}
	h.running.Go(func() { _ = h.server.Serve(listener) }) // ends only with Close
	return h, nil
}

// Close frees the port first, so that it is there to take when members notice.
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

	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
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
	identity, err := conn.Admit(h.key)
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok && refusal.Plugin {
		h.tellProcesses(wire.Control(wire.KindProblem, refusal))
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

func (h *Hub) join(newcomer *member) {
	h.mu.Lock()
	defer h.mu.Unlock()
	// A member can be back before its last link is known to be dead.
	if i := slices.IndexFunc(h.members, func(m *member) bool { return m.ID == newcomer.ID }); i >= 0 {
		h.running.Go(h.members[i].conn.Close)
		h.remove(h.members[i], false)
	}
	h.lastAddress++
	newcomer.Address = h.lastAddress
	welcome := wire.Welcome{Address: newcomer.Address, Members: []wire.Member{}, Age: time.Since(h.began).Seconds()}
	for _, m := range h.members {
		if m.knows(newcomer) {
			m.conn.Send(wire.Control(wire.KindJoined, newcomer.Member))
			welcome.Members = append(welcome.Members, m.Member)
		}
	}
	h.members = append(h.members, newcomer)
	newcomer.conn.Send(wire.Control(wire.KindWelcome, welcome))
}

func (h *Hub) remove(leaver *member, oversize bool) {
	i := slices.Index(h.members, leaver)
	if i < 0 {
		return
	}
	h.members = slices.Delete(h.members, i, i+1)
	for _, m := range h.members {
		if m.knows(leaver) {
			m.conn.Send(wire.Control(wire.KindLeft, wire.Left{Member: wire.Member{Address: leaver.Address, ID: leaver.ID}, Oversize: oversize}))
		}
	}
}

// knows reports whether two members may talk. Plugin copies do not meet here.
func (m *member) knows(other *member) bool {
	return !m.IsStudio() || !other.IsStudio()
}

// forward drops a message whose receiver has left: the sender is about to hear of that.
func (h *Hub) forward(sender *member, message wire.Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range h.members {
		if m.Address == message.To && m.knows(sender) {
			message.To, message.From = 0, sender.Address
			m.conn.Send(message)
			return
		}
	}
}

func (h *Hub) tellProcesses(message wire.Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range h.members {
		if !m.IsStudio() {
			m.conn.Send(message)
		}
	}
}
