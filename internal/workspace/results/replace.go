package results

// This file decides which earlier results a run replaces.

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/testing/run"
)

// Add stores a run's results, and drops the earlier ones that they replace.
func (s *Store) Add(r *Run) {
	replaced := newReplaced(r)
	s.mu.Lock()
	for _, file := range replaced.files(s.outcomes) {
		s.dropOutcomes(file, replaced.hasOutcome)
		s.outcomes[file] = append(s.outcomes[file], r.outcomes[file]...)
	}
	s.uncovered = r.uncovered
	s.mu.Unlock()
	s.replaceProblems(r.problems, replaced.hasProblem)
	s.ForgetDeleted(filesOf(r.problems)) // a file may have gone during the run
}

// replaced is the set of earlier results that one run replaces.
type replaced struct {
	*Run
	ran     map[string]bool // the id of each case
	entered map[string]bool // those, and the ids of the files and blocks around them
	noted   map[string]bool // the files that have a note
	partly  map[string]bool // the files in which ids were selected
	tracker *Tracker        // to the texts that the run read
}

func newReplaced(r *Run) replaced {
	x := replaced{Run: r, ran: map[string]bool{}, entered: map[string]bool{}, noted: map[string]bool{}, partly: map[string]bool{}}
	x.tracker = NewTracker(func(file string) string { return *r.locate(file, 1).text })
	for _, outcomes := range r.outcomes {
		for _, o := range outcomes {
			x.ran[o.ID] = true
			for _, id := range run.Enclosing(o.ID) {
				x.entered[id] = true
			}
		}
	}
	for _, p := range r.problems {
		if p.isNote {
			x.noted[p.At.File] = true
		}
	}
	for id := range r.selected.ids {
		x.partly[pathOf(r.project, run.FileOf(id))] = true
	}
	return x
}

// files returns those whose outcomes may change. Only a run of everything looks at every file.
func (x replaced) files(stored map[string][]*Outcome) []string {
	files := slices.Collect(maps.Keys(x.outcomes))
	files = slices.AppendSeq(files, maps.Keys(x.selected.files))
	files = slices.AppendSeq(files, maps.Keys(x.partly))
	if x.selected.isEverything() {
		files = slices.AppendSeq(files, maps.Keys(stored))
	}
	return distinct(files)
}

func (x replaced) hasOutcome(o *Outcome) bool {
	switch ended := x.complete || x.refused; {
	case o.project != x.project.ProjectFile():
		return false
	case ended && run.IsScriptCase(o.ID):
		return true // every run starts the runner scripts
	case ended && x.isSelected(o):
		return true // whether the test passed, is gone or cannot run
	}
	// A file, block or hook that failed has been tried again if a test inside it was.
	return x.ran[o.ID] || x.complete && x.entered[withoutHook(o.ID)]
}

func (x replaced) isSelected(o *Outcome) bool {
	if x.selected.hasFile(o.Declared.File) || x.selected.hasID(o.ID) {
		return true
	}
	if !x.partly[o.Declared.File] {
		return false
	}
	// A node whose name is computed is selected by its line, which the ids of its tests do not have.
	line, _ := x.tracker.Find(o.Declared)
	return slices.ContainsFunc(x.outline(o.File).pathTo(o.ID, line), func(node *run.Outline) bool { return x.selected.ids[node.ID] })
}

func (x replaced) hasProblem(p *Problem) bool {
	switch ended := x.complete || x.Failure != ""; {
	case p.origin != fromTests || p.project != x.project.ProjectFile():
		return false
	case p.refused:
		return ended
	case p.ofRun != nil:
		return ended && x.selected.includes(p.ofRun)
	case p.isNote:
		_, isEdited := x.tracker.Find(p.At)
		return x.noted[p.At.File] || ended && (isEdited || x.selected.hasFile(p.At.File))
	}
	return p.Outcome == nil || x.hasOutcome(p.Outcome)
}
