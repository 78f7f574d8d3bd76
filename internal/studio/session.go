package studio

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/studio/wire"
	"github.com/rbxls/rbxls/plugin"
)

// Role is the DataModel in which a copy of the plugin runs.
type Role string

const (
	Edit   Role = "edit"
	Server Role = "server"
	Client Role = "client"
)

// Info is what a plugin copy reported about itself when it connected.
type Info struct {
	ID         string `json:"id"` // the same until the place is closed or the plugin reloaded
	Role       Role   `json:"role"`
	PlaceName  string `json:"placeName"`
	PlaceID    int64  `json:"placeId"`
	GameID     int64  `json:"gameId"`
	UserID     int64  `json:"userId"`
	TeamCreate bool   `json:"teamCreate"`
	Headless   bool   `json:"headless"`
	Transport  string `json:"transport"` // "websocket" or "polling"
	Build      string `json:"build"`     // see plugin.StudioBuild
	// Window is, in a playtest, the ID of its edit copy. It is empty if Studio did not connect the two.
	Window string `json:"window"`
	// Launch is the mark of a place on which rbxls started Studio.
	Launch string `json:"launch"`
}

// Session is one connection of one plugin copy. Within it, nothing is lost,
// repeated or reordered. When the plugin reconnects, that is a new Session.
type Session struct {
	peer     *peer
	info     Info
	serial   int
	handlers sync.Map // by method
}

func newSession(conn *wire.Conn, member wire.Member, serial int, report func(error)) *Session {
	s := &Session{serial: serial}
	_ = decode(member.Studio, &s.info) // a field of the wrong type stays zero
	s.info.ID = member.ID
	s.peer = newPeer(conn, member, func(header wire.Header) Handler {
		stored, _ := s.handlers.Load(header.Method)
		handler, _ := stored.(Handler)
		return handler
	}, report)
	return s
}

// Info describes the plugin copy and its place.
func (s *Session) Info() Info { return s.info }

// Outdated reports whether the plugin differs from the one that this build would install.
func (s *Session) Outdated() bool { return s.info.Build != plugin.StudioBuild() }

// Context ends with the session.
func (s *Session) Context() context.Context { return s.peer.ctx }

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.peer.ctx.Done() }

// Call runs a method in the plugin, and decodes its answer into result unless that is nil.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	return s.peer.call(ctx, wire.Header{Method: method}, params, result)
}

// Notify queues a message that gets no answer.
func (s *Session) Notify(method string, params any) error {
	return s.peer.send(wire.Header{Kind: wire.KindNotify, Method: method}, params)
}

// Handle sets the handler for a method that this session calls. A nil handler removes it.
func (s *Session) Handle(method string, handler Handler) {
	s.handlers.Store(method, handler)
}

// Sessions lists the connected plugin copies, oldest first.
func (b *Bridge) Sessions() []*Session {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.sessions)
}

// Watch yields the present sessions, then each new one, until ctx or the bridge ends.
func (b *Bridge) Watch(ctx context.Context) iter.Seq[*Session] {
	return watchList(ctx, b, &b.sessions, func(s *Session) int { return s.serial })
}

// maxConnectTime is the longest that a plugin takes to find a new hub: its slowest retry, and a handshake.
const maxConnectTime = 1500 * time.Millisecond

// WaitForWindows waits until every open Studio window has had time to connect, so that Sessions
// lists them all. It returns at once unless the hub has just started.
func (b *Bridge) WaitForWindows(ctx context.Context) error {
	b.mu.Lock()
	deadline := b.hubStarted.Add(maxConnectTime)
	b.mu.Unlock()
	select {
	case <-time.After(time.Until(deadline)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Wait returns the first session that matches. When ctx ends first, the error
// gives the likeliest cause.
func (b *Bridge) Wait(ctx context.Context, matches func(Info) bool) (*Session, error) {
	for session := range b.Watch(ctx) {
		if matches(session.info) {
			return session, nil
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case len(b.sessions) > 0:
		return nil, &Error{
			Message: fmt.Sprintf("Studio has %q open, which is not the place that is needed", b.sessions[0].info.PlaceName),
			Fix:     "Open this project's place in Studio.",
		}
	case len(b.problems) > 0:
		return nil, b.problems[len(b.problems)-1].err
	}
	return nil, &Error{
		Code:    codeNoStudio,
		Message: fmt.Sprintf("no Studio is connected on port %d", b.key.Port),
		Fix:     "Run `rbxls plugin install` once and open a place in Studio, or start `rbxls studio --headless`.",
	}
}
