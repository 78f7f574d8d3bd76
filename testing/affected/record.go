package affected

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// KindOf is for engine.Probe.
func KindOf(script *tree.Instance, fullName string) engine.ScriptKind {
	switch {
	case run.IsRuntimeScript(fullName):
		return engine.RuntimeScript
	case script.Class == "ModuleScript" && (run.HasTestName(fullName) || discover.UsesJest(script.Source()) && !locate.IsDependency(script.Origin.File, nil)):
		return engine.TestScript
	}
	return engine.GameScript
}

// Run is one that reached its end.
type Run struct {
	// Reported has the files of its cases.
	Reported     []string
	Worlds       []engine.Usage
	Dependencies []string
}

// Record adds what a run's tests used.
func (g *Graph) Record(r Run) {
	for _, file := range r.Reported {
		if _, isScenario := scenario.NameOf(file); isScenario {
			g.scenarios[file] = true
		} else {
			g.specs[file] = true
		}
	}
	for _, world := range r.Worlds {
		if ranSpecs(world) {
			g.recordSpecs(world, r.Dependencies)
			continue
		}
		for script := range world {
			g.played[script.Origin.File] = true
		}
	}
}

// ranSpecs reports whether a world ran specs. A scenario's game may load a spec as it does any module.
func ranSpecs(world engine.Usage) bool {
	for _, used := range world {
		if used.FullName == run.MainScript {
			return true
		}
	}
	return false
}

func nodeOf(script *tree.Instance) string {
	return cmp.Or(script.Origin.File, "(no file) "+script.Name)
}

func (g *Graph) recordSpecs(world engine.Usage, dependencies []string) {
	isJests := false
	for _, used := range world {
		isJests = isJests || used.Detached && used.Kind == engine.TestScript
	}
	for script, used := range world {
		g.recordRequires(world, script, used)
		// Jest's own state changes all the time, and Jest keeps it from passing between files.
		if !isJests || !locate.IsDependency(script.Origin.File, dependencies) {
			g.recordState(script, used)
		}
	}
	g.recordHooks(world)
}

func (g *Graph) recordRequires(world engine.Usage, script *tree.Instance, used *engine.ScriptUsage) {
	node := nodeOf(script)
	for module := range used.Requires {
		required := world[module] // nil when only its source was read
		switch {
		case required != nil && required.Kind == engine.RuntimeScript:
		case used.Kind != engine.RuntimeScript:
			g.link(node, nodeOf(module))
		case required != nil && required.Kind == engine.TestScript && run.IsSpecFile(module.Origin.File):
			g.specs[nodeOf(module)] = true // it may have no test as yet
		default:
			g.link(setUp, nodeOf(module))
		}
	}

	isRunner := script.Class != "ModuleScript"
	isJestFile := g.specs[node] && used.Loads == 1
	if used.Kind != engine.RuntimeScript && (isRunner || used.RequiredByUnknown || used.Detached && !isJestFile) {
		g.link(setUp, node)
		g.hasRunner = g.hasRunner || isRunner
	}
}

func (g *Graph) recordState(script *tree.Instance, used *engine.ScriptUsage) {
	node := nodeOf(script)
	source := script.Source()
	// A runner script runs again with any spec, so what it uses itself does not tie two specs together.
	isRunner := script.Class != "ModuleScript"
	for resource, changed := range used.Resources {
		if !isRunner && used.Kind != engine.RuntimeScript {
			g.link(node, string(resource))
		}
		if !changed {
			continue
		}
		g.shared[string(resource)] = true
		if resource != engine.GlobalTable && resource != engine.SharedTable {
			// The engine sees instances too, as CollectionService and raycasts do.
			g.link(string(resource), string(engine.Engine))
			g.shared[string(engine.Engine)] = true
		}
	}
	if used.Kind == engine.RuntimeScript {
		return
	}

	// Through extraEnvironment, every spec can reach the script's own variables.
	if used.Stateful && !isRunner || strings.Contains(source, "extraEnvironment") && !locate.IsDependency(node, nil) {
		g.shared[node] = true
	}
	for name, resource := range map[string]engine.Resource{"_G": engine.GlobalTable, "shared": engine.SharedTable} {
		if !isRunner && strings.Contains(source, name) {
			g.link(node, string(resource))
		}
	}
}

// recordHooks ties each spec to those whose block it is in, as an init.spec's. Their hooks can pass state from test to test.
func (g *Graph) recordHooks(world engine.Usage) {
	blockOf := func(used *engine.ScriptUsage) string {
		return strings.TrimSuffix(strings.ReplaceAll(used.FullName+".", ".spec.", "."), "init.")
	}
	isSpec := func(script *tree.Instance) bool { return g.specs[nodeOf(script)] && !world[script].Detached }
	byBlock := map[string][]*tree.Instance{}
	for script, used := range world {
		if isSpec(script) {
			byBlock[blockOf(used)] = append(byBlock[blockOf(used)], script)
		}
	}
	covered := map[*tree.Instance][]*tree.Instance{}
	for block, specs := range byBlock {
		for end, letter := range block {
			if letter != '.' {
				continue
			}
			for _, outer := range byBlock[block[:end+1]] {
				covered[outer] = append(covered[outer], specs...)
			}
		}
	}
	for outer, specs := range covered {
		specs = slices.DeleteFunc(specs, func(spec *tree.Instance) bool { return spec == outer })
		hasHooks := len(specs) > 0 && mayHaveHooks(world, outer, map[*tree.Instance]bool{})
		for _, spec := range specs {
			addEdge(g.covers, nodeOf(outer), nodeOf(spec))
			if hasHooks {
				g.link(nodeOf(spec), nodeOf(outer))
				g.shared[nodeOf(outer)] = true
			}
		}
	}
}

// blockWords are the globals by which a spec acts on all tests in its block.
var blockWords = []string{"beforeAll", "beforeEach", "afterAll", "afterEach", "SKIP", "FIXME"}

func mayHaveHooks(world engine.Usage, script *tree.Instance, seen map[*tree.Instance]bool) bool {
	used := world[script]
	if seen[script] || used == nil || used.Kind == engine.RuntimeScript {
		return false
	}
	seen[script] = true
	for required := range used.Requires {
		if mayHaveHooks(world, required, seen) {
			return true
		}
	}
	return slices.ContainsFunc(blockWords, func(word string) bool { return strings.Contains(script.Source(), word) })
}
