package profiler

import (
	"time"

	"github.com/rbxls/rbxls/internal/cputime"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// lapsPerRefund is how often the time limits are given back the profiler's own time.
const lapsPerRefund = 1 << 14

// follower knows which line is running in one world, and charges it the time that passes.
// Only the world holds it, so the results keep no world alive.
type follower struct {
	*tracker
	world *engine.World
	// current is nil while the simulator or the test runner works.
	current *node
	// suspended has the current of each Enter that has not been left.
	suspended []*node

	// These are since the last refund.
	laps    int
	elapsed time.Duration
}

// thread is the calls in progress on one thread, outermost first. Native functions are left out.
type thread struct{ calls []call }

type call struct {
	depth int
	code  *bytecode.Function
	// caller is the innermost line of the game's that led to the call, or else the root of a side. It may be nil.
	caller *node
	// at is the line that the call has reached. It is nil in code that is not the game's.
	at *node
}

func (t *thread) innermost() *call {
	if len(t.calls) == 0 {
		return &call{}
	}
	return &t.calls[len(t.calls)-1]
}

// unwind forgets the calls that are deeper than this, which have returned or raised an error.
func (t *thread) unwind(depth int) {
	for len(t.calls) > 0 && t.calls[len(t.calls)-1].depth > depth {
		t.calls = t.calls[:len(t.calls)-1]
	}
}

// Enter implements vm.Profiler.
func (f *follower) Enter(running *vm.Thread) {
	f.lap()
	f.moveTo(f.world.Now())
	f.suspended = append(f.suspended, f.current)
	f.current = nil
	if running == nil {
		return
	}
	if state, isKnown := running.Debug.(*thread); isKnown {
		f.current = state.innermost().at
	}
}

// Leave implements vm.Profiler.
func (f *follower) Leave() {
	f.lap()
	last := len(f.suspended) - 1
	f.current = f.suspended[last]
	f.suspended = f.suspended[:last]
}

func (f *follower) lap() {
	took := f.clock.lap()
	if f.current != nil {
		f.charge(f.current, max(took-f.clock.overhead, f.clock.least))
	}
	f.laps++
	f.elapsed += took
	if f.laps == lapsPerRefund {
		// A part always counts, or an empty loop would never reach its limit.
		cputime.Refund(f.world.VM, min(lapsPerRefund*f.clock.overhead, f.elapsed*9/10))
		f.laps = 0
		f.elapsed = 0
	}
}

func (f *follower) hookFor(s *script) vm.StatementHook {
	return func(running *vm.Thread, counter int) { f.reach(running, s.points[counter]) }
}

func (f *follower) reach(running *vm.Thread, p point) {
	f.lap()
	state, isKnown := running.Debug.(*thread)
	if !isKnown {
		state = &thread{}
		running.Debug = state
	}
	switch p.kind {
	case bytecode.FunctionExit:
		state.unwind(running.Depth() - 1)
		f.current = state.innermost().at
		return
	case bytecode.FileEntry, bytecode.FunctionEntry:
		f.begin(running, state, p)
	default:
		state.unwind(running.Depth())
	}

	f.current = nil
	if p.line == nil {
		return
	}
	c := state.innermost()
	if c.at == nil || c.at.line != p.line {
		c.at = f.child(c.caller, p.line)
	}
	f.current = c.at
	switch p.kind {
	case bytecode.Statement:
		c.at.statements++
	case bytecode.FunctionEntry:
		c.at.calls++
	case bytecode.FileEntry:
		c.at.calls++
		c.at.side.scriptsStarted = true
		f.charge(c.at, 0)
	}
}

func (f *follower) begin(running *vm.Thread, state *thread, p point) {
	state.unwind(running.Depth() - 1)
	// After an error, a native function may have made this call without reaching any counter.
	for outer := state.innermost(); outer.code != nil && running.CodeAt(outer.depth) != outer.code; outer = state.innermost() {
		state.unwind(outer.depth - 1)
	}
	outer := state.innermost()
	caller := outer.at
	if caller == nil {
		caller = outer.caller
	}
	if caller == nil && p.line != nil {
		caller = f.rootOf(sideOf(running))
	}
	state.calls = append(state.calls, call{depth: running.Depth(), code: running.CodeAt(running.Depth()), caller: caller})
}

func sideOf(running *vm.Thread) engine.SideID {
	if running.Host == nil {
		return engine.SideID{}
	}
	return engine.ContextOf(running).Side.SideID
}
