package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/event"
)

// StudioForTests returns the studio id in which to run an agent's tests. Specs in Studio can reach real
// data stores, so it is the simulator's unless the agent names a studio, or the user has given --on studio.
func (w *Workspace) StudioForTests(named string, settings Settings) string {
	if settings.On != "" && w.Capabilities(settings.On).OwnPlace {
		return named
	}
	return cmp.Or(named, playtest.SimID)
}

// Fallback says how much of a run went to the simulator instead of its target.
type Fallback uint8

// The kinds of Fallback.
const (
	NoFallback Fallback = iota
	ScenariosInSimulator
	AllInSimulator // only scenarios were selected
)

// TestWithFallback is Test, but if the target cannot play scenarios, they run in the simulator
// afterwards. The sink gets one suite_start, each of rbxls's warnings once, and one suite_end for both runs.
func (w *Workspace) TestWithFallback(ctx context.Context, request TestRequest, sink event.Sink) (fallback Fallback, err error) {
	m := merger{sink: sink, holdScenarios: !w.Capabilities(request.On).Scenarios, warnings: map[diag.Diagnostic]bool{}}
	first := request
	var scenarioPaths []string
	// A target refuses the whole run for a scenario that is named and that it cannot play.
	if specs, scenarios := w.splitPaths(request.Paths); m.holdScenarios && len(specs) > 0 && request.Name == "" {
		first.Paths, scenarioPaths = specs, scenarios
	}
	end, err := w.Test(ctx, first, m.add)
	m.holdScenarios = false
	ranNothing := len(m.scenarios) > 0 && end.Passed+end.Failed+end.Unsupported == 0 && end.Skipped == len(m.scenarios)
	request.On = defaultTarget
	switch {
	case len(m.scenarios)+len(scenarioPaths) == 0:
	case ranNothing && end.Status != event.Crash && end.Status != event.Timeout:
		fallback = AllInSimulator
		end, err = w.Test(ctx, request, m.add)
	case err == nil:
		fallback = ScenariosInSimulator
		var second event.SuiteEnd
		second, err = w.Test(ctx, TestRequest{IDs: m.scenarios, Paths: scenarioPaths, Settings: request.Settings}, m.add)
		end.Skipped -= len(m.scenarios)
		end = addEnds(end, second)
	}
	sink(end)
	return fallback, err
}

func (w *Workspace) splitPaths(arguments []string) (specs, scenarios []string) {
	for _, argument := range arguments {
		if path, err := w.selectionPath(argument, nil); err == nil && paths.HasPrefix(path.File, project.ScenarioFolder) {
			scenarios = append(scenarios, argument)
		} else {
			specs = append(specs, argument)
		}
	}
	return specs, scenarios
}

// merger passes on the events of several runs as those of one, without their ends.
type merger struct {
	sink     event.Sink
	started  bool
	warnings map[diag.Diagnostic]bool
	// While holdScenarios is set, the ids of skipped scenarios go to scenarios and not to the sink.
	holdScenarios bool
	scenarios     []string
}

func (m *merger) add(e event.Event) {
	switch e := e.(type) {
	case event.SuiteStart:
		if m.started {
			return
		}
		m.started = true
	case event.Log:
		if e.From == event.FromRbxls && e.Level == event.LevelWarn {
			warning := diag.Diagnostic{File: e.File, Line: e.Line, Message: e.Message}
			if m.warnings[warning] {
				return
			}
			m.warnings[warning] = true
		}
	case event.Case:
		if m.holdScenarios && e.Status == event.Skip && isScenarioFile(e.File) {
			m.scenarios = append(m.scenarios, e.ID)
			return
		}
	case event.SuiteEnd:
		return
	}
	m.sink(e)
}

// addEnds gives the first status that is not a pass.
func addEnds(sum, next event.SuiteEnd) event.SuiteEnd {
	if sum.Status == event.Pass {
		sum.Status = next.Status
	}
	sum.Reason = strings.TrimSpace(sum.Reason + "\n" + next.Reason)
	sum.Passed += next.Passed
	sum.Failed += next.Failed
	sum.Skipped += next.Skipped
	sum.Unsupported += next.Unsupported
	sum.DurationMS += next.DurationMS
	sum.NotSimulated = slices.Concat(sum.NotSimulated, next.NotSimulated)
	sum.Artifacts = slices.Concat(sum.Artifacts, next.Artifacts)
	return sum
}
