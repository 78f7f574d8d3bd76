package mcp

import (
	"context"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

func (s *server) addTestTools() {
	add(s, tool{"run_specs", "Run specs and scenarios", runsGame, "Runs the project's TestEZ or Jest specs and its scenarios. Returns status, counts, and failures with their files and lines. " +
		"They run in the simulator unless studioId names a Studio, where a published game needs the user's own consent."}, runSpecs)
}

type specsArguments struct {
	StudioID string   `json:"studioId,omitempty"`
	Paths    []string `json:"paths,omitempty" jsonschema:"Files, folders or file:line (all)."`
	Name     string   `json:"name,omitempty" jsonschema:"Part of a test's full name."`
}

func (in specsArguments) studio() string { return in.StudioID }

type specsReply struct {
	from
	Status       event.Status `json:"status"`             // pass, fail, crash or timeout
	Reason       string       `json:"reason,omitempty"`   // why the run did not pass, when its failures do not say
	Warnings     []logEvent   `json:"warnings,omitempty"` // about the project and the run, such as tests that did not run
	Passed       int          `json:"passed"`
	Failed       int          `json:"failed"`
	Skipped      int          `json:"skipped"`
	Unsupported  int          `json:"unsupported"`
	Failures     []caseEvent  `json:"failures"`
	Log          []logEvent   `json:"log"`               // what scenarios and failed tests printed, and errors outside any test
	Omitted      int          `json:"omitted,omitempty"` // failures and lines left out; narrow the run to see them
	NotSimulated []string     `json:"notSimulated,omitempty"`
	Artifacts    []string     `json:"artifacts,omitempty"`
	Note         string       `json:"note,omitempty"`
}

func runSpecs(ctx context.Context, c *call, in specsArguments) (specsReply, error) {
	ws, err := workspace.Open(workspace.Options{Project: c.Project, PreferTests: true})
	if err != nil {
		return specsReply{}, err
	}
	source, err := c.playtests.Resolve(ctx, ws.StudioForTests(c.studio, c.Settings))
	if err != nil {
		return specsReply{}, err
	}
	request := workspace.TestRequest{Paths: in.Paths, Name: in.Name, Settings: c.Settings}
	request.On, request.StudioID = source.Target, source.ID
	results := &specResults{progress: c.progress}
	fallback, err := ws.TestWithFallback(ctx, request, results.add)
	results.from = fromSource(source)
	switch fallback {
	case workspace.AllInSimulator:
		results.from = fromSource(simulator)
	case workspace.ScenariosInSimulator:
		results.Note = "The scenarios ran in the simulator."
	}
	return results.reply(err)
}

var simulator = target.Source{Target: "sim", ID: playtest.SimID}

// specResults turns a run's events into a reply.
type specResults struct {
	specsReply
	progress    *progress
	done, total int
	// pending is what the running test has printed, and passedLog what the scenarios that passed did.
	pending, passedLog []logEvent
}

const (
	// maxHeldLines is more than a reply can show.
	maxHeldLines = 500
	// maxArtifacts is enough to find the run's folder.
	maxArtifacts = 8
)

func (r *specResults) add(e event.Event) {
	switch e := e.(type) {
	case event.SuiteStart:
		r.total = e.Tests
	case event.Log:
		if e.From == event.FromRbxls && e.Level == event.LevelWarn {
			r.Warnings = r.appendLines(r.Warnings, briefLog(e))
		} else if e.Case != "" {
			r.pending = r.appendLines(r.pending, briefLog(e))
		} else if e.Level == event.LevelWarn || e.Level == event.LevelError {
			r.Log = r.appendLines(r.Log, briefLog(e))
		}
	case event.Case:
		r.addCase(e)
	case event.SuiteEnd:
		r.Status = e.Status
		r.Reason = clip(e.Reason, maxMessage)
		r.Passed, r.Failed, r.Skipped, r.Unsupported = e.Passed, e.Failed, e.Skipped, e.Unsupported
		r.NotSimulated = e.NotSimulated
		r.Artifacts = e.Artifacts[:min(len(e.Artifacts), maxArtifacts)]
	}
}

// appendLines keeps the newest lines, which are nearest to a failure.
func (r *specResults) appendLines(lines []logEvent, more ...logEvent) []logEvent {
	lines = append(lines, more...)
	over := max(0, len(lines)-maxHeldLines)
	r.Omitted += over
	return lines[over:]
}

func (r *specResults) addCase(result event.Case) {
	if result.Error != nil {
		r.Failures = append(r.Failures, briefCase(result))
		r.Log = r.appendLines(r.Log, r.pending...)
	} else if _, isScenario := scenario.NameOf(result.File); isScenario {
		r.passedLog = r.appendLines(r.passedLog, r.pending...)
	}
	r.pending = nil
	r.done++
	r.progress.report(float64(r.done), float64(r.total), result.Name)
}

// reply takes the error of a run that was refused or did not finish, which the warnings may explain.
func (r *specResults) reply(err error) (specsReply, error) {
	r.Warnings = keep(r.Warnings, maxListBytes/2, &r.Omitted)
	if err != nil {
		for _, warning := range r.Warnings {
			err = fmt.Errorf("%w\nwarning: %w", err, &diag.Diagnostic{File: warning.File, Line: warning.Line, Message: warning.Message})
		}
		return specsReply{}, err
	}
	r.Failures = keep(r.Failures, maxListBytes, &r.Omitted)
	r.Log = keep(slices.Concat(r.Log, r.passedLog), maxListBytes/2, &r.Omitted)
	return r.specsReply, nil
}
