package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// maxTestsInHover is how many tests one hover describes.
const maxTestsInHover = 5

// Hover describes the tests that failed on a line, or that it declares, and the locals of any other error on it.
func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	file, line := params.TextDocument.URI, params.Position.Line
	now := s.buffers.snapshot()
	var outcomes []*results.Outcome
	var others []*results.Problem
	isListed := map[*results.Outcome]bool{}
	for _, p := range s.results.Problems(pathOf(file))[pathOf(file)] {
		switch {
		case now.rangeOf(p.At).Start.Line != line:
		case p.Outcome != nil:
			outcomes = append(outcomes, p.Outcome)
			isListed[p.Outcome] = true
		case len(p.Frame.Locals) > 0:
			others = append(others, p)
		}
	}
	if tests := s.testFile(file); tests != nil {
		results.Walk(tests.outline, func(node *run.Outline) {
			if len(node.Children) > 0 || tests.heading(node).Start.Line != line {
				return
			}
			for _, o := range tests.outcomes[node] {
				if (o.Failed() || len(o.Output) > 0) && !isListed[o] {
					outcomes = append(outcomes, o)
				}
			}
		})
	}
	if len(outcomes)+len(others) == 0 {
		return nil, nil
	}
	text := hoverText{markdown: s.client.can.markdown}
	for _, o := range outcomes[:min(len(outcomes), maxTestsInHover)] {
		text.describe(o)
	}
	if more := len(outcomes) - maxTestsInHover; more > 0 {
		text.parts = append(text.parts, fmt.Sprintf("And %d more.", more))
	}
	for _, p := range others[:min(len(others), maxTestsInHover)] {
		message, _, _ := strings.Cut(p.Message, "\n") // its diagnostic has the rest
		if p.Side != "" {
			message = results.WithNote(message, p.Side)
		}
		text.block("text", message)
		text.locals(p.Frame)
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: printable(strings.Join(text.parts, "\n\n"))}
	if text.markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: content}, nil
}

// hoverText keeps the user's text from being read as markup.
type hoverText struct {
	markdown bool
	parts    []string
}

func (h *hoverText) describe(o *results.Outcome) {
	name := o.Name
	if h.markdown {
		ticks := fence(name, "`")
		name = ticks + " " + strings.Join(strings.Fields(name), " ") + " " + ticks
	}
	h.parts = append(h.parts, name+" "+describeOutcomes([]*results.Outcome{o}))
	if o.Failed() {
		h.block("text", o.Error.Message)
		h.block("diff", o.Diff())
		h.locals(o.Error.Frame())
	}
	if len(o.Output) > 0 {
		h.parts = append(h.parts, "Output:")
		h.block("text", strings.Join(o.Output, "\n"))
	}
}

func (h *hoverText) locals(frame event.Frame) {
	if len(frame.Locals) > 0 {
		h.parts = append(h.parts, "Locals:")
		h.block("lua", strings.Join(frame.AllLocals(), "\n"))
	}
}

func (h *hoverText) block(language, text string) {
	if text == "" {
		return
	}
	if ticks := fence(text, "```"); h.markdown {
		text = ticks + language + "\n" + text + "\n" + ticks
	}
	h.parts = append(h.parts, text)
}

// fence returns a run of backticks that the text does not hold.
func fence(text, least string) string {
	for strings.Contains(text, least) {
		least += least
	}
	return least
}
