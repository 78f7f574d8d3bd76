package main

import (
	"maps"
	"testing"

	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

// jestProject is for the targets beside the simulator, whose cases are in testing/run.
func jestProject(t *testing.T) map[string]string {
	files := testenv.Jest(t)
	maps.Copy(files, map[string]string{
		"default.project.json": `{"name": "Game", "tree": {"$className": "DataModel",
			"ReplicatedStorage": {"DevPackages": {"$path": "DevPackages"}, "Game": {"$path": "src"}}}}`,
		"src/jest.config.luau": "return {}",
		"src/A.spec.luau": `local JestGlobals = require(game.ReplicatedStorage.DevPackages.JestGlobals)
			local it, expect = JestGlobals.it, JestGlobals.expect
			it.skip("is skipped", function() end)
			it("fails", function()
				expect(1).toBe(2)
			end, 60000)
			it("waits", function()
				coroutine.yield()
			end, 500)
			it("raises", function()
				error("boom")
			end, 60000)
			it("passes", function(_, done) task.defer(done) end, 60000)`,
	})
	return files
}

var jestResults = []string{
	"skip src/A.spec.luau:3 [is skipped]",
	"fail src/A.spec.luau:4 [fails] at src/A.spec.luau:5: expect(",
	"timeout src/A.spec.luau:7 [waits] at src/A.spec.luau:8: Exceeded timeout",
	"fail src/A.spec.luau:10 [raises] at src/A.spec.luau:11: boom",
	"pass src/A.spec.luau:13 [passes]",
	"end fail 1 passed 3 failed 1 skipped",
}

func TestJestOnOpenCloud(t *testing.T) {
	g, _ := cloudGame(t, jestProject(t))
	contains(t, g.digest(1, "test"), jestResults...)
}

func TestJestInStudio(t *testing.T) {
	t.Parallel()
	for _, hasFlag := range []bool{true, false} {
		g, machine := newGame(t, jestProject(t)), studiotest.NewMachine(t)
		g.env = append(g.env, machine.Env()...)
		machine.Bridge(t)
		machine.Studio(t, studiotest.Options{Quirks: simstudio.Quirks{NoLoadModule: !hasFlag}})
		if hasFlag {
			contains(t, g.digest(1, "test", "--on", "studio", "--timeout", "1m"), jestResults...)
		} else {
			_, stderr := g.rbxls(2, "test", "--on", "studio")
			contains(t, stderr, "FFlagEnableLoadModule")
		}
	}
}
