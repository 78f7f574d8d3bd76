package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/nearby"
	"github.com/rbxls/rbxls/testing/scenario"
)

// TestOptions says which tests to run, and how.
type TestOptions struct {
	Options
	Selection Selection
	// Runner is the script that starts the tests. When it is nil, the project's
	// scripts that call TestBootstrap:run or runCLI do, and without any the specs are found.
	Runner *Script
	// Scenarios are all that the project has.
	Scenarios []scenario.Scenario
	// List names the tests, and runs none.
	List  bool
	Shard Shard
	// Rerun, unless nil, narrows the selected tests to those in these files, as a shard does.
	Rerun []string
	// FailOnFocus makes a focus fail the run, where it is otherwise only named.
	FailOnFocus bool
	// FilesOnDisk, unless nil, returns the files in the project's folder that are named like tests.
	FilesOnDisk func() []string
	// Nearby, unless nil, is asked for advice when tests did not run.
	Nearby *nearby.Files
	// Context, unless empty, is the side on which all specs and runner scripts run.
	Context event.Side
}

// isShare reports whether other runs are responsible for some of the selected tests.
func (o TestOptions) isShare() bool { return o.Shard.Count > 1 || o.Rerun != nil }

// Tests runs a project's tests into the stream. Tests that fail are no error.
func Tests(ctx context.Context, options TestOptions, stream *Stream) error {
	for _, warning := range options.Warnings {
		stream.log(warningLog(warning))
	}
	t, err := runAndCheck(ctx, options, stream)
	if err != nil {
		return err
	}
	t.suggestContext(ctx)
	return SuggestSignals(ctx, options, stream)
}

func runAndCheck(ctx context.Context, options TestOptions, stream *Stream) (*testRun, error) {
	p, err := prepare(options)
	if err != nil {
		return nil, err
	}
	t := newTestRun(p, stream)
	if err := t.runAll(ctx); err != nil {
		return nil, err
	}
	if err := t.nameWhatDidNotRun(); err != nil {
		return nil, err
	}
	return t, t.checkThatTestsRan(ctx)
}

// testRun runs a plan's launches, one after another.
type testRun struct {
	*plan
	stream *Stream
	relay  *relay
	// scenarios are those selected, which come after the specs.
	scenarios      []scenario.Scenario
	scenarioRunner *ScenarioRunner // nil if there are none
	// answered has the frameworks whose tests a script has run, or has been reported instead of.
	answered  struct{ testEZ, jest bool }
	seen      seenTests
	console   specConsole
	snapshots jestSnapshots
	// onWrongSide is the first test that failed as if it needed another side, or nil.
	onWrongSide *site
	// printed is nil unless a script with a framework of its own is running.
	printed *printedTests
	// reported has the ids of the scripts and hooks that failed, which each world of a split run may repeat.
	reported map[string]bool
	isSplit  bool
	// planIsWhole is set when the one count that will come is that of the whole run.
	planIsWhole bool
	running     string    // the id of the test in progress
	latest      site      // that test, or else the last one of this world
	since       time.Time // when it began, or when the last one ended
}

func newTestRun(p *plan, stream *Stream) *testRun {
	return &testRun{plan: p, stream: stream, reported: map[string]bool{}, seen: newSeenTests(p.selected.picks)}
}

func (t *testRun) runAll(ctx context.Context) error {
	options := t.options
	if err := t.selectScenarios(ctx); err != nil {
		return err
	}
	if t.hasSpecsToRun() {
		if err := t.runSpecs(ctx); err != nil {
			return err
		}
	}
	if !options.List {
		return t.scenarioRunner.playAll(ctx, t.scenarios, t.stream)
	}
	for _, s := range t.scenarios {
		t.stream.list(scenarioSite(s), whyNoScenarios(options.Target))
	}
	return nil
}

func whyNoScenarios(on target.Target) string {
	if on.Capabilities().Scenarios {
		return ""
	}
	return "Scenarios run only in the simulator."
}

func (o TestOptions) reruns(file string) bool {
	return o.Rerun == nil || slices.Contains(o.Rerun, file)
}

// hasSpecsToRun is false when only scenarios can be meant, so that no runner script need start.
func (p *plan) hasSpecsToRun() bool {
	rerunsSpecs := p.options.Rerun == nil || slices.ContainsFunc(p.options.Rerun, func(file string) bool { return !scenarioFolder.holds(file) })
	return rerunsSpecs && !p.options.Selection.namesOnlyScenarios()
}

