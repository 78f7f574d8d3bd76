package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Job is a call on a thread of its own, whose outcome other threads wait for: a
// module's first run, or a callback that may yield.
type Job struct {
	// Holds is kept alive until the job ends.
	Holds []vm.Value

	context *Context
	thread  *vm.Thread
	finish  func(*Outcome)
	waiters []Waiter
	outcome *Outcome
}

// Outcome is what a job returned, or how it failed.
type Outcome struct {
	Results []vm.Value
	Failure *vm.Failure
}

// NewJob returns a job that has not started. Unless finish is nil, it may
// change the outcome before any waiter gets it.
func (c *Context) NewJob(body vm.Value, finish func(*Outcome)) *Job {
	return &Job{context: c, thread: c.newThread(body), finish: finish}
}

// Thread returns the job's thread, or nil once it has ended.
func (j *Job) Thread() *vm.Thread { return j.thread }

func (j *Job) world() *World { return j.context.Side.World }

func (j *Job) trace(m *vm.Marker) {
	if j.outcome != nil {
		m.MarkAll(j.outcome.Results)
		return
	}
	m.Mark(j.thread.Value())
	m.MarkAll(j.Holds)
	for _, waiter := range j.waiters {
		waiter.Trace(m)
	}
}

// Call starts the job, and makes its outcome that of t's native function.
func (j *Job) Call(t *vm.Thread, args ...vm.Value) vm.Result {
	w := j.world()
	w.blockedOn[t] = j.thread
	j.Start(args...)
	delete(w.blockedOn, t)
	return j.await(t)
}

// CallFor starts the job on behalf of a thread that is already parked.
func (j *Job) CallFor(waiter Waiter, args ...vm.Value) {
	j.addWaiter(waiter)
	j.Start(args...)
}

// Report logs the job's error as one that nothing caught. It is for the job's finish function.
func (j *Job) Report(failure *vm.Failure) (message string) {
	message = j.context.messageOf(failure)
	j.context.report(message, j.thread.Stack())
	return message
}

// Start starts the job with no thread waiting for it.
func (j *Job) Start(args ...vm.Value) {
	j.world().jobs[j.thread] = j
	j.world().resume(j.thread, args...)
}

func (j *Job) addWaiter(waiter Waiter) {
	j.waiters = append(j.waiters, waiter)
	j.world().blockedOn[waiter.thread] = j.thread
}

func (j *Job) await(t *vm.Thread) vm.Result {
	t.Poll() // an abort in the job goes on through t
	switch {
	case j.outcome == nil:
		waiter, result := j.world().Park(t)
		j.addWaiter(waiter)
		return result
	case j.outcome.Failure != nil:
		return t.Throw(j.outcome.Failure.Value)
	}
	return t.Return(j.outcome.Results...)
}

// waitsFor reports whether the job cannot end before t goes on.
func (j *Job) waitsFor(t *vm.Thread) bool {
	for thread := j.thread; thread != nil; thread = j.world().blockedOn[thread] {
		if thread == t {
			return true
		}
	}
	return false
}

// endJob reports whether the thread was a job's, and has ended.
func (w *World) endJob(thread *vm.Thread, results []vm.Value, failure *vm.Failure) bool {
	if len(w.jobs) == 0 || failure == nil && thread.Status() != vm.Dead {
		return false
	}
	j := w.jobs[thread]
	if j == nil {
		return false
	}
	outcome := &Outcome{slices.Clone(results), failure}
	if j.finish != nil {
		j.finish(outcome)
	}
	delete(w.jobs, thread)
	waiters := j.waiters
	j.outcome = outcome
	j.waiters = nil
	j.thread = nil
	for _, waiter := range waiters {
		if failure != nil && failure.Abort != "" {
			// Any thread resumed now would be caught up in the abort.
			w.Later(func() { w.deliver(waiter, outcome) }, waiter.thread.Value())
		} else {
			w.deliver(waiter, outcome)
		}
	}
	return true
}

func (w *World) deliver(waiter Waiter, outcome *Outcome) {
	if w.halted || !w.Awaits(waiter) {
		return
	}
	delete(w.blockedOn, waiter.thread)
	if outcome.Failure == nil {
		w.resume(waiter.thread, outcome.Results...)
		return
	}
	results, failure := waiter.thread.ResumeWithError(outcome.Failure.Value)
	w.settle(waiter.thread, results, failure)
}

// WaitingAt returns where a suspended thread is, beginning inside the module
// or callback that it waits for.
func (w *World) WaitingAt(thread *vm.Thread) []vm.Frame {
	var stack []vm.Frame
	for ; thread != nil; thread = w.blockedOn[thread] {
		stack = append(thread.Stack(), stack...)
	}
	return stack
}

// coroutineResume is coroutine.resume, which must notice when it ends a job.
func (w *World) coroutineResume(t *vm.Thread) vm.Result {
	thread := t.CheckKind(1, vm.KindThread).AsThread()
	results, failure := thread.Resume(t.ArgsFrom(2)...)
	if thread.Status() == vm.Dead {
		w.endJob(thread, results, failure)
	}
	if failure != nil {
		return t.Return(vm.False, failure.Value)
	}
	t.Push(vm.True)
	return 1 + t.Return(results...)
}
