package lsp

import (
	"slices"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

func TestJestFromALens(t *testing.T) {
	const tests = "src/__tests__/Math.luau"
	files := testenv.Jest(t)
	t.Setenv("CI", "") // where it is set, the focus also fails the run
	files["default.project.json"] = `{"name": "Game", "tree": {"$className": "DataModel",
		"ReplicatedStorage": {"DevPackages": {"$path": "DevPackages"}, "Game": {"$path": "src"}}}}`
	files["rbxls.toml"], files["src/jest.config.luau"], files[module] = `timeout = "1m"`, "return {}", mathModule
	files[tests] = `local JestGlobals = require(game.ReplicatedStorage.DevPackages.JestGlobals)
local test, expect = JestGlobals.test, JestGlobals.expect
local Math = require(script.Parent.Parent.Math)
JestGlobals.describe("Math", function()
	test("doubles", function()
		expect(Math.double({ value = 2 })).toBe(4)
	end)
	test.only("halves", function()
		Math.half(2)
	end)
	test.each({
		{ 1, 2 },
		{ 2, 5 },
	})("twice %d is %d", function(n, twice)
		expect(Math.double({ value = n })).toBe(twice)
	end)
end)
`
	const focus = "Math.luau:8: focus"
	e := start(t, files)
	equal(t, e.runLens(tests, 5), "1 passed, 0 failed")
	e.expectShown()
	equal(t, e.runLens(tests, 8), "0 passed, 1 failed")
	e.expectShown(halfFails, focus)
	equal(t, e.runLens(tests, 11), "1 passed, 1 failed")
	e.expectShown("Math.luau:15: expect(received).toBe(expected)", halfFails, focus)
	if hints := e.hints(tests); !slices.Contains(hints, "15:48 n = 2, twice = 5") {
		t.Errorf("the hints are %q", hints)
	}
}
