package engine

import (
	"maps"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

type scheduler struct {
	serial uint64 // orders waiters and timers
	// cancelledAt holds, for each thread that was aborted, the last waiter that is cancelled.
	cancelledAt map[*vm.Thread]uint64
	jobs        map[*vm.Thread]*Job
	// blockedOn holds the thread of the job that each thread awaits.
	blockedOn map[*vm.Thread]*vm.Thread

	deferred             []deferral
	chain                *deferChain // of the deferred work that is running
	timers, legacyTimers timerQueue

	actors     actorWork
	inParallel bool

	halted    bool
	unwinding bool // an abort is on its way out through the running threads
	collector collector
}

func (s *scheduler) init() {
	s.cancelledAt = map[*vm.Thread]uint64{}
	s.jobs = map[*vm.Thread]*Job{}
	s.blockedOn = map[*vm.Thread]*vm.Thread{}
}

func (s *scheduler) trace(m *vm.Marker) {
	for _, job := range s.jobs {
		job.trace(m)
	}
	for i := range s.deferred {
		s.deferred[i].trace(m)
	}
	s.actors.trace(m)
	for _, queue := range []timerQueue{s.timers, s.legacyTimers} {
		for _, timer := range queue {
			timer.trace(m)
		}
	}
}

// forget drops the threads of a side that has closed, so that the side can be freed.
func (s *scheduler) forget(side *Side) {
	isOnSide := func(thread *vm.Thread) bool { return thread != nil && ContextOf(thread).Side == side }
	maps.DeleteFunc(s.jobs, func(_ *vm.Thread, job *Job) bool { return job.context.Side == side })
	maps.DeleteFunc(s.blockedOn, func(thread, _ *vm.Thread) bool { return isOnSide(thread) })
	maps.DeleteFunc(s.cancelledAt, func(thread *vm.Thread, _ uint64) bool { return isOnSide(thread) })
}

// Waiter can resume a thread once. It is stale when the thread is
// closed or aborted, or its script stops.
type Waiter struct {
	thread *vm.Thread
	serial uint64
	// parallel is set if the thread goes on in the parallel phase.
	parallel bool
}

// Trace keeps the thread alive.
func (waiter Waiter) Trace(m *vm.Marker) {
	if waiter.thread != nil {
		m.Mark(waiter.thread.Value())
	}
}

// Value returns the thread, to be kept alive.
func (waiter Waiter) Value() vm.Value { return waiter.thread.Value() }

func (w *World) newWaiter(thread *vm.Thread) Waiter {
	w.serial++
	return w.observeWait(Waiter{thread, w.serial, w.inParallel})
}

// Park suspends t once its native function returns the result. It raises where
// t cannot yield, so call it before arranging to wake the waiter.
func (w *World) Park(t *vm.Thread) (Waiter, vm.Result) {
	if s := w.sharing(); s != nil {
		s.useEngine()
	}
	result := t.Yield()
	return w.newWaiter(t), result
}

// Awaits reports whether the waiter can still resume its thread.
func (w *World) Awaits(waiter Waiter) bool {
	thread := waiter.thread
	return thread.Status() != vm.Dead && !ContextOf(thread).Stopped() && waiter.serial > w.cancelledAt[thread]
}

// Wake resumes a waiter's thread, unless the waiter is stale. It does so now if the thread waits in the phase that is running.
func (w *World) Wake(waiter Waiter, results ...vm.Value) {
	switch {
	case !w.Awaits(waiter):
	case waiter.parallel != w.inParallel:
		w.wakeInItsPhase(waiter, results)
	default:
		w.resume(waiter.thread, results...)
	}
}

// WakeWithError is Wake for a call that failed: the message is raised in the thread.
func (w *World) WakeWithError(waiter Waiter, message string) {
	w.deliver(waiter, &Outcome{Failure: &vm.Failure{Value: vm.String(message)}})
}

// Halt keeps any thread from being resumed again.
func (w *World) Halt() { w.halted = true }

// Halted reports whether Halt was called, or the world's code was cancelled.
func (w *World) Halted() bool { return w.halted }

// Abort resumes a suspended thread with an abort, and cancels whatever it waits for.
func (w *World) Abort(thread *vm.Thread, reason vm.AbortReason, message string) {
	w.cancelledAt[thread] = w.serial
	delete(w.blockedOn, thread)
	results, failure := thread.ResumeWithAbort(reason, message)
	w.settle(thread, results, failure)
}

func (w *World) resume(thread *vm.Thread, args ...vm.Value) {
	if w.halted {
		return
	}
	results, failure := thread.Resume(args...)
	if failure != nil && thread.Status() == vm.Suspended && w.jobs[thread] == nil {
		// Threads are nested as deep as they go, so no handler could hook of it now.
		context, stack := ContextOf(thread), w.stack()
		w.Later(func() { context.report(failure.Error(), stack) })
		return
	}
	w.settle(thread, results, failure)
}

// settle deals with however a thread gave control back.
func (w *World) settle(thread *vm.Thread, results []vm.Value, failure *vm.Failure) {
	w.collector.codeRan = true
	aborted := failure != nil && failure.Abort != ""
	if !w.endJob(thread, results, failure) && failure != nil && !aborted {
		context := ContextOf(thread)
		context.report(context.messageOf(failure), thread.Stack())
	}
	w.unwinding = false
	if aborted {
		w.settleAbort(ContextOf(thread).Side, failure)
	}
}

func (w *World) settleAbort(side *Side, failure *vm.Failure) {
	w.unwinding = w.VM.Running() != nil
	if !w.unwinding && failure.Abort != vm.Cancelled {
		Emit(side, Aborted{failure})
	}
	switch {
	case failure.Abort == vm.Cancelled:
		w.halted = true
	case w.unwinding:
	case w.OnAbort != nil:
		w.OnAbort(failure)
	default:
		side.LogAt(LevelError, failure.Error(), failure.Stack)
	}
}

// Pending returns the threads that time alone will wake.
func (w *World) Pending() []*vm.Thread {
	var threads []*vm.Thread
	seen := map[*vm.Thread]bool{}
	add := func(waiter Waiter) {
		if waiter.thread != nil && w.Awaits(waiter) && !seen[waiter.thread] {
			seen[waiter.thread] = true
			threads = append(threads, waiter.thread)
		}
	}
	for _, queue := range [][]deferral{w.deferred, w.actors.parallel} {
		for _, work := range queue {
			add(work.waiter)
		}
	}
	for _, queue := range []timerQueue{w.timers, w.legacyTimers} {
		for _, timer := range queue {
			add(timer.waiter)
		}
	}
	for task := range w.frameTasks {
		if task.Signal != nil {
			for c := task.Signal.first; c != nil; c = c.next {
				add(c.waiter)
			}
		}
	}
	return threads
}
