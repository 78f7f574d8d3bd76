package debugger

import (
	"context"
	"slices"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/cputime"
	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// run is one playing of the program, on a goroutine of its own. It and the debugger take turns:
// while the run waits in a hook of the VM, the debugger may read and write all of it.
type run struct {
	d      *Debugger
	ctx    context.Context
	cancel context.CancelFunc
	// resume gives the turn to the run, and waiting gives it back. done is closed when the program has returned.
	resume, waiting, done chan struct{}
	hasBegun, ended       bool
	events                []event.Event
	err                   error

	goal    *goal
	world   *engine.World
	scripts map[*chunk]*script
	// isMuted turns the hooks off, while code is evaluated and once the run is abandoned.
	isMuted, isEvaluating bool
	// wasLookedAt is set once code that could change the run has been evaluated.
	wasLookedAt bool
	lines       int // of the console

	position int64
	thread   *vm.Thread
	// At a statement script is set, and at an error failure is.
	script    *script
	statement int
	failure   *vm.Failure
	history
}

// goal says when a run gives the turn back.
type goal struct {
	limit int64
	// isReplay makes the limit the only reason. isSearch looks for the last breakpoint or error before it.
	isReplay, isSearch bool
	// passesAbort skips a timeout at which the run has stopped before. A replay meets it at another position.
	passesAbort bool
	step        step
}

type chunkKey struct{ file, source string }

// chunk is a file compiled with a hook before each statement.
type chunk struct {
	file     string
	compiled *bytecode.Chunk
	// lines has each statement's line in the file. With isCompiled, both are those of the source.
	lines                 []int32
	isCompiled, isLibrary bool
}

// script is a chunk in one run, for all its copies on every side.
type script struct {
	*chunk
	d    *Debugger
	hits []int64
	// byStatement is built from set.
	set         *breakpointSet
	byStatement []*breakpoint
}

func (d *Debugger) newRun() *run {
	r := &run{d: d, resume: make(chan struct{}), waiting: make(chan struct{}), done: make(chan struct{}), scripts: map[*chunk]*script{}}
	r.ctx, r.cancel = context.WithCancel(d.ctx)
	return r
}

// advance gives the run the turn, and returns when it gives it back.
func (r *run) advance(g *goal) {
	r.goal = g
	if !r.hasBegun {
		r.hasBegun = true
		go r.play()
	} else {
		select {
		case r.resume <- struct{}{}:
		case <-r.done:
		}
	}
	select {
	case <-r.waiting:
	case <-r.done:
		r.ended = true
	}
}

func (r *run) play() {
	defer close(r.done)
	r.err = contain.Panic(func() error {
		return r.d.program(r.ctx, r.attach, func(e event.Event) {
			if line, isLog := e.(event.Log); !isLog || line.Side == event.Edit && line.From == event.FromRbxls {
				r.events = append(r.events, e)
			}
		})
	})
}

// abandon ends the run, and waits for it.
func (r *run) abandon() {
	r.cancel()
	if r.hasBegun {
		r.advance(r.goal)
		<-r.done
	}
}

// wait gives the turn to the debugger. The limits on time stand still meanwhile.
func (r *run) wait() {
	if r.ctx.Err() == nil {
		resumeClock := cputime.Pause(r.world.VM)
		r.waiting <- struct{}{}
		<-r.resume
		resumeClock()
	}
	if r.ctx.Err() != nil {
		r.isMuted = true
		r.world.VM.Interrupt(vm.Cancelled, "cancelled")
	}
}

func (r *run) attach(w *engine.World) (console func(engine.Log)) {
	r.world = w
	r.sentAt = map[engine.RecordID]int64{}
	r.invokers = invokers{}
	w.Instrument(r.instrument)
	w.VM.OnFailure = r.atFailure
	w.AddRecorder(r.record)
	var listed []*engine.Side
	w.AfterFrame(func() (done bool) {
		if !slices.Equal(listed, w.Sides()) {
			listed = slices.Clone(w.Sides())
			r.d.listSides(w)
		}
		return false
	})
	return r.logged
}

func (r *run) instrument(file, source string) (*bytecode.Chunk, vm.StatementHook) {
	key := chunkKey{file, source}
	c := r.d.chunks[key]
	if c == nil {
		compiled, err := luau.CompileCounting(source)
		if err != nil {
			return nil, nil // the engine reports it
		}
		c = &chunk{file: file, compiled: compiled, isLibrary: r.d.isLibrary(file)}
		c.setSource(r.d.sources)
		r.d.chunks[key] = c
	}
	s := r.scripts[c]
	if s == nil {
		s = &script{chunk: c, d: r.d, hits: make([]int64, len(c.compiled.Counted))}
		r.scripts[c] = s
	}
	return c.compiled, func(t *vm.Thread, statement int) { r.atStatement(t, s, statement) }
}

func (r *run) atStatement(t *vm.Thread, s *script, statement int) {
	if r.isMuted {
		return
	}
	r.position++
	s.hits[statement]++
	state := r.stateOf(t)
	beginsLine := state.beginsLine(s.chunk, statement, t.Depth())
	if beginsLine && !s.isLibrary {
		r.mark(state, t.Depth())
	}
	g := r.goal
	if r.position == g.limit || !g.isReplay && (beginsLine && r.endsStep(t, state, s) || s.breakpointAt(statement) != nil || r.d.pauseRequested.Load()) {
		r.thread = t
		r.script = s
		r.statement = statement
		r.failure = nil
		r.wait()
	}
}

func (r *run) atFailure(t *vm.Thread, failure *vm.Failure) {
	if r.isMuted || failure == r.lastFailure || failure.Abort == vm.Cancelled || !hasFile(t) {
		return
	}
	r.lastFailure = failure
	g, filter := r.goal, ErrorFilter(r.d.errorFilter.Load())
	var stops bool
	if failure.Abort == "" {
		r.position++
		stops = r.position == g.limit || !g.isReplay && (filter == AllErrors || filter == UncaughtErrors && !t.WillCatch())
	} else { // when it comes is chance, so it has no position
		stops = !g.isReplay && !g.isSearch && !g.passesAbort && filter != NoErrors
		g.passesAbort = false
	}
	if stops {
		r.thread = t
		r.script = nil
		r.failure = failure
		r.wait()
	}
}

// hasFile reports whether any of a thread's calls is in one of the project's files.
func hasFile(t *vm.Thread) bool {
	for level := range t.Depth() {
		if frame, _ := t.Frame(level); fileOf(frame) != "" {
			return true
		}
	}
	return false
}

func fileOf(frame vm.Frame) string {
	if frame.Script == nil {
		return ""
	}
	return frame.Script.File
}

func (r *run) record(record engine.Record) {
	if !r.isMuted {
		r.noteCause(record)
		r.goal.step.follow(r, record)
	}
}

func (r *run) side() *engine.Side { return engine.ContextOf(r.thread).Side }

// fingerprint differs between two runs that have gone different ways.
type fingerprint struct {
	position int64
	ended    bool
	lines    int
	chunk    *chunk
	index    int
	serial   uint32
	now      engine.Ticks
}

func (r *run) fingerprint() fingerprint {
	f := fingerprint{position: r.position, ended: r.ended, lines: r.lines}
	if !r.ended && r.world != nil {
		f.serial = r.world.VM.Serial()
		f.now = r.world.Now()
	}
	if !r.ended && r.script != nil {
		f.chunk = r.script.chunk
		f.index = r.statement
	}
	return f
}
