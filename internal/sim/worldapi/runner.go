// Package worldapi plays a scenario: a Luau function that is given a game, its
// players and its clock, as `world`.
//
// No frame ever runs inside the scenario's own call. A call that takes time parks
// its thread, and the runner runs the frames, so a scenario may wait in any way
// that a script can, from any number of threads.
package worldapi

import (
	"context"
	_ "embed"
	"fmt"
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
var Definitions = worldTypes + expectDeclaration

//go:embed world.d.luau
var worldTypes string

// Script is a scenario, with the game that it plays.
type Script struct {
	Place         *tree.Instance // a DataModel
	Source, Chunk string
	File
	Stubs   []string // the path of a ModuleScript, or nil
	Timeout time.Duration
	// Runtime holds the bot, at rbxls.Bot.
	Runtime *tree.Instance
	// Say gets the lines of world.Log, and Note each loss on a remote or in a store. Options.Log gets the game's.
	Say, Note func(engine.Log)
	// Match checks a picture or a snapshot against its baseline. Its error, which is no mismatch, is raised at the call.
	Match func(Comparison) error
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
	// Checked is set when the scenario called Check. The checks then judge the game, and its console does not.
	Checked bool
	Goals   []Goal
	// Booted is set when the scenario booted a server, and ScriptRan that any of the game's scripts started.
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

type runner struct {
	Script
	Outcome
	world      *engine.World
	experience *sim.Experience
	game       *sim.Game // the first server, on whose side the scenario runs
	console    *sim.Console
	code       *engine.Context
	// returned is set when the scenario is over, and ended that its grace period is too.
	returned, ended bool

	pauses  []pause
	traffic *traffic
	// receipts holds the scenario's purchases by their ids.
	receipts map[string]*web.Receipt
}

// pause is a thread that waits for the runner.
type pause struct {
	waiter engine.Waiter
	until  engine.Ticks
	dt     engine.Ticks
	// last marks the grace period, for which no thread waits.
	last bool
}

// newRunner gives a scenario control of a game.
func newRunner(script Script, console *sim.Console, experience *sim.Experience) *runner {
	w := experience.World
	r := &runner{Script: script, world: w, experience: experience, game: experience.First, console: console}
	r.receipts = map[string]*web.Receipt{}
	r.traffic = newTraffic(script.Source)
	w.AddRecorder(r.traffic.record)
	r.code = r.game.Server.NewContext(nil)
	r.code.Roams = true
	w.VM.AddRoot(r)
	return r
}

// Play returns once the scenario has ended, or with an error when ctx is done.
func Play(ctx context.Context, script Script) (Outcome, error) {
	w, console := sim.NewWorldWithConsole(script.Options)
	r := newRunner(script, console, sim.NewExperience(w, script.Place))
	r.experience.EachServer(func(g *sim.Game) { g.Network.OnNote = script.Note })
	w.AddRecorder(schematic.RecordTrail)
	w.OnAbort = r.abort

	defer context.AfterFunc(ctx, func() { w.VM.Interrupt(vm.Cancelled, "cancelled") })()
	deadline := sim.NewDeadline(w.VM)
	deadline.Set(script.Timeout)
	defer deadline.Clear()

	job, err := r.start()
	for err == nil && !r.ended {
		err = ctx.Err()
		switch {
		case err != nil:
		case deadline.Passed():
			r.timeOut(job, "Timed out after "+script.Timeout.String()+" of real time. Raise --timeout if the scenario needs longer.")
		case r.failIfStranded(job):
		case !r.advance():
			r.timeOut(job, "The scenario waits for something that nothing will bring about.")
		}
		console.EndFrame()
	}
	if err == nil {
		w.Drain()
		r.finishRules()
		err = ctx.Err()
	}
	console.EndFrame()
	if !r.returned {
		r.Seconds = w.Now().Seconds()
	}
	r.NotSimulated = w.NotSimulated()
	r.Waits = console.EndlessWaits()
	r.Booted = r.experience.Booted()
	r.ScriptRan = r.experience.ScriptRan()
	return r.Outcome, err
}

// Trace keeps alive what the runner holds for the scenario.
func (r *runner) Trace(m *vm.Marker) {
	for _, p := range r.pauses {
		p.waiter.Trace(m)
	}
}

func (r *runner) start() (job *engine.Job, err error) {
	body, err := r.loadFile()
	if err != nil {
		return nil, err
	}
	main, err := r.code.LoadCached(worldSource, WorldChunk)
	if err != nil {
		return nil, err
	}
	job = r.code.NewJob(main, func(outcome *engine.Outcome) {
		switch failure := outcome.Failure; {
		case failure == nil:
			r.beginGrace()
		case failure.Abort != "":
			r.abort(failure)
		default:
			r.fail(r.errorText(failure.Value), job.Thread().Stack())
		}
	})
	job.Start(r.natives(), body, r.stubsModule())
	return job, nil
}

// beginGrace gives what the scenario's last lines set off the time to arrive, and to raise.
func (r *runner) beginGrace() {
	now := r.world.Now()
	r.returned = true
	r.Seconds = now.Seconds()
	end := now + engine.TicksOf(sim.GraceSeconds) + r.world.Conditions.LongestDelay()
	r.pauses = append(r.pauses, pause{until: end, dt: engine.Frame, last: true})
}

func (r *runner) stubsModule() vm.Value {
	if r.Stubs == nil {
		return vm.Nil
	}
	module := r.game.Server.Game
	for _, name := range r.Stubs {
		module = module.Child(name)
	}
	return module.Value()
}

func (r *runner) errorText(raised vm.Value) string {
	if message := engine.ErrorMessage(raised); message != "" {
		return message
	}
	text := "an error that cannot be shown"
	_ = r.code.Protect(func(t *vm.Thread) { text = plain(t, raised) }) // on an error, text keeps the fallback
	return text
}

// fail ends the scenario, and keeps its first failure.
func (r *runner) fail(message string, stack []vm.Frame) {
	if r.Failure == nil {
		r.Failure = new(r.game.Server.Line(engine.LevelError, message, stack))
	}
	r.ended = true
}

func (r *runner) abort(failure *vm.Failure) {
	r.TimedOut = r.TimedOut || r.Failure == nil && failure.Abort == vm.Timeout
	r.fail(failure.Error(), failure.Stack)
	r.world.Halt()
}

func (r *runner) timeOut(job *engine.Job, reason string) {
	r.abort(&vm.Failure{Value: vm.String(reason), Abort: vm.Timeout, Stack: r.world.WaitingAt(job.Thread())})
}

// failIfStranded ends a scenario that waits inside a module of a side that has gone, and so would wait for ever.
func (r *runner) failIfStranded(job *engine.Job) bool {
	if job.Thread() == nil || !engine.ContextOf(job.Thread()).Stopped() {
		return false
	}
	side := engine.ContextOf(job.Thread()).Side
	what := fmt.Sprintf("server %d closed", side.ServerNumber)
	if side.Role == engine.Client {
		what = side.Player + " left the server"
	}
	r.fail("This call will never return, since "+what+" while it was waiting. To go on without it, start it with task.spawn.", r.world.WaitingAt(job.Thread()))
	return true
}

// wait parks the calling thread until the pause is over.
func (r *runner) wait(t *vm.Thread, p pause) (result vm.Result) {
	p.waiter, result = r.world.Park(t)
	r.pauses = append(r.pauses, p)
	return result
}

// advance ends a pause or runs a frame. It reports false when nothing will ever happen.
func (r *runner) advance() bool {
	w := r.world
	w.Drain()
	if r.ended {
		return true
	}
	r.console.Quiet = r.returned
	if len(r.pauses) == 0 {
		return !w.Halted() && w.Advance()
	}
	at := 0
	for i, p := range r.pauses {
		if p.until < r.pauses[at].until {
			at = i
		}
	}
	switch next := r.pauses[at]; {
	case next.until <= w.Now() && next.last:
		r.ended = true
	case next.until <= w.Now():
		r.pauses = slices.Delete(r.pauses, at, at+1)
		w.Wake(next.waiter)
	case next.dt == engine.Frame:
		w.AdvanceBefore(next.until)
	default:
		w.Step(next.dt)
	}
	return true
}
