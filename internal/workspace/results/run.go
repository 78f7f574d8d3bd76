package results

import (
	"cmp"
	"errors"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// maxOutputLines is how many of a test's last lines of output are kept.
const maxOutputLines = 50

// Outcome is a test's latest result.
type Outcome struct {
	event.Case
	Declared Location
	Target   string
	Output   []string
	Timeline string // as in Problem
	// ByID is true if its run selected tests by id, and not only whole files.
	ByID bool
	// RunFailed is true if its run failed for a reason other than a failed test.
	RunFailed bool

	project string // its project file
	// inOutline is false for a case that the file does not declare, such as a late error.
	inOutline bool
}

// Failed is also true of a test that timed out or is unsupported.
func (o *Outcome) Failed() bool { return o.Error != nil }

// Diff is empty unless the test failed in comparing two values.
func (o *Outcome) Diff() string {
	return strings.TrimSuffix(udiff.Unified("expected", "actual", o.Error.Expected+"\n", o.Error.Actual+"\n"), "\n")
}

// Run collects the results of one run of tests, for Store.Add.
type Run struct {
	collector
	selected *scope
	target   string
	outlines map[string]*outlineIndex // by file, as the run read it
	output   map[string][]string      // of the tests in progress, by id

	outcomes  map[string][]*Outcome // by test file
	uncovered map[string][]Gap
	complete  bool // the run reached its end
	refused   bool // it could not run what was selected
	// Failure, after Finish, is why the run failed if no failed test explains it.
	Failure string
}

// NewRun takes the project as the run will read it: with unsaved buffers, or without.
func NewRun(project *workspace.Workspace, selected Selection) *Run {
	return &Run{
		collector: newCollector(project, fromTests, project.Buffers()),
		selected:  newScope(project, selected),
		outlines:  map[string]*outlineIndex{},
		output:    map[string][]string{},
		outcomes:  map[string][]*Outcome{},
		uncovered: map[string][]Gap{},
	}
}

// Add takes each of the run's events.
func (r *Run) Add(e event.Event) {
	switch e := e.(type) {
	case event.SuiteStart:
		r.target = e.Target
	case event.Case:
		r.addCase(e)
	case event.Log:
		r.addLog(e)
	case event.SuiteEnd:
		r.addTimelines(e)
	}
}

// NodeOf returns the outline of a case's file and the innermost node that holds the case, or nils.
func (r *Run) NodeOf(c event.Case) (file, node *run.Outline) {
	outline := r.outline(c.File)
	if outline == nil {
		return nil, nil
	}
	if path := outline.pathTo(c.ID, c.Line); path != nil {
		return outline.root, path[len(path)-1]
	}
	return outline.root, outline.root
}

// outline returns nil for a file that has no tests.
func (r *Run) outline(file string) *outlineIndex {
	if _, isKnown := r.outlines[file]; !isKnown {
		r.outlines[file] = indexOutline(workspace.OutlineOf(file, *r.locate(file, 1).text))
	}
	return r.outlines[file]
}

func (r *Run) addCase(c event.Case) {
	o := &Outcome{
		Case: c, Declared: r.locate(c.File, c.Line), Target: r.target, Output: r.output[c.ID], ByID: len(r.selected.ids) > 0,
		project: r.project.ProjectFile(), inOutline: r.outline(c.File).pathTo(c.ID, c.Line) != nil,
	}
	delete(r.output, c.ID)
	r.outcomes[o.Declared.File] = append(r.outcomes[o.Declared.File], o)
	if !o.Failed() {
		return
	}
	p := Problem{Outcome: o, Level: event.LevelError, Message: strings.TrimSuffix(c.Error.Message+"\n"+o.Diff(), "\n"), Stack: r.calls(c.Error.Stack)}
	p.Frame = c.Error.Frame()
	if c.Error.Side != "" {
		p.Message = WithNote(p.Message, SideName(c.Error.Side, c.Error.Player, c.Error.OnServer))
	}
	if c.Status == event.Unsupported {
		p.Level = event.LevelWarn // the code may well be right
	}
	if c.Error.File == "" {
		r.add(p, c.File, c.Line)
		return
	}
	files := append([]string{c.Error.File}, c.Error.Alternatives...)
	if len(files) > 1 {
		p.Message += "\nThese files' scripts share one full name, so it could be any of them: " + strings.Join(files, ", ")
	}
	for _, file := range files {
		r.add(p, file, c.Error.Line)
	}
}

// addLog keeps rbxls's own warnings, a test's output, and errors outside any test.
func (r *Run) addLog(line event.Log) {
	switch {
	case line.From == event.FromRbxls && line.Level == event.LevelWarn && line.File != "":
		r.add(Problem{Level: line.Level, Message: line.Message, isNote: true}, line.File, line.Line)
	case line.Case != "":
		output := r.output[line.Case]
		r.output[line.Case] = append(output[max(0, len(output)+1-maxOutputLines):], line.Message)
	case line.Level == event.LevelError && line.File != "":
		r.addLine(line)
	}
}

// Gap is a line with code that did not run, and a few words for it.
type Gap struct {
	Location
	Text string
}

// AddCoverage keeps the lines with code that did not run.
func (r *Run) AddCoverage(report coverage.Report) {
	for _, file := range report {
		for _, gap := range file.Gaps() {
			at := r.locate(file.File, gap.Line)
			r.uncovered[at.File] = append(r.uncovered[at.File], Gap{at, gap.Text})
		}
	}
}

// Finish takes what the run returned. Do not call it for a run that was stopped.
// A run can fail though none of its tests did, and that becomes a problem too.
func (r *Run) Finish(end event.SuiteEnd, err error) {
	r.complete = err == nil
	_, r.refused = errors.AsType[*diag.Diagnostic](err)
	if end.Status == event.Pass || end.Reason == "" && end.Failed+end.Unsupported > 0 {
		return
	}
	r.Failure = cmp.Or(end.Reason, "see the errors in its output")
	for _, outcomes := range r.outcomes {
		for _, o := range outcomes {
			o.RunFailed = true
		}
	}
	p := r.addError(err)
	if p == nil {
		p = r.add(Problem{Level: event.LevelError, Message: "The run failed: " + r.Failure}, "", 1)
	}
	p.ofRun = r.selected
	p.refused = r.refused || err != nil && len(r.outcomes) == 0
}
