package engine

import (
	"sync"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Probe records which of a place's scripts ran, in any number of worlds.
type Probe struct {
	// Counts reports whether a script's statements are counted. It may be nil.
	Counts func(script *tree.Instance) bool
	// Compile, unless nil, replaces luau.CompileCounting, for a host that keeps the results.
	Compile func(script *tree.Instance) (*bytecode.Chunk, error)
	// KindOf, unless nil, gives the kind of each script, and turns on the record of the state that they share.
	KindOf func(script *tree.Instance, fullName string) ScriptKind
	// WarningsFail is set when a warning changes a run's result.
	WarningsFail bool

	mutex  sync.Mutex
	worlds []Usage
}

// Usage holds the scripts that one world loaded, by their nodes in the place.
// A script's copies, on any side, count as the script.
type Usage map[*tree.Instance]*ScriptUsage

// ScriptKind is what a script is to a test run.
type ScriptKind uint8

// The kinds of script.
const (
	GameScript    ScriptKind = iota
	TestScript               // declares tests
	RuntimeScript            // is part of the test runner
)

// ScriptUsage is what one script did.
type ScriptUsage struct {
	FullName string
	Kind     ScriptKind
	Loads    int
	Requires map[*tree.Instance]bool
	// RequiredByUnknown is set when a thread with no script's code on it required it.
	RequiredByUnknown bool
	// Stateful is set when a test may find the module different for the tests that ran before.
	Stateful bool
	// Resources has those that it used, and whether it changed each.
	Resources map[Resource]bool
	// Detached is set when debug.loadmodule loaded it, for a caller that is not known.
	Detached bool
	// Counts is how often each statement ran, as in bytecode.Chunk.Counted.
	Counts []int64

	counting *bytecode.Chunk
}

// Worlds returns what each world did. They must all have ended.
func (p *Probe) Worlds() []Usage {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.worlds
}

// Add records what ran somewhere else.
func (p *Probe) Add(usage Usage) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.worlds = append(p.worlds, usage)
}

func (p *Probe) addWorld() Usage {
	if p == nil {
		return nil
	}
	usage := Usage{}
	p.Add(usage)
	return usage
}

func (p *Probe) compile(script *tree.Instance) (*bytecode.Chunk, error) {
	if p.Compile != nil {
		return p.Compile(script)
	}
	return luau.CompileCounting(script.Source())
}

func (u Usage) of(script *Instance) *ScriptUsage {
	if u[script.origin] == nil {
		used := &ScriptUsage{FullName: script.FullName(), Requires: map[*tree.Instance]bool{}}
		if kindOf := script.World().Options.Probe.KindOf; kindOf != nil {
			used.Kind = kindOf(script.origin, used.FullName)
		}
		u[script.origin] = used
	}
	return u[script.origin]
}

// at returns the usage of a frame's script, or nil.
func (u Usage) at(frame vm.Frame) *ScriptUsage {
	if frame.Script == nil {
		return nil
	}
	return u[frame.Script.Host.(*tree.Instance)]
}

func (used *ScriptUsage) use(resource Resource, changes bool) {
	Put(&used.Resources, resource, used.Resources[resource] || changes)
}

// noteRequire credits the script whose code is nearest the top of the stack.
func (u Usage) noteRequire(t *vm.Thread, module *Instance, isFirst bool) {
	if module.origin == nil {
		return
	}
	for level := 0; ; level++ {
		frame, ok := t.Frame(level)
		if !ok {
			u.of(module).RequiredByUnknown = true
			return
		}
		if by := u.at(frame); by != nil {
			// The test runner also requires a module only to learn whether it failed to load.
			if isFirst || by.Kind != RuntimeScript {
				by.Requires[module.origin] = true
			}
			return
		}
	}
}

// compile returns a script's code, and the counters that it adds to, if any.
func (w *World) compile(script *Instance) (chunk *bytecode.Chunk, counts []int64, err error) {
	source := Get[string](script, "Source")
	if w.usage != nil && script.origin != nil {
		used, isCounted := w.usage.of(script), w.Options.Probe.Counts
		used.Loads++
		w.noteLoading(used)
		if isCounted != nil && isCounted(script.origin) && source == script.origin.Source() {
			if used.counting == nil {
				used.counting, err = w.Options.Probe.compile(script.origin)
				if err != nil {
					return nil, nil, err
				}
				used.Counts = make([]int64, len(used.counting.Counted))
			}
			return used.counting, used.Counts, nil
		}
	}
	chunk, err = w.Options.Cache.Compile(source)
	return chunk, nil, err
}
