package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/run"
)

// testNode is a file, block, test or scenario in the test tree.
type testNode struct {
	ID       string         `json:"id"`
	Key      string         `json:"key"` // like ID, but it stays the same when lines move
	Kind     string         `json:"kind"`
	Label    string         `json:"label"`
	URI      uri.URI        `json:"uri"`
	Range    protocol.Range `json:"range"`
	Children []testNode     `json:"children,omitempty"`

	heading protocol.Range
}

type projectTests struct {
	URI   uri.URI    `json:"uri"`
	Name  string     `json:"name"`
	Error string     `json:"fault,omitempty"`
	Files []testNode `json:"files"`
}

// testsParams names one file, or when empty all.
type testsParams struct {
	URI uri.URI `json:"uri,omitempty"`
}

var nodeKinds = map[run.Kind]string{run.File: "file", run.Block: "block", run.Test: "test", run.Scenario: "scenario"}

func (s *server) testTree(params testsParams) []projectTests {
	tree := []projectTests{}
	projects, _ := s.projects.inView()
	for _, project := range projects {
		tests := projectTests{URI: uri.File(project.ProjectFile()), Name: filepath.Base(project.Dir()), Files: []testNode{}}
		files, err := s.listings.files(project, params.URI)
		if err := cmp.Or(s.projects.settingsError(project.Dir()), err); err != nil {
			tests.Error = explain(err)
		}
		for _, file := range files {
			if node, ok := s.fileNode(project, file); ok {
				tests.Files = append(tests.Files, node)
			}
		}
		tree = append(tree, tests)
	}
	if len(tree) == 0 && params.URI == "" {
		causes := s.projects.settingsErrors()
		for _, dir := range slices.Sorted(maps.Keys(causes)) {
			tree = append(tree, projectTests{URI: uri.File(causes[dir].File), Name: filepath.Base(dir), Error: explain(causes[dir]), Files: []testNode{}})
		}
	}
	return tree
}

func (s *server) fileNode(project *workspace.Workspace, file uri.URI) (testNode, bool) {
	text, _ := s.buffers.textOf(file)
	outline := workspace.OutlineOf(project.Rel(file.FsPath()), text.source())
	if outline == nil {
		return testNode{}, false
	}
	tests := &testFile{uri: file, text: text, outline: outline}
	return tests.root(), true
}

// addKeys gives each node its key. Nodes with computed names are numbered among their siblings, where their ids have a line.
func addKeys(keys map[*run.Outline]string, outline *run.Outline) {
	keys[outline] = outline.ID
	results.Walk(outline, func(parent *run.Outline) {
		computed := 0
		for _, child := range parent.Children {
			if child.Source.Dynamic {
				computed++
				keys[child] = fmt.Sprint(keys[parent], "::#computed", computed)
			} else {
				keys[child] = keys[parent] + strings.TrimPrefix(child.ID, parent.ID)
			}
		}
	})
}

func (t *testFile) root() testNode {
	keys := map[*run.Outline]string{}
	addKeys(keys, t.outline)
	return t.node(t.outline, keys)
}

func (t *testFile) node(outline *run.Outline, keys map[*run.Outline]string) testNode {
	node := testNode{ID: printable(outline.ID), Key: printable(keys[outline]), Kind: nodeKinds[outline.Kind], URI: t.uri, heading: t.heading(outline)}
	if outline.Kind == run.File {
		file, _ := run.SplitID(outline.ID)
		node.Label = path.Base(file)
	} else {
		node.Range = t.text.syntaxRange(outline.Source.Range)
		node.Label = outline.Source.Phrase
		if node.Label == "" && outline.Source.Dynamic {
			expression := t.text.syntaxRange(outline.Source.PhraseRange)
			node.Label = t.text.text[t.text.offset(expression.Start):t.text.offset(expression.End)]
		}
	}
	// Editors refuse a symbol with no name.
	node.Label = cmp.Or(printable(strings.Join(strings.Fields(node.Label), " ")), `""`)
	for _, child := range outline.Children {
		node.Children = append(node.Children, t.node(child, keys))
	}
	return node
}
