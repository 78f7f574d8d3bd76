package engine

import (
	"time"

	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/datatype"
)

// openGlobals makes the globals that every side shares.
func (w *World) openGlobals() {
	w.builtins = lib.Open(w.VM, lib.Options{
		Print:     func(t *vm.Thread) { ContextOf(t).Side.Log(LevelPrint, lib.Line(t, " ")) },
		Clock:     w.ReadClock,
		Now:       w.Date,
		Generator: mathRandom,
	})
	w.Types = datatype.Open(w.VM, w.builtins, datatypeHost{w})
	lib.Functions{
		{"require", w.require},
		{"loadstring", w.loadstring},
		{"warn", warn},
		{"collectgarbage", w.collectGarbage},
		{"ypcall", vm.PCall},
		{"wait", w.legacyWait}, {"Wait", w.legacyWait},
		{"spawn", w.legacySpawn}, {"Spawn", w.legacySpawn},
		{"delay", w.legacyDelay}, {"Delay", w.legacyDelay},
		{"tick", func(t *vm.Thread) vm.Result { return t.Return(vm.Number(w.ReadUnix())) }},
		{"elapsedTime", elapsedTime}, {"ElapsedTime", elapsedTime},
		{"time", gameTime},
		{"settings", settings},
		{"UserSettings", func(t *vm.Thread) vm.Result {
			return t.Return(ContextOf(t).Side.singleton("UserSettings", "UserSettings").Value())
		}},
		{"stats", func(t *vm.Thread) vm.Result { return t.Return(ContextOf(t).Side.Service("Stats").Value()) }},
		{"version", w.unsupportedFunction("version")},
		{"printidentity", w.unsupportedFunction("printidentity")},
		{"PluginManager", w.unsupportedFunction("PluginManager")},
		{"DebuggerManager", w.unsupportedFunction("DebuggerManager")},
	}.AddTo(w.VM, w.builtins)
	w.builtins.SetField("task", w.taskLibrary().Value())
	w.builtins.SetField("Instance", w.newLibrary(lib.Functions{{"new", w.newInstance}, {"fromExisting", w.fromExisting}}).Value())
	w.extendLibrary("coroutine", lib.Functions{{"resume", w.coroutineResume}})
	w.extendLibrary("debug", w.profilingFunctions())
	if !w.Options.NoLoadModule {
		w.extendLibrary("debug", lib.Functions{{"loadmodule", w.loadModule}})
	}
}

func (w *World) extendLibrary(name string, list lib.Functions) {
	library := list.AddTo(w.VM, w.builtins.GetField(name).AsTable().Clone())
	library.Freeze()
	w.builtins.SetField(name, library.Value())
}

// newBuiltins adds a side's own globals to the shared ones.
func (s *Side) newBuiltins() *vm.Table {
	builtins := s.World.builtins.Clone()
	builtins.SetField("game", s.Game.Value())
	builtins.SetField("Game", s.Game.Value())
	builtins.SetField("workspace", s.Service("Workspace").Value())
	builtins.SetField("Workspace", s.Service("Workspace").Value())
	builtins.SetField("_G", s.World.VM.NewTable(0, 0).Value())
	builtins.SetField("shared", s.World.VM.NewTable(0, 0).Value())
	builtins.Freeze()
	return builtins
}

// Global returns one of the side's built-in globals.
func (s *Side) Global(name string) vm.Value { return s.builtins.GetField(name) }

func warn(t *vm.Thread) vm.Result {
	ContextOf(t).Side.Log(LevelWarn, lib.Line(t, " "))
	return t.Return()
}

func settings(t *vm.Thread) vm.Result {
	context := ContextOf(t)
	context.Require(api.PluginSecurity, "call", "settings")
	return t.Return(context.Side.singleton("GlobalSettings", "Global Settings").Value())
}

func (w *World) collectGarbage(t *vm.Thread) vm.Result {
	if t.OptString(1, "collect") != "count" {
		t.Raisef("collectgarbage must be called with 'count'; use gcinfo() instead")
	}
	return t.Return(vm.Number(float64(w.VM.MemoryInUse()) / 1024))
}

func (w *World) newInstance(t *vm.Thread) vm.Result {
	context, name := ContextOf(t), t.CheckString(1)
	class := api.Class(name)
	if class == nil || !class.Creatable {
		w.Fail(`Unable to create an Instance of type "%s"`, name)
		return 0
	}
	context.Require(class.Security, "create", name)
	parent := InstanceOf(t.Arg(2))
	if parent == nil && !t.Arg(2).IsNil() {
		t.RaiseArgType(2, "Instance")
	}
	if parent != nil && w.inParallel {
		w.Fail("Unable to parent new Instance during parallel execution.")
	}
	i := context.Side.New(name)
	i.SetParent(parent)
	return t.Return(i.Value())
}

func (w *World) fromExisting(t *vm.Thread) vm.Result {
	original := InstanceOf(t.Arg(1))
	if original == nil {
		t.RaiseArgType(1, "Instance")
	}
	if !original.Class().Creatable {
		w.Fail(`Unable to create an Instance of type "%s"`, original.ClassName())
	}
	return t.Return(original.Copy().Value())
}

// profilingFunctions label work for Studio's profilers, which scripts cannot read back.
func (w *World) profilingFunctions() lib.Functions {
	label := func(t *vm.Thread) vm.Result {
		t.CheckString(1)
		return t.Return()
	}
	nothing := func(t *vm.Thread) vm.Result { return t.Return() }
	return lib.Functions{
		{"profilebegin", label},
		{"profileend", nothing},
		{"setmemorycategory", label},
		{"resetmemorycategory", nothing},
		{"getmemorycategory", w.unsupportedFunction("debug.getmemorycategory")},
		{"dumpcodesize", w.unsupportedFunction("debug.dumpcodesize")},
	}
}

// datatypeHost is the world as package datatype needs it.
type datatypeHost struct{ world *World }

func (h datatypeHost) Now() time.Time             { return h.world.Date() }
func (h datatypeHost) IsInstance(v vm.Value) bool { return InstanceOf(v) != nil }

func (h datatypeHost) Seed(purpose string) int64 {
	return ContextOf(h.world.VM.Running()).Side.Random(purpose).Int64()
}

func (h datatypeHost) Unsupported(_ *vm.Thread, member string) error {
	return h.world.recordUnsupported(member+" is not simulated.", fixByStudio)
}
