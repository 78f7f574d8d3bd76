// Parallel Luau, run in a fixed order on the world's one goroutine.
//
// A resumption point first runs its deferred work. Then Actors get their
// messages, and then comes a parallel phase, in which only thread-safe members
// may be used. What that phase sets off in serial code runs after it.

package engine

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

// maxActorRounds is how many parallel phases one resumption point has. More work
// waits for the next frame, so that Actors which answer each other let time pass.
const maxActorRounds = 80

// actorWork is what waits for the end of a resumption point's deferred work.
type actorWork struct {
	messages, parallel []deferral
	// paused is set from the last round of a resumption point until the next frame.
	paused bool
}

func (a *actorWork) trace(m *vm.Marker) {
	for _, queue := range [][]deferral{a.messages, a.parallel} {
		for i := range queue {
			queue[i].trace(m)
		}
	}
}

// runActors delivers the messages, and runs a parallel phase. It reports false if there was nothing to run.
func (w *World) runActors(round int) bool {
	a := &w.actors
	if a.paused || len(a.messages)+len(a.parallel) == 0 {
		return false
	}
	if round >= maxActorRounds {
		a.paused = true
		w.After(0, func() { a.paused = false })
		return false
	}
	w.runWaiting(&a.messages)
	w.inParallel = true
	w.runWaiting(&a.parallel)
	w.inParallel = false
	return true
}

// runWaiting runs the work that a queue holds now, and leaves what that adds.
func (w *World) runWaiting(queue *[]deferral) {
	for left := len(*queue); left > 0 && len(*queue) > 0 && w.canResume(); left-- {
		w.runFirst(queue)
	}
}

// switchPhase returns task.desynchronize or task.synchronize.
func (w *World) switchPhase(name string, parallel bool) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result {
		if ContextOf(t).actor == nil {
			w.Fail("task.%s() may only be called from a script that is a descendant of an Actor", name)
		}
		if w.inParallel == parallel {
			return t.Return()
		}
		waiter, result := w.Park(t)
		waiter.parallel = parallel
		w.Wake(waiter)
		return result
	}
}

// wakeInItsPhase is Wake for a thread that waits in the other phase.
func (w *World) wakeInItsPhase(waiter Waiter, results []vm.Value) {
	if waiter.parallel {
		w.push(&w.actors.parallel, deferral{waiter: waiter, args: results})
	} else {
		w.WakeLater(waiter, results...)
	}
}

// checkReadInParallel raises unless the parallel phase allows a script to index a member.
func (w *World) checkReadInParallel(m *member) {
	switch {
	case m.Kind == api.Event:
		w.Fail("Event %s is not safe to access in parallel", m.fullName())
	case m.SerialRead:
		w.Fail("Property %s is not safe to read in parallel", m.fullName())
	}
}

func (w *World) failWriteInParallel(m *member) {
	if m.Kind == api.Callback {
		w.Fail("Callback %s is not safe to access in parallel", m.fullName())
	}
	w.Fail("Property %s is not safe to write in parallel", m.fullName())
}

// requireSerial raises in the parallel phase.
func (w *World) requireSerial(class, method string) {
	if w.inParallel {
		w.Fail("Function %s.%s is not safe to call in parallel", class, method)
	}
}
