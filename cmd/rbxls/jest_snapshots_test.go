package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

const (
	snapshotFile = "src/__snapshots__/A.spec.snap.lua"
	snapshotSpec = `local JestGlobals = require(game.ReplicatedStorage.DevPackages.JestGlobals)
local describe, it, expect = JestGlobals.describe, JestGlobals.it, JestGlobals.expect
describe("cart", function()
	it("table", function() expect({ total = 1 }).toMatchSnapshot() end)
	it("odd", function() expect("]=] é%41\255").toMatchSnapshot() expect(2).toMatchSnapshot("hint") end)
	it("twin", function() expect("first").toMatchSnapshot() end)
	it("twin", function() expect("second").toMatchSnapshot() end)
end)
it("fails", function() expect(3).toMatchSnapshot() error("boom") end)`
)

func snapshotGame(t *testing.T, jest map[string]string) *game {
	maps.Copy(jest, map[string]string{
		"default.project.json": `{"name": "Game", "tree": {"$className": "DataModel",
			"ReplicatedStorage": {"DevPackages": {"$path": "DevPackages"}, "Game": {"$path": "src"}}, "ServerScriptService": {"$path": "server"}}}`,
		"server/Unused.luau":   "return nil",
		"src/jest.config.luau": "return {}",
		"src/A.spec.luau":      snapshotSpec,
		"rbxls.toml":           `signals = "deferred"`,
	})
	return newGame(t, jest)
}

func TestUpdateWritesJestsSnapshots(t *testing.T) {
	t.Parallel()
	g := snapshotGame(t, testenv.Jest(t))
	stdout, _ := g.rbxls(1, "test", "--update")
	contains(t, stdout, "4 passed, 1 failed", "Its snapshots are not updated, since it failed.")
	first := g.read(snapshotFile)
	contains(t, first, "local exports = {}\nexports[ [=[cart odd 1]=] ] = ", "exports[ [=[cart table 1]=] ] = [=[\n\nTable {\n  \"total\": 1,\n}\n]=]\n\n")
	if strings.Contains(first, "fails") {
		t.Errorf("a failed test wrote its snapshot:\n%s", first)
	}

	// One test's update leaves all else as the user saved it.
	saved := "\uFEFF" + strings.ReplaceAll(strings.Replace(first, "return exports", "-- mine\nexports['gone 1'] = 'x'\nreturn exports", 1), "\n", "\r\n")
	g.write(snapshotFile, saved)
	g.write("src/A.spec.luau", strings.Replace(snapshotSpec, "total = 1", "total = 2", 1))
	stdout, _ = g.rbxls(1, "test", "--update", "src/A.spec.luau:4", "src/A.spec.luau:5", "src/A.spec.luau:7")
	contains(t, stdout, "2 passed, 1 failed", "FAIL  cart twin")
	if got, want := g.read(snapshotFile), strings.Replace(saved, `"total": 1`, `"total": 2`, 1); got != want {
		t.Errorf("got\n%q, want\n%q", got, want)
	}

	g.write(snapshotFile, "<<<<<<< HEAD")
	stdout, stderr := g.rbxls(1, "test", "--update", "--name", "table")
	contains(t, stdout+stderr+g.read(snapshotFile), "cannot be written", "Fix or delete that file", "<<<<<<< HEAD")
}

func TestJest313WritesSnapshotsOnlyWithUpdate(t *testing.T) {
	t.Parallel()
	g := snapshotGame(t, testenv.Jest313(t))
	g.write("server/Run.server.luau", `local root = game.ReplicatedStorage.Game
		require(game.ReplicatedStorage.DevPackages.Jest).runCLI(root, { updateSnapshot = true }, { root }):await()`)
	stdout, _ := g.rbxls(1, "test")
	contains(t, stdout, "5 failed", "src/A.spec.luau:4: expect(", "There is no such snapshot yet.", "accept it with --update")
	if _, err := os.Stat(filepath.Join(g.dir, "src", "__snapshots__")); err == nil {
		t.Error("snapshots were written")
	}

	g.write(snapshotFile, "return { ['gone 1'] = 'x' }")
	stdout, stderr := g.rbxls(1, "test", "--update")
	contains(t, stdout+stderr, "Wrote "+snapshotFile, `uses these snapshots: ["gone 1"]`)
	stdout, _ = g.rbxls(0, "test", "--name", "cart")
	contains(t, stdout+g.read(snapshotFile), "4 passed", "['gone 1'] = 'x'")
}
