package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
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
}

// Tests runs a project's tests into the stream. Tests that fail are no error.
func Tests(ctx context.Context, options TestOptions, stream *Stream) error {
	for _, warning := range options.Warnings {
		stream.log(warningLog(warning))
	}
	p, err := prepare(options)
	if err != nil {
		return err
	}

	t := &testRun{plan: p, stream: stream, told: map[string]bool{}}
	t.scenarios = share(options.Selection.scenariosAmong(options.Scenarios), options.Shard)
	if !options.Selection.namesOnlyScenarios() {
		if err := t.runSpecs(ctx); err != nil {
			return err
		}
	}
	if options.List {
		for _, s := range t.scenarios {
			stream.list(scenarioSite(s))
		}
	} else if err := playAll(ctx, options.Options, t.scenarios, stream); err != nil {
		return err
	}
	if !stream.isEmpty() {
		return nil
	}
	if options.Shard.Count <= 1 {
		return t.nothingFound()
	}
	return emptyShard(ctx, options, stream)
}

// emptyShard passes only when other shards have tests, so that a whole matrix cannot pass with none.
func emptyShard(ctx context.Context, options TestOptions, stream *Stream) error {
	shard := options.Shard
	options.Shard, options.List = Shard{}, true
	if _, err := Report(ctx, func(event.Event) {}, func(whole *Stream) error { return Tests(ctx, options, whole) }); err != nil {
		return err
	}
	stream.log(warningLog(&diag.Diagnostic{Message: fmt.Sprintf("No test falls to shard %d of %d.", shard.Index, shard.Count)}))
	return nil
}

func (t *testRun) runSpecs(ctx context.Context) error {
	for _, runner := range t.runners {
		if err := t.startRunner(ctx, runner); err != nil {
			return err
		}
	}
	var launches []launch
	if !t.answered.testEZ {
		launches = t.specLaunches()
		t.planIsWhole = len(launches) == 1 && !t.answered.jest
	}
	if !t.answered.jest {
		jest, err := t.jestLaunches()
		if err != nil {
			return err
		}
		launches, t.planIsWhole = append(launches, jest...), t.planIsWhole && len(jest) == 0
	}
	defer startAhead(ctx, launches, t.options.Options)()
	for _, l := range launches {
		if _, err := t.carryOut(ctx, l); err != nil {
			return err
		}
	}
	return nil
}

// testRun carries out a plan's launches, one after another.
type testRun struct {
	*plan
	stream *Stream
	relay  *relay
	// scenarios are those selected, which come after the specs.
	scenarios []scenario.Scenario
	// answered has those whose tests a script has run, or has been reported in the place of.
	answered frameworks
	// told has the ids of the scripts and hooks that failed, which each world of a split run may repeat.
	told    map[string]bool
	isSplit bool
	// planIsWhole is set when the one count that will come is that of the whole run.
	planIsWhole bool
	running     string // the id of the test in progress
	runningAt   site
	since       time.Time // when it began, or when the last one ended
}

// carryOut returns the job's last message.
func (t *testRun) carryOut(ctx context.Context, l launch) (last message, err error) {
	t.running, t.since, t.isSplit = "", time.Now(), l.job.Part != nil
	t.relay = &relay{
		onLog: func(log event.Log) {
			log.Case = t.running
			t.stream.log(log)
		},
		onMessage: func(m message) {
			last = m
			t.hear(m)
		},
	}
	notSimulated, err := t.relay.run(ctx, l, t.options.Options)
	t.stream.notSimulated(notSimulated)
	if t.running != "" && errors.Is(err, context.DeadlineExceeded) {
		t.report(t.runningAt, []failure{{Status: string(event.Timeout), trace: trace{Message: "The run's time ended during this test."}}})
	}
	return last, err
}

func (t *testRun) hear(m message) {
	switch m.Kind {
	case "plan":
		if t.planIsWhole {
			t.stream.open(m.Tests + len(t.scenarios))
		}
	case "listed":
		t.stream.list(m.Site)
	case "skip":
		t.running = ""
		t.stream.skip(m.Site, m.Text)
	case "begin":
		t.stream.open(0)
		t.running, t.runningAt, t.since = m.Site.id(), m.Site, t.relay.now()
	case "case":
		t.report(m.Site, m.Failures)
	}
}

func (t *testRun) report(at site, failures []failure) {
	now := t.relay.now()
	took := now.Sub(t.since)
	if took < 0 {
		took = now.Sub(t.relay.began) // the job was started ahead
	}
	shown := t.relay.shown
	t.running, t.since, t.relay.shown = "", now, nil
	if t.isSplit && (at.Hook != "" || len(at.Path) == 0) {
		if t.told[at.id()] {
			return
		}
		t.told[at.id()] = true
	}
	status, err := t.relay.verdict(failures, at)
	if shown != nil && err != nil {
		for _, attachment := range shown(at.id()) {
			t.stream.Attach(attachment)
		}
	}
	t.stream.result(at, status, err, took)
}

func (t *testRun) nothingFound() error {
	fault := &diag.Diagnostic{Message: "no tests found"}
	if name := t.options.Selection.Name; name != "" {
		fault.Message += fmt.Sprintf(" with %q in their name", name)
	}
	switch partial := t.options.Selection.isPartial(); {
	case partial && t.answered.testEZ:
		fault.Mend = fmt.Sprintf("`rbxls test --list` shows the tests under the roots that %s gives to TestBootstrap:run.", t.runners[0].file())
	case partial:
		fault.Mend = "`rbxls test --list` shows each test with its file and line."
	case t.answered.testEZ:
		fault.Mend = fmt.Sprintf("No spec with a test lies under the roots that %s gives to TestBootstrap:run.", t.runners[0].file())
	case len(t.jest.specs) > 0:
		fault.Mend = "Jest selects no file. Check testMatch in jest.config, and that the tests lie under its folder."
	default:
		fault.Mend = "Add a spec, such as Cart.spec.luau, where the project file includes it, or name a test script with --runner."
	}
	return fault
}
