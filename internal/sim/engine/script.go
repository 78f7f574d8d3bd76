package engine

import (
	"errors"
	"fmt"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// scriptRun is the state of a Script or LocalScript that was started.
type scriptRun struct{ context *Context }

// syntaxError is a script's failure to compile, as the console shows it.
type syntaxError struct {
	message string
	stack   []vm.Frame
}

// load compiles the context's script into a function that runs in its globals.
func (c *Context) load() (vm.Value, *syntaxError) {
	w, name := c.Side.World, "="+c.Script.FullName()
	defer w.ownWork()()
	chunk, counts, err := w.compile(c.Script)
	script := w.newScript(c.Script)
	if body := c.instrumented(script, name); body != nil {
		return body.Value(), nil
	}
	if err == nil {
		body := w.VM.LoadCounting(chunk, name, c.globals, counts)
		body.AsClosure().SetScript(script)
		return body, nil
	}
	problem := &luau.SyntaxError{Line: 1, Message: err.Error()}
	errors.As(err, &problem)
	at := vm.Frame{Chunk: vm.ChunkName(name), Line: problem.Line, Script: script}
	return vm.Nil, &syntaxError{fmt.Sprintf("%s:%d: %s", at.Chunk, at.Line, problem.Message), []vm.Frame{at}}
}

// Load compiles the host's own code into a function that runs in the context's globals.
func (c *Context) Load(source, chunkName string) (vm.Value, error) {
	return luau.Load(c.Side.World.VM, source, "="+chunkName, c.globals)
}

// StartScript runs a Script or LocalScript now, wherever it is.
func (i *Instance) StartScript() { i.StartScriptIn(i.side.NewContext(i)) }

// StartScriptIn is StartScript for a host that has prepared the script's context.
func (i *Instance) StartScriptIn(context *Context) {
	i.StopScript()
	StateOf[scriptRun](i).context = context
	context.enterActor(i.Actor())
	if hook := i.World().OnScriptStart; hook != nil {
		hook(i)
	}
	if body, broken := context.load(); broken != nil {
		context.report(broken.message, broken.stack)
	} else {
		context.Spawn(body)
	}
}

// ScriptRunning reports whether the script was started, and not stopped since.
func (i *Instance) ScriptRunning() bool {
	run := FindState[scriptRun](i)
	return run != nil && !run.context.stopped
}

// StopScript keeps a script's threads from resuming and its handlers from being called.
func (i *Instance) StopScript() {
	if run := FindState[scriptRun](i); run != nil {
		run.context.stopped = true
	}
}

func (w *World) loadstring(t *vm.Thread) vm.Result {
	side := ContextOf(t).Side
	if side.Role == Client || side.Role == Server && !Get[bool](side.Service("ServerScriptService"), "LoadStringEnabled") {
		t.Raisef("loadstring() is not available")
	}
	return luau.LoadString(t)
}

// loadModule is debug.loadmodule, which Studio has behind a flag: a module's code
// as a function, with globals of its own, past the cache of require.
func (w *World) loadModule(t *vm.Thread) vm.Result {
	script := InstanceOf(t.Arg(1))
	if script == nil || !script.IsA("ModuleScript") {
		t.RaiseArgType(1, "ModuleScript")
	}
	if w.usage != nil && script.origin != nil {
		w.usage.of(script).Detached = true
	}
	body, broken := script.side.NewContext(script).load()
	if broken != nil {
		return t.Return(vm.Nil, vm.String(broken.message))
	}
	return t.Return(body)
}
