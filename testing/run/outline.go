package run

import (
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Kind says what an Outline is.
type Kind uint8

// The kinds of Outline.
const (
	File Kind = iota
	Block
	Test
	Scenario
)

// Outline is a spec file, block or test as syntax shows it.
type Outline struct {
	// ID selects the node and all under it. A test's equals that of its case
	// event, unless its name is only known at run time.
	ID       string
	Kind     Kind
	Source   *discover.Node // nil for a file
	Children []*Outline
}

// IsSpecFile reports whether a file, by its name, makes a spec module.
func IsSpecFile(file string) bool {
	return IsLuauFile(file) && strings.HasSuffix(stem(file), specSuffix)
}

// IsNamedLikeTest reports whether a file's name is that of a spec, for TestEZ or for Jest.
func IsNamedLikeTest(file string) bool { return IsLuauFile(file) && hasTestSuffix(stem(file)) }

// SpecOutline is OutlineOf for any file of Luau. It returns nil for one that is no spec.
func SpecOutline(script Script) *Outline {
	if IsSpecFile(script.File) {
		return OutlineOf(script)
	}
	// Jest's config can make a test of any file.
	if discover.UsesJest(script.Source) {
		if outline := OutlineOf(script); len(outline.Children) > 0 {
			return outline
		}
	}
	return nil
}

// IsLuauFile reports whether a file, by its name, holds Luau.
func IsLuauFile(file string) bool { return path.Ext(file) == ".luau" || path.Ext(file) == ".lua" }

// OutlineOf reads the tests of a spec, which need not be free of errors.
func OutlineOf(spec Script) *Outline {
	return OutlineOfNodes(spec.File, discover.Tests(syntax.Parse(spec.Source)))
}

// ScenarioOutline is the node of a scenario's file, with a child for each test in the table that it returns.
func ScenarioOutline(s scenario.Scenario) *Outline {
	file := s.Outline()
	root := &Outline{ID: scenarioSite(s).id(), Kind: Scenario, Source: &discover.Node{Kind: discover.It, Phrase: s.Name, Range: file.Range}}
	seen := map[string]bool{}
	// Of two tests with one name, the table keeps the last.
	for _, entry := range slices.Backward(file.Entries) {
		id := childID(root.ID, entry.Name, 1)
		if entry.Dynamic {
			id = lineID(s.File, entry.Line)
		}
		if !seen[id] {
			seen[id] = true
			root.Source.Kind = discover.Describe
			root.Children = append(root.Children, &Outline{ID: id, Kind: Scenario, Source: &discover.Node{
				Kind: discover.It, Phrase: entry.Name, Dynamic: entry.Dynamic, Range: entry.Range, Line: entry.Line, PhraseRange: entry.KeyRange,
			}})
		}
	}
	slices.Reverse(root.Children)
	return root
}

// IsTest reports whether the node is a test or a scenario, and not a group of them.
func (o *Outline) IsTest() bool { return o.Kind == Test || o.Kind == Scenario && o.Children == nil }

func (o *Outline) adopt(file string, nodes []*discover.Node) {
	declared := map[string]int{}
	for _, node := range nodes {
		child := &Outline{Kind: Block, Source: node}
		if node.Kind == discover.It {
			child.Kind = Test
		}
		if node.Dynamic {
			child.ID = lineID(file, child.line())
		} else {
			declared[node.Phrase]++
			child.ID = childID(o.ID, node.Phrase, declared[node.Phrase])
		}
		child.adopt(file, node.Children)
		o.Children = append(o.Children, child)
	}
}

func (o *Outline) line() int {
	return o.Source.Line
}

// linesAround returns the first lines of the nodes that hold a line, outermost first.
func (o *Outline) linesAround(line int) []int {
	for _, child := range o.Children {
		if int(child.Source.Range.Start.Line) <= line && line <= int(child.Source.Range.End.Line) {
			return append([]int{child.line()}, child.linesAround(line)...)
		}
	}
	return nil
}
