package lsp

// This file turns the store's problems into diagnostics.

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/event"
)

// resultsChanged is called by the store.
func (s *server) resultsChanged(paths []string) {
	s.publish(s.session, urisOf(paths))
	s.status.update(s.session, func(b *statusBoard) {
		b.runFailure = ""
		if failure := s.results.RunFailure(); failure != nil {
			b.runFailure = printable(messageOf(failure))
		}
	})
}

func urisOf(paths []string) (files []uri.URI) {
	for _, path := range paths {
		files = append(files, uri.File(path))
	}
	return files
}

func messageOf(p *results.Problem) string {
	if p.Cause == nil {
		return p.Message
	}
	return strings.TrimSpace(withSettings(p.Cause.Message) + "\n" + advise(p.Cause.Fix))
}

// problemDiagnostics takes those of one file. Tests that fail with one error on
// one line share a diagnostic, which lists them all and the first one's stack.
func problemDiagnostics(problems []*results.Problem, now *snapshot) (diagnostics []protocol.Diagnostic) {
	type groupKey struct {
		where        protocol.Range
		message      string
		fromPlaytest bool
	}
	var keys []groupKey
	groups := map[groupKey][]*results.Problem{}
	for _, p := range problems {
		key := groupKey{now.rangeOf(p.At), messageOf(p), p.Count > 0}
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], p)
	}
	for _, key := range keys {
		group := groups[key]
		message := key.message
		severity := protocol.DiagnosticSeverityError
		if group[0].Level == event.LevelWarn {
			severity = protocol.DiagnosticSeverityWarning
		}
		// No run of tests will replace these, so an edit is the only sign of a fix.
		if key.fromPlaytest || group[0].Finding != nil {
			notes := sourcesOf(group)
			if _, isStale := now.Find(group[0].At); isStale {
				notes = append(notes, "stale: the line has changed")
				severity = protocol.DiagnosticSeverityInformation
			}
			message = results.WithNote(message, strings.Join(notes, "; "))
		}
		diagnostic := newDiagnostic(key.where, severity, message)
		diagnostic.RelatedInformation = relatedTo(group, now)
		diagnostics = append(diagnostics, diagnostic)
	}
	return diagnostics
}

// sourcesOf says who logged a playtest's message and how often, or that a hunt found it.
func sourcesOf(group []*results.Problem) (notes []string) {
	if group[0].Finding != nil {
		return []string{"found by a hunt"}
	}
	for _, p := range group {
		notes = append(notes, p.Side)
		if p.Count > 1 {
			notes[len(notes)-1] += fmt.Sprintf(", %d times", p.Count)
		}
	}
	return notes
}

func relatedTo(group []*results.Problem, now *snapshot) (related []protocol.DiagnosticRelatedInformation) {
	add := func(at results.Location, message string) {
		location := protocol.Location{URI: uri.File(at.File), Range: now.rangeOf(at)}
		related = append(related, protocol.DiagnosticRelatedInformation{Location: location, Message: printable(message)})
	}
	for _, p := range group {
		if p.Outcome != nil {
			add(p.Outcome.Declared, "Test "+statusWords[p.Outcome.Status]+": "+p.Outcome.Name)
		}
	}
	for _, call := range group[0].Stack {
		if call.Function == "" {
			add(call.Location, "in an unnamed function")
		} else {
			add(call.Location, "in function "+call.Function)
		}
	}
	return related
}
