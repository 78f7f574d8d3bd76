package vm

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
)

// StatementHook is called before a statement, with its index in bytecode.Chunk.Counted. It may block, and may use Look.
type StatementHook func(t *Thread, statement int)

// SetStatementHook sets the hook of every function of a closure's chunk, which was compiled for counting.
func (c *Closure) SetStatementHook(hook StatementHook) { c.function.chunk.onStatement = hook }

// Depth is how many calls the thread has in progress.
func (t *Thread) Depth() int { return t.depth }

// CodeAt returns the function of the call at a depth, counted from 1. It is nil for a native one, or if there is none.
func (t *Thread) CodeAt(depth int) *bytecode.Function {
	if depth > t.depth || t.frames[depth].pc == nil {
		return nil
	}
	return t.closureOf(&t.frames[depth]).function.source
}

// Resumer returns the thread that resumed this one and waits for it, or nil.
func (t *Thread) Resumer() *Thread { return t.resumer }

// WillCatch reports whether pcall, xpcall or coroutine.resume would get an error raised now.
// An xpcall or a Guard in code with no file does not count: that is how a test runner gets a failure.
func (t *Thread) WillCatch() bool {
	for depth, f := range slices.Backward(t.frames[:t.depth+1]) {
		if f.catchMode != catchNothing {
			caller, _ := t.Frame(t.depth - depth + 1)
			return f.catchMode == catchErrors || caller.Script != nil && caller.Script.File != ""
		}
	}
	if t.resumer == nil {
		return false
	}
	resuming, _ := t.resumer.Frame(0)
	isWrapped := resuming.Native && slices.ContainsFunc((*native)(resuming.Function.ptr).holds, func(held Value) bool { return held.AsThread() == t })
	return resuming.Native && resuming.Name == "resume" || isWrapped && t.resumer.WillCatch()
}

// lookBudget is what Look may allocate before it causes a collection.
const lookBudget = 64 << 20

// Look is Protect for code that only looks at the running program. Afterwards the VM
// numbers its objects and times its collections as if that code had not run.
func (v *VM) Look(run func(t *Thread)) *Failure {
	serial, heap, failure, aborting := v.serial, v.heap, v.failure, v.aborting
	onError, onFailure := v.OnError, v.OnFailure
	v.OnError, v.OnFailure, v.aborting = nil, nil, nil
	v.heap.granted += lookBudget
	v.heap.budget += lookBudget
	block := v.block
	v.block = vectorBlock{}
	needsAttention := v.attention.Load()
	defer func() {
		heap.epoch = v.heap.epoch
		v.block = block
		v.serial, v.heap, v.failure, v.aborting = serial, heap, failure, aborting
		v.OnError, v.OnFailure = onError, onFailure
		if needsAttention {
			v.attention.Store(true)
		}
	}()
	stopped := v.Protect(run)
	if stopped != nil && (stopped.Abort == Timeout || stopped.Abort == Cancelled) {
		v.Interrupt(stopped.Abort, stopped.Error()) // it was meant for the program
	}
	return stopped
}

// Serial counts the objects that have been made. Two runs that agree on it have very probably gone the same way.
func (v *VM) Serial() uint32 { return v.serial }
