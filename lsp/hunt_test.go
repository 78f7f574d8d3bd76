package lsp

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// farewell raises when a player leaves, which no idle playtest shows.
const farewell = `game.Players.PlayerRemoving:Connect(function(player)
	local bag = {}
	print(bag.coins + 1)
end)
`

func startHunted(t *testing.T, more map[string]string) *editor {
	more["default.project.json"], more[mainScript], more["Hud.client.luau"] = gameFile, farewell, ""
	e := connect(t, more)
	e.initialize(object{"capabilities": object{"window": object{"workDoneProgress": true, "showDocument": object{"support": true}}}})
	return e
}

// fix returns the command of the code action on a line that has this title.
func (e *editor) fix(name string, line int, title string) protocol.Command {
	e.t.Helper()
	var actions []protocol.CodeAction
	at := object{"line": line - 1, "character": 0}
	must(e.t, e.call("textDocument/codeAction", object{"textDocument": object{"uri": e.uri(name)}, "range": object{"start": at, "end": at}, "context": object{"diagnostics": []any{}}}, &actions))
	found := slices.IndexFunc(actions, func(a protocol.CodeAction) bool { return a.Title == title })
	if found < 0 {
		e.t.Fatalf("line %d has no action %q, only %v", line, title, actions)
	}
	return actions[found].Command
}

func TestAFindingIsADiagnosticWhoseScenarioCanBeKept(t *testing.T) {
	e := startHunted(t, map[string]string{})
	if said := e.execute(commandHunt, object{"runs": 6, "players": 1}); !strings.HasPrefix(said, "Hunt: 1 error, 0 warnings in 6 runs; 3 of 3 lines ran") {
		t.Errorf("it said %q", said)
	}
	e.expectShown("Main.server.luau:3: (found by a hunt)\n1. Ana joins.\n2. ")
	equal(t, e.hints(mainScript), []string{"3:21 bag = {}"})

	e.open(mainScript)
	e.change(mainScript, edit(1, 0, 0, "\n"), edit(4, 0, 0, " "))
	e.expectShown("Main.server.luau:4: (found by a hunt; stale: the line has changed)")
	keep := e.fix(mainScript, 4, "Keep this finding as a scenario")
	e.close(mainScript)

	e.execute(keep.Command, keep.Arguments[0])
	kept, _ := filepath.Glob(e.path("Scenarios/*.luau"))
	if len(kept) != 1 || len(e.documents) != 1 || e.documents[0].FsPath() != kept[0] {
		t.Fatalf("it kept %q, and showed %q", kept, e.documents)
	}
	if related := e.related(mainScript); !strings.Contains(related[0], "Test failed: Main-") || len(e.shown()[e.documents[0]]) > 0 {
		t.Errorf("the finding did not become a failed test: %q", related)
	}
	if _, err := e.try(keep.Command, keep.Arguments[0]); err == nil {
		t.Error("a finding that is gone was kept")
	}

	// The user's edits to a kept scenario survive keeping the same finding again.
	writeFile(t, kept[0], "-- mine\n"+readFile(t, kept[0]))
	e.execute(commandClear)
	e.execute(commandHunt, object{"runs": 6, "players": 1})
	e.execute(keep.Command, keep.Arguments[0])
	if again, _ := filepath.Glob(e.path("Scenarios/*.luau")); len(again) != 2 || !strings.HasPrefix(readFile(t, kept[0]), "-- mine") {
		t.Errorf("the scenarios are %q", again)
	}

	e.write(mainScript, strings.Replace(farewell, "bag.coins", "1", 1))
	e.execute(commandRunAll)
	e.expectShown()
}

func TestAStoppedHuntKeepsFindingsAndAWholeOneReplacesThem(t *testing.T) {
	e := startHunted(t, map[string]string{})
	e.execute(commandHunt, object{"runs": 6, "players": 1})
	e.write(mainScript, "\n\nprint(bag)\n")
	ended := make(chan error, 1)
	go func() {
		_, err := e.try(commandHunt, object{"duration": 3000})
		ended <- err
	}()
	e.await(func() (any, bool) {
		e.mu.Lock()
		defer e.mu.Unlock()
		first := slices.Index(e.progress, "end")
		return slices.Clone(e.progress), slices.Contains(e.progress[first:], "report")
	})
	if said := e.execute(commandStop); !strings.HasPrefix(said, "Hunt stopped: 0 errors") {
		t.Errorf("it said %q", said)
	}
	must(t, <-ended)
	e.expectShown("Main.server.luau:3: found by a hunt")
	e.execute(commandHunt, object{"runs": 1})
	e.expectShown()

	_, err := e.try(commandHunt, object{"players": 1000})
	expectCode(t, err, jsonrpc2.InvalidParams)
	if said := e.execute(commandHunt, object{"on": "studio"}); !strings.Contains(said, "only in the simulator") {
		t.Errorf("it said %q", said)
	}
}

func TestALensHuntsFromAScenarioThatExplores(t *testing.T) {
	const stage = "Scenarios/Rules.luau"
	e := startHunted(t, map[string]string{stage: `return {
	plain = function(world) world:Boot() end, -- world:Explore()
	lonely = function(world)
		world:Boot()
		world:Always("nobody joins", function() return #game.Players:GetPlayers() == 0 end)
		world:Explore({ Players = 1, Seconds = 2 })
	end,
}`})
	equal(t, e.titles(stage), []string{"1 Run scenarios", "2 Run scenario", "3 Run scenario", "6 Hunt for bugs"})
	e.configure(object{"huntDuration": 0.001})
	if said := e.runLens(stage, 6); !strings.HasPrefix(said, "Hunt: ") {
		t.Errorf("it said %q", said)
	}
	e.execute(commandHunt, object{"scenario": "Rules::lonely", "runs": 1})
	e.expectShown("Main.server.luau:3: found by a hunt", "Rules.luau:5: nobody joins")
}
