package main

import "testing"

func TestCoverageIsWrittenAsLCOV(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{
		"src/One.luau": "return 1", "src/Unloaded.luau": "return 2",
		"src/One.spec.luau": `return function() it("is two", function() expect(require("./One")).to.equal(2) end) end`,
	})
	_, stderr := g.rbxls(1, "test", "--coverage", "new folder/lcov.info")
	contains(t, stderr, "50.0% of lines covered (1 of 2)")
	contains(t, g.read("new folder/lcov.info"), "SF:src/One.luau\n", "DA:1,1\n", "SF:src/Unloaded.luau\n", "DA:1,0\n")

	stdout, stderr := g.rbxls(2, "test", "--coverage", "src")
	contains(t, stdout+stderr, "the coverage cannot be written")
}
