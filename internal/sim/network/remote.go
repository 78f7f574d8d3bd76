package network

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// EventsPerSecond is Roblox's limit on what one client fires, shared by all the remote events of a class.
const EventsPerSecond = 500

// throttle lets a second's worth of events through at once, and then one at a time.
type throttle struct {
	// usedUntil is the time up to which the events so far have used the allowance.
	usedUntil engine.Ticks
	// warned lasts until the whole allowance is back.
	warned bool
}

// admit returns when the next event may leave, and whether it is the first of a burst that has to wait.
func (t *throttle) admit(now engine.Ticks) (leaves engine.Ticks, began bool) {
	second := engine.TicksOf(1)
	if t.usedUntil <= now {
		*t = throttle{usedUntil: now}
	}
	leaves = max(now, t.usedUntil+second/EventsPerSecond-second)
	began = leaves > now && !t.warned
	t.warned = t.warned || began
	return leaves, began
}

// count uses up one event's share.
func (t *throttle) count() { t.usedUntil += engine.TicksOf(1) / EventsPerSecond }

// remoteLimits is the state of what one client sends through remotes.
type remoteLimits struct {
	reliable, unreliable throttle
	// last is when its latest reliable remote arrives. Later ones wait for that, and a character's moves do not.
	last engine.Ticks
}

func isUnreliable(remote *engine.Instance) bool { return remote.IsA("UnreliableRemoteEvent") }

// RemoteToServer is ToServer for a call of a remote. Past the limit a RemoteEvent waits,
// and an UnreliableRemoteEvent is dropped. It reports whether this is the first of a burst to do so.
func (c *Client) RemoteToServer(remote *engine.Instance, run func(player *engine.Instance), holds ...vm.Value) (throttleBegan bool) {
	if !c.Connected() {
		return false
	}
	w, s, limits := c.Side.World, c.Server, &c.remotes
	var leaves, due engine.Ticks
	switch {
	case isUnreliable(remote):
		leaves, throttleBegan = limits.unreliable.admit(w.Now())
		if leaves > w.Now() {
			return throttleBegan
		}
		limits.unreliable.count()
		if w.Decider.MessageLost(c.Side, s.Side) {
			return false
		}
		due = arrivalTime(c.Side, s.Side)
	case remote.IsA("RemoteEvent"):
		leaves, throttleBegan = limits.reliable.admit(w.Now())
		limits.reliable.count()
		limits.last = max(limits.last, c.nextToServer()+leaves-w.Now())
		due = limits.last
	default:
		limits.last = max(limits.last, c.nextToServer())
		due = limits.last
	}
	s.inbox.add(delivery{s.newMessage(func(c *Client) { run(c.Player) }, holds), c, due})
	return throttleBegan
}

// RemoteToClient is ToClient for a call of a remote.
func (c *Client) RemoteToClient(remote *engine.Instance, run func(client *engine.Side), holds ...vm.Value) {
	s := c.Server
	if !isUnreliable(remote) {
		ToClient(c.Player, run, holds...)
	} else if !s.Side.World.Decider.MessageLost(s.Side, c.Side) {
		c.inbox.add(delivery{s.newMessage(func(c *Client) { run(c.Side) }, holds), c, arrivalTime(s.Side, c.Side)})
	}
}
