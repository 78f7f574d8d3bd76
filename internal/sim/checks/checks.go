// Package checks watches a running game for bugs that are bugs in any game, and so need no set-up.
//
// A false alarm costs more than a miss. So a check reports an error only when the
// game is wrong whatever its author meant, and a warning when it is probably wrong.
package checks

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// Kind names a check.
type Kind string

// The kinds of problem.
const (
	ScriptError   Kind = "error"
	HandlerCrash  Kind = "tampering" // an error that only a tampering client brings about
	Spin          Kind = "spin"
	Stuck         Kind = "stuck"
	BadNumber     Kind = "bad-number"
	Unsavable     Kind = "unsavable"
	Overwrite     Kind = "overwrite"
	StaleWrite    Kind = "stale-write"
	Leak          Kind = "leak"
	Growth        Kind = "growth"
	DoubleReceipt Kind = "double-receipt"
	BrokenRule    Kind = "always" // of world:Always
)

// Kinds lists them all.
var Kinds = []Kind{ScriptError, HandlerCrash, Spin, Stuck, BadNumber, Unsavable, Overwrite, StaleWrite, Leak, Growth, DoubleReceipt, BrokenRule}

// Severity is how sure a check is.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Problem is one bug that a check saw.
type Problem struct {
	Kind     Kind
	Severity Severity
	// Key is the same in every run for the same cause.
	Key string
	// Line has the message, the side and the frames. For a script's error it is the console's own line.
	Line engine.Log
}

// Tampered is the record that a host emits on a client's side before that client sends
// what no honest player could. It must then send with that record as the cause.
type Tampered struct{}

// RuleBroken is the record of a user's own rule that did not hold.
type RuleBroken struct {
	Name string
	Line engine.Log
}

// Checker checks one world. It reports each Key once.
type Checker struct {
	world    *engine.World
	report   func(Problem)
	reported map[string]bool
	// origins is indexed by record, from firstRecord on.
	origins     []origin
	firstRecord engine.RecordID
	visits      visitID // counts the joins so far
	// finishing is set while Finish runs long frames, in which only the slow checks mean anything.
	finishing bool

	errorState
	saveState
	receiptState
}

// Attach starts checking a world. report must run no Luau.
func Attach(w *engine.World, report func(Problem)) *Checker {
	c := &Checker{world: w, report: report, reported: map[string]bool{}}
	*engine.WorldState[isChecked](w) = true
	w.AddRecorder(c.record)
	w.Observe(engine.Observer{Changed: c.changed, Connected: c.connected, Waits: c.waits})
	return c
}

type isChecked bool

// IsAttached reports whether a world has a Checker.
func IsAttached(w *engine.World) bool { return bool(*engine.WorldState[isChecked](w)) }

func (c *Checker) record(r engine.Record) {
	from := c.noteOrigin(r)
	switch event := r.Event.(type) {
	case engine.Logged:
		c.logged(r.Side, event, from)
	case engine.UnsupportedUsed:
		engine.Put(&c.unsupported, event.Message, true)
	case engine.Aborted:
		c.aborted(r.Side, event.Failure)
	case RuleBroken:
		c.add(BrokenRule, Error, event.Name, event.Line)
	case engine.PlayerLeft:
		stateOf(r.Side).left(event.Name)
	case web.ValueRefused:
		c.valueRefused(r.Side, event)
	case engine.StoreCall:
		c.storeStarted(r, event)
	case engine.StoreResult:
		c.storeEnded(r, event)
	}
}

func (c *Checker) changed(change engine.Change) {
	if change.Instance.Side().Role == engine.Server {
		c.notePlayer(change)
		c.checkNumber(change)
		c.notePayment(change)
		c.noteAdded(change)
	}
}

// addAt adds a problem whose key is the line of the innermost script of a stack.
func (c *Checker) addAt(kind Kind, severity Severity, side *engine.Side, stack []vm.Frame, format string, args ...any) {
	line := side.Line(engine.LevelError, fmt.Sprintf(format, args...), stack)
	c.add(kind, severity, locationOf(stack).String(), line)
}

func (c *Checker) add(kind Kind, severity Severity, where string, line engine.Log) {
	key := fmt.Sprintf("%s %s %s", kind, severity, where)
	if !c.reported[key] && !c.finishing {
		c.reported[key] = true
		c.report(Problem{kind, severity, key, line})
	}
}

// runningStack returns the calls of the script that is running, if one is.
func (c *Checker) runningStack() []vm.Frame {
	if t := c.world.VM.Running(); t != nil {
		return t.Stack()
	}
	return nil
}

// The checks for what never ends wait this many frames of one second each, which costs as much as ten seconds of play.
const finalSeconds = 600

// Finish makes the checks for what never ends: stuck scripts, and what players who have left still cost.
// Call it once, between frames, when the run is over. It may run the world on for ten minutes.
func (c *Checker) Finish() {
	w := c.world
	waits := c.startUpWaits()
	c.finishing = true
	for range finalSeconds {
		waits = stillOpen(w, waits)
		if w.Halted() || len(waits) == 0 && !c.mayLeak() {
			break
		}
		w.Step(engine.TicksOf(1))
	}
	c.finishing = false
	if w.Halted() {
		return
	}
	c.reportStuck(stillOpen(w, waits))
	for _, server := range servers(w) {
		c.reportLeaks(server)
		c.reportKeptPlayers(server)
	}
}
