package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/testing/run"
)

// commandDebug is the client's own. It starts `rbxls dap` with launchArguments.
const commandDebug = "rbxls.debug"

type launchArguments struct {
	Name    string `json:"name"`
	Project string `json:"project"`
	Test    string `json:"test,omitempty"`
	Play    bool   `json:"play,omitempty"`
}

func (t *testFile) debugLens(node *run.Outline) protocol.CodeLens {
	launch := launchArguments{Name: printable(node.Source.Phrase), Project: t.project.ProjectFile(), Test: printable(node.ID)}
	return protocol.CodeLens{Range: t.heading(node), Command: command("Debug", commandDebug, launch)}
}

func (s *server) debugPlayLenses(file uri.URI) []protocol.CodeLens {
	if !s.client.can.debug {
		return nil
	}
	game, err := s.projects.gameFor(file)
	if err != nil {
		return nil
	}
	launch := launchArguments{Name: "Playtest", Project: game.ProjectFile(), Play: true}
	return []protocol.CodeLens{{Command: command("Debug", commandDebug, launch)}}
}
