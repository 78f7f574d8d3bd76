package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/sync/live"
)

// maxPromptLines is about what an editor's pop-up shows. The log has them all.
const maxPromptLines = 12

const showDifferencesLabel = "Show the differences"

type prompt struct{ dismissed bool }

// ask shows a question, unless it is showing or was dismissed. It needs p.mu.
func (p *projectSync) ask(question live.Question) {
	if p.prompts[question.ID] != nil {
		return
	}
	shown := &prompt{}
	p.prompts[question.ID] = shown
	go func() {
		p.server.client.logPanics(p.ctx, func() { p.prompt(question) })
		p.mu.Lock()
		defer p.mu.Unlock()
		shown.dismissed = true
	}()
}

// prompt waits for the answer even when the question is settled elsewhere:
// LSP cannot take a prompt away, so a late click must be told that it did nothing.
func (p *projectSync) prompt(question live.Question) {
	s := p.server
	sides, _ := p.running.Compare(p.ctx, question.ID) // without them, the question's own lines are shown
	lines := question.Lines
	if s.client.can.showRuns && len(sides) > 0 && p.openDiffView(p.ctx, question.ID, question.Title, sides) == nil && isDiff(lines) {
		lines = nil
	}
	if len(lines) > maxPromptLines {
		lines = append(lines[:maxPromptLines:maxPromptLines], "... and more, in the rbxls log")
	}
	var labels []string
	for _, choice := range question.Choices {
		labels = append(labels, choice.Label())
	}
	if len(sides) > 0 && s.client.canCompare() {
		labels = append(labels, showDifferencesLabel)
	}
	message := strings.Join(append([]string{question.Title}, lines...), "\n")
	if s.client.can.showRuns && len(lines) > 0 {
		// VS Code shows a prompt on one line.
		message = strings.TrimSuffix(question.Title, ".") + " (" + strings.Join(lines, "; ") + ")"
	}
	for {
		picked := s.client.choose(s.session, message, labels...)
		var err error
		switch {
		case picked == "":
			return
		case !p.isOpen(question.ID):
			s.client.show(p.ctx, protocol.MessageTypeInfo, "That question was already settled, or has changed since, so this answer did nothing.")
			return
		case picked == showDifferencesLabel:
			err = p.showSides(p.ctx, question.ID, question.Title, sides)
		default:
			err = p.running.Answer(p.ctx, question.ID, question.Choices[slices.Index(labels, picked)])
		}
		if err != nil && p.ctx.Err() == nil {
			s.client.show(p.ctx, protocol.MessageTypeError, explain(err))
		}
		if picked != showDifferencesLabel {
			return
		}
	}
}

func isDiff(lines []string) bool { return len(lines) > 0 && strings.HasPrefix(lines[0], "--- ") }

func (p *projectSync) isOpen(id string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.openIDs()[id]
}

// openIDs has those of the questions and differences that wait for an answer. It needs p.mu.
func (p *projectSync) openIDs() map[string]bool {
	open := map[string]bool{}
	for _, place := range p.places {
		for _, question := range place.Questions {
			open[question.ID] = true
		}
		for _, difference := range place.Differences {
			open[difference.ID] = true
		}
	}
	return open
}
