package engine

import (
	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Connection is a handler of a signal, or a thread that waits for it.
type Connection struct {
	signal         *Signal
	previous, next *Connection
	context        *Context
	userdata       *vm.Userdata
	handler        vm.Value
	waiter         Waiter
	calls          int
	once           bool
	parallel       bool // the handler runs in the parallel phase
	connected      bool
	dropped        bool // calls that are already queued do not run either
}

const connectionSize = 96

// Trace keeps the handler or the waiting thread alive.
func (c *Connection) Trace(m *vm.Marker) {
	m.Count(connectionSize)
	if !c.dropped {
		m.Mark(c.handler)
		c.waiter.Trace(m)
		c.context.Trace(m)
	}
}

// IsLive reports whether the handler would run if its signal fired.
func (c *Connection) IsLive() bool { return c.connected && !c.isStale() }

// Handler returns the function that is connected.
func (c *Connection) Handler() vm.Value { return c.handler }

// Event returns the instance whose event is listened to, and that event's name.
func (c *Connection) Event() (owner *Instance, name string) { return c.signal.owner, c.signal.name }

// Calls counts how often the handler has been called.
func (c *Connection) Calls() int { return c.calls }

func (c *Connection) isStale() bool {
	return c.context.Stopped() || c.waiter.thread != nil && !c.context.Side.World.Awaits(c.waiter)
}

func (c *Connection) unlink() {
	if !c.connected {
		return
	}
	if c.previous == nil {
		c.signal.first = c.next
	} else {
		c.previous.next = c.next
	}
	if c.next == nil {
		c.signal.last = c.previous
	} else {
		c.next.previous = c.previous
	}
	c.connected = false
	c.previous = nil
	c.next = nil
}

func (c *Connection) disconnect() {
	c.unlink()
	c.dropped = true
	c.handler = vm.Nil
	c.waiter = Waiter{}
}

func (c *Connection) invoke(args []vm.Value) {
	if c.dropped || c.isStale() {
		c.disconnect()
		return
	}
	c.calls++
	handler, waiter := c.handler, c.waiter
	if c.once {
		c.disconnect()
	}
	if waiter.thread != nil {
		c.context.Side.World.Wake(waiter, args...)
	} else {
		c.context.Spawn(handler, args...)
	}
}

func (w *World) newConnectionType() *vm.UserType {
	disconnect := func(t *vm.Thread) vm.Result {
		c := dataOf[Connection](t.Arg(1))
		if c == nil {
			w.Fail("invalid argument #1 to 'Disconnect' (RBXScriptConnection expected, got %s)", w.VM.TypeName(t.Arg(1)))
		}
		w.requireSerial("Connection", "Disconnect")
		c.disconnect()
		return t.Return()
	}
	of := w.newUserType("RBXScriptConnection", func(any) string { return "Connection" })
	method := w.indexMethods(of, lib.Functions{{"Disconnect", disconnect}, {"disconnect", disconnect}})
	of.Index = func(t *vm.Thread, self *vm.Userdata, key vm.Value) vm.Value {
		if name, _ := key.AsString(); name == "Connected" || name == "connected" {
			c := self.Data.(*Connection)
			return vm.Bool(c.connected && !c.isStale())
		}
		return method(t, self, key)
	}
	return of
}
