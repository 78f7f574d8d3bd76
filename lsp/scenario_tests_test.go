package lsp

import "testing"

func TestEachTestOfAScenarioHasALens(t *testing.T) {
	e := start(t, map[string]string{
		"default.project.json": gameFile, mainScript: "", "Hud.client.luau": "",
		"rbxls.toml":               "[places.Match]\nproject = 'match.project.json'\nPlaceId = 2",
		"match.project.json":       `{"name": "M", "tree": {"$className": "DataModel", "ServerScriptService": {"Main": {"$path": "Match.server.luau"}}}}`,
		"Match.server.luau":        "\nerror('no map')",
		"Scenarios/lib/Setup.luau": "return function(world) world:StartServer({Place = 'Match'}) end",
		scenarioFile: `local tests = {
	passes = function() end,
	fails = require("./lib/Setup"),
}
for at = 1, 2 do
	tests["number " .. at] = function() end
end
return tests`,
	})
	equal(t, e.titles(scenarioFile), []string{"1 Run scenarios", "2 Run scenario", "3 Run scenario", "6 Run scenario"})
	equal(t, e.runLens(scenarioFile, 2), "1 passed, 0 failed")
	equal(t, e.titles(scenarioFile), []string{"1 Run scenarios · 2 of 3 not run", "2 Run scenario · passed in T", "3 Run scenario", "6 Run scenario"})
	equal(t, e.runLens(scenarioFile, 6), "2 passed, 0 failed")
	equal(t, e.runLens(scenarioFile, 1), "3 passed, 1 failed")
	equal(t, e.titles(scenarioFile), []string{
		"1 Run scenarios · 1 failed, 3 passed in T", "2 Run scenario · passed in T", "3 Run scenario · failed in T", "6 Run scenario · 2 passed in T",
	})
	e.expectShown("Match.server.luau:2: no map (server 2 Match)")
}
