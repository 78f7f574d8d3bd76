package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Scenarios plays each test of each file in a new world, into the stream. Those that fail are no error.
// A file with a Test or a Line means only that test.
func Scenarios(ctx context.Context, options Options, files []scenario.Scenario, stream *Stream) error {
	runner, err := NewScenarioRunner(options, files)
	if err != nil {
		return err
	}
	scenarios, err := runner.Select(ctx, files)
	if err != nil {
		return err
	}
	stream.open(len(scenarios))
	for _, warning := range options.Warnings {
		stream.log(warningLog(warning))
	}
	return runner.playAll(ctx, scenarios, stream)
}

func scenarioSite(s scenario.Scenario) site {
	return site{File: s.File, Path: s.Path(), Ordinals: []int{1, 1}, Lines: []int{max(s.Line, 1)}}
}

func (r *ScenarioRunner) playAll(ctx context.Context, scenarios []scenario.Scenario, stream *Stream) error {
	if len(scenarios) == 0 {
		return nil
	}
	stream.open(0)
	if reason := whyNoScenarios(r.options.Target); reason != "" {
		for _, s := range scenarios {
			stream.skip(scenarioSite(s), reason)
		}
		return nil
	}
	var requests []readyScenario
	for _, s := range scenarios {
		requests = append(requests, readyScenario{r.Request(s), r.baselinesOf(s)})
	}
	var noGame error
	var all []Played
	err := recordAll(ctx, r.options, requests, func(index int, played *recording) {
		result, err := r.report(scenarios[index], played, stream)
		noGame = cmp.Or(err, noGame)
		all = append(all, Played{scenarios[index], result.ID, result.Name, result.Status, result.Error, result.VirtualSeconds})
	})
	if err == nil && noGame == nil {
		r.AttachTimelines(ctx, all, stream)
	}
	return cmp.Or(err, noGame)
}

// whyNotBooted returns the fault in the project that kept Boot from starting the game, or nil.
// A project may well have only modules, and a scenario need not start any script.
func whyNotBooted(options Options, outcome target.Outcome) *diag.Diagnostic {
	if !outcome.Booted {
		return nil
	}
	if fault := replacedContainer(options.Place); fault != nil || outcome.ScriptRan {
		return cmp.Or(fault, missingServer(options))
	}
	return whyNoScriptRan(options, findStartScripts(options))
}

// scenarioReport is one scenario being reported.
type scenarioReport struct {
	at     site
	stream *Stream
	relay  relay
	// faults are the lines that fail the scenario, each once.
	faults []fault
}

type fault struct {
	event.Log
	original string // the message as Roblox words it
	status   event.Status
}

// replay shows the scenario's log, and keeps the faults that it did not expect.
func (p *scenarioReport) replay(r *recording) {
	seen := map[string]bool{}
	expected := r.outcome.Expected
	came := make([]bool, len(expected))
	for _, line := range r.lines {
		log := p.relay.locatedInGame(line.Log)
		log.From = cmp.Or(line.from, log.From)
		p.log(log)

		f := fault{log, line.Message, line.status}
		kind := expectable(log)
		isExpected := false
		for i, e := range expected {
			if e.Of == string(kind) && f.contains(e.Text) {
				came[i] = true
				isExpected = true
			}
		}
		if line.status == event.Pass || line.status == event.Fail && isExpected {
			continue
		}
		if key := string(log.From) + log.Place + line.Message + log.Message; !seen[key] {
			seen[key] = true
			p.faults = append(p.faults, f)
		}
	}
	if r.wasCutShort || r.outcome.Failure != nil || r.dropped > 0 {
		return
	}
	for i, e := range expected {
		if !came[i] {
			log := p.relay.located(target.Log{
				Level: event.LevelWarn, Side: event.Server, Time: r.outcome.Seconds, Stack: e.Call.Stack,
				Message: fmt.Sprintf("No %s contained %q. This call only allows one: to require it, assert on what it causes.", e.Of, e.Text),
			})
			log.From = event.FromRbxls
			p.log(log)
		}
	}
}

func (p *scenarioReport) log(log event.Log) {
	log.Case = p.at.id()
	log.CaseName = p.at.name()
	p.stream.log(log)
}

// expectable returns which Expect call can accept a line, or "" if none.
func expectable(log event.Log) worldapi.Expected {
	switch {
	case log.From == event.FromNote:
		return worldapi.ANote
	case log.Level == event.LevelError:
		return worldapi.AnError
	case log.Level == event.LevelWarn && log.From == "":
		return worldapi.AWarning
	}
	return ""
}

// verdict gives the first thing that went wrong, which is the likely cause of
// the rest. An unsupported call comes before all, as it does for a spec.
func (p *scenarioReport) verdict(r *recording) (event.Status, *event.Error) {
	if len(p.faults) > 0 {
		first := p.faults[max(0, slices.IndexFunc(p.faults, func(f fault) bool { return f.status == event.Unsupported }))]
		return first.status, first.asError(p.at)
	}
	own := r.outcome.Failure
	switch {
	case own == nil && r.lostFault:
		return event.Fail, p.ownError("The game logged too many different errors to check that each was expected.")
	case own == nil:
		return event.Pass, nil
	}
	_, located := p.relay.verdict([]failure{failureAt(*own)}, p.at)
	if r.outcome.TimedOut {
		return event.Timeout, located
	}
	return event.Fail, located
}

// ownError returns an error at the scenario's own line.
func (p *scenarioReport) ownError(message string) *event.Error {
	return fault{Log: event.Log{Message: message}}.asError(p.at)
}

// maxNamedWaits is how many a failure's message names.
const maxNamedWaits = 5

// describeWaits names what the game still waits for, which is often why a scenario failed.
func (p *scenarioReport) describeWaits(waits []target.Log) string {
	var named []string
	for _, wait := range waits {
		wait.Level = event.LevelWarn
		wait.Message, _, _ = strings.Cut(wait.Message, "\n")
		text := "\nAlso: " + WithLocation(p.relay.located(wait))
		if len(named) < maxNamedWaits && !slices.Contains(named, text) {
			named = append(named, text)
		}
	}
	return strings.Join(named, "")
}

func (p *scenarioReport) stateAt(failure *event.Error, r *recording) target.State {
	for _, f := range p.faults {
		if state, has := r.atFault[f.original]; has && strings.HasPrefix(failure.Message, f.Message) {
			return state
		}
	}
	return r.outcome.State
}

func (f fault) contains(text string) bool {
	return strings.Contains(f.Message, text) || strings.Contains(f.original, text)
}

func (f fault) asError(at site) *event.Error {
	located := &event.Error{Message: f.Message, File: f.File, Line: f.Line, Stack: f.Stack, Side: f.Side, Player: f.Player, OnServer: f.OnServer}
	if f.Level == event.LevelWarn && f.From == "" {
		located.Message += "\nWarnings are set to fail. If this one is meant, call world:ExpectWarning with a part of it."
	}
	if located.File == "" {
		located.File, located.Line = at.File, at.line()
	}
	if len(located.Stack) == 0 {
		located.Stack = []event.Frame{{File: located.File, Line: located.Line}}
	}
	return located
}
