package lsp

// Only suite_end says whether a run passed. A run can fail though none of its tests
// did, and this file shows that until a later run of the same tests ends otherwise.

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// failedWithoutACase says why a run did not pass, or is "" when it passed or its cases tell all.
func failedWithoutACase(end event.SuiteEnd) string {
	if end.Status == event.Pass || end.Reason == "" && end.Failed+end.Unsupported > 0 {
		return ""
	}
	return cmp.Or(end.Reason, "see the errors in its output")
}

// conclude takes in the end of a run of tests that was not stopped.
func (r *results) conclude(end event.SuiteEnd, err error) {
	r.complete = err == nil
	r.refused = isWrongInput(err)
	r.reason = failedWithoutACase(end)
	if r.reason == "" {
		return
	}
	for _, outcomes := range r.outcomes {
		for _, o := range outcomes {
			o.runFailed = true
		}
	}
	f := r.addError(err, fromTests)
	if f == nil {
		f = r.add(failure{severity: protocol.DiagnosticSeverityError, message: "The run failed: " + r.reason}, r.place("", 1))
	}
	f.ofRun = &r.selected
	f.refused = r.refused || err != nil && len(r.outcomes) == 0
}

// outdatesFailure tells whether this run has superseded something that an earlier one found.
func (r *results) outdatesFailure(f *failure) bool {
	switch ended := r.complete || r.reason != ""; {
	case f.origin != fromTests || f.project != r.project.ProjectFile():
		return false
	case f.refused:
		return ended
	case f.ofRun != nil:
		return ended && r.selected.includes(*f.ofRun)
	case f.isNote:
		isRepeated := slices.ContainsFunc(r.failures, func(g *failure) bool { return g.isNote && g.at.file == f.at.file })
		isEdited := newDrift(f.at.text, r.place(f.at.file.FsPath(), 1).text).rewrites(f.at.line)
		return isRepeated || ended && (isEdited || r.selected.includes(selection{files: []uri.URI{f.at.file}}))
	}
	return r.outdates(f.testRef)
}

// runFailure is the message of the last run that failed without a case. It needs s.mu.
func (s *server) runFailure() string {
	for _, f := range slices.Backward(s.failures) {
		if f.ofRun != nil {
			return printable(f.message)
		}
	}
	return ""
}

// inFailedRun tells whether a lens must not say "passed", since it stands for a run that failed.
func (o *outcome) inFailedRun(node *run.Outline) bool {
	return o.runFailed && o.result.Status == event.Pass && (node.Kind != run.Test || len(o.asked.ids) > 0)
}
