package lsp

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/run"
)

const commandTimeline = "rbxls.openTimeline"

// timelineCommand also names the project, for an editor that shows the page itself and follows its links.
func timelineCommand(title, file, projectFile string) protocol.Command {
	return command(title, commandTimeline, commandArgument{URI: uri.File(file), Project: uri.File(projectFile)})
}

func (t *testFile) timelineLenses(node *run.Outline) []protocol.CodeLens {
	for _, o := range t.outcomes[node] {
		if o.Timeline != "" {
			return []protocol.CodeLens{{Range: t.heading(node), Command: timelineCommand("Timeline", o.Timeline, t.project.ProjectFile())}}
		}
	}
	return nil
}

// openTimeline shows a timeline in the user's browser.
func (s *server) openTimeline(ctx context.Context, argument commandArgument) (any, error) {
	file := pathOf(argument.URI)
	switch {
	case !s.results.HasTimeline(file) || results.IsMissing(file):
		return nil, errors.New("this timeline is no longer kept. Run the test again")
	case !s.client.can.showDocument:
		return nil, fmt.Errorf("this editor cannot open a browser. Open %s in one", file)
	}
	handleAsync(ctx)
	_, err := s.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: argument.URI, External: new(true)})
	return nil, err
}
