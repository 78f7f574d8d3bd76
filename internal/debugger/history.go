package debugger

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// history is what a run remembers so that a step back knows its position at once, and costs one replay.
// It counts only the user's own statements, and not those of packages.
type history struct {
	threads int
	// followed is the Debugger's thread of that number, once it has run.
	followed *vm.Thread
	// firstOwn and lastOwn are the positions of the first statement and the latest.
	firstOwn, lastOwn int64
	// replaced is the mark that the latest statement replaced.
	replaced int64
	// sentAt has the position of the statement that sent a remote, for its record and those that follow from it.
	sentAt      map[engine.RecordID]int64
	invokers    invokers
	lastFailure *vm.Failure
}

// threadState is what the debugger keeps on a thread.
type threadState struct {
	number int
	// marks has, for each depth of calls, the position of the latest statement there. At depth 0 is what started the thread.
	marks []int64
	// invoker is set if the thread handles a RemoteFunction.
	invoker invoker
	// lines has, for each depth of calls in compiled code, the line of the latest statement there.
	lines []sourceLine
}

func (r *run) stateOf(t *vm.Thread) *threadState {
	if state, ok := t.Debug.(*threadState); ok {
		return state
	}
	r.threads++
	state := &threadState{number: r.threads, marks: append(make([]int64, 0, 8), r.starterOf(t))}
	state.invoker = r.invokers.take(r.world.Cause())
	t.Debug = state
	if state.number == r.d.followed {
		r.followed = t
	}
	return state
}

// starterOf returns the position of the statement that led to a thread's first: one that waits
// for the thread, or one that sent the remote that it handles, or else the latest.
func (r *run) starterOf(t *vm.Thread) int64 {
	if at := latestIn(t.Resumer()); at != 0 {
		return at
	}
	if at := r.sentAt[r.world.Cause()]; at != 0 {
		return at
	}
	return r.lastOwn
}

// latestIn returns the position of the statement that a thread is in, or that its resumer is in. It may be given nil.
func latestIn(t *vm.Thread) int64 {
	for ; t != nil; t = t.Resumer() {
		if state, ok := t.Debug.(*threadState); ok && len(state.marks) > 1 {
			return slices.Max(state.marks[:min(t.Depth()+1, len(state.marks))])
		}
	}
	return 0
}

func (r *run) mark(state *threadState, depth int) {
	for len(state.marks) <= depth {
		state.marks = append(state.marks, 0)
	}
	r.replaced = state.marks[depth]
	state.marks[depth] = r.position
	r.lastOwn = r.position
	if r.firstOwn == 0 {
		r.firstOwn = r.position
	}
}

func (r *run) noteCause(record engine.Record) {
	r.invokers.note(r.world, record)
	switch record.Event.(type) {
	case engine.RemoteSent:
		r.sentAt[record.ID] = latestIn(r.world.VM.Running())
	case engine.RemoteReceived:
		r.sentAt[record.ID] = r.sentAt[record.Cause]
	}
}

// previous returns where a step back goes: to the statement before in this function or its callers, over
// the calls that it made. From an error it goes to the start of the statement that raised it.
func (r *run) previous() int64 {
	if r.thread == nil {
		return 0
	}
	state, ok := r.thread.Debug.(*threadState)
	if !ok {
		return r.lastOwn
	}
	depth := r.thread.Depth()
	if r.script == nil || r.script.isLibrary {
		return slices.Max(state.marks[:min(depth+1, len(state.marks))])
	}
	return max(slices.Max(state.marks[:depth]), r.replaced)
}
