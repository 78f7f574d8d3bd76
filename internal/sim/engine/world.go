// Package engine is the part of the simulator that every class shares:
// instances, properties, signals, the scheduler, sides and scripts.
//
// What a particular class does comes from a Catalog. The engine applies one rule
// to whatever the catalog leaves out: a property that is only data works, and
// any other member is unsupported.
//
// A World belongs to one goroutine. Functions that fail do so by raising in the
// Luau thread that is running.
package engine

import (
	"time"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/sim/allow"
	"github.com/rbxls/rbxls/internal/sim/datatype"
)

// Options are the settings of a world.
type Options struct {
	Seed    int64
	Signals SignalBehavior
	// Strict makes inert members unsupported.
	Strict bool
	// Allow lists the members that may be inert though Strict is set, or unsupported where the game catches the error.
	Allow allow.List
	// GameID is that of every place, and PlaceID that of the main one.
	GameID, PlaceID int64
	// Places are the game's other places.
	Places []Place
	// RealTime makes the clocks that scripts read the machine's own. The host must then step at that pace.
	RealTime bool
	// Published makes RunService:IsStudio() false. It may change while the world runs.
	Published bool
	// NoLoadModule leaves out debug.loadmodule, as Roblox does without a flag.
	NoLoadModule bool
	// MemoryLimit is in bytes. Zero is vm.DefaultMemoryLimit.
	MemoryLimit int
	// Cache shares compiled scripts between worlds. It may be nil.
	Cache *luau.Cache
	// Probe records which scripts ran. It may be nil.
	Probe *Probe
	// Profile, unless nil, is given the time that each script takes.
	Profile *Profile
	// Log receives every console line, in order. It may be nil.
	Log func(Log)
	// Opened, unless nil, is given the world before it has a side.
	Opened func(*World)
}

// World is one VM, one clock, and the sides that run on them.
type World struct {
	Options Options
	VM      *vm.VM
	Types   *datatype.Types
	// Decider is &Conditions until the host replaces or wraps it.
	Decider    Decider
	Conditions Conditions
	// OnAbort is called with each abort that no guard caught. Without it they are logged.
	OnAbort func(*vm.Failure)
	// OnUnsupported is called with each unsupported use, caught or not, instead of TakeUnsupported.
	OnUnsupported func(Log)
	// OnScriptStart, if set, is called with each Script or LocalScript that starts.
	OnScriptStart func(*Instance)
	// SeveralServers is set once the game has had a second server. Each line then names its own.
	SeveralServers bool

	catalog  *Catalog
	classes  map[string]*class
	methods  map[methodKey]vm.Value
	stubs    map[methodKey]vm.Value
	builtins *vm.Table
	sides    []*Side
	states   []any
	// serverCount includes the servers that have closed, and Edit sides.
	serverCount int
	clientCount int
	// endlessWaits has each WaitForChild with no timeout that may still be waiting.
	endlessWaits []*childWait
	// awake has the sides that frames ask for work.
	awake         []*Side
	awakeUnsorted bool
	sidesOpened   int
	afterFrame    []func() (done bool)

	instanceType, signalType, connectionType *vm.UserType

	clock
	recording
	scheduler
	shortfalls
	output      outputMeter
	loadFailure *callstack.Error
	usage       Usage // nil without a probe
}

// New returns a world with no sides.
func New(catalog *Catalog, options Options) *World {
	w := &World{
		Options: options,
		VM:      vm.New(options.MemoryLimit),
		catalog: catalog,
		classes: map[string]*class{},
		methods: map[methodKey]vm.Value{},
		stubs:   map[methodKey]vm.Value{},
	}
	if options.RealTime {
		w.began = time.Now()
	}
	w.Decider = &w.Conditions
	w.Conditions.Teleport.Delay = DefaultTeleportDelay
	w.usage = options.Probe.addWorld()
	w.scheduler.init()
	if options.Profile != nil {
		w.VM.Profiler = options.Profile
	}
	w.instanceType = w.newInstanceType()
	w.signalType = w.newSignalType()
	w.connectionType = w.newConnectionType()
	w.openGlobals()
	w.VM.AddRoot(w)
	if options.Opened != nil {
		options.Opened(w)
	}
	return w
}

// Trace keeps alive what the sides hold and what is waiting to run.
func (w *World) Trace(m *vm.Marker) {
	m.MarkTable(w.builtins)
	for _, method := range w.methods {
		m.Mark(method)
	}
	for _, stub := range w.stubs {
		m.Mark(stub)
	}
	for _, side := range w.sides {
		side.trace(m)
	}
	traceStates(m, w.states)
	w.scheduler.trace(m)
	w.traceEndlessWaits(m)
}

func (w *World) newLibrary(list lib.Functions) *vm.Table {
	library := list.AddTo(w.VM, w.VM.NewTable(0, len(list)))
	library.Freeze()
	return library
}

// newUserType returns a type whose metatable is locked, as all of Roblox's are.
func (w *World) newUserType(name string, text func(data any) string) *vm.UserType {
	of := &vm.UserType{Name: name, NameValue: w.VM.Intern(name), Metatable: w.VM.NewTable(0, 2)}
	of.Metatable.SetField("__metatable", vm.String("The metatable is locked"))
	of.Metatable.SetField("__tostring", w.VM.NewFunction("__tostring", func(t *vm.Thread) vm.Result {
		return t.Return(vm.String(text(t.Arg(1).AsUserdata().Data)))
	}))
	of.Metatable.Freeze()
	of.NewIndex = func(t *vm.Thread, _ *vm.Userdata, key, _ vm.Value) {
		w.Fail("%s cannot be assigned to", keyName(t, key))
	}
	return of
}

func keyName(t *vm.Thread, key vm.Value) string {
	name, ok := key.ToText()
	if !ok {
		t.Raisef("invalid argument #2 (string expected, got %s)", t.VM().TypeName(key))
	}
	return name
}

// dataOf returns what a userdata holds, or nil if v holds no T.
func dataOf[T any](v vm.Value) *T {
	if userdata := v.AsUserdata(); userdata != nil {
		data, _ := userdata.Data.(*T)
		return data
	}
	return nil
}
