package lsp

import (
	"context"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/lsp/projectfile"
)

func formatOf(file uri.URI) projectfile.Format {
	if !file.IsFile() {
		return ""
	}
	return projectfile.FormatOf(file.FsPath())
}

// projectDescribedBy is projectOf, but a project file is its own project.
func (s *server) projectDescribedBy(file uri.URI) (*workspace.Workspace, error) {
	if formatOf(file) == projectfile.Project {
		return workspace.Open(workspace.Options{Project: file.FsPath(), Overlays: &s.overlays})
	}
	return s.projectOf(file)
}

// checkEdited follows a change to a buffer, if that describes instances. A check reads the
// whole project, so it goes on beside later messages, and one serves all the edits made while it waits.
// cameOrWent tells that the buffer has begun or ceased to count, which changes the project if it has no file.
func (s *server) checkEdited(file uri.URI, cameOrWent bool) {
	if formatOf(file) == "" && (!cameOrWent || !isMissing(file)) {
		return
	}
	project, err := s.projectDescribedBy(file)
	if err != nil {
		return
	}
	if _, waiting := s.unchecked.LoadOrStore(project.ProjectFile(), nil); !waiting {
		s.background.Go(func() {
			s.contain(s.session, func() {
				s.check(s.session, project)
				s.treeChanged(s.session)
			})
		})
	}
}

// check shows what is wrong with a project's files as they are now.
func (s *server) check(ctx context.Context, project *workspace.Workspace) {
	s.checking.Lock()
	defer s.checking.Unlock()
	s.unchecked.Delete(project.ProjectFile())
	// Another project may have blamed a file that the two share.
	others := map[string]bool{}
	s.mu.Lock()
	for _, f := range s.failures {
		if f.origin == fromCheck && f.project != project.ProjectFile() {
			others[f.project] = true
		}
	}
	s.mu.Unlock()
	for file := range others {
		if other, err := s.projectDescribedBy(uri.File(file)); err == nil {
			s.checkAlone(ctx, other)
		} else {
			s.replaceFailures(ctx, nil, func(f *failure) bool { return f.origin == fromCheck && f.project == file })
		}
	}
	s.checkAlone(ctx, project)
}

// checkUnwatched catches what the watcher cannot see: a file that was broken and restored
// within a moment, and changes in folders that only an unsaved project file includes.
func (s *server) checkUnwatched(ctx context.Context, project *workspace.Workspace) {
	s.mu.Lock()
	isUnsaved := s.isUnsaved(uri.File(project.ProjectFile()))
	s.mu.Unlock()
	isBroken := func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.ContainsFunc(s.failures, func(f *failure) bool {
			return f.origin == fromCheck && f.project == project.ProjectFile() && f.severity == protocol.DiagnosticSeverityError
		})
	}
	if !isUnsaved && !isBroken() {
		return
	}
	s.check(ctx, project)
	if !isBroken() {
		s.treeChanged(ctx)
	}
}

func (s *server) checkAlone(ctx context.Context, project *workspace.Workspace) {
	found := newResults(project, selection{}, s.unsavedTexts())
	faults, warnings := project.Check()
	for _, fault := range faults {
		if fault.File != config.FileName { // showSettingsErrors has that one
			found.addFault(fault, fromCheck, protocol.DiagnosticSeverityError)
		}
	}
	for _, warning := range warnings {
		found.addFault(warning, fromCheck, protocol.DiagnosticSeverityWarning)
	}
	s.replaceFailures(ctx, found.failures, func(f *failure) bool {
		// A run reports a broken project too.
		inDescription := formatOf(f.at.file) != "" || filepath.Base(f.at.file.FsPath()) == config.FileName
		return f.project == project.ProjectFile() && (f.origin == fromCheck || f.refused && inDescription && f.at.text != readText(f.at.file))
	})
}
