package results

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Finding is what a problem has if a hunt found it.
type Finding struct {
	event.Finding
	stage string // the scenario that its hunt was given, or ""
}

// Hunt collects the findings of one hunt, for Store.AddHunt.
type Hunt struct {
	collector
	stage string
	// Reach is nil until the hunt has ended, and stays so if it could not run.
	Reach            *event.Reach
	Errors, Warnings int
}

// NewHunt takes the project as the hunt will read it, and the name of the scenario that sets the stage, or "".
func NewHunt(project *workspace.Workspace, stage string) *Hunt {
	place, _, _ := project.Place() // the hunt will say what is wrong with it
	texts := scriptTexts(project, place)
	if stages, err := project.Scenarios(stage); stage != "" && err == nil {
		texts[project.Abs(stages[0].File)] = stages[0].Source
	}
	return &Hunt{collector: newCollector(project, fromHunt, texts), stage: stage}
}

// Add takes each of the hunt's events.
func (h *Hunt) Add(e event.Event) {
	switch e := e.(type) {
	case event.Finding:
		h.addFinding(e)
	case event.Reach:
		h.Reach = &e
	case event.SuiteEnd:
		h.addTimelines(e)
	}
}

func (h *Hunt) addFinding(found event.Finding) {
	p := Problem{Level: event.LevelError, Finding: &Finding{found, h.stage}, Stack: h.calls(found.Stack)}
	if found.Severity == event.SeverityError {
		h.Errors++
	} else {
		h.Warnings++
		p.Level = event.LevelWarn
	}
	lines := []string{found.Message}
	for n, step := range found.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s", n+1, step))
	}
	p.Message = strings.Join(lines, "\n")
	p.Frame = event.FrameAt(found.Stack, found.File, found.Line)
	h.add(p, found.File, found.Line)
}

// AddHunt stores a hunt's findings. They replace those of the last hunt of the same
// scenario, unless this one was stopped, since it may not have come as far.
func (s *Store) AddHunt(h *Hunt) {
	isComplete := h.Reach != nil && !h.Reach.Stopped
	s.replaceProblems(h.problems, func(old *Problem) bool {
		if old.Finding == nil || old.project != h.project.ProjectFile() {
			return false
		}
		isFoundAgain := func(p *Problem) bool { return p.Finding.Scenario == old.Finding.Scenario }
		return isComplete && old.Finding.stage == h.stage || slices.ContainsFunc(h.problems, isFoundAgain)
	})
}

// KeepFinding copies the scenario of one of a project's findings into the project, and drops the finding.
// file is the finding's Scenario.
func (s *Store) KeepFinding(project *workspace.Workspace, file string) (scenario.Scenario, error) {
	isIt := func(p *Problem) bool {
		return p.Finding != nil && p.Finding.Scenario == file && p.project == project.ProjectFile()
	}
	if len(s.findProblems(isIt)) == 0 {
		return scenario.Scenario{}, errors.New("there is no such finding any more. Hunt again")
	}
	kept, err := project.KeepFinding(file)
	if err == nil {
		s.replaceProblems(nil, isIt)
	}
	return kept, err
}
