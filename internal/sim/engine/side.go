package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Role is what a side is.
type Role string

// The roles. Edit is Studio outside a playtest.
const (
	Edit   Role = "edit"
	Server Role = "server"
	Client Role = "client"
)

// SignalBehavior tells when event handlers run.
type SignalBehavior string

// The values of Enum.SignalBehavior.
const (
	AsInPlace        SignalBehavior = "" // as Workspace.SignalBehavior says
	Immediate        SignalBehavior = "immediate"
	Deferred         SignalBehavior = "deferred"
	AncestryDeferred SignalBehavior = "ancestry"
)

// Side is one DataModel, with its own modules and globals.
type Side struct {
	World *World
	Role  Role
	// Player is the name of a client's player.
	Player string
	Game   *Instance
	// Live tells that the side is set up, so scripts that arrive from now on start.
	Live bool
	// OnLog and OnError are for the services that pass the console on to scripts.
	OnLog   func(level Level, message string, context vm.Value)
	OnError func(message string, stack []vm.Frame, script *Instance)
	// BeforeChange, if set, hears of each change to an instance just before it is made. It may raise.
	BeforeChange func(Change)
	// AfterChange, if set, hears of each change once it is made, before any script does. It runs no Luau.
	AfterChange func(Change)

	closed     bool
	era        int // counts the calls of StopScripts
	receiving  *Context
	signals    SignalBehavior
	builtins   *vm.Table
	services   map[string]*Instance
	own        *Context // for Guard
	frameTasks [phaseCount]phaseTasks
}

// AddSide builds a side from a DataModel. It starts no script.
func (w *World) AddSide(role Role, player string, place *tree.Instance) *Side {
	s := &Side{World: w, Role: role, Player: player, services: map[string]*Instance{}}
	s.signals = cmp.Or(w.Options.Signals, SignalBehaviorOf(place), Immediate)
	w.sides = append(w.sides, s)
	s.Game = s.Build(place)
	s.Game.LockParent()
	for _, child := range s.Game.children {
		if info := child.class.info; info.Service && s.services[info.Name] == nil {
			s.services[info.Name] = child
			child.LockParent()
		}
	}
	s.builtins = s.newBuiltins()
	for _, setUp := range w.catalog.setUps {
		setUp(s)
	}
	return s
}

// SignalBehaviorOf returns the mode that a place sets, or AsInPlace when it leaves that to Roblox.
func SignalBehaviorOf(place *tree.Instance) SignalBehavior {
	var item value.EnumItem
	for _, service := range place.Children {
		if service.Class == "Workspace" {
			item, _ = service.Properties["SignalBehavior"].(value.EnumItem)
		}
	}
	switch item.Name {
	case "Deferred":
		return Deferred
	case "AncestryDeferred":
		return AncestryDeferred
	case "Immediate":
		return Immediate
	}
	return AsInPlace
}

// Sides returns the world's sides, oldest first.
func (w *World) Sides() []*Side { return w.sides }

// Close takes the side out of its world. None of its code runs again.
func (s *Side) Close() {
	w := s.World
	s.closed, s.Live = true, false
	// A frame may be going through the old list.
	w.sides = slices.DeleteFunc(slices.Clone(w.sides), (*Side).Closed)
	maps.DeleteFunc(w.jobs, func(_ *vm.Thread, job *Job) bool { return job.context.Side == s })
	maps.DeleteFunc(w.blockedOn, func(thread, _ *vm.Thread) bool { return ContextOf(thread).Side == s })
}

// StopScripts stops all that the side's scripts and modules have started, and lets
// no other script start. The host's own code goes on, and may call their functions.
func (s *Side) StopScripts() {
	s.era++
	s.Live = false
}

// Closed reports whether Close was called.
func (s *Side) Closed() bool { return s.closed }

// FindService returns a service if it exists yet, and otherwise nil.
func (s *Side) FindService(class string) *Instance { return s.services[class] }

// Service returns the one instance of a service class, making it on first use.
func (s *Side) Service(class string) *Instance {
	service := s.services[class]
	if service == nil {
		service = s.New(class)
		s.services[class] = service
		service.SetParent(s.Game)
		service.LockParent()
		s.Game.Fire("ServiceAdded", service.Value())
	}
	return service
}

// singleton returns the one instance of a class that lives outside the DataModel.
func (s *Side) singleton(class, name string) *Instance {
	if s.services[class] == nil {
		s.services[class] = s.New(class)
		s.services[class].name = name
		s.services[class].LockParent()
	}
	return s.services[class]
}

func (s *Side) trace(m *vm.Marker) {
	m.MarkTable(s.builtins)
	m.Mark(s.Game.Value())
	for _, service := range s.services {
		m.Mark(service.Value())
	}
}

// Context is whom a thread works for. Threads inherit it from their creator.
type Context struct {
	Side *Side
	// Script is nil for code that the host runs.
	Script   *Instance
	Security api.Security
	// Roams makes the functions of another side's scripts run on that side when this context calls them.
	Roams bool

	globals *vm.Table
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
