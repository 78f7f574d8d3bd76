package sim

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/allow"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// These are the host's functions that give errors and stacks to a job.

// frameList returns frames as plain tables. The job sends them on as JSON, which callstack reads.
func (h *host) frameList(frames []callstack.Frame) vm.Value {
	return member.ArrayOf(h.world, frames, func(f callstack.Frame) any {
		frame := member.Dictionary(h.world, "chunk", f.Chunk, "line", f.Line, "function", f.Function, "file", f.File, "name", f.Name)
		if len(f.Locals) > 0 {
			locals := h.world.VM.NewTable(0, len(f.Locals))
			for _, name := range slices.Sorted(maps.Keys(f.Locals)) {
				locals.SetField(name, h.world.VM.NewString(f.Locals[name]))
			}
			frame.AsTable().SetField("locals", locals.Value())
		}
		return frame
	})
}

// stack takes a thread, or a level of the running one.
func (h *host) stack(t *vm.Thread) vm.Result {
	if thread := t.Arg(1).AsThread(); thread != nil {
		return t.Return(h.frameList(h.world.FramesWithLocals(thread.Stack())))
	}
	stack := t.Stack()
	level := min(max(int(t.CheckNumber(1)), 0), len(stack))
	return t.Return(h.frameList(h.world.FramesWithLocals(stack[level:])))
}

// stackFunction is the host's stack alone, for code that runs in a live game and has no host.
func stackFunction(w *engine.World) vm.Value {
	return w.VM.NewFunction("stack", (&host{world: w}).stack)
}

func (h *host) errorSignal(t *vm.Thread) vm.Result {
	side := engine.ContextOf(t).Side
	h.errors = side.Service("ScriptContext").NewSignal("Error")
	h.errors.Quiet = true
	fireScriptContext := side.OnError
	side.OnError = func(message string, stack []vm.Frame, script *engine.Instance) {
		fireScriptContext(message, stack, script)
		frames := vm.String("")
		if !engine.IsBareError(stack) {
			frames = h.frameList(h.world.FramesWithLocals(stack))
		}
		h.errors.Fire(vm.String(message), frames, script.Value())
	}
	return t.Return(h.errors.Value())
}

func (h *host) explain(t *vm.Thread) vm.Result {
	message := t.CheckString(1)
	traceback, _ := t.Arg(2).AsString()
	return t.Return(vm.String(h.world.Explain(message)), h.frameList(h.world.ScriptsIn(message+"\n"+traceback)))
}

func (h *host) unsupported(t *vm.Thread) vm.Result {
	if uses := h.world.TakeUnsupported(); len(uses) > 0 {
		return t.Return(vm.String(uses[0].Message), h.frameList(uses[0].Stack))
	}
	return t.Return()
}

func (h *host) loadFailure(t *vm.Thread) vm.Result {
	if cause := h.world.LoadFailure(); cause != nil {
		return t.Return(vm.String(cause.Message), h.frameList(cause.Stack), h.frameList(cause.Scripts))
	}
	return t.Return()
}

// waits takes the name of the attribute that marks a spec.
func (h *host) waits(t *vm.Thread) vm.Result {
	list := h.world.VM.NewTable(0, 0)
	for _, wait := range h.world.OpenWaits() {
		if isCalledByMarkedScript(wait.Stack, t.CheckString(1)) && !h.world.Options.Allow.Has(allow.Wait(wait.Name)) {
			message := EndlessWait(wait.Parent.FullName(), wait.Name) + "\n" + HowToAllowWait(wait.Name)
			list.Append(member.Dictionary(h.world, "message", message, "stack", h.frameList(engine.Frames(wait.Stack))))
		}
	}
	return t.Return(list.Value())
}

func isCalledByMarkedScript(stack []vm.Frame, attribute string) bool {
	at := slices.IndexFunc(stack, func(frame vm.Frame) bool { return !frame.Native })
	if at < 0 || stack[at].Script == nil {
		return false
	}
	script, _ := stack[at].Script.Host.(*tree.Instance)
	return script != nil && script.Attributes[attribute] != nil
}
