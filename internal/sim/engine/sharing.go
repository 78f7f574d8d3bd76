package engine

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

// Tests share one world, so what one leaves behind can change the result of the
// next. With a probe that knows the tests, a world records who uses each piece of
// state from the moment that the first test file loads. Set-up before that is the
// same in every run.

// Resource is state that scripts can share, beside what modules hold. Those not
// named here are the services, each with the instances in it.
type Resource string

const (
	// Engine is all that has no resource of its own: time, threads, events, random numbers and what services do.
	Engine Resource = "(engine)"
	// GlobalTable and SharedTable are _G and shared, with all that they hold. Only writes are recorded.
	GlobalTable Resource = "(_G)"
	SharedTable Resource = "(shared)"
)

// maxSearchedFrames bounds the search for the script behind a use. Any script on the stack will do.
const maxSearchedFrames = 64

// sharing is the record of one world.
type sharing struct {
	world   *World
	started bool
	// early holds the modules that loaded before the first test file.
	early []loadedModule
	// latest is the last script that was seen to run, and runtime one of the test runner's.
	latest, runtime *ScriptUsage
}

type loadedModule struct {
	used   *ScriptUsage
	result vm.Value
}

// sharing returns nil unless uses are being recorded.
func (w *World) sharing() *sharing {
	if w.usage == nil {
		return nil
	}
	if s := WorldState[sharing](w); s.started {
		return s
	}
	return nil
}

func (w *World) noteLoading(used *ScriptUsage) {
	s := WorldState[sharing](w)
	if used.Kind == RuntimeScript {
		s.runtime = used
		return
	}
	s.latest = used
	if used.Kind == TestScript && !s.started && s.runtime != nil {
		s.start(w)
	}
}

func (w *World) noteLoaded(script *Instance, result vm.Value) {
	if w.usage == nil || w.Options.Probe.KindOf == nil || script.origin == nil {
		return
	}
	s, module := WorldState[sharing](w), loadedModule{w.usage.of(script), result}
	if s.started {
		s.watch(module)
	} else {
		s.early = append(s.early, module)
	}
}

// engineFunctions are the built-in functions that use the Engine resource.
var engineFunctions = strings.Fields(`task.defer task.delay task.wait coroutine.yield wait Wait spawn Spawn delay Delay
	tick time elapsedTime ElapsedTime os.clock os.time os.date math.random math.randomseed Random.new DateTime.now
	gcinfo collectgarbage settings UserSettings stats`)

func (s *sharing) start(w *World) {
	s.world = w
	s.started = true
	for _, name := range engineFunctions {
		function := w.builtins.Value()
		for key := range strings.SplitSeq(name, ".") {
			function = function.AsTable().GetField(key)
		}
		vm.BeforeCall(function, s.useEngine)
	}
	if w.Options.Probe.WarningsFail {
		vm.BeforeCall(w.builtins.GetField("warn"), s.useEngine)
	}

	w.VM.Watch(w.builtins.Value(), nil)
	for _, side := range w.sides {
		s.startOn(side)
	}
	for _, module := range s.early {
		s.watch(module)
	}
	for _, side := range w.sides {
		for resource, name := range map[Resource]string{GlobalTable: "_G", SharedTable: "shared"} {
			for _, held := range side.Global(name).AsTable().All {
				w.VM.Watch(held, globalWatcher{s, resource})
			}
		}
	}
	s.early = nil
}

func (s *sharing) startOn(side *Side) {
	v := s.world.VM
	// What these hold is watched later, since a module may hold it too.
	v.WatchTable(side.Global("_G").AsTable(), globalWatcher{s, GlobalTable})
	v.WatchTable(side.Global("shared").AsTable(), globalWatcher{s, SharedTable})
	v.Watch(side.builtins.Value(), nil)

	// An error in a module's own thread fails only the first test that loads it.
	onError := side.OnError
	side.OnError = func(message string, stack []vm.Frame, script *Instance) {
		s.world.noteStateful(script)
		onError(message, stack, script)
	}
}

// noteStateful records that it matters which test loads a module first.
func (w *World) noteStateful(script *Instance) {
	if w.usage != nil && script != nil && script.origin != nil {
		w.usage.of(script).Stateful = true
	}
}

