// Package debugger stops a simulated run at any statement, and moves it forwards or backwards.
//
// A run is deterministic, so a moment in it is a position: the count of statements and errors
// so far. To go back, the debugger plays the run again up to an earlier position.
//
// Evaluating code could change the run. So a run in which code was evaluated is
// never the one that goes on, nor the one whose output is shown: it is first played
// again, untouched, to the same position.
package debugger

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// Program plays the same run each time that it is called, one world at a time. It gives each new world to attach.
type Program func(ctx context.Context, attach engine.Attach, sink event.Sink) error

// Output is a console line, or the message of a logpoint.
type Output struct {
	Level event.Level
	Text  string
	Side  string
	Time  float64
	File  string
	Line  int
	// FromLogpoint is set for a Breakpoint's LogMessage.
	FromLogpoint bool
}

// Motion is a way to move.
type Motion int

// The motions.
const (
	Continue Motion = iota
	StepOver
	StepIn
	StepOut
	StepBack
	ReverseContinue
)

// Reason is why the run stands where it does.
type Reason string

// The reasons.
const (
	AtEntry      Reason = "entry"
	AfterStep    Reason = "step"
	AtBreakpoint Reason = "breakpoint"
	AtError      Reason = "exception"
	Paused       Reason = "pause"
	Ended        Reason = "ended"
)

// Stop is where a motion ended.
type Stop struct {
	Reason Reason
	// Side is the ID of the side that is running.
	Side int
	// Breakpoint is the ID of the one that was hit.
	Breakpoint int
	// Message is an error's text, or what is wrong with a breakpoint's condition.
	Message  string
	IsCaught bool
	// Events are the results of a run that has ended, without its console. Err is its Program's error.
	Events []event.Event
	Err    error
}

// ErrorFilter says at which errors to stop.
type ErrorFilter int32

// The filters.
const (
	NoErrors ErrorFilter = iota
	UncaughtErrors
	AllErrors
)

// Debugger debugs one Program. Pause, Sides, SetBreakpoints and StopAt may be called
// at any time. Its other methods, and those of what they return, must be called one at a time.
type Debugger struct {
	ctx     context.Context
	program Program
	output  func(Output)
	// sources and dependencies are set by UseSources.
	sources      *compiled.Map
	dependencies []string

	breakpoints    atomic.Pointer[breakpointSet]
	errorFilter    atomic.Int32
	pauseRequested atomic.Bool

	mu      sync.Mutex // for the fields up to the next blank line
	sides   []Side
	sideIDs map[engine.SideID]int

	chunks map[chunkKey]*chunk
	run    *run
	// followed is the number of the thread in which a step began.
	followed int
	console
}

// New returns a debugger whose run has not begun. When ctx is done, the run ends.
func New(ctx context.Context, program Program, output func(Output)) *Debugger {
	d := &Debugger{ctx: ctx, program: program, output: output, chunks: map[chunkKey]*chunk{}, sideIDs: map[engine.SideID]int{}}
	d.breakpoints.Store(&breakpointSet{})
	d.run = d.newRun()
	return d
}

// Close ends the run, and waits for it.
func (d *Debugger) Close() { d.run.abandon() }

// Pause makes the motion in progress stop at the next statement.
func (d *Debugger) Pause() { d.pauseRequested.Store(true) }

// StopAt sets at which errors to stop.
func (d *Debugger) StopAt(filter ErrorFilter) { d.errorFilter.Store(int32(filter)) }

// Move returns once the run has stopped again, or has ended.
func (d *Debugger) Move(motion Motion) Stop {
	defer d.pauseRequested.Store(false)
	stop := d.move(motion)
	r := d.run
	if r.ended {
		return Stop{Reason: Ended, Events: r.events, Err: r.err}
	}
	d.listSides(r.world)
	stop.Side = d.idOf(r.side().SideID)
	return stop
}

