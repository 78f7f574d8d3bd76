package affected

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// Report gathers what Results needs of one run's events. The zero Report is empty.
type Report struct {
	files map[string]*fileResult
	// warnings are rbxls's own, such as for a file that did not run.
	warnings []event.Log
	// output is that of the test in progress.
	output []event.Event
	// isAboutAll is set when the result is about the run as a whole.
	isAboutAll bool
}

type fileResult struct {
	totals event.SuiteEnd
	// failures has each case that failed, after its output.
	failures []event.Event
}

// maxKeptOutput is how many of a failed test's last lines are reported again.
const maxKeptOutput = 200

// Add takes the next event.
func (r *Report) Add(e event.Event) {
	switch e := e.(type) {
	case event.Log:
		if e.Case != "" {
			r.output = append(r.output[max(0, len(r.output)+1-maxKeptOutput):], e)
		} else if isOwnWarning(e) {
			r.warnings = append(r.warnings, e)
		}
	case event.Case:
		r.addCase(e)
	case event.SuiteEnd:
		r.isAboutAll = r.isAboutAll || e.Problems > 0 || e.HasFocus
	}
}

func isOwnWarning(log event.Log) bool { return log.Side == event.Edit && log.Level == event.LevelWarn }

func (r *Report) addCase(c event.Case) {
	if r.files == nil {
		r.files = map[string]*fileResult{}
	}
	if r.files[c.File] == nil {
		r.files[c.File] = &fileResult{}
	}
	file := r.files[c.File]
	file.totals.Count(c.Status)
	if c.Error != nil {
		file.failures = append(append(file.failures, r.output...), c)
	}
	r.output = nil
	r.isAboutAll = r.isAboutAll || c.File == "" || run.IsScriptCase(c.ID) || run.IsOutsideTests(c.ID)
}

// Files returns those that had a case.
func (r *Report) Files() []string { return slices.Collect(maps.Keys(r.files)) }

// Results holds the latest result of each test file.
type Results struct {
	files map[string]*fileResult
	// failing and running have the files with a failure, and those with a test that is not skipped.
	failing, running set
	warnings         []event.Log
}

// NewResults returns those of no run.
func NewResults() *Results {
	return &Results{files: map[string]*fileResult{}, failing: set{}, running: set{}}
}

// Outcome is how a run changed the results.
type Outcome struct {
	// Fixed is set when a file no longer fails, and PassesChanged when one which does not fail has other totals.
	Fixed, PassesChanged bool
	// NeedsWholeRun is set when the verdict cannot be put together from those of single files.
	NeedsWholeRun bool
}

// Record adds a run of some files, or of all if files is nil.
func (r *Results) Record(files []string, report *Report) Outcome {
	outcome := Outcome{NeedsWholeRun: report.isAboutAll}
	for _, file := range files {
		before, after := r.files[file], report.files[file]
		switch {
		case before == nil || after == nil:
			// Only a whole run tells why a file has no test.
			outcome.NeedsWholeRun = outcome.NeedsWholeRun || before != after
		case after.failures == nil:
			outcome.Fixed = outcome.Fixed || before.failures != nil
			outcome.PassesChanged = outcome.PassesChanged || outcome.Fixed ||
				before.totals.Passed != after.totals.Passed || before.totals.Skipped != after.totals.Skipped
		}
	}
	for file, result := range report.files {
		r.files[file] = result
		r.failing.put(file, result.failures != nil)
		r.running.put(file, result.failures != nil || result.totals.Passed > 0)
	}
	r.warnings = slices.DeleteFunc(r.warnings, func(old event.Log) bool {
		return report.files[old.File] != nil || hasWarning(report.warnings, old)
	})
	r.warnings = append(r.warnings, report.warnings...)
	outcome.NeedsWholeRun = outcome.NeedsWholeRun || len(r.running) == 0
	return outcome
}

func (s set) put(member string, isIn bool) {
	if isIn {
		s[member] = true
	} else {
		delete(s, member)
	}
}

func hasWarning(warnings []event.Log, w event.Log) bool {
	return slices.ContainsFunc(warnings, func(other event.Log) bool {
		return other.File == w.File && other.Line == w.Line && other.Message == w.Message
	})
}

// WithEarlierFailures returns a sink for a rerun of some files, which are sorted. Before
// suite_end it adds the failures and warnings that the other files still have.
func (r *Results) WithEarlierFailures(files []string, sink event.Sink) event.Sink {
	var warned []event.Log
	return func(e event.Event) {
		if log, isLog := e.(event.Log); isLog && isOwnWarning(log) {
			warned = append(warned, log)
		}
		if end, isLast := e.(event.SuiteEnd); isLast && end.Status != event.Crash {
			r.repeatWarnings(end.Run, warned, sink)
			e = r.repeatFailures(files, end, sink)
		}
		sink(e)
	}
}

func (r *Results) repeatWarnings(id string, warned []event.Log, sink event.Sink) {
	for _, warning := range r.warnings {
		if !hasWarning(warned, warning) {
			warning.Run = id
			sink(warning)
		}
	}
}

func (r *Results) repeatFailures(rerun []string, end event.SuiteEnd, sink event.Sink) event.SuiteEnd {
	for _, file := range slices.Sorted(maps.Keys(r.failing)) {
		if _, wasRerun := slices.BinarySearch(rerun, file); wasRerun {
			continue
		}
		for _, e := range r.files[file].failures {
			switch e := e.(type) {
			case event.Log:
				e.Run = end.Run
				sink(e)
			case event.Case:
				e.Run = end.Run
				end.Count(e.Status)
				sink(e)
			}
		}
		if end.Status == event.Pass {
			end.Status = event.Fail
		}
	}
	return end
}
