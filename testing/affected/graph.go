package affected

import (
	"maps"
	"slices"
)

// A node is a script's file, an engine.Resource, or setUp.
//
// setUp is the node for what runs for every spec: a runner script, the stubs, and
// what was loaded for a caller that is not known, as all that Jest loads is.
const setUp = "(set-up)"

type set map[string]bool

// Graph knows what the tests used when they last ran.
type Graph struct {
	uses, usedBy map[string]set
	// shared has the nodes through which one spec can change the result of another.
	shared set
	specs  set
	// covers has the specs in each spec's block, which an edit may give hooks.
	covers map[string]set
	// scenarios each have a world of their own. played has the files that ran in any of them.
	scenarios, played set
	hasRunner         bool
}

// NewGraph returns a graph that knows no test.
func NewGraph() *Graph {
	return &Graph{
		uses: map[string]set{}, usedBy: map[string]set{}, covers: map[string]set{},
		shared: set{}, specs: set{}, scenarios: set{}, played: set{},
	}
}

func addEdge(edges map[string]set, from, to string) {
	if edges[from] == nil {
		edges[from] = set{}
	}
	edges[from][to] = true
}

func (g *Graph) link(user, used string) {
	addEdge(g.uses, user, used)
	addEdge(g.usedBy, used, user)
}

// Forget drops what is known of files that are about to be recorded again, with all their users.
func (g *Graph) Forget(files []string) {
	for _, file := range files {
		for used := range g.uses[file] {
			delete(g.usedBy[used], file)
		}
		delete(g.uses, file)
		delete(g.shared, file)
	}
}

// Knows reports whether a file is a spec or a scenario that has run.
func (g *Graph) Knows(file string) bool { return g.specs[file] || g.scenarios[file] }

// Tests counts the specs and scenarios.
func (g *Graph) Tests() int { return len(g.specs) + len(g.scenarios) }

// HasRunner reports whether a script of the project's starts the specs.
func (g *Graph) HasRunner() bool { return g.hasRunner }

// Selection is the tests that have to run together.
type Selection struct {
	Tests []string // sorted
	// Needs has the files that they used when they last ran.
	Needs []string
	// SharesState is set when a result may depend on which specs are in the same world.
	SharesState bool
}

// Users returns the tests that ran any of some files, or used any of some resources.
func (g *Graph) Users(nodes []string) []string {
	tests := g.specsAbove(nodes, set{})
	for _, spec := range tests {
		tests = slices.AppendSeq(tests, maps.Keys(g.covers[spec]))
	}
	for _, node := range nodes {
		if g.played[node] {
			return slices.AppendSeq(tests, maps.Keys(g.scenarios))
		}
		if g.scenarios[node] {
			tests = append(tests, node)
		}
	}
	return tests
}

func (g *Graph) specsAbove(nodes []string, seen set) (specs []string) {
	for _, node := range walk(nodes, g.usedBy, seen) {
		if node == setUp {
			return slices.Collect(maps.Keys(g.specs))
		}
		if g.specs[node] {
			specs = append(specs, node)
		}
	}
	return specs
}

// Select adds to some tests every spec that shares state with them, directly or through others.
func (g *Graph) Select(tests []string) Selection {
	var selection Selection
	below, above := set{}, set{}
	next := slices.Clone(tests)
	if slices.ContainsFunc(tests, func(test string) bool { return g.specs[test] }) {
		next = append(next, setUp)
	}
	for len(next) > 0 {
		selection.Tests = append(selection.Tests, next...)
		reached := walk(next, g.uses, below)
		selection.Needs = append(selection.Needs, reached...)
		shared := slices.DeleteFunc(reached, func(node string) bool { return !g.shared[node] || len(g.usedBy[node]) == 0 })
		selection.SharesState = selection.SharesState || len(shared) > 0
		next = g.specsAbove(shared, above)
	}
	slices.Sort(selection.Tests)
	selection.Tests = slices.DeleteFunc(slices.Compact(selection.Tests), func(node string) bool { return node == setUp })
	return selection
}

// walk returns the nodes that some lead to, themselves included, and leaves out those seen before.
func walk(from []string, edges map[string]set, seen set) (reached []string) {
	for next := slices.Clone(from); len(next) > 0; next = next[1:] {
		if node := next[0]; !seen[node] {
			seen[node] = true
			reached = append(reached, node)
			next = slices.AppendSeq(next, maps.Keys(edges[node]))
		}
	}
	return reached
}