// user returns the script on whose behalf code is running: a test file if one is
// on the stack, and otherwise the outermost. It is nil for the test runner's own work.
func (s *sharing) user() *ScriptUsage {
	t := s.world.VM.Running()
	if t == nil {
		return s.runtime // a frame is passing
	}
	var found *ScriptUsage
	for level := range maxSearchedFrames {
		frame, ok := t.Frame(level)
		if !ok {
			break
		}
		used := s.world.usage.at(frame)
		switch {
		case used == nil:
		case used.Kind == RuntimeScript:
			return found
		case used.Kind == TestScript:
			s.latest = used
			return used
		default:
			found, s.latest = used, used
		}
	}
	return s.latest
}

func (s *sharing) use(resource Resource, changes bool) {
	if user := s.user(); user != nil {
		user.use(resource, changes)
	}
}

func (s *sharing) useEngine() { s.use(Engine, true) }

// resource returns the service that an instance is in, or false if it is outside the game.
func (i *Instance) resource() (Resource, bool) {
	game := i.side.Game
	for i != game && i.parent != game {
		i = i.parent
		if i == nil {
			return "", false
		}
	}
	return Resource("(" + i.class.name + ")"), true
}

// plainMembers need nothing but the instance that they are used on, beside Instance's own.
var plainMembers = map[string]bool{
	"Value": true, "GetService": true, "FindService": true, "JSONEncode": true, "JSONDecode": true,
	"IsServer": true, "IsClient": true, "IsStudio": true, "IsRunning": true,
}

// noteAccess is called with a script's use of an instance's member, or with a nil member of a child.
func (w *World) noteAccess(i *Instance, m *member) {
	i.side.wake()
	s := w.sharing()
	if s == nil {
		return
	}
	resource, isInGame := i.resource()
	if !isInGame {
		return
	}
	user := s.user()
	if user == nil {
		return
	}
	user.use(resource, false)
	switch {
	case m == nil || plainMembers[m.name]:
	case m.name == "Source" && i.origin != nil:
		user.Requires[i.origin] = true
	case m.Class != "Instance" && m.Class != "Object",
		m.Kind == api.Event || strings.HasSuffix(m.name, "Signal"),
		m.Kind == api.Method && i == i.side.Game: // it may search every service
		user.use(Engine, true)
	}
}

func (w *World) noteChange(i *Instance, kind ChangeKind, next any) {
	i.side.wake()
	s := w.sharing()
	if s == nil || kind == ParentChange && i.class.info.Service {
		return
	}
	changed := []*Instance{i}
	if kind == ParentChange {
		changed = append(changed, next.(*Instance))
	}
	for _, instance := range changed {
		if instance == nil {
			continue
		}
		if resource, isInGame := instance.resource(); isInGame {
			s.use(resource, true)
		}
	}
}

func (s *sharing) watch(module loadedModule) {
	if module.used.Kind == RuntimeScript {
		s.world.VM.Watch(module.result, nil)
	} else {
		s.world.VM.Watch(module.result, moduleWatcher{module.used})
	}
}

// moduleWatcher finds out whether what a module holds changes after it has loaded.
type moduleWatcher struct{ used *ScriptUsage }

func (m moduleWatcher) Written() bool {
	m.used.Stateful = true
	return false
}

func (m moduleWatcher) Opaque(held vm.Value) {
	if i := InstanceOf(held); i != nil {
		if resource, isInGame := i.resource(); isInGame {
			m.used.use(resource, false)
			return
		}
	}
	m.used.Stateful = m.used.Stateful || !isConstant(held)
}

type globalWatcher struct {
	*sharing
	resource Resource
}

func (g globalWatcher) Written() bool {
	g.use(g.resource, true)
	return true
}

func (g globalWatcher) Opaque(held vm.Value) {
	if !isConstant(held) {
		g.runtime.use(g.resource, true)
	}
}

// constantTypes are the data types whose values cannot change.
var constantTypes = strings.Fields(`Axes BrickColor CFrame Color3 ColorSequence ColorSequenceKeypoint DateTime Enum EnumItem
	Enums Faces NumberRange NumberSequence NumberSequenceKeypoint PhysicalProperties Ray Rect Region3 Region3int16
	TweenInfo UDim UDim2 Vector2 Vector2int16 Vector3int16`)

func isConstant(held vm.Value) bool {
	userdata := held.AsUserdata()
	// One from newproxy has nothing but its metatable, which is watched.
	return userdata != nil && (userdata.Data == nil || slices.Contains(constantTypes, userdata.Type.Name))
}
