package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

func (s *server) addTestTools() {
	add(s, tool{"run_specs", "Run specs and scenarios", runsGame, "Runs the project's TestEZ or Jest specs and its scenarios, all or some, on the files as they are now. " +
		"Returns the status that `rbxls test` gives, the counts, each failure with its file and line, warnings that name tests which did not run, and the scenarios' logs. " +
		"They run in the simulator unless studioId names a Studio. There specs need a playtest of their own, and in a published game the user's consent, " +
		"which only the user may give. Scenarios always run in the simulator."}, runSpecs)
}

type specsArguments struct {
	StudioID string   `json:"studioId,omitempty" jsonschema:"An id from list_studios, to run specs in that Studio. Default: the simulator."`
	Paths    []string `json:"paths,omitempty" jsonschema:"Files, folders or file:line. Default: all."`
	Name     string   `json:"name,omitempty" jsonschema:"Only the tests whose full name contains this text."`
}

func (in specsArguments) studio() string { return in.StudioID }

type specsReply struct {
	from
	Status       event.Status `json:"status" jsonschema:"pass, fail, crash or timeout"`
	Reason       string       `json:"reason,omitempty" jsonschema:"why the run did not pass, when its failures do not say"`
	Warnings     []logEvent   `json:"warnings,omitempty" jsonschema:"about the project and the run, such as tests that did not run"`
	Passed       int          `json:"passed"`
	Failed       int          `json:"failed"`
	Skipped      int          `json:"skipped"`
	Unsupported  int          `json:"unsupported"`
	Failures     []caseEvent  `json:"failures"`
	Log          []logEvent   `json:"log" jsonschema:"what scenarios and failed tests printed, and errors outside any test"`
	Omitted      int          `json:"omitted,omitempty" jsonschema:"failures and lines left out; narrow the run to see them"`
	NotSimulated []string     `json:"notSimulated,omitempty"`
	Artifacts    []string     `json:"artifacts,omitempty"`
	Note         string       `json:"note,omitempty"`
}

func runSpecs(ctx context.Context, c *call, in specsArguments) (specsReply, error) {
	ws, err := workspace.Open(workspace.Options{Project: c.Project, PreferTests: true})
	if err != nil {
		return specsReply{}, err
	}
	results := &specResults{progress: c.progress}
	source := simulator
	if c.studio != "" || c.Settings.On == "studio" {
		state, err := c.desk.Peek(ctx, c.studio)
		if err != nil {
			return specsReply{}, err
		}
		source = state.Source
	}
	results.from = fromSource(source)
	results.inStudio = source.Target != simulator.Target
	request := workspace.TestRequest{Paths: in.Paths, Name: in.Name, Settings: c.Settings}
	request.On, request.StudioID = source.Target, source.ID
	end, err := ws.Test(ctx, request, results.hear)

	ids := results.skippedScenarios
	if len(ids) == 0 {
		return results.reply(err)
	}
	if end.Passed+end.Failed+end.Unsupported == 0 && end.Skipped == len(ids) && end.Status != event.Crash && end.Status != event.Timeout {
		// Studio had nothing to run, so the whole answer is the simulator's.
		results = &specResults{progress: c.progress, specsReply: specsReply{from: fromSource(simulator)}}
	} else if err == nil {
		results.Skipped -= len(ids)
		results.inStudio = false
		results.Note = "The scenarios ran in the simulator."
		request = workspace.TestRequest{IDs: ids, Settings: c.Settings}
	} else {
		return results.reply(err)
	}
	request.On = simulator.Target
	_, err = ws.Test(ctx, request, results.hear)
	return results.reply(err)
}

var simulator = playtest.Source{Target: "sim", ID: playtest.SimID}

// specResults adds up the events of one run or more.
type specResults struct {
	specsReply
	progress    *progress
	done, total int
	// pending is what the running test has printed, and passedLog what the scenarios that passed did.
	pending, passedLog []logEvent
	// inStudio tells that the present run cannot play scenarios, so that its skipped ones are still to run.
	inStudio         bool
	skippedScenarios []string
}

const (
	// maxHeldLines is more than a reply can show.
	maxHeldLines = 500
	// maxArtifacts is enough to find the run's folder.
	maxArtifacts = 8
)

func (r *specResults) hear(e event.Event) {
	switch e := e.(type) {
	case event.SuiteStart:
		r.total = max(r.total, e.Tests)
	case event.Log:
		if e.From == event.FromRbxls && e.Level == event.LevelWarn {
			r.warn(e)
		} else if e.Case != "" {
			r.pending = r.hold(r.pending, briefLog(e))
		} else if e.Level == event.LevelWarn || e.Level == event.LevelError {
			r.Log = r.hold(r.Log, briefLog(e))
		}
	case event.Case:
		r.hearCase(e)
	case event.SuiteEnd:
		if r.Status == "" || r.Status == event.Pass {
			r.Status = e.Status
		}
		r.Reason = strings.TrimSpace(r.Reason + "\n" + e.Reason)
		r.Passed, r.Failed, r.Skipped, r.Unsupported = r.Passed+e.Passed, r.Failed+e.Failed, r.Skipped+e.Skipped, r.Unsupported+e.Unsupported
		r.NotSimulated, r.Artifacts = append(r.NotSimulated, e.NotSimulated...), append(r.Artifacts, e.Artifacts...)
	}
}

// warn keeps a warning once, though each run gives it.
func (r *specResults) warn(line event.Log) {
	warning := briefLog(line)
	if !slices.ContainsFunc(r.Warnings, func(old logEvent) bool {
		return old.Message == warning.Message && old.File == warning.File && old.Line == warning.Line
	}) {
		r.Warnings = r.hold(r.Warnings, warning)
	}
}

// hold keeps the newest lines, which are nearest to a failure.
func (r *specResults) hold(lines []logEvent, more ...logEvent) []logEvent {
	lines = append(lines, more...)
	over := max(0, len(lines)-maxHeldLines)
	r.Omitted += over
	return lines[over:]
}

func (r *specResults) hearCase(result event.Case) {
	_, isScenario := scenario.NameOf(result.File)
	switch {
	case result.Error != nil:
		r.Failures, r.Log = append(r.Failures, briefCase(result)), r.hold(r.Log, r.pending...)
	case isScenario && result.Status == event.Skip && r.inStudio:
		r.skippedScenarios = append(r.skippedScenarios, result.ID)
		return
	case isScenario:
		r.passedLog = r.hold(r.passedLog, r.pending...)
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
	r.Reason = clip(r.Reason, maxMessage)
	r.Artifacts = r.Artifacts[:min(len(r.Artifacts), maxArtifacts)]
	r.Failures = keep(r.Failures, maxListBytes, &r.Omitted)
	r.Log = keep(slices.Concat(r.Log, r.passedLog), maxListBytes/2, &r.Omitted)
	return r.specsReply, nil
}
