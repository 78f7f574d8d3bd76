package lsp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// testRef names a test that has run. Its id is empty for what happened outside any.
type testRef struct {
	project  string
	id, name string
	declared place
}

// outcome is a test's latest result.
type outcome struct {
	testRef
	result event.Case
	target string
	output []string
	asked  *selection // by its run

	runFailed bool // its run failed for a reason that is no case
	// inOutline is false for a case that the file's text does not declare, such as a late error.
	inOutline bool
}

func (o *outcome) failed() bool { return o.result.Error != nil }

func (o *outcome) missedABaseline() bool {
	return o.failed() && strings.Contains(o.result.Error.Message, phrases.Replace(run.FixByUpdating))
}

// replaceOutcomes takes in a run's results. Only a run of everything looks at every file's.
func (s *server) replaceOutcomes(r *results) {
	s.mu.Lock()
	defer s.mu.Unlock()
	files := slices.AppendSeq(slices.Clone(r.selected.files), maps.Keys(r.outcomes))
	for _, id := range r.selected.ids {
		files = append(files, uriOf(r.project, run.FileOf(id)))
	}
	if r.selected.isEverything() {
		files = slices.AppendSeq(files, maps.Keys(s.outcomes))
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		kept := slices.DeleteFunc(slices.Clone(s.outcomes[file]), func(o *outcome) bool { return r.outdates(o.testRef) })
		s.outcomes[file] = append(kept, r.outcomes[file]...)
	}
}

func (s *server) dropOutcomes(gone func(*outcome) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for file, outcomes := range s.outcomes {
		s.outcomes[file] = slices.DeleteFunc(slices.Clone(outcomes), gone)
	}
}

// testFile is a spec or scenario as it reads now, with its tests' latest results.
type testFile struct {
	uri      uri.URI
	text     *mapper
	outline  *run.Outline
	outcomes map[*run.Outline][]*outcome // under each node
}

// outlineOf returns nil for a file that is neither a spec nor a scenario.
func outlineOf(file, text string) *run.Outline {
	text = strings.TrimPrefix(text, byteOrderMark)
	if name, isScenario := scenario.NameOf(file); isScenario {
		return run.ScenarioOutline(scenario.Scenario{Name: name, File: file, Source: text})
	}
	if !run.IsLuauFile(file) {
		return nil
	}
	return run.SpecOutline(run.Script{File: file, Source: text})
}

// testFile returns nil for any other file, for one outside any project, and for a buffer that is behind its file.
func (s *server) testFile(file uri.URI) *testFile {
	project, err := s.projectOf(file)
	if err != nil {
		return nil
	}
	outline, _ := project.Tests(file.FsPath())
	if outline == nil {
		return nil
	}
	text, isBehind := s.textOf(file)
	if isBehind {
		return nil
	}
	t := &testFile{file, text, outline, map[*run.Outline][]*outcome{}}
	s.mu.Lock()
	defer s.mu.Unlock()
	texts := newCurrentTexts(s.documents, s.encoding)
	for _, o := range s.outcomes[file] {
		for _, node := range o.nodes(outline, texts) {
			t.outcomes[node] = append(t.outcomes[node], o)
		}
	}
	return t
}

// nodes returns those that show this outcome. One that the text never declared counts for the file.
func (o *outcome) nodes(outline *run.Outline, texts *currentTexts) []*run.Outline {
	nodes := nodesHolding(outline, o.id, texts.line(o.declared))
	if nodes == nil && !o.inOutline {
		return []*run.Outline{outline}
	}
	return nodes
}

// nodesHolding returns the nodes down to a test, outermost first. One whose name
// only a run can tell is found by its line. It is empty for a test that is gone.
func nodesHolding(node *run.Outline, id string, line int) []*run.Outline {
	_, within := run.SplitID(id)
	for _, child := range node.Children {
		_, own := run.SplitID(child.ID)
		around := child.Source.Range
		if child.Source.Dynamic && int(around.Start.Line) <= line && line <= int(around.End.Line) || !child.Source.Dynamic && run.Contains(own, within) {
			if below := nodesHolding(child, id, line); below != nil {
				return append([]*run.Outline{node}, below...)
			}
		}
	}
	_, own := run.SplitID(node.ID)
	if run.Contains(within, own) || node.Source != nil && node.Source.Dynamic {
		return []*run.Outline{node}
	}
	return nil
}

// walk visits the nodes, parents first.
func walk(node *run.Outline, visit func(*run.Outline)) {
	visit(node)
	for _, child := range node.Children {
		walk(child, visit)
	}
}

var statusWords = map[event.Status]string{
	event.Pass: "passed", event.Fail: "failed", event.Timeout: "timed out", event.Unsupported: "unsupported", event.Skip: "skipped",
}

// summary is a node's results in its lens. It says just "passed" only if all its tests did, in runs that passed.
func (t *testFile) summary(node *run.Outline) string {
	outcomes := t.outcomes[node]
	tests, notRun := 0, 0
	walk(node, func(test *run.Outline) {
		if test.Kind == run.Test {
			tests++
			if len(t.outcomes[test]) == 0 {
				notRun++
			}
		}
	})
	hasFailure := slices.ContainsFunc(outcomes, (*outcome).failed)
	ranWhole := slices.ContainsFunc(outcomes, func(o *outcome) bool { return len(o.asked.ids) == 0 })
	switch {
	case !hasFailure && slices.ContainsFunc(outcomes, func(o *outcome) bool { return o.inFailedRun(node) }):
		return "the run failed"
	case notRun == 0:
		return describeOutcomes(outcomes)
	case hasFailure || ranWhole:
		return fmt.Sprintf("%s, %d not run", describeOutcomes(outcomes), notRun)
	}
	return fmt.Sprintf("%d of %d not run", notRun, tests)
}

// describeOutcomes reads "passed in 2 ms", or "1 failed, 3 passed in 5 ms".
func describeOutcomes(outcomes []*outcome) string {
	var words []string
	for _, status := range []event.Status{event.Fail, event.Timeout, event.Unsupported, event.Pass, event.Skip} {
		count := 0
		for _, o := range outcomes {
			if o.result.Status == status {
				count++
			}
		}
		switch {
		case count == len(outcomes) && status == event.Skip:
			return statusWords[status]
		case count == 1 && len(outcomes) == 1:
			words = append(words, statusWords[status])
		case count > 0:
			words = append(words, fmt.Sprint(count, " ", statusWords[status]))
		}
	}
	text := strings.Join(words, ", ") + " in " + describeTime(outcomes)
	if !slices.ContainsFunc(outcomes, func(o *outcome) bool { return o.target != onStudio }) {
		text += " in Studio"
	}
	return text
}

func describeTime(outcomes []*outcome) string {
	var ms float64
	for _, o := range outcomes {
		ms += o.result.DurationMS
	}
	switch {
	case ms < 1:
		return "<1 ms"
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", ms/1000)
}
