package lsp

// Results go when their file, test or project does.

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
)

// forget drops all that is known of some tests, and what failed in them.
func (s *server) forget(ctx context.Context, gone func(testRef) bool) {
	s.dropOutcomes(func(o *outcome) bool { return gone(o.testRef) })
	s.replaceFailures(ctx, nil, func(f *failure) bool { return gone(f.testRef) })
}

// forgetDeleted drops what is shown in those of the files that exist neither on disk nor as an unsaved buffer.
func (s *server) forgetDeleted(ctx context.Context, files []uri.URI) {
	deleted := map[uri.URI]bool{}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if !isMissing(file) {
			continue
		}
		s.mu.Lock()
		if !s.isUnsaved(file) {
			deleted[file] = true
			delete(s.outcomes, file)
		}
		s.mu.Unlock()
	}
	if len(deleted) > 0 {
		s.replaceFailures(ctx, nil, func(f *failure) bool { return f.isOfCode() && (deleted[f.at.file] || deleted[f.declared.file]) })
	}
}

func isMissing(file uri.URI) bool {
	if !file.IsFile() {
		return false
	}
	_, err := os.Stat(file.FsPath())
	return errors.Is(err, fs.ErrNotExist)
}

// isOfCode leaves out errors in the project and its settings, which may well be about a missing file.
func (f *failure) isOfCode() bool {
	return f.ofRun == nil && (f.origin == fromTests || f.origin == fromPlaytest)
}

func filesOf(failures []*failure) (files []uri.URI) {
	for _, f := range failures {
		if f.isOfCode() {
			files = append(files, f.at.file, f.declared.file)
		}
	}
	return files
}

func (s *server) filesWithFailures() []uri.URI {
	s.mu.Lock()
	defer s.mu.Unlock()
	return filesOf(s.failures)
}

// forgetAllGone follows a change that could have moved, deleted or rewritten any file.
func (s *server) forgetAllGone(ctx context.Context, project *workspace.Workspace) {
	s.mu.Lock()
	tested := slices.Collect(maps.Keys(s.outcomes))
	s.mu.Unlock()
	s.forgetDeleted(ctx, append(s.filesWithFailures(), tested...))
	for _, file := range tested {
		s.forgetRemovedTests(ctx, project, file)
	}
}

// forgetRemovedTests drops the results of tests that a saved file no longer declares.
func (s *server) forgetRemovedTests(ctx context.Context, project *workspace.Workspace, file uri.URI) {
	s.mu.Lock()
	outcomes, unsaved := s.outcomes[file], s.isUnsaved(file)
	s.mu.Unlock()
	if len(outcomes) == 0 || unsaved {
		return
	}
	text := readText(file)
	if !slices.ContainsFunc(outcomes, func(o *outcome) bool { return o.declared.text != text }) {
		return
	}
	outline, _ := project.Tests(file.FsPath())
	removed := map[*outcome]bool{}
	texts := newCurrentTexts(nil, s.encoding)
	for _, o := range outcomes {
		if o.project == project.ProjectFile() && o.inOutline && (outline == nil || o.nodes(outline, texts) == nil) {
			removed[o] = true
		}
	}
	s.mu.Lock()
	s.outcomes[file] = slices.DeleteFunc(slices.Clone(s.outcomes[file]), func(o *outcome) bool { return removed[o] })
	s.mu.Unlock()
	s.replaceFailures(ctx, nil, func(f *failure) bool { return removed[f.outcome] })
}
