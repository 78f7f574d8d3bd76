package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// testFile is a spec or scenario as it reads now, with its tests' latest results.
type testFile struct {
	uri      uri.URI
	project  *workspace.Workspace
	text     *mapper
	outline  *run.Outline
	outcomes map[*run.Outline][]*results.Outcome // under each node
}

// testFile returns nil for any other file, for one outside any project, and for a buffer that is older than its file.
func (s *server) testFile(file uri.URI) *testFile {
	project, err := s.projects.of(file)
	if err != nil {
		return nil
	}
	outline, _ := project.Tests(file.FsPath())
	if outline == nil {
		return nil
	}
	text, isStale := s.buffers.textOf(file)
	if isStale {
		return nil
	}
	return &testFile{file, project, text, outline, s.results.Outcomes(file.FsPath(), outline, s.buffers.snapshot().Tracker)}
}

var statusWords = map[event.Status]string{
	event.Pass: "passed", event.Fail: "failed", event.Timeout: "timed out", event.Unsupported: "unsupported", event.Skip: "skipped",
}

var targetSuffixes = map[string]string{onStudio: " in Studio"}

// summary is a node's results in its lens. It says just "passed" only if all its tests did, in runs that passed.
func (t *testFile) summary(node *run.Outline) string {
	outcomes := t.outcomes[node]
	tests, notRun := 0, 0
	results.Walk(node, func(test *run.Outline) {
		if test.IsTest() {
			tests++
			if len(t.outcomes[test]) == 0 {
				notRun++
			}
		}
	})
	hasFailure := slices.ContainsFunc(outcomes, (*results.Outcome).Failed)
	ranWhole := slices.ContainsFunc(outcomes, func(o *results.Outcome) bool { return !o.ByID })
	// A test that ran with its whole file keeps its own "passed".
	runFailed := slices.ContainsFunc(outcomes, func(o *results.Outcome) bool {
		return o.RunFailed && o.Status == event.Pass && (!node.IsTest() || node == t.outline || o.ByID)
	})
	switch {
	case !hasFailure && runFailed:
		return "the run failed"
	case notRun == 0:
		return describeOutcomes(outcomes)
	case hasFailure || ranWhole:
		return fmt.Sprintf("%s, %d not run", describeOutcomes(outcomes), notRun)
	}
	return fmt.Sprintf("%d of %d not run", notRun, tests)
}

// describeOutcomes reads "passed in 2 ms", or "1 failed, 3 passed in 5 ms".
func describeOutcomes(outcomes []*results.Outcome) string {
	counts := map[event.Status]int{}
	suffix := targetSuffixes[outcomes[0].Target]
	var ms float64
	for _, o := range outcomes {
		counts[o.Status]++
		ms += o.DurationMS
		if o.Target != outcomes[0].Target {
			suffix = ""
		}
	}
	if counts[event.Skip] == len(outcomes) {
		return statusWords[event.Skip]
	}
	var words []string
	for _, status := range []event.Status{event.Fail, event.Timeout, event.Unsupported, event.Pass, event.Skip} {
		if counts[status] == 1 && len(outcomes) == 1 {
			words = append(words, statusWords[status])
		} else if counts[status] > 0 {
			words = append(words, fmt.Sprint(counts[status], " ", statusWords[status]))
		}
	}
	return strings.Join(words, ", ") + " in " + describeTime(ms) + suffix
}

func describeTime(ms float64) string {
	switch {
	case ms < 1:
		return "<1 ms"
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", ms/1000)
}