func (t *testRun) runSpecs(ctx context.Context) error {
	defer t.snapshots.write(t.plan, t.stream)
	for _, runner := range t.runners {
		if err := t.startRunner(ctx, runner); err != nil {
			return err
		}
	}
	var launches []launch
	if !t.answered.testEZ {
		launches = t.specLaunches()
		t.planIsWhole = len(launches) == 1 && !t.answered.jest
		for _, spec := range t.specs {
			if !t.isHiddenFromContext(spec) {
				t.seen.found[spec.file()] = true
			}
		}
	}
	if !t.answered.jest {
		jest, err := t.jestLaunches()
		if err != nil {
			return err
		}
		launches = append(launches, jest...)
		t.planIsWhole = t.planIsWhole && len(jest) == 0
	}
	defer startAhead(ctx, launches, t.options.Options)()
	for _, l := range launches {
		if _, err := t.runLaunch(ctx, l); err != nil {
			return err
		}
	}
	return nil
}

// runLaunch returns what the job reported about its runner script, if it has one.
func (t *testRun) runLaunch(ctx context.Context, l launch) (script message, err error) {
	t.running = ""
	t.since = time.Now()
	t.isSplit = l.job.Part != nil
	t.latest = site{}
	t.console = specConsole{options: t.options.Options}
	var leftovers []failure
	isResult := false // of the line that is being handled
	t.relay = &relay{
		onLine: func(line target.Log) {
			isResult = t.readPrinted(line)
			t.console.add(t.running, line)
		},
		onLog: func(log event.Log) {
			log.Case = t.running
			if !isResult {
				t.stream.log(log)
			}
		},
		onMessage: func(m message) {
			switch m.Kind {
			case "script":
				script = t.console.addToScript(m)
			case "leftovers":
				leftovers = m.Failures
			default:
				t.handle(m)
			}
		},
	}
	failedBefore := t.stream.failures()
	notSimulated, err := t.relay.run(ctx, l, t.options.Options)
	t.stream.notSimulated(notSimulated)
	if t.running != "" && errors.Is(err, context.DeadlineExceeded) {
		t.report(t.latest, []failure{{Status: string(event.Timeout), Error: callstack.Error{Message: "The run's time ended during this test."}}})
	}
	// What a failed test leaves behind is likely to fail too, and the log has it.
	if err == nil && !t.options.List && t.stream.failures() == failedBefore {
		t.reportOutsideTests(t.console.outsideTests(leftovers))
	}
	if note := t.relay.failureNote; note != "" && t.stream.failures() > failedBefore {
		t.stream.log(warningLog(&diag.Diagnostic{Message: note}))
	}
	if err == nil {
		t.traceSpecs(ctx, l, t.stream.failures() > failedBefore)
	}
	return script, err
}

func (t *testRun) handle(m message) {
	t.snapshots.follow(m)
	switch m.Kind {
	case "found":
		t.seen.addFound(m.Files, m.Ours)
	case "focus":
		t.stream.focus(m.Site, t.options.FailOnFocus && !t.options.List)
	case "plan":
		if t.planIsWhole {
			t.stream.open(m.Tests + len(t.scenarios))
		}
	case "listed":
		t.seen.addTest(m.Site)
		t.stream.list(m.Site, m.Text)
	case "skip":
		t.running = ""
		t.seen.addTest(m.Site)
		t.stream.skip(m.Site, m.Text)
	case "begin":
		t.stream.open(0)
		t.running = m.Site.id()
		t.latest = m.Site
		t.since = t.relay.now()
		t.console.begin(t.running)
	case "retry":
		t.running = ""
	case "case":
		t.report(m.Site, append(m.Failures, t.console.end(m.Site.id(), m.Expected)...))
	}
}

// reportOutsideTests makes one case of what went wrong while no test ran. It goes with the file of the world's last test.
func (t *testRun) reportOutsideTests(failures []failure) {
	if len(failures) == 0 {
		return
	}
	at := site{File: t.latest.File, Script: t.latest.Script, Hook: outsideTests}
	if at.File == "" {
		at.File = t.relay.locate(failures[0]).File
	}
	t.report(at, failures)
}

func (t *testRun) report(at site, failures []failure) {
	now := t.relay.now()
	took := now.Sub(t.since)
	if took < 0 {
		took = now.Sub(t.relay.began) // the job was started ahead
	}
	shown := t.relay.shown
	t.running = ""
	t.since = now
	t.relay.shown = nil
	t.seen.addTest(at)
	if len(failures) > 0 && len(at.Path) == 0 && at.Hook == "" {
		t.seen.broken[at.File] = true
	}
	if t.isSplit && (at.Hook != "" || len(at.Path) == 0) {
		if t.reported[at.id()] {
			return
		}
		t.reported[at.id()] = true
	}
	status, err := t.relay.verdict(failures, at)
	t.snapshots.settle(at, err, t.options.Baselines.Update)
	if shown != nil && err != nil {
		for _, attachment := range shown(at.id()) {
			t.stream.Attach(attachment)
		}
	}
	if err != nil && t.onWrongSide == nil && t.mayNeedAnotherSide(err) {
		t.onWrongSide = &at
	}
	t.stream.result(at, status, err, took)
}
