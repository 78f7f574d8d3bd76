package lsp

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

func TestALensAcceptsASnapshot(t *testing.T) {
	const file = "src/A.spec.luau"
	files := testenv.Jest(t)
	files["default.project.json"] = `{"name": "Game", "tree": {"$className": "DataModel",
		"ReplicatedStorage": {"DevPackages": {"$path": "DevPackages"}, "Game": {"$path": "src"}}}}`
	files["rbxls.toml"] = `signals = "deferred"`
	files["src/jest.config.luau"] = "return {}"
	files[file] = `local JestGlobals = require(game.ReplicatedStorage.DevPackages.JestGlobals)
local it, expect = JestGlobals.it, JestGlobals.expect
it("one", function() expect(1).toMatchSnapshot() end)
it("two", function() expect(2).toMatchSnapshot() end)`
	e := connect(t, files)
	e.initialize(nil)
	equal(t, e.execute(commandRunFile, object{"uri": e.uri(file)}), "0 passed, 2 failed")
	for _, lens := range e.lenses(file) {
		if lens.Command.Title == "Accept the snapshot" && lens.Range.Start.Line == 3 {
			equal(t, e.execute(lens.Command.Command, lens.Command.Arguments[0]), "1 passed, 0 failed")
		}
	}
	_, written, _ := strings.Cut(readFile(t, e.path("src/__snapshots__/A.spec.snap.lua")), "{}\n")
	equal(t, written, "exports[ [=[two 1]=] ] = [=[\n2]=]\n\nreturn exports\n")
}
