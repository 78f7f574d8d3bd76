package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/baseline"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/scenario"
)

// ScenarioRunner has what the scenarios of one project share: its places, stubs and helpers.
// It can play any of them any number of times, and is safe for concurrent use.
type ScenarioRunner struct {
	options  Options
	request  target.Scenario
	locators *placeLocators
}

// NewScenarioRunner reads the helpers. It locates errors in those and in the given scenarios, which need not be saved.
func NewScenarioRunner(options Options, scenarios []scenario.Scenario) (*ScenarioRunner, error) {
	if options.ScenarioPlace != nil {
		game, err := options.ScenarioPlace()
		if err != nil {
			return nil, err
		}
		options.Place = cmp.Or(game, options.Place)
	}
	request := target.Scenario{Place: options.Place, Timeout: options.ScenarioTimeout, Engine: options.Engine, Helpers: map[string]*tree.Instance{}}
	if options.Stubs != nil {
		var at address
		request.Place, at = mountModule(request.Place, *options.Stubs, event.Server)
		request.Stubs = at.names()
	}
	var files []*tree.Instance
	if options.Helpers != nil {
		helpers, err := options.Helpers()
		if err != nil {
			return nil, err
		}
		for _, helper := range helpers {
			request.Helpers[helper.File] = helper.Module()
			files = append(files, request.Helpers[helper.File])
		}
	}
	for _, s := range scenarios {
		if request.Helpers[s.File] == nil {
			files = append(files, Script{s.File, s.Source}.Module())
		}
	}
	isOurs := func(chunk string) bool { return chunk == worldapi.WorldChunk || IsRuntimeScript(chunk) }
	locators := newPlaceLocators(request.Place, options.Engine.Places, files, locate.Options{Dependencies: options.Dependencies, Hidden: isOurs})
	return &ScenarioRunner{options, request, locators}, nil
}

// Module returns the file as a ModuleScript that is named by its path.
func (s Script) Module() *tree.Instance {
	return &tree.Instance{Name: s.File, Class: "ModuleScript", Properties: map[string]any{"Source": s.Source}, Origin: tree.Origin{File: s.File}}
}

// Request returns what a target needs to play a scenario. The caller may change it.
func (r *ScenarioRunner) Request(s scenario.Scenario) target.Scenario {
	request := r.request
	request.Source = s.Source
	request.Chunk = s.File
	request.Test = s.Test
	return request
}

// Tests replaces each file that returns a table with its tests. Names can be made at run
// time, so such a file is run first, where the target can. A broken file stays, and fails when it is played.
func (r *ScenarioRunner) Tests(ctx context.Context, files []scenario.Scenario) []scenario.Scenario {
	return slices.Concat(r.testsByFile(ctx, files)...)
}

func (r *ScenarioRunner) testsByFile(ctx context.Context, files []scenario.Scenario) [][]scenario.Scenario {
	mapper := iter.Mapper[scenario.Scenario, []scenario.Scenario]{MaxGoroutines: r.options.worldsAtOnce()}
	return mapper.Map(files, func(file *scenario.Scenario) []scenario.Scenario { return r.testsOf(ctx, *file) })
}

func (r *ScenarioRunner) testsOf(ctx context.Context, file scenario.Scenario) []scenario.Scenario {
	outline := file.Outline()
	file.Test = ""
	if outline.IsFunction || !r.options.Target.Capabilities().Scenarios {
		return file.Tests(outline, nil)
	}
	found := map[string]int{}
	request := r.Request(file)
	request.Probe = nil
	ignore := func(target.Log) {}
	outcome, err := r.options.Target.RunScenario(ctx, request, target.ScenarioCallbacks{
		Console: ignore, Say: ignore, Note: ignore, List: func(name string, line int) { found[name] = line },
	})
	if err != nil || outcome.Failure != nil {
		outline.Entries = nil
		file.Broken = true
	}
	return file.Tests(outline, found)
}

// Locate finds the file of one line of a scenario's log.
func (r *ScenarioRunner) Locate(line target.Log) event.Log {
	relay := r.locators.relay(target.MainPlace)
	return relay.locatedInGame(asGameLine(line))
}

// Play plays a scenario once, and returns the case and the log that `rbxls test` would report.
// The error means that ctx is done, or that the project has no game to boot.
func (r *ScenarioRunner) Play(ctx context.Context, s scenario.Scenario, request target.Scenario) (result event.Case, log []event.Log, err error) {
	played, err := record(ctx, r.options, readyScenario{request, r.baselinesOf(s)})
	if err != nil {
		return result, nil, err
	}
	stream := &Stream{started: true, sink: func(e event.Event) {
		if line, isLog := e.(event.Log); isLog {
			log = append(log, line)
		}
	}}
	result, err = r.report(s, played, stream)
	return result, log, err
}

func (r *ScenarioRunner) baselinesOf(s scenario.Scenario) *baseline.Set {
	return baseline.Of(r.options.Baselines.Dir, s.BaselineFolder())
}

// report sends a scenario's log and its case. Its error means that the project has no game to boot.
func (r *ScenarioRunner) report(s scenario.Scenario, played *recording, stream *Stream) (result event.Case, noGame error) {
	p := &scenarioReport{at: scenarioSite(s), stream: stream, relay: r.locators.relay(target.MainPlace)}
	p.replay(played)
	if played.wasCutShort {
		return result, nil
	}
	result = stream.newCase(p.at, played.took)
	result.Status, result.Error = p.verdict(played)
	result.VirtualSeconds = played.outcome.Seconds
	stream.notSimulated(played.outcome.NotSimulated)
	if result.Error != nil {
		stream.attachState(result.ID, r.locators, p.stateAt(result.Error, played))
	}
	if fault := whyNotBooted(r.options, played.outcome); fault != nil {
		noGame = fault
		result.Status = event.Fail
		result.Error = p.ownError("world:Boot: " + fault.Error())
	}
	if s.Replaces > 0 {
		result.Status = event.Fail
		result.Error = p.ownError(fmt.Sprintf("The test on line %d has the same name as this one, so it never runs. Rename one of them.", s.Replaces))
	}
	p.settleBaselines(played.compared, r.options.Baselines.Update, &result)
	if result.Error != nil {
		result.Error.Message += p.describeWaits(played.outcome.Waits)
	}
	stream.send(result)
	return result, noGame
}
