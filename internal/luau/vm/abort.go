package vm

import "fmt"

// AbortReason tells why running code was stopped from outside. An abort is an
// error that pcall does not catch: it ends each thread on its way, out through
// their resumers, until it meets a guard (see Guard) or reaches the host.
type AbortReason string

// The reasons for an abort.
const (
	Timeout     AbortReason = "timeout"
	OutOfMemory AbortReason = "memory"
	Cancelled   AbortReason = "cancelled" // not even a guard catches it
)

// Interruption is a request to abort.
type Interruption struct {
	Reason  AbortReason
	Message string
}

// Interrupt aborts the running code at its next call or loop, or else the next
// code to run. Any goroutine may call it.
func (v *VM) Interrupt(reason AbortReason, message string) {
	v.interrupt.Store(&Interruption{reason, message})
	v.attention.Store(true)
}

// TakeInterrupt withdraws and returns an interrupt that no code has met yet, or returns nil.
func (v *VM) TakeInterrupt() *Interruption { return v.interrupt.Swap(nil) }

// Poll is a safe point: it collects when that is due, and raises an abort when
// one is pending. A native function that may run for long calls it now and then.
func (t *Thread) Poll() {
	if t.vm.attention.Load() {
		t.handleAttention()
	}
}

func (t *Thread) handleAttention() {
	v := t.vm
	v.attention.Store(false)
	if v.aborting == nil {
		if request := v.TakeInterrupt(); request != nil {
			t.startAbort(*request)
		} else if v.heap.budget < 0 && !v.collectWithinLimit() {
			t.startAbort(v.outOfMemory())
		}
	}
	if v.aborting != nil {
		v.attention.Store(true)
		v.raise(v.aborting)
	}
}

// endAbort lets a guard's handler run. The code that was stopped may have run out of
// both time and memory, and the second abort would stop the handler.
func (v *VM) endAbort() {
	v.aborting = nil
	if pending := v.interrupt.Load(); pending != nil && pending.Reason != Cancelled {
		v.interrupt.CompareAndSwap(pending, nil)
	}
	v.heap.live = v.MemoryInUse()
	v.heap.schedule()
}

func (v *VM) outOfMemory() Interruption {
	v.heap.justAborted = true
	return Interruption{OutOfMemory, fmt.Sprintf("not enough memory: scripts hold more than the limit of %d MB", v.heap.limit>>20)}
}

func (t *Thread) startAbort(request Interruption) {
	stack := t.Stack()
	message := request.Message
	for _, frame := range stack {
		if !frame.Native {
			message = frame.position() + message
			break
		}
	}
	t.vm.aborting = &Failure{Value: String(message), Abort: request.Reason, Stack: stack}
	t.vm.attention.Store(true)
}
