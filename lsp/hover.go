package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/run"
)

// maxTestsInHover is how many tests one hover describes.
const maxTestsInHover = 5

// Hover describes the tests that failed on a line, or that it declares.
func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	file, line := params.TextDocument.URI, params.Position.Line
	now := s.buffers.snapshot()
	var outcomes []*results.Outcome
	isListed := map[*results.Outcome]bool{}
	for _, p := range s.results.Problems(pathOf(file))[pathOf(file)] {
		if p.Outcome != nil && now.rangeOf(p.At).Start.Line == line {
			outcomes = append(outcomes, p.Outcome)
			isListed[p.Outcome] = true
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
	if len(outcomes) == 0 {
		return nil, nil
	}
	text := hoverText{markdown: s.client.can.markdown}
	for _, o := range outcomes[:min(len(outcomes), maxTestsInHover)] {
		text.describe(o)
	}
	if more := len(outcomes) - maxTestsInHover; more > 0 {
		text.parts = append(text.parts, fmt.Sprintf("And %d more.", more))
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
	}
	if len(o.Output) > 0 {
		h.parts = append(h.parts, "Output:")
		h.block("text", strings.Join(o.Output, "\n"))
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
