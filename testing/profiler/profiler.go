// Package profiler measures where the game's Luau spends its time in the simulator.
//
// It reads the clock at every statement, and at each change of thread. Sampling would cost
// less, but most runs are over in too few samples, and would miss most functions.
// The time between two readings goes to the line that was running, less the cost of a reading.
package profiler

import (
	"sync"
	"sync/atomic"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Profiler measures one run, in any number of worlds at once.
type Profiler struct {
	newClock func() clock
	// nodes counts those of all the worlds' call trees.
	nodes atomic.Int64

	mutex   sync.Mutex
	scripts map[scriptKey]func() *script
	worlds  []*tracker
}

// New returns a profiler that has measured nothing.
func New() *Profiler { return &Profiler{newClock: newRealClock} }

type scriptKey struct{ file, name, source string }

// script is a source that was compiled for profiling. Worlds share it.
type script struct {
	chunk *bytecode.Chunk
	// points has one for each of the chunk's counters.
	points []point
}

// point is where a counter is.
type point struct {
	kind bytecode.CounterKind
	// line is nil in code that is not the game's, such as the test runner.
	line *line
}

// line is one line of one function.
type line struct {
	function *event.Function
	number   int
}

// The names of functions that have none.
const (
	topLevel  = "top level"
	anonymous = "function"
)

// Attach is for target.Engine.Attach.
func (p *Profiler) Attach(w *engine.World) func(engine.Log) {
	t := newTracker(p.newClock(), &p.nodes)
	p.mutex.Lock()
	p.worlds = append(p.worlds, t)
	p.mutex.Unlock()

	follower := &follower{tracker: t, world: w}
	w.VM.Profiler = follower
	w.InstrumentAll(func(loading *vm.Script, chunkName, source string) (*bytecode.Chunk, vm.StatementHook) {
		if _, isScenario := scenario.NameOf(loading.File); isScenario && t.scenario == "" {
			t.scenario = loading.File
		}
		s := p.script(loading, chunkName, source)
		if s == nil {
			return nil, nil // the engine reports it
		}
		return s.chunk, follower.hookFor(s)
	})
	w.Observe(engine.Observer{Sent: func(from *engine.Side, remote *engine.Instance, bytes int) {
		t.send(remoteKey{remote.FullName(), event.Side(from.Role)}, bytes, w.Now())
	}})
	w.AfterFrame(func() (done bool) {
		t.moveTo(w.Now())
		return false
	})
	return nil
}

// script returns nil for a source that does not compile.
func (p *Profiler) script(loading *vm.Script, chunkName, source string) *script {
	key := scriptKey{file: loading.File, source: source}
	if key.file == "" {
		key.name = loading.Name
		if key.name == "" {
			key.name = chunkName
		}
	}
	_, isScenario := scenario.NameOf(key.file)
	isGames := !run.IsRuntimeScript(chunkName) && !isScenario && !scenario.IsHelper(key.file)

	p.mutex.Lock()
	if p.scripts[key] == nil {
		engine.Put(&p.scripts, key, sync.OnceValue(func() *script { return compile(key, isGames) }))
	}
	compiled := p.scripts[key]
	p.mutex.Unlock()
	return compiled()
}

func compile(key scriptKey, isGames bool) *script {
	chunk, err := luau.CompileProfiling(key.source)
	if err != nil {
		return nil
	}
	s := &script{chunk: chunk, points: make([]point, len(chunk.Counters))}
	lines := map[line]*line{}
	var visit func(code *bytecode.Function)
	visit = func(code *bytecode.Function) {
		function := &event.Function{File: key.file, Script: key.name}
		for _, instruction := range code.Code {
			if instruction.Op != bytecode.Count {
				continue
			}
			counter, at := chunk.Counters[instruction.D], line{function, int(chunk.Counted[instruction.D])}
			if counter.Kind == bytecode.FileEntry || counter.Kind == bytecode.FunctionEntry {
				function.Name = nameOf(counter)
				function.Line = at.number
			}
			if lines[at] == nil && isGames {
				lines[at] = &at
			}
			s.points[instruction.D] = point{counter.Kind, lines[at]}
		}
		for _, child := range code.Children {
			visit(child)
		}
	}
	visit(chunk.Main)
	return s
}

func nameOf(entry bytecode.Counter) string {
	switch {
	case entry.Kind == bytecode.FileEntry:
		return topLevel
	case entry.Name == "":
		return anonymous
	}
	return entry.Name
}
