package debugger

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// remoteTimeout is how long, in game time, a step waits for a remote's handler.
var remoteTimeout = engine.TicksOf(30)

// step is a step forwards that is under way. It stays with its thread across yields. The zero value is none.
type step struct {
	motion Motion
	// thread is zero for the step to a run's first statement.
	thread int
	depth  int
	code   *bytecode.Function
	// inLibrary is set if it began in a package. Otherwise it passes over packages.
	inLibrary bool
	isDone    bool

	// sent is the first remote that the statement sent, when stepping in, and arrivals are its copies.
	sent     engine.RecordID
	sentTime engine.Ticks
	arrivals []engine.RecordID
	// fallback is where the step would have ended but for the remote. It goes back there if no handler runs.
	fallback  int64
	isHandled bool
}

func (d *Debugger) beginStep(motion Motion) step {
	r := d.run
	if motion == Continue || r.thread == nil {
		return step{motion: motion}
	}
	t := r.thread
	depth := luauDepth(t)
	state, _ := t.Debug.(*threadState)
	if state == nil {
		return step{motion: motion}
	}
	d.followed = state.number
	r.followed = t
	return step{motion: motion, thread: state.number, depth: depth, code: t.CodeAt(depth), inLibrary: r.script != nil && r.script.isLibrary}
}

// endsStep is called at each statement.
func (r *run) endsStep(t *vm.Thread, state *threadState, at *script) bool {
	s := &r.goal.step
	if s.motion == Continue || at.isLibrary && !s.inLibrary {
		return false
	}
	if s.sent == 0 {
		s.returnToInvoker(r)
		s.isDone = s.hasArrived(r, t, state)
		return s.isDone
	}
	if s.fallback == 0 && s.hasArrived(r, t, state) {
		s.fallback = r.position
	}
	s.isHandled = slices.Contains(s.arrivals, r.world.Cause())
	s.isDone = s.isHandled || s.fallback != 0 && r.world.Now() > s.sentTime+remoteTimeout
	return s.isDone
}

func (s *step) hasArrived(r *run, t *vm.Thread, state *threadState) bool {
	switch {
	case s.thread == 0:
		return true
	case state.number != s.thread:
		followed := r.followed
		isOver := followed.Status() == vm.Dead || followed.VM() != t.VM() || engine.ContextOf(followed).Stopped()
		return isOver || s.motion == StepIn && followed.Status() == vm.Normal
	}
	hasReturned := t.CodeAt(s.depth) != s.code
	return s.motion == StepIn || hasReturned || s.motion == StepOver && t.Depth() == s.depth
}

// follow notes a remote that the statement being stepped into sends, and its arrivals.
func (s *step) follow(r *run, record engine.Record) {
	if s.motion != StepIn || s.thread == 0 {
		return
	}
	switch record.Event.(type) {
	case engine.RemoteSent:
		if status := r.followed.Status(); s.sent == 0 && (status == vm.Running || status == vm.Normal) {
			s.sent = record.ID
			s.sentTime = record.Time
		}
	case engine.RemoteReceived:
		if s.sent != 0 && record.Cause == s.sent {
			s.arrivals = append(s.arrivals, record.ID)
		}
	}
}

// endStep goes back to the statement after a remote that no handler took.
func (d *Debugger) endStep(s *step, result found) found {
	if s.fallback == 0 || s.isHandled || !s.isDone && !d.run.ended {
		return result
	}
	d.replay(s.fallback)
	return found{Stop{Reason: AfterStep}, s.fallback}
}
