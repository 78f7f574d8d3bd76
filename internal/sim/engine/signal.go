package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// maxReentrancy is how many times a signal's handlers may fire it again.
const maxReentrancy = 10

// Signal is an RBXScriptSignal.
type Signal struct {
	// Deferred makes handlers wait for a resumption point, whatever the side's behaviour.
	Deferred bool
	// Quiet marks a signal that reports errors, and so must not report its own.
	Quiet bool
	// OnListen may refuse, or take note, when a script connects or waits.
	OnListen func(waits bool)

	owner       *Instance
	name        string
	userdata    *vm.Userdata
	first, last *Connection
	firing      int
	isTopic     bool    // of an Actor's messages
	task        Sleeper // that fires it in each frame
}

// NewSignal returns a signal that is none of the instance's events. Whoever
// keeps it must trace its Value.
func (i *Instance) NewSignal(name string) *Signal {
	s := &Signal{owner: i, name: name, Deferred: i.side.signals == Deferred}
	s.userdata = i.World().VM.NewUserdata(i.World().signalType, s)
	return s
}

// Value returns the signal as scripts see it.
func (s *Signal) Value() vm.Value { return s.userdata.Value() }

// Trace keeps the signal's listeners alive.
func (s *Signal) Trace(m *vm.Marker) {
	for c := s.first; c != nil; c = c.next {
		m.Mark(c.userdata.Value())
	}
}

// HasListeners reports whether firing would do anything. The signal may be nil.
func (s *Signal) HasListeners() bool {
	if s == nil {
		return false
	}
	for s.first != nil && s.first.isStale() {
		s.first.disconnect()
	}
	return s.first != nil
}

// Fire calls the handlers and wakes the waiting threads. The signal may be nil.
func (s *Signal) Fire(args ...vm.Value) {
	if s.HasListeners() {
		s.FireEach(func() []vm.Value { return args })
	}
}

// FireEach is Fire with arguments made for each listener.
//
// As in Roblox, immediate handlers run newest first, and deferred ones oldest first.
func (s *Signal) FireEach(args func() []vm.Value) {
	if !s.HasListeners() {
		return
	}
	w := s.owner.World()
	if s.firing >= maxReentrancy || s.Deferred && w.timesDeferred(s) >= maxReentrancy {
		s.refuseReentry()
		return
	}
	var few [4]*Connection
	listeners := few[:0]
	for c := s.first; c != nil; c = c.next {
		switch {
		case c.parallel:
			w.push(&w.actors.parallel, deferral{connection: c, args: args()})
		case s.isTopic:
			w.push(&w.actors.messages, deferral{connection: c, args: args()})
		default:
			listeners = append(listeners, c)
		}
	}
	if s.Deferred || w.inParallel {
		for _, c := range listeners {
			w.enqueue(deferral{connection: c, args: args()})
		}
		return
	}
	s.firing++
	defer func() { s.firing-- }()
	w.unwinding = false
	for _, c := range slices.Backward(listeners) {
		if c.connected && !w.unwinding {
			c.invoke(args())
		}
	}
}

func (s *Signal) refuseReentry() {
	if !s.Quiet {
		message := "Maximum event re-entrancy depth exceeded for " + s.owner.ClassName() + "." + s.name
		s.first.context.report(message, s.owner.World().stack())
	}
}

// close disconnects every listener, but lets calls that are already queued run.
func (s *Signal) close() {
	for s.first != nil {
		s.first.unlink()
	}
}

func (s *Signal) listen(t *vm.Thread, c *Connection) *Connection {
	if s.OnListen != nil {
		s.OnListen(c.waiter.thread != nil)
	}
	s.task.Wake()
	w := s.owner.World()
	c.signal = s
	c.context = ContextOf(t)
	c.connected = true
	c.previous = s.last
	c.userdata = w.VM.NewUserdata(w.connectionType, c)
	w.VM.Charge(connectionSize)
	if s.last == nil {
		s.first = c
	} else {
		s.last.next = c
	}
	s.last = c
	w.observeConnection(c)
	return c
}

func (w *World) newSignalType() *vm.UserType {
	self := func(t *vm.Thread, method string) *Signal {
		s := dataOf[Signal](t.Arg(1))
		if s == nil {
			w.Fail("invalid argument #1 to '%s' (RBXScriptSignal expected, got %s)", method, w.VM.TypeName(t.Arg(1)))
		}
		return s
	}
	connect := func(method string, kind Connection) vm.NativeFunc {
		return func(t *vm.Thread) vm.Result {
			s := self(t, method)
			if !t.Arg(2).IsFunction() {
				w.Fail("Attempt to connect failed: Passed value is not a function")
			}
			if kind.parallel && ContextOf(t).actor == nil {
				w.Fail("Scripts that connect in parallel must be rooted under an Actor")
			}
			w.requireSerial("Event", method)
			c := kind
			c.handler = t.Arg(2)
			return t.Return(s.listen(t, &c).userdata.Value())
		}
	}
	wait := func(t *vm.Thread) vm.Result {
		s := self(t, "Wait")
		waiter, result := w.Park(t)
		s.listen(t, &Connection{waiter: waiter, once: true})
		return result
	}
	parallel := connect("ConnectParallel", Connection{parallel: true})
	of := w.newUserType("RBXScriptSignal", func(data any) string { return "Signal " + data.(*Signal).name })
	of.Index = w.indexMethods(of, lib.Functions{
		{"Connect", connect("Connect", Connection{})}, {"connect", connect("connect", Connection{})},
		{"Once", connect("Once", Connection{once: true})},
		{"Wait", wait}, {"wait", wait},
		{"ConnectParallel", parallel}, {"connectParallel", parallel},
	})
	return of
}

// indexMethods returns the Index of a type that has only these methods.
func (w *World) indexMethods(of *vm.UserType, list lib.Functions) func(*vm.Thread, *vm.Userdata, vm.Value) vm.Value {
	methods := w.newLibrary(list)
	w.methods[methodKey{class: of.Name}] = methods.Value()
	return func(t *vm.Thread, _ *vm.Userdata, key vm.Value) vm.Value {
		method := methods.Get(key)
		if method.IsNil() {
			w.Fail("%s is not a valid member of %s", keyName(t, key), of.Name)
		}
		return method
	}
}
