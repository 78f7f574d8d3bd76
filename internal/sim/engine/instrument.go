package engine

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Instrumenter gives a debugger the script of a file as it loads. It returns the source compiled
// for counting, and the hook for its statements. With a nil chunk the script loads as usual.
type Instrumenter func(file, source string) (*bytecode.Chunk, vm.StatementHook)

// Instrument sets the world's Instrumenter, before any script loads.
func (w *World) Instrument(instrumenter Instrumenter) { *WorldState[Instrumenter](w) = instrumenter }

// instrumented returns nil unless a debugger wants the script.
func (c *Context) instrumented(script *vm.Script, chunkName string) *vm.Closure {
	w := c.Side.World
	instrument := *WorldState[Instrumenter](w)
	if instrument == nil || script.File == "" {
		return nil
	}
	chunk, hook := instrument(script.File, Get[string](c.Script, "Source"))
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
