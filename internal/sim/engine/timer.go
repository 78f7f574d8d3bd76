package engine

import (
	"container/heap"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Timer is something to do in the first frame at which it is due.
type Timer struct {
	due    Ticks
	serial uint64
	cause  RecordID
	waiter Waiter // the thread that run wakes, if that is its purpose
	run    func() // nil once cancelled
	holds  []vm.Value
	// outlives makes it run even when its waiter is stale.
	outlives bool
}

const timerSize = 128

// Cancel keeps the timer from running.
func (t *Timer) Cancel() { t.run, t.holds = nil, nil }

func (t *Timer) trace(m *vm.Marker) {
	m.Count(timerSize)
	t.waiter.Trace(m)
	m.MarkAll(t.holds)
}

// timerQueue is a heap, by time and then by age.
type timerQueue []*Timer

func (q timerQueue) Len() int      { return len(q) }
func (q timerQueue) Swap(a, b int) { q[a], q[b] = q[b], q[a] }
func (q *timerQueue) Push(t any)   { *q = append(*q, t.(*Timer)) }

func (q timerQueue) Less(a, b int) bool {
	return q[a].due < q[b].due || q[a].due == q[b].due && q[a].serial < q[b].serial
}

func (q *timerQueue) Pop() any {
	last := len(*q) - 1
	timer := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return timer
}

// After calls run when a delay has passed, and keeps holds alive until then.
// If it holds an instance whose side closes, it is cancelled.
func (w *World) After(delay Ticks, run func(), holds ...vm.Value) *Timer {
	return w.schedule(&w.timers, delay, &Timer{run: run, holds: holds})
}

// WakeAfter is After for a function whose purpose is to wake a waiter. It
// is dropped when the waiter is stale, and makes the thread count as pending.
func (w *World) WakeAfter(delay Ticks, waiter Waiter, wake func(), holds ...vm.Value) *Timer {
	return w.schedule(&w.timers, delay, &Timer{waiter: waiter, run: wake, holds: holds})
}

// AnswerAfter is After for work that a thread waits for, and that is done even if it has gone by then.
// It makes the thread count as pending.
func (w *World) AnswerAfter(delay Ticks, waiter Waiter, run func(), holds ...vm.Value) *Timer {
	return w.schedule(&w.timers, delay, &Timer{waiter: waiter, run: run, holds: holds, outlives: true})
}

func (w *World) schedule(queue *timerQueue, delay Ticks, timer *Timer) *Timer {
	w.serial++
	timer.due = w.now + delay
	timer.serial = w.serial
	timer.cause = w.cause
	if timer.due < never {
		w.VM.Charge(timerSize)
		heap.Push(queue, timer)
	}
	return timer
}

func (w *World) willRun(timer *Timer) bool {
	return timer.run != nil && (timer.waiter.thread == nil || timer.outlives || w.Awaits(timer.waiter))
}

// dropTimers removes those of a side that has closed, which may not be due for hours.
func (w *World) dropTimers(side *Side) {
	isOnSide := func(v vm.Value) bool { return InstanceOf(v) != nil && InstanceOf(v).side == side }
	for _, queue := range []*timerQueue{&w.timers, &w.legacyTimers} {
		*queue = slices.DeleteFunc(*queue, func(timer *Timer) bool {
			return !w.willRun(timer) || !timer.outlives && slices.ContainsFunc(timer.holds, isOnSide)
		})
		heap.Init(queue)
	}
}

// nextDue drops stale timers from the front of a queue, and returns when the first other is due.
func (w *World) nextDue(queue *timerQueue) Ticks {
	for len(*queue) > 0 {
		first := (*queue)[0]
		if w.willRun(first) {
			return first.due
		}
		heap.Pop(queue)
	}
	return never
}

// runTimers leaves those that are set meanwhile for the next frame.
func (w *World) runTimers(queue *timerQueue) {
	newest := w.serial
	for !w.halted && w.nextDue(queue) <= w.now && (*queue)[0].serial <= newest {
		timer := heap.Pop(queue).(*Timer)
		w.wakeFor(timer)
		w.CausedBy(timer.cause, timer.run)
	}
	w.Drain()
}
