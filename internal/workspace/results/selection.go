package results

import (
	"slices"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/run"
)

// Selection is the tests that a run was asked for. An empty one is all of them.
type Selection struct {
	IDs   []string // of tests and blocks
	Files []string // absolute
}

// Select takes the ids of tests, blocks and whole files.
func Select(project *workspace.Workspace, ids []string) (sel Selection) {
	for _, id := range ids {
		if file, rest := run.SplitID(id); rest == "" {
			sel.Files = append(sel.Files, project.Abs(file))
		} else {
			sel.IDs = append(sel.IDs, id)
		}
	}
	return sel
}

// scope is a Selection in a form that is quick to look things up in.
type scope struct {
	project    *workspace.Workspace
	ids, files map[string]bool
}

func newScope(project *workspace.Workspace, sel Selection) *scope {
	s := &scope{project, map[string]bool{}, map[string]bool{}}
	for _, id := range sel.IDs {
		s.ids[withoutHook(id)] = true
	}
	for _, file := range sel.Files {
		s.files[normalizePath(file)] = true
	}
	return s
}

func (s *scope) isEverything() bool { return len(s.ids)+len(s.files) == 0 }

func (s *scope) hasFile(file string) bool { return s.isEverything() || s.files[file] }

func (s *scope) hasID(id string) bool {
	return s.hasFile(pathOf(s.project, run.FileOf(id))) || slices.ContainsFunc(run.Enclosing(id), func(outer string) bool { return s.ids[outer] })
}

// includes reports whether s selects all that other does.
func (s *scope) includes(other *scope) bool {
	for file := range other.files {
		if !s.hasFile(file) {
			return false
		}
	}
	for id := range other.ids {
		if !s.hasID(id) {
			return false
		}
	}
	return s.isEverything() || !other.isEverything()
}

// withoutHook returns the id of a hook's block, and any other id as it is.
func withoutHook(id string) string {
	for _, outer := range run.Enclosing(id) {
		if run.Contains(id, outer) {
			return outer
		}
	}
	return id
}

// pathOf takes a file as events name it.
func pathOf(project *workspace.Workspace, file string) string {
	return normalizePath(project.Abs(file))
}
