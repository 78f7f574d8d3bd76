package mcp_test

import (
	"os"
	"path/filepath"
	"testing"
)

func newSmallGame(t *testing.T, server string) *agent {
	dir := t.TempDir()
	project := `{"name": "Game", "tree": {"$className": "DataModel", "ServerScriptService": {"Main": {"$path": "Main.server.luau"}}}}`
	check(t, os.WriteFile(filepath.Join(dir, "default.project.json"), []byte(project), 0o644))
	check(t, os.WriteFile(filepath.Join(dir, "Main.server.luau"), []byte(server), 0o644))
	return newAgent(t, dir)
}

func TestAHuntGivesAnAgentAScenarioThatProvesItsFix(t *testing.T) {
	t.Parallel()
	a := newSmallGame(t, "game.Players.PlayerRemoving:Connect(function(player)\nlocal bag = {}\nprint(bag.coins + 1)\nend)")
	found := a.call("hunt", args{"runs": 6, "players": 1}).
		is("status", "fail", "runs", "6", "findings.#", "1", "findings.0.file", "Main.server.luau", "findings.0.line", "3").
		is("findings.0.steps.0", "Ana joins.", "findings.0.locals.bag", "{}")
	if size := len(found.text("")); size > 800 {
		t.Errorf("the reply has %d bytes", size)
	}
	source, err := os.ReadFile(filepath.Join(a.dir, found.text("findings.0.scenario")))
	check(t, err)
	check(t, os.Mkdir(filepath.Join(a.dir, "Scenarios"), 0o755))
	a.write("Scenarios/Leaves.luau", string(source))
	a.call("run_specs", nil).is("status", "fail", "failures.0.error.stack.0.locals.bag", "{}")
	a.write("Main.server.luau", "print('fixed')")
	a.call("run_specs", nil).is("status", "pass")

	a.refused("hunt", args{"players": 1000}, "players cannot be 1000")
	a.refused("hunt", args{"scenario": "Absent"}, "no scenario named")
	a.refused("hunt", args{"studioId": "12"}, "in the simulator")
}

func TestRepliesHaveLocalsWithinABound(t *testing.T) {
	t.Parallel()
	a := newSmallGame(t, `local a, b, c, d, e, f, g, h = unpack(table.create(8, string.rep("x", 500)))
local zone = tostring(1)
assert(zone == "2")`)
	played := a.call("run_test", args{"duration": 0.1}).is("errors.0.stack.0.locals.zone", `"1"`, "errors.0.stack.0.locals.h", "null")
	played.has("errors.0.stack.0.locals.a", "xxx")
	a.refused("run_code", args{"code": "local coins = 30\nassert(coins == 100)"}, "coins = 30")
}
