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
	"github.com/rbxls/rbxls/testing/scenario"
)

var runTitles = map[run.Kind]string{run.File: "Run file", run.Block: "Run tests", run.Test: "Run test", run.Scenario: "Run scenario"}

// gameScript matches the files of Scripts and LocalScripts.
var gameScript = regexp.MustCompile(`\.(server|client)\.(luau?|tsx?)$`)

// CodeLens never fails: editors ask about every buffer after every edit, and a
// file outside any project simply has no lenses.
func (s *server) CodeLens(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	file := params.TextDocument.URI
	lenses := []protocol.CodeLens{}
	status := s.status.current()
	if tests := s.testFile(file); tests != nil {
		results.Walk(tests.outline, func(node *run.Outline) {
			lenses = append(lenses, tests.lenses(node, len(status.Studios) > 0)...)
			if s.client.can.debug && node.IsTest() {
				lenses = append(lenses, tests.debugLens(node))
			}
			if s.client.can.showRuns && node.IsTest() {
				lenses = append(lenses, tests.timelineLenses(node)...)
			}
		})
		lenses = append(lenses, tests.huntLenses()...)
	} else if gameScript.MatchString(uri.Basename(file)) {
		if _, err := s.projects.of(file); err == nil {
			lenses = append(playLenses(file, status), s.debugPlayLenses(file)...)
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
	case node.Kind == run.Test && slices.ContainsFunc(t.outcomes[node], differsFromSnapshot):
		argument.Update = true
		title = "Accept the snapshot"
	case node.Kind != run.Scenario && hasStudio:
		argument.On = onStudio
		title = "Run in Studio"
	default:
		return lenses
	}
	return append(lenses, protocol.CodeLens{Range: t.heading(node), Command: command(title, name, argument)})
}

// huntLenses puts one on the line of each call of world:Explore.
func (t *testFile) huntLenses() (lenses []protocol.CodeLens) {
	if t.outline.Kind != run.Scenario {
		return nil
	}
	for _, line := range scenario.ExploreLines(t.text.text) {
		if name, isKnown := scenarioAt(t.outline, line); isKnown {
			argument := commandArgument{URI: t.uri, Scenario: printable(name)}
			lenses = append(lenses, protocol.CodeLens{Range: t.text.lineRange(int(line)), Command: command("Hunt for bugs", commandHunt, argument)})
		}
	}
	return lenses
}

// scenarioAt names the scenario that holds a line, and its test if the file has several.
func scenarioAt(file *run.Outline, line int32) (name string, isKnown bool) {
	for _, test := range file.Children {
		if at := test.Source.Range; at.Start.Line <= line && line <= at.End.Line && !test.Source.Dynamic {
			return file.Source.Phrase + scenario.TestSeparator + test.Source.Phrase, true
		}
	}
	return file.Source.Phrase, file.IsTest()
}

func differsFromBaseline(o *results.Outcome) bool {
	return o.Failed() && strings.Contains(o.Error.Message, phrases.Replace(run.FixByUpdating))
}

func differsFromSnapshot(o *results.Outcome) bool {
	return o.Failed() && strings.Contains(o.Error.Message, phrases.Replace(run.FixByAccepting))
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

func command(title, name string, argument any) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encode(argument)}}
}
