package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// CallNow runs a callback that may not yield. If it fails or yields, the error
// is logged as one that nothing caught, and ok is false.
func (c *Callback) CallNow(args ...vm.Value) (results []vm.Value, ok bool) {
	w, thread := c.Context.Side.World, c.Context.newThread(c.Function)
	results, failure := thread.Resume(args...)
	results = slices.Clone(results)
	w.settle(thread, results, failure)
	if running := w.VM.Running(); running != nil {
		running.Poll() // an abort in the callback goes on through its caller
	}
	if failure == nil && thread.Status() != vm.Dead {
		stack := thread.Stack()
		thread.Close()
		c.Context.report("Callbacks cannot yield", stack)
		return nil, false
	}
	return results, failure == nil
}

// Start runs a callback that may yield, and calls done when it ends. An error
// is logged as one that nothing caught, and gives no results.
func (c *Callback) Start(done func(results []vm.Value), args ...vm.Value) *Job {
	var job *Job
	job = c.Context.NewJob(c.Function, func(outcome *Outcome) {
		if failure := outcome.Failure; failure != nil && failure.Abort == "" {
			job.Report(failure)
		}
		done(outcome.Results)
	})
	job.Start(args...)
	return job
}

// Guard runs the engine's own work where it may raise, and logs what it raises.
func (s *Side) Guard(run func(*vm.Thread)) {
	if s.own == nil {
		s.own = s.NewContext(nil)
	}
	s.own.Spawn(s.World.VM.NewFunction("", func(t *vm.Thread) vm.Result {
		run(t)
		return t.Return()
	}))
}

// Connect adds a handler on behalf of the running thread, and returns the connection.
func (s *Signal) Connect(callback *Callback) vm.Value {
	c := s.listen(s.owner.World().VM.Running(), &Connection{handler: callback.Function})
	return c.userdata.Value()
}

// Listeners counts the handlers and the waiting threads.
func (s *Signal) Listeners() (count int) {
	for c := s.first; c != nil; c = c.next {
		if !c.isStale() {
			count++
		}
	}
	return count
}
