package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// maxDeferDepth is how many times in a row deferred work may defer more.
const maxDeferDepth = 80

// deferral is work for the next resumption point: a handler's call, a thread to
// wake, or something of the engine's own.
type deferral struct {
	connection *Connection
	waiter     Waiter
	run        func()
	args       []vm.Value
	chain      *deferChain
	cause      RecordID
}

// deferChain is a link in the chain of deferred work that led to more of it.
type deferChain struct {
	signal *Signal // nil when no handler was called
	parent *deferChain
	depth  int
}

func (d *deferral) trace(m *vm.Marker) {
	m.Count(deferralSize)
	if d.connection != nil {
		d.connection.Trace(m)
	}
	d.waiter.Trace(m)
	m.MarkAll(d.args)
}

const deferralSize = 96

func (w *World) enqueue(work deferral) {
	work.chain = &deferChain{parent: w.chain, depth: w.deferDepth() + 1}
	if work.connection != nil {
		work.chain.signal = work.connection.signal
	}
	w.push(&w.deferred, work)
}

func (w *World) push(queue *[]deferral, work deferral) {
	work.cause = w.cause
	work.args = slices.Clone(work.args)
	w.VM.Charge(deferralSize)
	*queue = append(*queue, work)
}

func (w *World) deferDepth() int {
	if w.chain == nil {
		return 0
	}
	return w.chain.depth
}

// timesDeferred counts a signal's handlers in the chain that led to the running work.
func (w *World) timesDeferred(signal *Signal) int {
	count := 0
	for link := w.chain; link != nil; link = link.parent {
		if link.signal == signal {
			count++
		}
	}
	return count
}

// WakeLater is Wake at the next resumption point.
func (w *World) WakeLater(waiter Waiter, results ...vm.Value) {
	w.enqueue(deferral{waiter: waiter, args: results})
}

// Later calls run at the next resumption point, and keeps holds alive until then.
func (w *World) Later(run func(), holds ...vm.Value) {
	w.enqueue(deferral{run: run, args: holds})
}

// Drain runs deferred work until there is none: it is a resumption point.
func (w *World) Drain() {
	if w.inParallel {
		return
	}
	outerChain, outerCause := w.chain, w.cause
	w.unwinding = false
	for round := 0; ; round++ {
		for len(w.deferred) > 0 && w.canResume() {
			w.runFirst(&w.deferred)
		}
		if !w.canResume() || !w.runActors(round) {
			break
		}
	}
	w.chain, w.cause = outerChain, outerCause
}

func (w *World) canResume() bool { return !w.halted && !w.unwinding }

// runFirst takes the first piece of work out of a queue, and runs it.
func (w *World) runFirst(queue *[]deferral) {
	work := (*queue)[0]
	(*queue)[0] = deferral{}
	*queue = (*queue)[1:]
	w.chain, w.cause = work.chain, work.cause
	switch {
	case work.connection != nil:
		work.connection.invoke(work.args)
	case work.run != nil:
		work.run()
	default:
		w.Wake(work.waiter, work.args...)
	}
}

// ResetReentrancy resets the counts towards the limits on re-entrancy,
// as one test needs after another on the same thread.
func (w *World) ResetReentrancy() { w.chain = nil }
