package workspace_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/workspace"
)

// A leaves something behind, and B passes only if it finds it.
func TestSpecsThatShareStateRerunTogether(t *testing.T) {
	for name, test := range map[string]struct{ module, leave, find string }{
		"a field":      {"return {}", "require(G.M).x = 1", "require(G.M).x"},
		"a metatable":  {"return {}", "setmetatable(require(G.M), {})", "getmetatable(require(G.M))"},
		"a freeze":     {"return {}", "table.freeze(require(G.M))", "table.isfrozen(require(G.M))"},
		"an upvalue":   {"local n = 0 return function() n += 1 return n end", "require(G.M)()", "require(G.M)() == 2"},
		"a global":     {"n = 0 return function() n += 1 return n end", "require(G.M)()", "require(G.M)() == 2"},
		"a buffer":     {"return buffer.create(1)", "buffer.writeu8(require(G.M), 0, 1)", "buffer.readu8(require(G.M), 0) == 1"},
		"an iterator":  {"return string.gmatch('ab', '.')", "require(G.M)()", "require(G.M)() == 'b'"},
		"a loose part": {"return Instance.new('Part')", "require(G.M).Name = 'x'", "require(G.M).Name == 'x'"},
		"_G":           {"", "_G.x = 1", "_G.x"},
		"shared":       {"", "shared.x = 1", "shared.x"},
		"an instance":  {"", "Instance.new('Part', workspace)", "workspace:FindFirstChild('Part')"},
		"a tag":        {"", "workspace:AddTag('t')", "game:GetService('CollectionService'):GetTagged('t')[1]"},
		"time":         {"", "task.wait(5)", "time() > 4"},
		"the dice":     {"", "math.randomseed(7)", "(function() local roll = math.random() math.randomseed(7) return roll == math.random() end)()"},
	} {
		t.Run(name, func(t *testing.T) {
			w := watchTests(t, workspace.TestRequest{}, map[string]string{
				"src/M.luau": test.module, "src/A.spec.luau": specWith(test.leave),
				"src/B.spec.luau": specWith("assert(" + test.find + ")"), "src/C.spec.luau": specWith(""),
			})
			w.expect("A B C")
			w.save("src/B.spec.luau", specWith("assert("+test.find+") -- saved"))
			w.expect("A B")
			w.save("src/C.spec.luau", specWith("Instance.new('Part'):Destroy()"))
			w.expect("C")
		})
	}
}

func TestSpecsThatShareStateKeepTheirWorlds(t *testing.T) {
	w := watchTests(t, workspace.TestRequest{Settings: workspace.Settings{Jobs: 2}}, map[string]string{
		"src/A.spec.luau": specWith("_G.x = 1"), "src/B.spec.luau": specWith("assert(_G.x)"),
		"src/C.spec.luau": specWith(""), "src/D.spec.luau": specWith(""),
	})
	w.expect("A B C D")
	w.save("src/B.spec.luau", specWith("assert(_G.x == 1)"))
	w.expect("A B C D")
	w.save("src/C.spec.luau", specWith("print(1)"))
	w.expect("C")
}

func TestARunnerJudgesAllResultsAfterASave(t *testing.T) {
	w := watchTests(t, workspace.TestRequest{}, map[string]string{
		"src/Run.server.luau": "assert(require(script.Parent.TestEZ).TestBootstrap:run({script.Parent}).successCount < 3)",
		"src/A.spec.luau":     specWith(""), "src/B.spec.luau": specWith(""),
	})
	w.expect("A B")
	w.save("src/A.spec.luau", specWith("end) it('u', function()"))
	w.expect("A A B Run.server.luau!src/Run.server.luau:1")
}
