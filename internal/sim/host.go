package sim

import (
	"math"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

const timeoutMessage = "Script timeout: exhausted allowed execution time"

// stuck is the kind of abort for a thread that nothing could wake.
const stuck vm.AbortReason = "stuck"

// host holds the functions that the simulator gives to a job. plugin/runtime/Host.luau describes them.
type host struct {
	world    *engine.World
	emit     func(string)
	finished bool
	snapshot func(*engine.World) // may be nil
	// isGuest is set when the world belongs to a playtest, and so outlives the job.
	isGuest bool

	deadline *Deadline
	// armed is the thread that the deadline aborts, or nil.
	armed *vm.Thread
	// aborted is the first abort since the deadline was set, or nil.
	aborted *abort
	// errors is ScriptContext.Error with frames instead of text. It is nil until the job asks for it.
	errors *engine.Signal
}

type abort struct {
	kind    vm.AbortReason
	message string
	stack   callstack.Stack
}

func newHost(w *engine.World, emit func(string)) *host {
	h := &host{world: w, emit: emit, deadline: NewDeadline(w.VM)}
	w.OnAbort = h.noteAbort
	w.VM.OnGuarded = h.noteAbort
	w.VM.AddRoot(h)
	return h
}

// Trace keeps the armed thread alive, since nothing else may refer to one that is stuck.
func (h *host) Trace(m *vm.Marker) {
	if h.armed != nil {
		m.Mark(h.armed.Value())
	}
	if h.errors != nil {
		m.Mark(h.errors.Value())
	}
}

func (h *host) noteAbort(failure *vm.Failure) {
	if h.aborted == nil {
		h.aborted = &abort{failure.Abort, failure.Error(), h.world.FramesWithLocals(failure.Stack)}
	}
}

// advance moves the world on, or aborts the armed thread. It reports false when it can do neither.
func (h *host) advance() bool {
	kind := vm.Timeout
	if h.armed == nil || h.aborted == nil && !h.deadline.Passed() {
		if h.world.Advance() {
			return true
		}
		kind = stuck
	}
	if h.armed == nil || h.armed.Status() != vm.Suspended {
		return false
	}
	h.deadline.Clear()
	h.noteAbort(&vm.Failure{Value: vm.String(timeoutMessage), Abort: kind, Stack: h.world.WaitingAt(h.armed)})
	h.world.Abort(h.armed, h.aborted.kind, h.aborted.message)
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
	add("guard", vm.Guard)
	add("disarm", h.disarm)
	add("pending", h.pending)
	add("waits", h.waits)
	add("unsupported", h.unsupported)
	add("stack", h.stack)
	add("errors", h.errorSignal)
	add("explain", h.explain)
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

// leave detaches the host from the world. Code that the job left running can set no deadline.
func (h *host) leave() {
	h.finished = true
	h.armed = nil
	h.world.OnAbort = nil
	h.deadline.Clear()
}

func (h *host) arm(t *vm.Thread) {
	if h.finished {
		return
	}
	h.armed = t.CheckKind(2, vm.KindThread).AsThread()
	h.aborted = nil
	h.deadline.Set(time.Duration(min(t.CheckNumber(1)*float64(time.Second), math.MaxInt64/2)))
	h.world.ResetReentrancy()
}

func (h *host) disarm(t *vm.Thread) vm.Result {
	aborted := h.aborted
	h.armed, h.aborted = nil, nil
	h.deadline.Clear()
	if aborted == nil {
		return t.Return()
	}
	return t.Return(vm.String(string(aborted.kind)), h.frameList(aborted.stack))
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

// bootstrap finds Main under a root. When that is not the DataModel it replaces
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
function host.onError(handler) host.errors():Connect(handler) end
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
