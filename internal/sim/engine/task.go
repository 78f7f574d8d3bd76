package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// minLegacyDelay is the shortest that wait, spawn and delay take: 29 ms, so two frames.
const minLegacyDelay = 29 * second / 1000

func (w *World) taskLibrary() *vm.Table {
	return w.newLibrary(lib.Functions{
		{"spawn", w.taskSpawn},
		{"defer", w.taskDefer},
		{"delay", w.taskDelay},
		{"wait", w.taskWait},
		{"cancel", w.taskCancel},
		{"synchronize", w.switchPhase("synchronize", false)},
		{"desynchronize", w.switchPhase("desynchronize", true)},
	})
}

// threadArg returns an argument that is a thread, or a new thread for a function.
func (w *World) threadArg(t *vm.Thread, n int) *vm.Thread {
	if thread := t.Arg(n).AsThread(); thread != nil {
		return thread
	}
	if !t.Arg(n).IsFunction() {
		t.RaiseArg(n, "function or thread expected")
	}
	return w.VM.NewThread(t.Arg(n))
}

func (w *World) taskSpawn(t *vm.Thread) vm.Result {
	thread := w.threadArg(t, 1)
	switch {
	case thread.Status() == vm.Suspended:
		w.resume(thread, t.ArgsFrom(2)...)
	case t.ArgCount() > 1:
		w.Fail("cannot spawn non-suspended coroutine with arguments")
	case thread.Status() == vm.Dead:
		ContextOf(t).report("cannot resume dead coroutine", t.Stack())
	default:
		ContextOf(t).report("cannot resume non-suspended coroutine", t.Stack())
	}
	return t.Return(thread.Value())
}

func (w *World) taskDefer(t *vm.Thread) vm.Result {
	thread := w.threadArg(t, 1)
	if w.deferDepth() >= maxDeferDepth {
		w.Fail("Maximum re-entrancy depth (%d) exceeded calling task.defer", maxDeferDepth)
	}
	w.WakeLater(w.newWaiter(thread), t.ArgsFrom(2)...)
	return t.Return(thread.Value())
}

func (w *World) taskDelay(t *vm.Thread) vm.Result {
	delay := TicksOf(t.OptNumber(1, 0))
	waiter, args := w.newWaiter(w.threadArg(t, 2)), slices.Clone(t.ArgsFrom(3))
	w.WakeAfter(delay, waiter, func() { w.Wake(waiter, args...) }, args...)
	return t.Return(waiter.thread.Value())
}

func (w *World) taskWait(t *vm.Thread) vm.Result {
	delay, start := TicksOf(t.OptNumber(1, 0)), w.now
	waiter, result := w.Park(t)
	w.WakeAfter(delay, waiter, func() { w.Wake(waiter, vm.Number((w.now - start).Seconds())) })
	return result
}

func (w *World) taskCancel(t *vm.Thread) vm.Result {
	thread := t.CheckKind(1, vm.KindThread).AsThread()
	if status := thread.Status(); status == vm.Running || status == vm.Normal {
		t.Raisef("cannot cancel a thread that is currently running")
	}
	_ = thread.Close() // what it died of was reported then
	return t.Return()
}

// wakeLegacy resumes a thread with the time that it waited and the time since Roblox started.
func (w *World) wakeLegacy(seconds float64, waiter Waiter) {
	start := w.now
	w.schedule(&w.legacyTimers, max(TicksOf(seconds), minLegacyDelay), &Timer{waiter: waiter, run: func() {
		uptime := w.now - ContextOf(waiter.thread).Side.processStart()
		w.Wake(waiter, vm.Number((w.now - start).Seconds()), vm.Number(uptime.Seconds()))
	}})
}

func (w *World) legacyWait(t *vm.Thread) vm.Result {
	seconds := t.OptNumber(1, 0)
	waiter, result := w.Park(t)
	w.wakeLegacy(seconds, waiter)
	return result
}

func (w *World) legacySpawn(t *vm.Thread) vm.Result {
	w.wakeLegacy(0, w.newWaiter(w.VM.NewThread(t.CheckKind(1, vm.KindFunction))))
	return t.Return()
}

func (w *World) legacyDelay(t *vm.Thread) vm.Result {
	w.wakeLegacy(t.OptNumber(1, 0), w.newWaiter(w.VM.NewThread(t.CheckKind(2, vm.KindFunction))))
	return t.Return()
}
