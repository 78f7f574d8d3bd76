// Package results keeps the latest results of tests, playtests and project
// checks, for front ends that show them on source lines.
//
// A front end passes a run's events to a Run or a Playtest, and reads them back
// from the Store: an Outcome for each test, and a Problem for each error or warning.
// A result stays until a later run replaces it, or its test or file is deleted.
//
// Each Location holds the text that its run read. A Tracker compares that with
// the current text, so results follow edits without anyone recording the edits.
package results

import (
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/run"
)

// Store holds the results of any number of projects, by absolute path.
// It is safe for concurrent use. What it returns must not be modified.
type Store struct {
	overlays *workspace.Overlays
	onChange func(files []string)

	mu        sync.Mutex
	problems  []*Problem
	outcomes  map[string][]*Outcome // by test file
	uncovered map[string][]Gap
}

// NewStore calls onChange, with no lock held, with the files whose problems have changed.
func NewStore(overlays *workspace.Overlays, onChange func(files []string)) *Store {
	return &Store{overlays: overlays, onChange: onChange, outcomes: map[string][]*Outcome{}}
}

// Outcomes returns those of a file, under each node of its current outline.
func (s *Store) Outcomes(file string, outline *run.Outline, tracker *Tracker) map[*run.Outline][]*Outcome {
	byNode := map[*run.Outline][]*Outcome{}
	index := indexOutline(outline)
	for _, o := range s.outcomesIn(file) {
		line, _ := tracker.Find(o.Declared)
		nodes := index.pathTo(o.ID, line)
		if nodes == nil && !o.inOutline {
			nodes = []*run.Outline{outline} // a case that the file never declared counts for the whole file
		}
		for _, node := range nodes {
			byNode[node] = append(byNode[node], o)
		}
	}
	return byNode
}

func (s *Store) outcomesIn(file string) []*Outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.outcomes[file])
}

// Problems returns those in some files, by file and oldest first.
func (s *Store) Problems(files ...string) map[string][]*Problem {
	byFile := map[string][]*Problem{}
	for _, file := range files {
		byFile[file] = nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.problems {
		if others, isWanted := byFile[p.At.File]; isWanted {
			byFile[p.At.File] = append(others, p)
		}
	}
	return byFile
}

// FilesMentioning returns the files with a problem whose line, test or stack is in this file.
func (s *Store) FilesMentioning(file string) (files []string) {
	for _, p := range s.findProblems(func(p *Problem) bool { return p.mentions(file) }) {
		files = append(files, p.At.File)
	}
	return distinct(files)
}

// RunFailure returns why the last run failed if no failed test explains it, or nil.
func (s *Store) RunFailure() *Problem {
	failures := s.findProblems(func(p *Problem) bool { return p.ofRun != nil })
	if len(failures) == 0 {
		return nil
	}
	return failures[len(failures)-1]
}

// Uncovered returns a file's lines with code that the last run did not reach, if it measured coverage.
func (s *Store) Uncovered(file string) []Gap {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.uncovered[file]
}

func (s *Store) findProblems(matches func(*Problem) bool) (found []*Problem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.problems {
		if matches(p) {
			found = append(found, p)
		}
	}
	return found
}

func (s *Store) replaceProblems(added []*Problem, isOutdated func(*Problem) bool) {
	var changed []string
	s.mu.Lock()
	s.problems = slices.DeleteFunc(s.problems, func(p *Problem) bool {
		drop := isOutdated(p)
		if drop {
			changed = append(changed, p.At.File)
		}
		return drop
	})
	s.problems = append(s.problems, added...)
	s.mu.Unlock()
	for _, p := range added {
		changed = append(changed, p.At.File)
	}
	if len(changed) > 0 {
		s.onChange(distinct(changed))
	}
}

// dropOutcomes needs s.mu.
func (s *Store) dropOutcomes(file string, isOutdated func(*Outcome) bool) {
	s.outcomes[file] = slices.DeleteFunc(s.outcomes[file], isOutdated)
}

func distinct(files []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(files)))
}
