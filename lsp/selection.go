package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/run"
)

// selection is some tests and some whole files, or when empty everything.
type selection struct {
	ids   []string
	files []uri.URI
}

// selectionOf takes a whole file's id as that file.
func selectionOf(project *workspace.Workspace, ids []string) (sel selection) {
	for _, id := range ids {
		if file, within := run.SplitID(id); within == "" {
			sel.files = append(sel.files, uriOf(project, file))
		} else {
			sel.ids = append(sel.ids, id)
		}
	}
	return sel
}

func (sel selection) isEverything() bool { return len(sel.ids)+len(sel.files) == 0 }

func (sel selection) covers(test testRef) bool {
	return sel.isEverything() || slices.Contains(sel.files, test.declared.file) ||
		slices.ContainsFunc(sel.ids, func(id string) bool { return run.Contains(id, test.id) })
}

// includes reports whether all that another selects is selected here too.
func (sel selection) includes(other selection) bool {
	if sel.isEverything() || other.isEverything() {
		return sel.isEverything()
	}
	lacksFile := func(file uri.URI) bool { return !slices.Contains(sel.files, file) }
	lacksID := func(id string) bool {
		file, _ := run.SplitID(id)
		return !slices.ContainsFunc(sel.files, func(own uri.URI) bool { return strings.HasSuffix(own.Path(), "/"+file) }) &&
			!slices.ContainsFunc(sel.ids, func(own string) bool { return run.Contains(own, id) })
	}
	return !slices.ContainsFunc(other.files, lacksFile) && !slices.ContainsFunc(other.ids, lacksID)
}

func (s *server) request(sel selection, how commandArgument) workspace.TestRequest {
	request := workspace.TestRequest{IDs: sel.ids, Settings: s.runSettings(how.On)}
	request.Update = how.Update
	for _, file := range sel.files {
		request.Paths = append(request.Paths, file.FsPath())
	}
	return request
}

// nodes returns the ids of the test tree's nodes that are selected.
func (sel selection) nodes(project *workspace.Workspace) []string {
	nodes := slices.Clone(sel.ids)
	for _, file := range sel.files {
		if outline, _ := project.Tests(file.FsPath()); outline != nil {
			nodes = append(nodes, outline.ID)
		}
	}
	return nodes
}

// uriOf takes a file as events name it.
func uriOf(project *workspace.Workspace, file string) uri.URI { return uri.File(project.Abs(file)) }
