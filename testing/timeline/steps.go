package timeline

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

const (
	// maxStepDepth is how many of the scenario's own calls a step can be inside.
	maxStepDepth = 3
	// maxStepStack is deeper than any step, with the calls of the world API around it.
	maxStepStack = 24
)

// steps follows the statements of a scenario's test, and of the scenario's functions that run within it.
// A statement is a step if time passes or something is recorded while it runs. One of the test's
// own is also a step the first time that it runs. So a loop that only computes adds nothing.
type steps struct {
	thread *vm.Thread
	// body is the file's own function, whose statements only define the test.
	body vm.Value
	// running has a statement for each depth.
	running []statement
}

type statement struct {
	text  string
	depth int
	time  float64
	stack []vm.Frame
	id    int // 0 until it is a step
}

// instrument is an engine.Instrumenter.
func (l *listener) instrument(file, source string) (*bytecode.Chunk, vm.StatementHook) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sources[file] = source
	if !l.isScenario(file) {
		return nil, nil
	}
	compiled, err := luau.CompileCounting(source)
	if err != nil {
		return nil, nil // the engine reports it
	}
	lines := strings.Split(source, "\n")
	hasRun := make([]bool, len(lines)+1)
	return compiled, func(t *vm.Thread, index int) {
		depth, isStep := l.depthOf(t)
		if line := int(compiled.Counted[index]); isStep && line <= len(lines) {
			l.beginStatement(t, statement{text: strings.TrimSpace(lines[line-1]), depth: depth}, depth == 0 && !hasRun[line])
			hasRun[line] = true
		}
	}
}

// depthOf finds no step in another thread, such as that of an event's handler.
func (l *listener) depthOf(t *vm.Thread) (depth int, isStep bool) {
	if l.thread == nil {
		first, _ := t.Frame(0)
		l.thread = t
		l.body = first.Function
	}
	if t != l.thread || t.Depth() > maxStepStack {
		return 0, false
	}
	depth = -1
	for level := range t.Depth() {
		switch frame, _ := t.Frame(level); {
		case frame.Script == nil || !l.isScenario(frame.Script.File):
		case vm.RawEqual(frame.Function, l.body):
			return 0, false
		default:
			depth++
		}
	}
	return depth, depth >= 0 && depth <= maxStepDepth
}

func (l *listener) beginStatement(t *vm.Thread, s statement, isKept bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s.time = l.now()
	s.stack = t.Stack()
	l.endSteps(s.depth, s.time)
	l.running = append(l.running, s)
	if isKept {
		l.keepSteps()
	}
	// Frames in which nothing happens are skipped, so the next one may be far off.
	l.takePictures(whenChanged)
}

// keepSteps makes a step of each statement that is running.
func (l *listener) keepSteps() {
	for n := range l.running {
		if s := &l.running[n]; s.id == 0 {
			step := Record{Time: s.time, Lane: scenarioLane, Kind: Step, Text: s.text, Depth: s.depth}
			s.id = l.keep(entry{Record: step, from: l.stackOf(engine.ContextOf(l.thread).Side, s.stack)})
		}
	}
}

// endReturned ends the statements whose functions have returned, such as the last of a condition that is waited for.
func (l *listener) endReturned() {
	for _, s := range slices.Backward(l.running) {
		frame, _ := l.thread.Frame(l.thread.Depth() - len(s.stack))
		if vm.RawEqual(frame.Function, s.stack[0].Function) {
			return
		}
		if s.id != 0 {
			l.entry(s.id).End = new(max(l.seconds, s.time))
		}
		l.running = l.running[:len(l.running)-1]
	}
}

// endSteps ends the statements at a depth and inside them.
func (l *listener) endSteps(depth int, time float64) {
	from := slices.IndexFunc(l.running, func(s statement) bool { return s.depth >= depth })
	if from < 0 {
		return
	}
	for n, s := range slices.Backward(l.running[from:]) {
		if s.time < time {
			l.keepSteps()
		}
		if id := l.running[from+n].id; id != 0 {
			l.entry(id).End = new(max(time, s.time))
		}
		l.running = l.running[:from+n]
	}
}
