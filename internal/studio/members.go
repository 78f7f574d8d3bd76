package studio

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/rbxls/rbxls/internal/studio/wire"
)

// readFromHub reads from the hub until the connection or the bridge ends.
func (b *Bridge) readFromHub(conn *wire.Conn) {
	defer conn.Close()
	defer context.AfterFunc(b.ctx, conn.Close)()
	for {
		message, err := conn.Receive()
		if err != nil {
			break
		}
		if message.From == 0 {
			b.handleHubMessage(conn, message)
		} else if sender := b.peerAt(message.From); sender != nil {
			sender.receive(message)
		}
	}
	b.mu.Update(func() { b.drop(func(*peer) bool { return true }, errHubGone) })
}

func (b *Bridge) handleHubMessage(conn *wire.Conn, message wire.Message) {
	var member wire.Member
	var left wire.Left
	var refusal wire.Refusal
	switch {
	case message.Kind == wire.KindJoined && json.Unmarshal(message.Payload, &member) == nil:
		b.mu.Update(func() { b.add(conn, member) })
	case message.Kind == wire.KindLeft && json.Unmarshal(message.Payload, &left) == nil:
		var reason error
		if left.Oversize {
			reason = errOversize
		}
		b.mu.Update(func() { b.drop(func(r *peer) bool { return r.Address == left.Address }, reason) })
	case message.Kind == wire.KindProblem && json.Unmarshal(message.Payload, &refusal) == nil:
		b.report(pluginRefused(refusal.Reason))
	}
}

func (b *Bridge) peerAt(address wire.Address) *peer {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.peers, func(r *peer) bool { return r.Address == address }); i >= 0 {
		return b.peers[i]
	}
	return nil
}

// add and drop run under the lock.
func (b *Bridge) add(conn *wire.Conn, member wire.Member) {
	if !member.IsStudio() {
		b.peers = append(b.peers, newPeer(conn, member, b.claimHandler, b.report))
		return
	}
	b.serial++
	session := newSession(conn, member, b.serial, b.report)
	b.serveLock(session)
	b.peers = append(b.peers, session.peer)
	b.sessions = append(b.sessions, session)
	b.problems = nil
	if session.Outdated() {
		b.addProblem(errOtherPlugin)
	}
}

// drop disconnects peers. A nil reason means that they left.
func (b *Bridge) drop(isGone func(*peer) bool, reason error) {
	b.sessions = slices.DeleteFunc(b.sessions, func(s *Session) bool { return isGone(s.peer) })
	b.peers = slices.DeleteFunc(b.peers, func(r *peer) bool {
		switch {
		case !isGone(r):
			return false
		case reason != nil:
			r.end(reason)
		case r.IsStudio():
			r.end(errStudioGone)
		default:
			r.end(errProcessGone)
		}
		return true
	})
}
