package lsp

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/lsp/projectfile"
)

func formatOf(file uri.URI) projectfile.Format { return projectfile.FormatOf(pathOf(file)) }

// checkEdited checks a project after an edit to a buffer that describes instances. A check reads
// the whole project, so it runs in the background, and one covers all the edits made while it waits.
// A buffer with no file also changes the project when it becomes unsaved, or stops being so.
func (s *server) checkEdited(file uri.URI, unsavedChanged bool) {
	if formatOf(file) == "" && (!unsavedChanged || !results.IsMissing(pathOf(file))) {
		return
	}
	project, err := s.projects.describedBy(file)
	if err != nil {
		return
	}
	if _, isQueued := s.queuedChecks.LoadOrStore(project.ProjectFile(), nil); !isQueued {
		s.goBackground(&s.background, func() {
			s.check(project)
			s.treeChanged(s.session)
		})
	}
}

// check shows what is wrong with a project's files as they are now.
func (s *server) check(project *workspace.Workspace) {
	s.checking.Lock()
	defer s.checking.Unlock()
	s.queuedChecks.Delete(project.ProjectFile())
	s.results.Check(project)
}

// checkUnwatched catches what the watcher cannot see: a file that was broken and restored
// within a moment, and changes in folders that only an unsaved project file includes.
func (s *server) checkUnwatched(ctx context.Context, project *workspace.Workspace) {
	if !s.buffers.isUnsaved(uri.File(project.ProjectFile())) && !s.results.IsBroken(project) {
		return
	}
	s.check(project)
	if !s.results.IsBroken(project) {
		s.treeChanged(ctx)
	}
}
