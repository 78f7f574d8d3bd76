package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// origin is what found a failure, and so what outdates it.
type origin uint8

const (
	fromTests origin = iota
	fromPlaytest
	fromCheck
	fromSettings
)

// failure is an error or a warning, shown until a later run or check outdates it.
type failure struct {
	testRef
	origin   origin
	at       place
	message  string
	severity protocol.DiagnosticSeverity
	stack    []call
	outcome  *outcome // of its test, or nil

	// ofRun is set when this is why a run of those tests failed, and refused when that run could not start.
	ofRun   *selection
	refused bool
	isNote  bool // rbxls's own warning about a file, such as that it did not run

	// In a playtest, one side logged it so many times.
	side  string
	count int
}

// place is a line of a file as it read at the time of a run.
type place struct {
	file uri.URI
	line int
	text string
}

type call struct {
	place
	function string
}

func (f *failure) mentions(file uri.URI) bool {
	return f.at.file == file || f.declared.file == file || slices.ContainsFunc(f.stack, func(c call) bool { return c.file == file })
}

// replaceFailures drops the outdated failures, adds fresh ones, and publishes the change.
func (s *server) replaceFailures(ctx context.Context, fresh []*failure, outdated func(*failure) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var affected []uri.URI
	s.failures = slices.DeleteFunc(s.failures, func(f *failure) bool {
		gone := outdated(f)
		if gone {
			affected = append(affected, f.at.file)
		}
		return gone
	})
	for _, f := range fresh {
		s.failures, affected = append(s.failures, f), append(affected, f.at.file)
	}
	s.publish(ctx, affected)
	s.changeStatus(ctx, func(b *statusBoard) { b.runFailure = s.runFailure() })
}

// failureDiagnostics returns those of one file. Tests that fail with one error
// on one line share a diagnostic, which lists them all and the first one's stack.
func (s *server) failureDiagnostics(file uri.URI, texts *currentTexts) (diagnostics []protocol.Diagnostic) {
	type site struct {
		where   protocol.Range
		message string
		played  bool
	}
	var sites []site
	groups := map[site][]*failure{}
	for _, f := range s.failures {
		if f.at.file == file {
			key := site{texts.locate(f.at).Range, f.message, f.count > 0}
			groups[key] = append(groups[key], f)
			if len(groups[key]) == 1 {
				sites = append(sites, key)
			}
		}
	}
	for _, key := range sites {
		severity, message := groups[key][0].severity, key.message
		if key.played {
			stale := texts.rewritten(groups[key][0].at)
			message = withSides(message, groups[key], stale)
			if stale {
				severity = protocol.DiagnosticSeverityInformation
			}
		}
		diagnostic := newDiagnostic(key.where, severity, message)
		diagnostic.RelatedInformation = relatedTo(groups[key], texts)
		diagnostics = append(diagnostics, diagnostic)
	}
	return diagnostics
}

// withSides adds who logged a playtest's message, and how often.
func withSides(message string, group []*failure, stale bool) string {
	var notes []string
	for _, f := range group {
		notes = append(notes, f.side)
		if f.count > 1 {
			notes[len(notes)-1] += fmt.Sprintf(", %d times", f.count)
		}
	}
	if stale {
		notes = append(notes, "stale: the line has changed")
	}
	return withNote(message, strings.Join(notes, "; "))
}

// withNote adds to a message's first line, which is all that some views show.
func withNote(message, note string) string {
	first, _, _ := strings.Cut(message, "\n")
	return first + " (" + note + ")" + message[len(first):]
}

func relatedTo(group []*failure, texts *currentTexts) (related []protocol.DiagnosticRelatedInformation) {
	add := func(at place, message string) {
		related = append(related, protocol.DiagnosticRelatedInformation{Location: texts.locate(at), Message: printable(message)})
	}
	for _, f := range group {
		if f.outcome != nil {
			add(f.declared, "Test "+statusWords[f.outcome.result.Status]+": "+f.name)
		}
	}
	for _, call := range group[0].stack {
		if call.function == "" {
			add(call.place, "in an unnamed function")
		} else {
			add(call.place, "in function "+call.function)
		}
	}
	return related
}
