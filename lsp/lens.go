package lsp

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/run"
)

var runTitles = map[run.Kind]string{run.File: "Run file", run.Block: "Run tests", run.Test: "Run test", run.Scenario: "Run scenario"}

// gameScript matches the files of Scripts and LocalScripts.
var gameScript = regexp.MustCompile(`\.(server|client)\.luau?$`)

// CodeLens never fails: editors ask about every buffer after every edit, and a
// file outside any project simply has no lenses.
func (s *server) CodeLens(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	file := params.TextDocument.URI
	lenses := []protocol.CodeLens{}
	status := s.status.current()
	if tests := s.testFile(file); tests != nil {
		results.Walk(tests.outline, func(node *run.Outline) { lenses = append(lenses, tests.lenses(node, len(status.Studios) > 0)...) })
	} else if gameScript.MatchString(uri.Basename(file)) {
		if _, err := s.projects.of(file); err == nil {
			lenses = playLenses(file, status)
		}
	}
	return lenses, nil
}

// lenses puts the last result in the title of the lens that runs the test, since
// Neovim asks which is meant whenever a line has two.
func (t *testFile) lenses(node *run.Outline, hasStudio bool) []protocol.CodeLens {
	name := commandRunFile
	argument := commandArgument{URI: t.uri}
	title := runTitles[node.Kind]
	if node.Kind == run.Scenario && !node.IsTest() {
		title = "Run scenarios"
	}
	if node.Kind != run.File {
		name = commandRunTest
		argument.ID = printable(node.ID)
	}
	if len(t.outcomes[node]) > 0 {
		title += " · " + t.summary(node)
	}
	lenses := []protocol.CodeLens{{Range: t.heading(node), Command: command(title, name, argument)}}
	switch {
	case node.Kind == run.Scenario && slices.ContainsFunc(t.outcomes[node], differsFromBaseline):
		argument.Update = true
		title = "Accept as the baseline"
	case node.Kind != run.Scenario && hasStudio:
		argument.On = onStudio
		title = "Run in Studio"
	default:
		return lenses
	}
	return append(lenses, protocol.CodeLens{Range: t.heading(node), Command: command(title, name, argument)})
}

func differsFromBaseline(o *results.Outcome) bool {
	return o.Failed() && strings.Contains(o.Error.Message, phrases.Replace(run.FixByUpdating))
}

// heading is the part of a node that is on its first line.
func (t *testFile) heading(node *run.Outline) (heading protocol.Range) {
	if node.Kind != run.File {
		heading.Start = t.text.syntaxRange(node.Source.Range).Start
		heading.End = t.text.lineRange(int(node.Source.Range.Start.Line)).End
	}
	return heading
}

func playLenses(file uri.URI, now status) []protocol.CodeLens {
	if now.Playtest != "" {
		return []protocol.CodeLens{{Command: command("Stop the playtest", commandStop, commandArgument{URI: file})}}
	}
	lenses := []protocol.CodeLens{{Command: command("Playtest", commandPlay, commandArgument{URI: file})}}
	if len(now.Studios) > 0 {
		lenses = append(lenses, protocol.CodeLens{Command: command("Playtest in Studio", commandPlay, commandArgument{URI: file, On: onStudio})})
	}
	return lenses
}

func command(title, name string, argument commandArgument) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encode(argument)}}
}