func (d *Debugger) move(motion Motion) Stop {
	switch motion {
	case StepBack:
		return d.goBackTo(d.run.previous(), Stop{Reason: AfterStep})
	case ReverseContinue:
		end := d.run.position
		d.replay(0)
		found := d.seek(goal{limit: end, isSearch: true})
		return d.goBackTo(found.position, found.Stop)
	}
	if !d.run.hasBegun && motion != Continue {
		stop := d.seek(goal{limit: math.MaxInt64, step: step{motion: StepIn}}).Stop
		if stop.Reason == AfterStep {
			stop.Reason = AtEntry
		}
		return stop
	}
	afterAbort := d.run.failure != nil && d.run.failure.Abort != "" && d.run.wasLookedAt
	d.makeClean()
	return d.seek(goal{limit: math.MaxInt64, step: d.beginStep(motion), passesAbort: afterAbort}).Stop
}

// goBackTo goes to the first statement if the position is zero.
func (d *Debugger) goBackTo(position int64, stop Stop) Stop {
	if position == 0 {
		position = d.run.firstOwn
		stop = Stop{Reason: AtEntry}
	}
	d.replay(position)
	return stop
}

// replay replaces the run by an untouched one that stands at a position.
func (d *Debugger) replay(position int64) {
	d.run.abandon()
	d.run = d.newRun()
	if position > 0 {
		d.run.advance(&goal{limit: position, isReplay: true})
	}
}

// makeClean replays the run if code was evaluated in it. It reports whether that code had left the run's course alone.
func (d *Debugger) makeClean() bool {
	if !d.run.wasLookedAt {
		return true
	}
	before, position := d.run.fingerprint(), d.run.position
	if d.run.ended {
		position = math.MaxInt64
	}
	d.replay(position)
	return d.run.fingerprint() == before
}

// found is a stop, and the position at which it is.
type found struct {
	Stop
	position int64
}

// seek runs on to the goal. Breakpoints' expressions are evaluated in the run itself, and one replay at the end
// checks that they changed nothing. If they did, it starts again, with a replay after each.
func (d *Debugger) seek(g goal) found {
	start := d.run.position
	result, isExact := d.trySeek(g, false)
	if !isExact {
		d.followed = g.step.thread
		d.replay(start)
		result, _ = d.trySeek(g, true)
	}
	return result
}

func (d *Debugger) trySeek(g goal, replaysEach bool) (result found, isExact bool) {
	for {
		d.run.advance(&g)
		stop, stops := d.judge(&g)
		if g.isSearch && d.run.position < g.limit && !d.run.ended {
			if stops {
				result = found{stop, d.run.position}
			}
			stops = false
		} else if !g.isSearch {
			result = found{stop, d.run.position}
		}
		if stops && !replaysEach && !d.scoutWasRight() {
			return found{}, false
		}
		if replaysEach {
			d.makeClean()
		}
		if !d.run.wasLookedAt {
			d.showLogpoints()
		}
		if stops {
			return d.endStep(&g.step, result), true
		}
	}
}

// scoutWasRight is makeClean, and takes back the logpoints' messages if the run had changed.
func (d *Debugger) scoutWasRight() bool {
	if d.makeClean() {
		return true
	}
	d.logpoints = nil
	return false
}

// judge decides whether the run, which has come to something that its goal cares about, stops there.
func (d *Debugger) judge(g *goal) (stop Stop, stops bool) {
	r := d.run
	switch {
	case r.ended || r.position == g.limit:
		return Stop{}, true
	case r.failure != nil:
		return Stop{Reason: AtError, Message: r.errorText(), IsCaught: r.failure.Abort == "" && r.thread.WillCatch()}, true
	}
	if b := r.script.breakpointAt(r.statement); b != nil {
		if stops, problem := d.hit(b, g); stops {
			return Stop{Reason: AtBreakpoint, Breakpoint: b.ID, Message: problem}, true
		}
	}
	switch {
	case g.isSearch:
		return Stop{}, false
	case g.step.isDone:
		return Stop{Reason: AfterStep}, true
	}
	return Stop{Reason: Paused}, d.pauseRequested.Load()
}
