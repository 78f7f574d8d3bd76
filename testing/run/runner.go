package run

import (
	"context"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/testing/event"
)

// startRunner runs one script. The script is itself a case when it fails, or when it is the only test.
func (t *testRun) startRunner(ctx context.Context, runner found) error {
	starts := callsOf(runner)
	at := site{File: runner.file()}
	answer := func() {
		isNamed := t.options.Runner != nil
		t.answered.testEZ = t.answered.testEZ || starts.testEZ > 0 || isNamed
		t.answered.jest = t.answered.jest || starts.jest > 0 || isNamed
	}
	if err := syntaxError(Script{runner.file(), runner.instance().Source()}); err != nil {
		answer()
		t.seen.broken[at.File] = true
		t.stream.result(at, event.Fail, err, 0)
		return nil
	}

	if starts == (calls{}) {
		t.printed = &printedTests{script: at.File, namesakes: map[string]int{}}
		defer func() { t.printed = nil }()
	}
	launches := t.runnerLaunches(runner, starts)
	if len(launches) == 0 {
		t.seen.broken[at.File] = true // it falls to another shard, which alone learns what it runs
	}
	defer startAhead(ctx, launches, t.options.Options)()
	failedBefore := t.stream.failures()
	var raised []failure
	stoppedEarly := false
	for _, l := range launches {
		outcome, err := t.runLaunch(ctx, l)
		if err != nil {
			return err
		}
		if !t.judgeRunner(at, starts, outcome) {
			return nil
		}
		if raised == nil {
			raised = slices.DeleteFunc(slices.Clone(outcome.AfterTests), failure.isTimeout)
			stoppedEarly = outcome.HasCallsLeft
		}
	}
	answer()
	// After a failure, what the script raises is only its opinion of results that are reported already.
	if len(raised) == 0 || t.stream.failures() > failedBefore || t.options.List {
		return nil
	}
	return t.judgeRaised(ctx, runner, raised, stoppedEarly)
}

// judgeRunner reports false for a script that did nothing, and is passed over.
func (t *testRun) judgeRunner(at site, starts calls, outcome message) bool {
	failures := outcome.Failures
	if stuck := slices.IndexFunc(outcome.AfterTests, failure.isTimeout); stuck >= 0 {
		failures = append(failures, outcome.AfterTests[stuck])
	}
	hasOwnFramework := !outcome.RanTests && starts == calls{}
	// A script that rbxls found by itself may be meant for a running game, and is passed over if it never calls.
	mustFinish := outcome.RanTests || t.options.Runner != nil
	if outcome.Waiting != nil && mustFinish {
		failures = append(failures, *outcome.Waiting)
	}
	hasPrinted := false
	if t.printed != nil {
		failures = append(failures, t.printed.failures()...)
		hasPrinted = t.printed.cases > 0
	}
	if hasOwnFramework && !t.options.List {
		t.adviseOwnFramework(at, failures, outcome.ReturnedResults && !hasPrinted)
	}
	neverCalled := "This script ended without calling TestBootstrap:run"
	if starts.jest > 0 {
		neverCalled = "This script ended without Jest having run"
	}
	switch {
	case hasPrinted && len(failures) == 0: // its tests stand for it
	case hasOwnFramework && t.options.List:
		t.stream.list(at, "")
	case hasOwnFramework, len(failures) > 0:
		t.report(at, failures)
	case !outcome.RanTests && t.options.Runner != nil:
		t.report(at, []failure{{Status: string(event.Fail), Error: callstack.Error{Message: neverCalled + "."}}})
	case !outcome.RanTests:
		t.stream.log(warningLog(&diag.Diagnostic{File: at.File, Line: 1, Message: neverCalled + ", so its set-up and its roots are not used."}))
		return false
	}
	return true
}

// adviseOwnFramework warns where the verdict on a script may not be that of its framework.
func (t *testRun) adviseOwnFramework(at site, failures []failure, hasUnreadResults bool) {
	if len(failures) == 0 && hasUnreadResults {
		t.stream.log(warningLog(&diag.Diagnostic{
			File: at.File, Line: 1,
			Message: "This script returned a value, which rbxls does not read. It passed only because nothing raised an error.",
			Fix:     `Raise an error when a test fails, or print a line for each test, such as TEST {"event": "case", "name": "adds", "status": "pass"}`,
		}))
	}
	isInTestFile := func(f failure) bool { return f.InOtherThread && IsNamedLikeTest(t.relay.locate(f).File) }
	if i := slices.IndexFunc(failures, isInTestFile); i >= 0 {
		raised := t.relay.locate(failures[i])
		t.stream.log(warningLog(&diag.Diagnostic{
			File: raised.File, Line: raised.Line,
			Message: "An error in another thread fails the runner script, even if its framework passed the test.",
			Fix:     fmt.Sprintf("If a test raises it on purpose, call expectError with part of its text at the top of %s.", at.File),
		}))
	}
}

// judgeRaised deals with a script that raised after tests which all passed. One that has
// seen only some of its tests may have raised for that very reason, as when it counts them.
func (t *testRun) judgeRaised(ctx context.Context, runner found, raised []failure, stoppedEarly bool) error {
	at := site{File: runner.file()}
	isMissed := func(spec found) bool { return t.isSelected(spec) && !t.seen.found[spec.file()] }
	switch {
	case stoppedEarly && t.options.Selection.isPartial() && slices.ContainsFunc(t.specs, isMissed):
		t.report(at, raised)
		return nil
	case t.leavesTestsOut() && !t.selected.runners[at.File]:
		_, located := t.relay.verdict(raised, at)
		t.stream.log(warningLog(&diag.Diagnostic{
			File: located.File, Line: located.Line,
			Message: "The runner script raised an error after its tests: " + located.Message,
			Fix:     "It saw only the selected tests, so this fails nothing. Run all tests to see whether it stands.",
		}))
		return nil
	case !t.isSplit:
		t.report(at, raised)
		return nil
	}

	whole := *t.plan
	whole.options.Shard = Shard{}
	whole.options.Rerun = nil
	whole.options.Jobs = 0
	whole.options.Engine.Probe = nil
	failed, err := failedCases(ctx, func(quiet *Stream) error { return newTestRun(&whole, quiet).startRunner(ctx, runner) })
	if own := slices.IndexFunc(failed, func(c event.Case) bool { return c.File == at.File }); own >= 0 {
		t.stream.send(failed[own])
	} else if len(failed) > 0 && !t.options.isShare() {
		t.report(at, raised)
	}
	return err
}

// leavesTestsOut reports whether the selection may lack a test that a framework has found.
func (t *testRun) leavesTestsOut() bool {
	selection := t.options.Selection
	isNarrow := func(p pick) bool { return p.Line > 0 || len(p.Path) > 0 }
	if selection.Name != "" || slices.ContainsFunc(t.selected.picks, isNarrow) {
		return true
	}
	for file := range t.seen.found {
		if selection.isPartial() && !t.selected.files[file] {
			return true
		}
	}
	return false
}

// failedCases makes a run that nobody is shown.
func failedCases(ctx context.Context, body func(*Stream) error) (failed []event.Case, err error) {
	_, err = Report(ctx, func(e event.Event) {
		if result, isCase := e.(event.Case); isCase && result.Error != nil {
			failed = append(failed, result)
		}
	}, body)
	return failed, err
}
