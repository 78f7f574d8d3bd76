package results

// This file keeps the problems in a project's own files and settings, which are found without a run.

import (
	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// Check stores what is wrong with a project's files now. Calls must not overlap.
func (s *Store) Check(project *workspace.Workspace) {
	// Another project may have a problem in a file that the two share.
	var others []string
	for _, p := range s.findProblems(func(p *Problem) bool { return p.origin == fromCheck && p.project != project.ProjectFile() }) {
		others = append(others, p.project)
	}
	for _, file := range distinct(others) {
		if other, err := workspace.Open(workspace.Options{Project: file, Overlays: s.overlays}); err == nil {
			s.checkOne(other)
		} else {
			s.replaceProblems(nil, func(p *Problem) bool { return p.origin == fromCheck && p.project == file })
		}
	}
	s.checkOne(project)
}

func (s *Store) checkOne(project *workspace.Workspace) {
	found := newCollector(project, fromCheck, project.Buffers())
	errors, warnings := project.Check()
	for _, cause := range errors {
		if cause.File != config.FileName { // ReplaceSettingsErrors gets that one
			found.addDiagnostic(cause, event.LevelError)
		}
	}
	for _, cause := range warnings {
		found.addDiagnostic(cause, event.LevelWarn)
	}
	s.replaceProblems(found.problems, func(p *Problem) bool {
		if p.project != project.ProjectFile() {
			return false
		}
		// A run reports a broken project too.
		return p.origin == fromCheck || p.refused && workspace.IsChecked(p.At.File) && *p.At.text != ReadText(p.At.File)
	})
}

// IsBroken reports whether the last Check of a project found an error.
func (s *Store) IsBroken(project *workspace.Workspace) bool {
	return len(s.findProblems(func(p *Problem) bool {
		return p.origin == fromCheck && p.project == project.ProjectFile() && p.Level == event.LevelError
	})) > 0
}

// ReplaceSettingsErrors takes all the errors in settings, each with an absolute path.
// A run that was refused for an error which is now gone is forgotten too.
func (s *Store) ReplaceSettingsErrors(causes []*diag.Diagnostic) {
	isFixed := map[string]bool{} // by message
	for _, p := range s.findProblems(func(p *Problem) bool { return p.origin == fromSettings }) {
		isFixed[p.Message] = true
	}
	var added []*Problem
	for _, cause := range causes {
		isFixed[cause.Message] = false
		added = append(added, &Problem{At: LocationIn(cause.File, cause.Line), Level: event.LevelError, Message: cause.Message, Cause: cause, origin: fromSettings})
	}
	s.replaceProblems(added, func(p *Problem) bool { return p.origin == fromSettings || p.refused && isFixed[p.Message] })
}
