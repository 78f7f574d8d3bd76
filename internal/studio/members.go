package studio

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/rbxls/rbxls/internal/studio/wire"
)

// listen reads from the hub until the connection or the bridge ends.
func (b *Bridge) listen(conn *wire.Conn) {
	defer conn.Close()
	defer context.AfterFunc(b.ctx, conn.Close)()
	for {
		message, err := conn.Receive()
		if err != nil {
			break
		}
		if message.From == 0 {
			b.hearHub(conn, message)
		} else if sender := b.remoteAt(message.From); sender != nil {
			sender.receive(message)
		}
	}
	b.mu.Update(func() { b.drop(func(*remote) bool { return true }, errHubGone) })
}

func (b *Bridge) hearHub(conn *wire.Conn, message wire.Message) {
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
		b.mu.Update(func() { b.drop(func(r *remote) bool { return r.Address == left.Address }, reason) })
	case message.Kind == wire.KindProblem && json.Unmarshal(message.Payload, &refusal) == nil:
		b.report(pluginRefused(refusal.Reason))
	}
}

func (b *Bridge) remoteAt(address wire.Address) *remote {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.remotes, func(r *remote) bool { return r.Address == address }); i >= 0 {
		return b.remotes[i]
	}
	return nil
}

// add and drop run under the lock.
func (b *Bridge) add(conn *wire.Conn, member wire.Member) {
	if !member.IsStudio() {
		b.remotes = append(b.remotes, newRemote(conn, member, b.claimHandler, b.report))
		return
	}
	b.serial++
	session := newSession(conn, member, b.serial, b.report)
	b.serveLock(session)
	b.remotes, b.sessions = append(b.remotes, session.remote), append(b.sessions, session)
	b.problems = nil
	if session.Outdated() {
		b.addProblem(errOtherPlugin)
	}
}

// drop ends remotes, for the reason given or else because they left.
func (b *Bridge) drop(isGone func(*remote) bool, reason error) {
	b.sessions = slices.DeleteFunc(b.sessions, func(s *Session) bool { return isGone(s.remote) })
	b.remotes = slices.DeleteFunc(b.remotes, func(r *remote) bool {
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
