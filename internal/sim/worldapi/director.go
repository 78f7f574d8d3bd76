// Package worldapi plays a scenario: a Luau function that is given a game, its
// players and its clock, as `world`.
//
// No frame ever runs inside the scenario's own call. A call that takes time parks
// its thread, and the director runs the frames, so a scenario may wait in any way
// that a script can, from any number of threads.
package worldapi

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/schematic"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// WorldChunk names the frames of the world API itself.
const WorldChunk = "rbxls.World"

//go:embed World.luau
var worldSource string

// Definitions declares the type World, in the form that luau-lsp reads.
//
//go:embed world.d.luau
var Definitions string

// Script is a scenario, with the game that it plays.
type Script struct {
	Place         *tree.Instance // a DataModel
	Source, Chunk string
	Stubs         []string // the path of a ModuleScript, or nil
	Timeout       time.Duration
	// Runtime holds the bot, at rbxls.Bot.
	Runtime *tree.Instance
	// Say hears world.Log, and Note each loss on a remote or in a store. Options.Log hears the game.
	Say, Note func(engine.Log)
	// Match compares an exhibit with its baseline. Its error, which is no mismatch, is raised at the call.
	Match func(Exhibit) error
	engine.Options
}

// Outcome is how a scenario ended. Errors in game code are in its console.
type Outcome struct {
	// Failure is the scenario's own error, or what stopped it. It is nil when it returned.
	Failure      *engine.Log
	TimedOut     bool
	NotSimulated []string
	Expected     []Expectation
	// Waits has a line for each WaitForChild that had not ended.
	Waits []engine.Log
	// Booted tells that the scenario called Boot, and ScriptRan that any of the game's scripts started.
	Booted, ScriptRan bool
	Seconds           float64 // of virtual time, until the scenario returned
}

// Expectation is a call of ExpectError, ExpectWarning or ExpectNote.
type Expectation struct {
	Of     Expected
	Text   string
	Frames callstack.Stack
}

// Expected is a kind of line that a scenario can expect.
type Expected string

// The kinds.
const (
	AnError  Expected = "error"
	AWarning Expected = "warning"
	ANote    Expected = "note"
)

type director struct {
	Script
	Outcome
	world   *engine.World
	game    *sim.Game
	console *sim.Console
	code    *engine.Context
	// returned tells that the scenario is over, and ended that its grace period is too.
	returned, ended bool

	pauses  []pause
	traffic *traffic
	// receipts holds the scenario's purchases by their ids.
	receipts map[string]*web.Receipt
}

// pause is a thread that waits for the director.
type pause struct {
	waiter engine.Waiter
	until  engine.Ticks
	dt     engine.Ticks
	// chore, if set, runs frames of its own.
	chore func()
	// last marks the grace period, for which no thread waits.
	last bool
}

// Play returns once the scenario has ended, or with an error when ctx is done.
func Play(ctx context.Context, script Script) (Outcome, error) {
	d := &director{Script: script, receipts: map[string]*web.Receipt{}}
	w, console := sim.NewWorldWithConsole(script.Options)
	d.world, d.console, d.game = w, console, sim.NewGame(w, script.Place)
	d.game.Network.OnNote = script.Note
	d.traffic = newTraffic(script.Source)
	w.AddRecorder(d.traffic.record)
	w.AddRecorder(schematic.RecordTrail)
	d.code = d.game.Server.NewContext(nil)
	d.code.Roams = true
	w.OnAbort = d.abort
	w.VM.AddRoot(d)

	defer context.AfterFunc(ctx, func() { w.VM.Interrupt(vm.Cancelled, "cancelled") })()
	deadline := sim.NewDeadline(w.VM)
	deadline.Set(script.Timeout)
	defer deadline.Clear()

	job, err := d.start()
	for err == nil && !d.ended {
		err = ctx.Err()
		switch {
		case err != nil:
		case deadline.Passed():
			d.giveUp(job, "Timed out after "+script.Timeout.String()+" of real time. Raise --timeout if the scenario needs longer.")
		case !d.advance():
			d.giveUp(job, "The scenario waits for something that nothing will bring about.")
		}
		console.EndFrame()
	}
	if err == nil {
		w.Drain()
		err = ctx.Err()
	}
	console.EndFrame()
	if !d.returned {
		d.Seconds = w.Now().Seconds()
	}
	d.NotSimulated, d.Waits = w.NotSimulated(), console.EndlessWaits()
	d.Booted, d.ScriptRan = d.game.Booted(), d.game.ScriptRan()
	return d.Outcome, err
}

