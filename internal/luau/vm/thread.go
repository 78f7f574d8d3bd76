package vm

import (
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
)

// Thread is a coroutine.
type Thread struct {
	object
	vm *VM

	stack  []Value
	frames []frame // frames[0] is the host's
	depth  int     // index of the running frame
	top    int     // in a native frame, the first free slot; after a call that kept Many results, their end

	argBase, argCount int // of the running native function
	yielded           int // how many values, at the top of the stack, the last yield passed
	unyieldable       int // calls from Go that are in progress
	handling          int // error handlers that are running

	status  Status
	resumer *Thread
	failure *Failure // the error that ended it

	// Globals is what getfenv(0) gives, and what loadstring's chunks run in.
	Globals *Table
	// Host is the host's own, such as the script that the thread belongs to.
	// A coroutine that a script creates starts with its creator's.
	Host any
	// Debug is a debugger's own.
	Debug any
	// IsMain makes coroutine.running give nil.
	IsMain bool
}

// Status is what coroutine.status returns.
type Status uint8

// The states of a thread.
const (
	Suspended Status = iota
	Running
	Normal // it has resumed another thread
	Dead
)

func (s Status) String() string { return [...]string{"suspended", "running", "normal", "dead"}[s] }

const (
	initialStack  = 20
	initialFrames = 4
)

// NewThread returns a suspended thread that will call body. When a thread is
// running, the new one starts with that thread's Globals and Host.
func (v *VM) NewThread(body Value) *Thread {
	t := &Thread{vm: v}
	t.object = v.newObject(int(unsafe.Sizeof(*t)) + initialFrames*frameSize + initialStack*valueSize)
	t.takeStack()
	t.Push(body)
	if creator := v.running; creator != nil {
		t.Globals = creator.Globals
		t.Host = creator.Host
	}
	return t
}

// Value returns the thread as a value.
func (t *Thread) Value() Value { return Value{bits: tagThread, ptr: unsafe.Pointer(t)} }

// VM returns the VM that the thread runs in.
func (t *Thread) VM() *VM { return t.vm }

// Status returns the thread's state.
func (t *Thread) Status() Status { return t.status }

// CanYield reports whether no metamethod or other call from Go is in progress.
func (t *Thread) CanYield() bool { return t.unyieldable == 0 }

// Yield suspends the thread when a native function returns its result. What
// the thread is next resumed with becomes that function's results.
func (t *Thread) Yield(values ...Value) Result {
	return t.yieldPushed(int(t.Return(values...)))
}

// YieldArguments is Yield with the native function's own arguments.
func (t *Thread) YieldArguments() Result { return t.yieldPushed(t.argCount) }

func (t *Thread) yieldPushed(count int) Result {
	if !t.CanYield() || t.vm.OldIterators != nil && t.inOldIterator() {
		t.RaiseRuntimef("attempt to yield across metamethod/C-call boundary")
	}
	t.yielded = count
	return resultYielded
}

// Resume runs the thread until it yields, returns or fails; Status tells which
// of the first two. The results are valid until the thread next runs. A thread
// that failed keeps its frames, for Stack and Traceback.
//
// When the failure is an abort and a thread is running, that thread aborts too
// as soon as the native function that called Resume returns.
func (t *Thread) Resume(args ...Value) ([]Value, *Failure) {
	return t.proceed(func() step {
		first := t.top
		t.Return(args...)
		if t.depth == 0 {
			return t.call(0, bytecode.Many, toHost)
		}
		return t.finish(first, len(args))
	})
}

// ResumeWithError is Resume, but the call in which the thread yielded raises the value.
func (t *Thread) ResumeWithError(value Value) ([]Value, *Failure) {
	return t.proceed(func() step {
		t.Throw(value)
		return stepFail
	})
}

// ResumeWithAbort is Resume, but the thread aborts where it yielded.
func (t *Thread) ResumeWithAbort(reason AbortReason, message string) ([]Value, *Failure) {
	return t.proceed(func() step {
		t.startAbort(Interruption{reason, message})
		t.vm.failure = t.vm.aborting
		return stepFail
	})
}

// proceed makes t the running thread for as long as it runs from its first step.
func (t *Thread) proceed(first func() step) ([]Value, *Failure) {
	v := t.vm
	switch {
	case t.status != Suspended:
		return nil, &Failure{Value: String("cannot resume " + t.status.String() + " coroutine")}
	case v.nesting >= maxNesting:
		return nil, &Failure{Value: String("C stack overflow")}
	}
	resumer := v.running
	nesting := v.nesting
	if resumer != nil {
		resumer.status = Normal
	}
	t.status = Running
	t.resumer = resumer
	v.running = t
	v.nesting++

	if v.Profiler != nil {
		v.Profiler.Enter(t)
		defer v.Profiler.Leave()
	}
	outcome := t.drive(0, first)

	v.running = resumer
	v.nesting = nesting
	t.resumer = nil
	if resumer != nil {
		resumer.status = Running
	} else {
		v.aborting = nil
	}
	switch outcome {
	case stepYield:
		t.status = Suspended
		t.top -= t.yielded
		return t.stack[t.top : t.top+t.yielded], nil
	case stepFail:
		t.status = Dead
		t.failure = v.failure
		return nil, t.failure
	}
	t.status = Dead
	return t.releaseStack(), nil
}

// Close makes a suspended or dead thread dead and drops its stack. It returns
// the error that ended the thread, once.
func (t *Thread) Close() *Failure {
	failure := t.failure
	t.status = Dead
	t.failure = nil
	t.stack = nil
	t.depth = 0
	t.top = 0
	return failure
}

// Protect runs Go code that may raise or call Luau, on a thread of its own
// that cannot yield. It is for a host that has no thread to use, or that must
// catch the error.
func (v *VM) Protect(run func(t *Thread)) *Failure {
	thread := v.NewThread(v.NewFunction("", func(t *Thread) Result {
		run(t)
		return t.Return()
	}))
	_, failure := thread.Resume()
	return failure
}
