package results

// This file drops results when their test, file or project is gone, or the user clears them.

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/run"
)

// Clear drops the results of runs, playtests and hunts. An id or a file, unless empty, limits it to those.
func (s *Store) Clear(id, file string) {
	isInID := func(o *Outcome) bool { return id == "" || o != nil && run.Contains(id, o.ID) }
	s.forget(
		func(o *Outcome) bool { return isInID(o) && (file == "" || file == o.Declared.File) },
		func(p *Problem) bool {
			isInFile := file == "" || file == p.At.File || file == p.testFile()
			return p.origin != fromCheck && p.origin != fromSettings && isInID(p.Outcome) && isInFile
		},
	)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uncovered = nil
}

// ForgetProject drops all the results of one project.
func (s *Store) ForgetProject(projectFile string) {
	s.forget(func(o *Outcome) bool { return o.project == projectFile }, func(p *Problem) bool { return p.project == projectFile })
}

func (s *Store) forget(outcomeIsGone func(*Outcome) bool, problemIsGone func(*Problem) bool) {
	s.mu.Lock()
	for file := range s.outcomes {
		s.dropOutcomes(file, outcomeIsGone)
	}
	s.mu.Unlock()
	s.replaceProblems(nil, problemIsGone)
}

// ForgetDeleted drops the results in those of the files that exist neither on disk nor as an unsaved buffer.
func (s *Store) ForgetDeleted(files []string) {
	deleted := map[string]bool{}
	for _, file := range distinct(files) {
		if IsMissing(file) && !s.overlays.Has(file) {
			deleted[file] = true
		}
	}
	if len(deleted) == 0 {
		return
	}
	s.mu.Lock()
	for file := range deleted {
		delete(s.outcomes, file)
	}
	s.mu.Unlock()
	s.replaceProblems(nil, func(p *Problem) bool { return p.isInCode() && (deleted[p.At.File] || deleted[p.testFile()]) })
}

// IsMissing reports whether a file does not exist.
func IsMissing(file string) bool {
	_, err := os.Stat(file)
	return file != "" && errors.Is(err, fs.ErrNotExist)
}

// FilesWithProblems returns the files in which a test or playtest failed, and the files of those tests.
func (s *Store) FilesWithProblems() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return filesOf(s.problems)
}

func filesOf(problems []*Problem) (files []string) {
	for _, p := range problems {
		if p.isInCode() {
			files = append(files, p.At.File, p.testFile())
		}
	}
	return distinct(files)
}

// Saved drops the results of the files and tests that a save has removed.
// It returns the files in which the remaining results may have moved.
func (s *Store) Saved(project *workspace.Workspace, save workspace.Save) (moved []string) {
	for _, file := range slices.Concat(save.Edited, save.Removed) {
		moved = append(moved, pathOf(project, file))
	}
	var tested []string
	if save.Broad { // any file may have been moved, deleted or rewritten
		moved = append(moved, s.FilesWithProblems()...)
		s.mu.Lock()
		tested = slices.Collect(maps.Keys(s.outcomes))
		s.mu.Unlock()
	}
	files := distinct(slices.Concat(moved, tested))
	s.ForgetDeleted(files)
	for _, file := range files {
		s.forgetRemovedTests(project, file)
	}
	return distinct(moved)
}

// forgetRemovedTests drops the results of tests that a saved file no longer declares.
func (s *Store) forgetRemovedTests(project *workspace.Workspace, file string) {
	outcomes := s.outcomesIn(file)
	if len(outcomes) == 0 || s.overlays.Has(file) {
		return
	}
	text := ReadText(file)
	outline := sync.OnceValue(func() *outlineIndex { return indexOutline(workspace.OutlineOf(project.Rel(file), text)) })
	tracker := NewTracker(func(string) string { return text })
	removed := map[*Outcome]bool{}
	for _, o := range outcomes {
		line, _ := tracker.Find(o.Declared)
		isChanged := len(tracker.lineMaps[o.Declared.text]) > 0
		if isChanged && o.project == project.ProjectFile() && o.inOutline && outline().pathTo(o.ID, line) == nil {
			removed[o] = true
		}
	}
	if len(removed) > 0 {
		s.mu.Lock()
		s.dropOutcomes(file, func(o *Outcome) bool { return removed[o] })
		s.mu.Unlock()
		s.replaceProblems(nil, func(p *Problem) bool { return removed[p.Outcome] })
	}
}