// Trace keeps alive what the director holds for the scenario.
func (d *director) Trace(m *vm.Marker) {
	for _, p := range d.pauses {
		p.waiter.Trace(m)
	}
}

func (d *director) start() (job *engine.Job, err error) {
	body, err := d.code.Load(d.Source, d.Chunk)
	if err != nil {
		d.fail(err.Error(), nil)
		return nil, nil
	}
	main, err := d.code.Load(worldSource, WorldChunk)
	if err != nil {
		return nil, err
	}
	job = d.code.NewJob(main, func(outcome *engine.Outcome) {
		switch failure := outcome.Failure; {
		case failure == nil:
			d.beginGrace()
		case failure.Abort != "":
			d.abort(failure)
		default:
			d.fail(d.errorText(failure.Value), job.Thread().Stack())
		}
	})
	job.Start(d.natives(), body, d.stubsModule())
	return job, nil
}

// beginGrace gives what the scenario's last lines set off the time to arrive, and to raise.
func (d *director) beginGrace() {
	now := d.world.Now()
	d.returned, d.Seconds = true, now.Seconds()
	end := now + engine.TicksOf(sim.GraceSeconds) + d.world.Conditions.NetworkLatency
	d.pauses = append(d.pauses, pause{until: end, dt: engine.Frame, last: true})
}

func (d *director) stubsModule() vm.Value {
	if d.Stubs == nil {
		return vm.Nil
	}
	module := d.game.Server.Game
	for _, name := range d.Stubs {
		module = module.Child(name)
	}
	return module.Value()
}

func (d *director) errorText(raised vm.Value) string {
	if message := engine.ErrorMessage(raised); message != "" {
		return message
	}
	text := "an error that cannot be shown"
	_ = d.code.Protect(func(t *vm.Thread) { text = plain(t, raised) }) // the fallback stands
	return text
}

// fail ends the scenario, and keeps its first failure.
func (d *director) fail(message string, stack []vm.Frame) {
	if d.Failure == nil {
		d.Failure = new(d.game.Server.Line(engine.LevelError, message, stack))
	}
	d.ended = true
}

func (d *director) abort(failure *vm.Failure) {
	d.TimedOut = d.TimedOut || d.Failure == nil && failure.Abort == vm.Timeout
	d.fail(failure.Error(), failure.Stack)
	d.world.Halt()
}

func (d *director) giveUp(job *engine.Job, reason string) {
	d.abort(&vm.Failure{Value: vm.String(reason), Abort: vm.Timeout, Stack: d.world.WaitingAt(job.Thread())})
}

// wait parks the calling thread until the pause is over.
func (d *director) wait(t *vm.Thread, p pause) (result vm.Result) {
	p.waiter, result = d.world.Park(t)
	d.pauses = append(d.pauses, p)
	return result
}

// advance ends a pause or runs a frame. It reports false when nothing will ever happen.
func (d *director) advance() bool {
	w := d.world
	w.Drain()
	if d.ended {
		return true
	}
	d.console.Quiet = d.returned
	if len(d.pauses) == 0 {
		return !w.Halted() && w.Advance()
	}
	at := 0
	for i, p := range d.pauses {
		if p.until < d.pauses[at].until {
			at = i
		}
	}
	switch next := d.pauses[at]; {
	case next.until <= w.Now() && next.last:
		d.ended = true
	case next.until <= w.Now():
		if next.chore != nil {
			next.chore()
		}
		d.pauses = slices.Delete(d.pauses, at, at+1)
		w.Wake(next.waiter)
	case next.dt == engine.Frame:
		w.AdvanceBefore(next.until)
	default:
		w.Step(next.dt)
	}
	return true
}
