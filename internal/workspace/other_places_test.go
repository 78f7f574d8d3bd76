package workspace_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	matchPlace   = "[places.Match]\nproject = 'match'\nPlaceId = 22\n"
	matchProject = `{"name": "M", "tree": {"$className": "DataModel",
		"ServerScriptService": {"G": {"$path": "src"}}, "ReplicatedStorage": {"Shared": {"$path": "../src/Shared.luau"}}}}`
)

func twoPlaces(more map[string]string) map[string]string {
	files := map[string]string{
		"rbxls.toml": matchPlace, "match/default.project.json": matchProject,
		"src/Main.server.luau": "local _ = 1", "src/Shared.luau": "return 1", "src/A.spec.luau": specWith(""),
		"match/src/Main.server.luau": "\nrequire(game.ReplicatedStorage.Shared)", "match/src/Unused.luau": "return 1",
		"Scenarios/lib/Setup.luau": "return function(world)\nworld:StartServer({Place = 'Match'})\nend",
		"Scenarios/S.luau":         "return { a = require('./lib/Setup') }",
	}
	maps.Copy(files, more)
	return files
}

func TestSavesOfHelpersAndOtherPlacesRerunScenarios(t *testing.T) {
	w := watchTests(t, workspace.TestRequest{}, twoPlaces(nil))
	w.expect("A S.luau")
	w.save("match/src/Unused.luau", "return 2")
	w.save("src/Shared.luau", "\nerror('x')")
	w.expect("S.luau!src/Shared.luau:2")
	w.save("src/Shared.luau", "return 2")
	w.expect("S.luau")
	w.save("match/src/Main.server.luau", "\n\nerror('x')")
	w.expect("S.luau!match/src/Main.server.luau:3")
	w.save("Scenarios/lib/Setup.luau", "return function()\nerror('x') end")
	w.expect("S.luau!Scenarios/lib/Setup.luau:2")

	w.save("Scenarios/lib/Setup.luau", "return function(world) world:StartServer({Place = 'Match'}) end")
	w.expect("S.luau!match/src/Main.server.luau:3")
	w.save("rbxls.toml", strings.Replace(matchPlace, "'match'", "'match/later.project.json'", 1))
	w.expect("error")
	w.save("match/later.project.json", matchProject)
	w.expect("A S.luau!match/src/Main.server.luau:3")
	w.save("match/src/Main.server.luau", "local _ = 1")
	w.expect("S.luau")
}

func TestCoverageCountsHelpersAndOtherPlaces(t *testing.T) {
	_, ws := openWatched(t, twoPlaces(nil))
	var got coverage.Report
	_, err := ws.Cover(t.Context(), workspace.TestRequest{}, func(event.Event) {}, func(r coverage.Report) error {
		got = r
		return nil
	})
	const want = "{Scenarios/lib/Setup.luau [{1 1} {2 1}]} {match/src/Main.server.luau [{2 1}]} {match/src/Unused.luau [{1 0}]} " +
		"{src/Main.server.luau [{1 0}]} {src/Shared.luau [{1 1}]}"
	var files []string
	for _, file := range got {
		files = append(files, fmt.Sprintf("{%s %v}", file.File, file.Lines))
	}
	if text := fmt.Sprint(files); err != nil || text != "["+want+"]" {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestAPlaceThatCannotBeFoundIsRefused(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"rbxls.toml:1: the place Match needs nope, which does not exist":   {"rbxls.toml": strings.Replace(matchPlace, "'match'", "'nope'", 1)},
		"rbxls.toml:1: the place Match needs m.rbxl, which does not exist": {"rbxls.toml": matchPlace + "place = 'm.rbxl'"},
		"rbxls.toml:1: the place Match has no project in src":              {"rbxls.toml": strings.Replace(matchPlace, "'match'", "'src'", 1)},
	} {
		_, ws := openWatched(t, twoPlaces(files))
		_, err := ws.Test(t.Context(), workspace.TestRequest{}, func(event.Event) {})
		problems, _ := ws.Check()
		if err == nil || !strings.HasPrefix(err.Error(), want) || len(problems) != 1 || problems[0].Error() != err.Error() {
			t.Errorf("got %v and %v, want %s", err, problems, want)
		}
	}
}

func TestAnOutputReplacesNoFileOfAnotherPlace(t *testing.T) {
	w, ws := openWatched(t, twoPlaces(map[string]string{"rbxls.toml": matchPlace + "place = 'm.rbxl'", "m.rbxl": "x", "match/src/Map.rbxmx": `<roblox version="4"><Item class="Folder"/></roblox>`}))
	for _, file := range []string{"m.rbxl", "match/src/Map.rbxmx"} {
		err := workspace.CheckOutput(ws, workspace.Output{Kind: workspace.BuildOutput, Path: filepath.Join(w.dir, file)})
		if err == nil || !strings.Contains(err.Error(), "which the project reads") {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestEachTestInAFileHasItsOwnBaselines(t *testing.T) {
	w, ws := openWatched(t, map[string]string{"src/Main.server.luau": "", "Scenarios/S.luau": `local tests = {}
for at, name in { "Buys", "buys", "../.." } do
	tests[name] = function(world)
		Instance.new("Folder", workspace).Name = at
		world:MatchTree("map", workspace)
	end
end
return tests`})
	for _, update := range []bool{true, false} {
		end, err := ws.Test(t.Context(), workspace.TestRequest{Settings: workspace.Settings{Update: update}}, func(event.Event) {})
		if err != nil || end.Passed != 3 {
			t.Fatal(end, err)
		}
	}
	if files, _ := filepath.Glob(filepath.Join(w.dir, "Scenarios/Baselines/S/*/map.txt")); len(files) != 3 {
		t.Errorf("the baselines are %v", files)
	}
}

func TestAHelperMayAskWhatAClientReceived(t *testing.T) {
	_, ws := openWatched(t, map[string]string{
		"src/Main.server.luau":     "",
		"Scenarios/lib/Count.luau": "return function(world) return #world:ReceivedBy('A') end",
		"Scenarios/S.luau": `local count = require("./lib/Count")
return function(world)
	local remote = Instance.new("RemoteEvent", game.ReplicatedStorage)
	local _, client = world:AddPlayer("A")
	client.Eval("game.ReplicatedStorage.RemoteEvent.OnClientEvent:Connect(function() end)")
	for _ = 1, 20 do
		remote:FireAllClients(string.rep("x", 500000))
		world:Step(0.1)
	end
	expect(count(world)).to.equal(20)
end`})
	if end, err := ws.Test(t.Context(), workspace.TestRequest{}, func(event.Event) {}); err != nil || end.Passed != 1 {
		t.Error(end, err)
	}
}
