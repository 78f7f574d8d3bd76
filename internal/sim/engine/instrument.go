package engine

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Attach is given each new world of a run, before it has a side. What it returns, unless nil, gets each line that the run's user is shown.
type Attach func(*World) (console func(Log))

// Instrumenter gives a debugger the script of a file as it loads. It returns the source compiled
// for counting, and the hook for its statements. With a nil chunk the script loads as usual.
type Instrumenter func(file, source string) (*bytecode.Chunk, vm.StatementHook)

// Instrument sets the world's Instrumenter, before any script loads.
func (w *World) Instrument(instrument Instrumenter) {
	w.InstrumentAll(func(script *vm.Script, _, source string) (*bytecode.Chunk, vm.StatementHook) {
		if script.File == "" {
			return nil, nil
		}
		return instrument(script.File, source)
	})
}

// ScriptInstrumenter is an Instrumenter that is also given the scripts that have no file.
type ScriptInstrumenter func(script *vm.Script, chunkName, source string) (*bytecode.Chunk, vm.StatementHook)

// InstrumentAll is Instrument for every script.
func (w *World) InstrumentAll(instrument ScriptInstrumenter) {
	*WorldState[ScriptInstrumenter](w) = instrument
}

// instrumented returns nil unless a debugger wants the script.
func (c *Context) instrumented(script *vm.Script, chunkName string) *vm.Closure {
	return c.instrumentedSource(script, chunkName, Get[string](c.Script, "Source"))
}

// LoadFile is Load for the user's own code that is no script of a place. Its frames have its file.
func (c *Context) LoadFile(source, file string) (vm.Value, error) {
	script := &vm.Script{File: file, Host: (*tree.Instance)(nil)}
	if body := c.instrumentedSource(script, "="+file, source); body != nil {
		return body.Value(), nil
	}
	body, err := c.LoadCached(source, file)
	if err == nil {
		body.AsClosure().SetScript(script)
	}
	return body, err
}

func (c *Context) instrumentedSource(script *vm.Script, chunkName, source string) *vm.Closure {
	w := c.Side.World
	instrument := *WorldState[ScriptInstrumenter](w)
	if instrument == nil {
		return nil
	}
	chunk, hook := instrument(script, vm.ChunkName(chunkName), source)
	if chunk == nil {
		return nil
	}
	body := w.VM.Load(chunk, chunkName, c.globals).AsClosure()
	body.SetScript(script)
	body.SetStatementHook(hook)
	return body
}

// Look runs code for a debugger in a context, as vm.VM.Look does. Reading a clock in it does not move that clock.
func (c *Context) Look(run func(*vm.Thread)) *vm.Failure {
	w := c.Side.World
	drift, cause := w.drift, w.cause
	defer func() {
		w.drift = drift
		w.cause = cause
	}()
	return w.VM.Look(func(t *vm.Thread) {
		t.Host, t.Globals = c, c.globals
		run(t)
	})
}
