package engine

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

// Context is whom a thread works for. Threads inherit it from their creator.
type Context struct {
	Side *Side
	// Script is nil for code that the host runs.
	Script   *Instance
	Security api.Security
	// Roams makes the functions of a module run as that module, on its side, when this context calls them.
	Roams bool

	globals *vm.Table
	actor   *Instance
	stopped bool
	cost    *ScriptTime
	era     int // of its side, when it was made
}

// NewContext returns a context with fresh globals. Code on the edit side is a plugin's.
func (s *Side) NewContext(script *Instance) *Context {
	c := &Context{Side: s, Script: script, era: s.era, globals: s.World.VM.NewEnvironment(s.builtins)}
	if script != nil {
		c.globals.SetField("script", script.Value())
	}
	if s.Role == Edit {
		c.Security = api.PluginSecurity
	}
	return c
}

// SetGlobal gives the context's code one more global.
func (c *Context) SetGlobal(name string, v vm.Value) { c.globals.SetField(name, v) }

// ContextOf returns a thread's context.
func ContextOf(t *vm.Thread) *Context {
	c := t.Host.(*Context)
	if c.Roams {
		return c.visiting(t)
	}
	return c
}

// Stopped reports whether the context's script was destroyed or disabled, or its side closed.
func (c *Context) Stopped() bool {
	return c.stopped || c.Side.closed || c.Script != nil && c.era != c.Side.era
}

// Trace keeps the context's globals and script alive.
func (c *Context) Trace(m *vm.Marker) {
	m.MarkTable(c.globals)
	m.Mark(c.Script.Value())
	m.Mark(c.actor.Value())
}

func (c *Context) newThread(body vm.Value) *vm.Thread {
	thread := c.Side.World.VM.NewThread(body)
	thread.Host, thread.Globals = c, c.globals
	return thread
}

// Spawn calls a function now, on a new thread. An error in it is logged.
func (c *Context) Spawn(body vm.Value, args ...vm.Value) {
	if !c.Side.closed {
		c.Side.World.resume(c.newThread(body), args...)
	}
}

// Require raises unless the context may do what needs this security.
func (c *Context) Require(needed api.Security, action, name string) {
	if needed > c.Security {
		c.Side.World.Fail("The current thread cannot %s '%s' (lacking capability %s)", action, name, needed)
	}
}
