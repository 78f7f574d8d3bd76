package debugger

// This file lets a step leave a RemoteFunction's handler for the call that waits for it, on the other side.

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// invoker is a call of InvokeServer or InvokeClient.
type invoker struct {
	thread *vm.Thread
	// depth and code are those of the Luau function that made it.
	depth int
	code  *bytecode.Function
}

// invokers has each that has not reached its handler, by the record of its sending and then of its arrival.
type invokers map[engine.RecordID]invoker

func (i invokers) note(w *engine.World, record engine.Record) {
	switch e := record.Event.(type) {
	case engine.RemoteSent:
		if t := w.VM.Running(); t != nil && e.Remote.ClassName() == "RemoteFunction" {
			i[record.ID] = invoker{t, luauDepth(t), t.CodeAt(luauDepth(t))}
		}
	case engine.RemoteReceived:
		if sender := i.take(record.Cause); sender.thread != nil {
			i[record.ID] = sender
		}
	}
}

func (i invokers) take(id engine.RecordID) invoker {
	defer delete(i, id)
	return i[id]
}

// luauDepth leaves out the native functions at the top of a stack, such as one that raises an error.
func luauDepth(t *vm.Thread) int {
	depth := t.Depth()
	for depth > 1 && t.CodeAt(depth) == nil {
		depth--
	}
	return depth
}

// returnToInvoker makes a step whose handler has returned go on as a step over the call that invoked it.
func (s *step) returnToInvoker(r *run) {
	if s.thread == 0 || r.followed.Status() != vm.Dead {
		return
	}
	caller := r.followed.Debug.(*threadState).invoker
	if caller.thread == nil {
		return
	}
	if state, hasRun := caller.thread.Debug.(*threadState); hasRun {
		r.followed = caller.thread
		r.d.followed = state.number
		*s = step{motion: StepOver, thread: state.number, depth: caller.depth, code: caller.code, inLibrary: s.inLibrary}
	}
}
