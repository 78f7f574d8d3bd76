package sim

import (
	"math"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

const timeoutMessage = "Script timeout: exhausted allowed execution time"

// stuck is the kind of abort for a thread that nothing could wake.
const stuck vm.AbortReason = "stuck"

// host is what the simulator lends to a job. plugin/runtime/Host.luau describes each function.
type host struct {
	world    *engine.World
	emit     func(string)
	finished bool
	snapshot func(*engine.World) // may be nil
	// isGuest tells that the world is a playtest's, which outlives the job.
	isGuest bool

	deadline *Deadline
	// armed is the thread that answers for the deadline, or nil.
	armed *vm.Thread
	// struck is the first abort since the deadline was set, or nil.
	struck *abort
}

type abort struct {
	kind           vm.AbortReason
	message, stack string
}

func newHost(w *engine.World, emit func(string)) *host {
	h := &host{world: w, emit: emit, deadline: NewDeadline(w.VM)}
	w.OnAbort = func(failure *vm.Failure) { h.note(failure.Abort, failure.Error(), vm.FormatTraceback(failure.Stack)) }
	w.VM.AddRoot(h)
	return h
}

// Trace keeps the armed thread alive, since nothing else may refer to one that is stuck.
func (h *host) Trace(m *vm.Marker) {
	if h.armed != nil {
		m.Mark(h.armed.Value())
	}
}

func (h *host) note(kind vm.AbortReason, message, stack string) {
	if h.struck == nil {
		h.struck = &abort{kind, message, stack}
	}
}

// advance moves the world on, or aborts the armed thread. It reports false when it can do neither.
func (h *host) advance() bool {
	kind := vm.Timeout
	if h.armed == nil || h.struck == nil && !h.deadline.Passed() {
		if h.world.Advance() {
			return true
		}
		kind = stuck
	}
	if h.armed == nil || h.armed.Status() != vm.Suspended {
		return false
	}
	h.deadline.Clear()
	h.note(kind, timeoutMessage, vm.FormatTraceback(h.world.WaitingAt(h.armed)))
	h.world.Abort(h.armed, h.struck.kind, h.struck.message)
	return true
}

func (h *host) table() vm.Value {
	v := h.world.VM
	table := v.NewTable(0, 0)
	add := func(name string, function vm.NativeFunc) { table.SetField(name, v.NewFunction(name, function)) }
	do := func(name string, run func(*vm.Thread)) {
		add(name, func(t *vm.Thread) vm.Result {
			run(t)
			return t.Return()
		})
	}
	do("emit", func(t *vm.Thread) { h.emit(t.CheckString(1)) })
	if h.snapshot != nil {
		do("snapshot", func(*vm.Thread) { h.snapshot(h.world) })
	}
	table.SetField("timeIsFree", vm.True)
	do("finish", h.finish)
	do("arm", h.arm)
	do("flush", func(*vm.Thread) { h.world.Drain() })
	do("start", startScript)
	do("stub", h.stub)
	add("guard", h.guard)
	add("disarm", h.disarm)
	add("pending", h.pending)
	add("unsupported", h.unsupported)
	add("explain", h.world.ExplainFunction)
	add("loadFailure", h.loadFailure)
	return table.Value()
}

func (h *host) finish(*vm.Thread) {
	h.finished = true
	if h.isGuest {
		return
	}
	h.world.Halt()
	h.world.VM.Interrupt(vm.Cancelled, "finished")
}

// leave gives the world back. What the job left running can set no deadline in it.
func (h *host) leave() {
	h.finished, h.armed, h.world.OnAbort = true, nil, nil
	h.deadline.Clear()
}

func (h *host) arm(t *vm.Thread) {
	if h.finished {
		return
	}
	h.armed, h.struck = t.CheckKind(2, vm.KindThread).AsThread(), nil
	h.deadline.Set(time.Duration(min(t.CheckNumber(1)*float64(time.Second), math.MaxInt64/2)))
	h.world.ForgetCauses()
}

func (h *host) disarm(t *vm.Thread) vm.Result {
	struck := h.struck
	h.armed, h.struck = nil, nil
	h.deadline.Clear()
	if struck == nil {
		return t.Return()
	}
	return t.Return(vm.String(string(struck.kind)), vm.String(struck.stack))
}

// guard puts itself before the handler, to hear of an abort.
func (h *host) guard(t *vm.Thread) vm.Result {
	handler := t.CheckKind(2, vm.KindFunction)
	t.ArgsFrom(2)[0] = h.world.VM.NewFunction("", func(t *vm.Thread) vm.Result {
		if t.ArgCount() > 1 {
			h.note(vm.AbortReason(t.CheckString(2)), t.CheckString(1), t.CheckString(3))
		}
		return t.Return(t.Call(handler, t.Arg(1)))
	}, handler)
	return vm.Guard(t)
}

func startScript(t *vm.Thread) {
	script := engine.InstanceOf(t.Arg(1))
	if script == nil || !script.IsA("BaseScript") {
		t.RaiseArgType(1, "BaseScript")
	}
	script.StartScript()
}

func (h *host) stub(t *vm.Thread) {
	if err := h.world.Stub(t.CheckString(1), t.CheckKind(2, vm.KindFunction)); err != nil {
		h.world.Fail("%s", err)
	}
}

func (h *host) pending(t *vm.Thread) vm.Result {
	list := h.world.VM.NewTable(0, 0)
	for _, thread := range h.world.Pending() {
		if thread != t {
			list.Append(thread.Value())
		}
	}
	return t.Return(list.Value())
}

func (h *host) unsupported(t *vm.Thread) vm.Result {
	list := h.world.VM.NewTable(0, 0)
	for _, use := range h.world.TakeUnsupported() {
		entry := h.world.VM.NewTable(0, 2)
		entry.SetField("message", vm.String(use.Message))
		entry.SetField("stack", vm.String(use.Stack))
		list.Append(entry.Value())
	}
	return t.Return(list.Value())
}

func (h *host) loadFailure(t *vm.Thread) vm.Result {
	if cause := h.world.LoadFailure(); cause != nil {
		return t.Return(vm.String(cause.Message), vm.String(cause.Stack))
	}
	return t.Return()
}

// bootstrap finds Main under a root. When that is not the DataModel it stands for
// one service, so the job's modules are looked for there before they are in the game.
const bootstrap = `local host, root = ...
local main = root
for _, name in { select(3, ...) } do main = main:FindFirstChild(name) end
if root ~= game then
	function host.load(address)
		local at = if address[1].name == root.Name then root else nil
		for index = 2, #address do at = at and at:FindFirstChild(address[index].name) end
		return require(at or require(main.Parent.Address).find(address))
	end
end
task.spawn(require(main), host)`

// start calls what the module at a path under root returns, with the host table.
func (h *host) start(side *engine.Side, root *engine.Instance, path []string) error {
	code := side.NewContext(nil)
	body, err := code.Load(bootstrap, "rbxls")
	if err != nil {
		return err
	}
	args := []vm.Value{h.table(), root.Value()}
	for _, name := range path {
		args = append(args, vm.String(name))
	}
	code.Spawn(body, args...)
	return nil
}
