package lsp

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// mostOutput is how many of a test's last lines are kept for its hover.
const mostOutput = 50

// results turns one run's events into outcomes and failures, and knows which earlier ones they outdate.
type results struct {
	project  *workspace.Workspace
	selected selection
	target   string
	texts    map[uri.URI]string                 // as the run saw them
	outlines map[string]*run.Outline            // by file
	keys     map[string]map[*run.Outline]string // of the nodes in each of those
	output   map[string][]string                // of the tests in progress, by id

	outcomes  map[uri.URI][]*outcome // by test file
	failures  []*failure
	uncovered map[uri.URI][]place
	coverage  string // its summary
	complete  bool   // the run reached its end
	refused   bool   // it could not run what was selected
	reason    string // why it failed, if no case tells
}

func newResults(project *workspace.Workspace, selected selection, openTexts map[uri.URI]string) *results {
	return &results{
		project: project, selected: selected, texts: openTexts, outlines: map[string]*run.Outline{}, keys: map[string]map[*run.Outline]string{},
		output:   map[string][]string{},
		outcomes: map[uri.URI][]*outcome{}, uncovered: map[uri.URI][]place{},
	}
}

// outdates tells whether this run has superseded what an earlier one said of a test.
func (r *results) outdates(test testRef) bool {
	switch {
	case test.project != r.project.ProjectFile():
		return false
	case test.id == "":
		return true
	case (r.complete || r.refused) && run.IsScriptCase(test.id):
		return true // every run starts the runner scripts
	case (r.complete || r.refused) && r.covers(test):
		return true // whether the test passed, is gone or cannot run
	}
	// A file, block or hook that failed has been tried again if a test within it was.
	return slices.ContainsFunc(r.outcomes[test.declared.file], func(o *outcome) bool {
		return o.id == test.id || r.complete && run.Contains(test.id, o.id)
	})
}

// covers also knows the tests that a selected node with a computed name holds.
func (r *results) covers(test testRef) bool {
	if r.selected.covers(test) {
		return true
	}
	file, _ := run.SplitID(test.id)
	if !slices.ContainsFunc(r.selected.ids, func(id string) bool { return run.FileOf(id) == file }) || r.outline(file) == nil {
		return false
	}
	line := newDrift(test.declared.text, r.place(file, 1).text).follow(test.declared.line)
	return slices.ContainsFunc(nodesHolding(r.outline(file), test.id, line), func(node *run.Outline) bool {
		return slices.Contains(r.selected.ids, node.ID)
	})
}

// outline is that of a file as the run saw it, or nil.
func (r *results) outline(file string) *run.Outline {
	if _, known := r.outlines[file]; !known {
		r.outlines[file] = outlineOf(file, r.place(file, 1).text)
	}
	return r.outlines[file]
}

func (r *results) addCase(c event.Case) {
	o := &outcome{
		testRef: testRef{r.project.ProjectFile(), c.ID, c.Name, r.place(c.File, c.Line)},
		result:  c, target: r.target, output: r.output[c.ID], asked: &r.selected,
	}
	if outline := r.outline(c.File); outline != nil {
		o.inOutline = nodesHolding(outline, c.ID, c.Line) != nil
	}
	delete(r.output, c.ID)
	r.outcomes[o.declared.file] = append(r.outcomes[o.declared.file], o)
	if c.Error == nil {
		return
	}
	f := failure{testRef: o.testRef, outcome: o, message: strings.TrimSuffix(c.Error.Message+"\n"+diffOf(c.Error), "\n")}
	if c.Error.Side != "" {
		f.message = withNote(f.message, sideOf(c.Error.Side, c.Error.Player))
	}
	f.severity = protocol.DiagnosticSeverityError
	if c.Status == event.Unsupported {
		f.severity = protocol.DiagnosticSeverityWarning // the code may well be right
	}
	f.stack = r.calls(c.Error.Stack)
	if c.Error.File == "" {
		r.add(f, f.declared)
		return
	}
	files := append([]string{c.Error.File}, c.Error.Alternatives...)
	if len(files) > 1 {
		f.message += "\nThese files' scripts share one full name, so it could be any of them: " + strings.Join(files, ", ")
	}
	for _, file := range files {
		r.add(f, r.place(file, c.Error.Line))
	}
}

// diffOf is empty unless the error compared two values.
func diffOf(e *event.Error) string {
	return strings.TrimSuffix(udiff.Unified("expected", "actual", e.Expected+"\n", e.Actual+"\n"), "\n")
}

// addLog keeps a test's output, an error that the game raised outside any test, and rbxls's own warnings.
func (r *results) addLog(line event.Log) {
	if line.From == event.FromRbxls && line.Level == event.LevelWarn && line.File != "" {
		r.add(failure{isNote: true, severity: protocol.DiagnosticSeverityWarning, message: line.Message}, r.place(line.File, line.Line))
	} else if output := r.output[line.Case]; line.Case != "" {
		r.output[line.Case] = append(output[max(0, len(output)+1-mostOutput):], line.Message)
	} else if line.Level == event.LevelError && line.File != "" {
		f := failure{severity: protocol.DiagnosticSeverityError, message: line.Message, stack: r.calls(line.Stack)}
		r.add(f, r.place(line.File, line.Line))
	}
}

// addFault keeps what is wrong with a project. It returns nil if no file is to blame.
func (r *results) addFault(fault *diag.Diagnostic, from origin, severity protocol.DiagnosticSeverity) *failure {
	if fault.File == "" {
		return nil
	}
	return r.add(failure{origin: from, severity: severity, message: faultMessage(fault)}, r.place(fault.File, fault.Line))
}

// addError is addFault for whatever a run returned.
func (r *results) addError(err error, from origin) *failure {
	if fault, ok := errors.AsType[*diag.Diagnostic](err); ok && !lacksConsent(err) {
		return r.addFault(fault, from, protocol.DiagnosticSeverityError)
	}
	return nil
}

func (r *results) add(f failure, at place) *failure {
	f.project, f.at = r.project.ProjectFile(), at
	r.failures = append(r.failures, &f)
	return &f
}

func (r *results) calls(stack []event.Frame) (calls []call) {
	for _, frame := range stack {
		if frame.File != "" {
			calls = append(calls, call{r.place(frame.File, frame.Line), frame.Function})
		}
	}
	return calls
}

// place pins a line to the text that it counts in. What has no file goes to the project file.
func (r *results) place(path string, line int) place {
	path = cmp.Or(path, r.project.ProjectFile())
	if !filepath.IsAbs(path) {
		path = r.project.Abs(path)
	}
	file := uri.File(path)
	if _, known := r.texts[file]; !known {
		r.texts[file] = readText(file)
	}
	return place{file, line, r.texts[file]}
}
