package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// How many characters a hint shows of a message, and at least of each local. Hover has the rest.
const (
	maxHintLength  = 80
	minLocalLength = 30
)

// InlayHint gives each test's result at the end of its first line, and the locals that a
// failing line uses at the end of that line. It marks the lines that coverage missed.
func (s *server) InlayHint(_ context.Context, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	file := params.TextDocument.URI
	hints := []protocol.InlayHint{}
	add := func(at protocol.Position, label string) {
		if params.Range.Start.Line <= at.Line && at.Line <= params.Range.End.Line {
			hints = append(hints, protocol.InlayHint{Position: at, Label: protocol.String(printable(label)), PaddingLeft: new(true)})
		}
	}
	if tests := s.testFile(file); tests != nil {
		results.Walk(tests.outline, func(node *run.Outline) {
			if outcomes := tests.outcomes[node]; len(outcomes) > 0 && node.IsTest() {
				add(tests.heading(node).End, hintFor(outcomes, !s.client.can.showRuns))
			}
		})
	}
	now := s.buffers.snapshot()
	hasLocals := map[int]bool{} // by line
	for _, p := range s.results.Problems(pathOf(file))[pathOf(file)] {
		isInTestView := p.Outcome != nil && s.client.can.showRuns // which draws the message and the locals over any hint
		if line, isEdited := now.Find(p.At); !isEdited && !isInTestView && !hasLocals[line] && len(p.Frame.Uses) > 0 {
			hasLocals[line] = true
			add(now.rangeOf(p.At).End, localsHint(p.Frame))
		}
	}
	for _, gap := range s.results.Uncovered(pathOf(file)) {
		if _, isEdited := now.Find(gap.Location); !isEdited {
			add(now.rangeOf(gap.Location).End, gap.Text)
		}
	}
	return hints, nil
}

// localsHint cuts long values, so that one table does not hide the locals after it.
func localsHint(frame event.Frame) string {
	locals := frame.UsedLocals()
	for n, local := range locals {
		locals[n] = shorten(strings.ReplaceAll(local, "\n", `\n`), max(maxHintLength/len(locals), minLocalLength))
	}
	return strings.Join(locals, ", ")
}

func shorten(text string, length int) string {
	if letters := []rune(text); len(letters) > length {
		return string(letters[:length]) + "…"
	}
	return text
}

// hintFor leaves the message out for a test view, which shows it on the line that failed.
func hintFor(outcomes []*results.Outcome, withMessage bool) string {
	if at := slices.IndexFunc(outcomes, (*results.Outcome).Failed); at >= 0 && !withMessage {
		return "✗"
	} else if at >= 0 {
		message, _, _ := strings.Cut(outcomes[at].Error.Message, "\n")
		return "✗ " + shorten(message, maxHintLength)
	}
	if outcomes[0].Status == event.Skip {
		return statusWords[event.Skip]
	}
	return "✓"
}
