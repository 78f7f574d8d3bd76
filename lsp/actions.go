package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace/results"
)

func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	file := params.TextDocument.URI
	now := s.buffers.snapshot()
	actions := []protocol.CommandOrCodeAction{}
	for _, p := range s.results.Problems(pathOf(file))[pathOf(file)] {
		if line := now.rangeOf(p.At).Start.Line; params.Range.Start.Line <= line && line <= params.Range.End.Line {
			actions = append(actions, problemActions(p, now)...)
		}
	}
	return append(actions, s.conflictActions(file, now)...), nil
}

func problemActions(p *results.Problem, now *snapshot) (actions []protocol.CommandOrCodeAction) {
	offer := func(fix protocol.Command) {
		actions = append(actions, quickFix(problemDiagnostics([]*results.Problem{p}, now), fix))
	}
	if p.Finding != nil {
		offer(command("Keep this finding as a scenario", commandKeepFinding, commandArgument{ID: p.Finding.Scenario, URI: uri.File(p.Project())}))
	}
	if p.Timeline != "" {
		title := "Open the timeline"
		if p.Outcome != nil {
			title += " of " + printable(p.Outcome.Name)
		}
		offer(timelineCommand(title, p.Timeline, p.Project()))
	}
	return actions
}

func quickFix(of []protocol.Diagnostic, fix protocol.Command) *protocol.CodeAction {
	return &protocol.CodeAction{Title: fix.Title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: of, Command: fix}
}
