package lsp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/testing/event"
)

const (
	module, spec = "src/Math.luau", "src/Math.spec.luau"

	mathModule = `local Math = {}
function Math.double(n)
	return n.value * 2
end
function Math.half(n)
	return n / nil
end
return Math
`
	mathSpec = `return function()
	local Math = require(script.Parent.Math)
	describe("Math", function()
		it("doubles", function()
			expect(Math.double(2)).to.equal(4)
		end)
		it("halves", function()
			expect(Math.half(2)).to.equal(1)
		end)
	end)
end
`
	doubleFails = "Math.luau:3: attempt to index number with 'value'"
	halfFails   = "Math.luau:6: attempt to perform arithmetic (div) on number and nil"
)

func startMath(t *testing.T) *editor {
	return start(t, map[string]string{module: mathModule, spec: mathSpec})
}

func specOf(body string) string { return "return function()\n" + body + "\nend\n" }

func TestFailureShowsWhereItWasRaised(t *testing.T) {
	e := startMath(t)
	equal(t, e.runLens(spec, 4), "0 passed, 1 failed")
	e.expectShown(doubleFails)
	equal(t, rangeText(e.firstShown(module).Range), "3:1-3:19")
	equal(t, e.related(module), []string{
		"Math.spec.luau:4: Test failed: Math doubles",
		"Math.luau:3: in function double",
		"Math.spec.luau:5: in an unnamed function",
	})
}

func TestOnlyARunOfItsTestClearsAFailure(t *testing.T) {
	e := startMath(t)
	equal(t, e.runLens(spec, 3), "0 passed, 2 failed")
	e.expectShown(doubleFails, halfFails)

	e.open(module)
	e.change(module, edit(3, 9, 15, ""), edit(6, 12, 15, "2"))
	e.expectShown(doubleFails, halfFails)
	equal(t, e.runLens(spec, 4), "1 passed, 0 failed")
	e.expectShown(halfFails)
	equal(t, e.runLens(spec, 1), "2 passed, 0 failed")
	e.expectShown()

	e.close(module) // unsaved
	equal(t, e.execute(commandRunAll), "0 passed, 2 failed")
	e.expectShown(doubleFails, halfFails)
}

func TestFailuresFollowTheirLines(t *testing.T) {
	e := startMath(t)
	e.runLens(spec, 4)
	e.open(module)
	e.change(module, edit(1, 0, 0, "-- one\n-- two\n"))
	e.expectShown("Math.luau:5: attempt to index")
	e.open(spec)
	e.change(spec, edit(1, 0, 0, "-- one\n"))
	equal(t, e.related(module)[0], "Math.spec.luau:5: Test failed: Math doubles")
	e.close(module)
	e.expectShown(doubleFails)
}

func TestFailuresOfVanishedTestsGo(t *testing.T) {
	e := startMath(t)
	e.write("src/Other.spec.luau", specOf(`it("fails", function() error("other") end)`))
	e.execute(commandRunAll)
	e.write(spec, specOf(`it("is new", function() end)`))
	e.runLens(spec, 1)
	e.expectShown("Other.spec.luau:2: other")
	must(t, os.Remove(e.path("src/Other.spec.luau")))
	e.execute(commandRunAll)
	e.expectShown()
}

func TestFailuresAroundATestGoWhenItPasses(t *testing.T) {
	const test = "describe('a', function()\nit('b', function() end)\n%s\nend)"
	for name, broken := range map[string]string{
		"file":      "\n\n\nerror('boom')",
		"block":     specOf(fmt.Sprintf(test, "error('boom')")),
		"beforeAll": specOf(fmt.Sprintf(test, "beforeAll(function() error('boom') end)")),
		"afterAll":  specOf(fmt.Sprintf(test, "afterAll(function() error('boom') end)")),
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, map[string]string{spec: broken})
			e.execute(commandRunAll)
			e.expectShown("Math.spec.luau:4: boom")
			e.write(spec, specOf(fmt.Sprintf(test, "")))
			equal(t, e.runLens(spec, 3), "1 passed, 0 failed")
			e.expectShown()
		})
	}
}

func TestTestsNamedAtRunTimeShareALensAndADiagnostic(t *testing.T) {
	const body = "for i = 1, 2 do\nit('case ' .. i, function() %s end)\nend\nit('other', function() end)"
	e := start(t, map[string]string{spec: specOf(fmt.Sprintf(body, `error("bad \xff")`))})
	equal(t, e.runLens(spec, 3), "0 passed, 2 failed")
	e.expectShown("Math.spec.luau:3: bad")
	equal(t, e.related(spec)[:2], []string{"Math.spec.luau:3: Test failed: case 1", "Math.spec.luau:3: Test failed: case 2"})
	e.write(spec, specOf(fmt.Sprintf(body, "")))
	e.runLens(spec, 3)
	e.expectShown()
}

func TestUnequalTablesShowADiff(t *testing.T) {
	e := start(t, map[string]string{spec: specOf(`it("a", function() expect({x = 1}).to.equal({x = 2}) end)`)})
	e.execute(commandRunAll)
	e.expectShown("Math.spec.luau:2: --- expected\n+++ actual")
}

func TestClear(t *testing.T) {
	e := startMath(t)
	e.execute(commandRunAll)
	e.execute(commandClear, object{"uri": e.uri("src/Elsewhere.luau")})
	e.expectShown(doubleFails, halfFails)
	e.execute(commandClear, e.lenses(spec)[2].Command.Arguments[0])
	e.expectShown(halfFails)
	e.openAs("src/A.luau", "(")
	e.execute(commandClear)
	e.expectShown("A.luau:1: got <eof>")
}

func TestBrokenProject(t *testing.T) {
	e := startMath(t)
	e.runLens(spec, 4)
	e.write("default.project.json", "{\n\"name\": oops\n}")
	if message := e.runLens(spec, 4); !strings.Contains(message, "default.project.json:2") {
		t.Errorf("the message is %q", message)
	}
	e.expectShown("default.project.json:2:") // the test that could not run has no result
	e.openAs("default.project.json", projectFile)
	e.runLens(spec, 7)
	e.expectShown(halfFails)
}

func TestChoiceOfProject(t *testing.T) {
	files := map[string]string{
		spec:                 specOf(`it("a", function() expect(script.Parent.Name).to.equal("Chosen") end)`),
		"place.project.json": strings.ReplaceAll(projectFile, "Game", "Chosen"),
	}
	e := connect(t, files)
	e.initialize(object{"initializationOptions": object{"project": "place.project.json"}})
	equal(t, e.runLens(spec, 2), "1 passed, 0 failed")

	e = connect(t, files)
	e.initialize(object{"workspaceFolders": nil})
	e.open(spec)
	equal(t, e.execute(commandRunAll), "0 passed, 1 failed")
	if message := e.execute(commandRunAll, object{"on": "moon"}); !strings.Contains(message, "moon") {
		t.Errorf("an unknown target gives %q", message)
	}
}

func TestProgressAndResult(t *testing.T) {
	e := connect(t, map[string]string{module: mathModule, spec: mathSpec})
	e.initialize(object{"capabilities": object{"window": object{"workDoneProgress": true}}})
	ends, err := e.try(commandRunAll)
	must(t, err)
	equal(t, []any{len(ends), ends[0].Status, ends[0].Failed}, []any{1, event.Fail, 2})
	e.mu.Lock()
	defer e.mu.Unlock()
	equal(t, slices.DeleteFunc(e.progress, func(kind string) bool { return kind == "report" }), []string{"begin", "end"})
}

// spinning starts a run that would not end by itself. Its request is the
// editor's second, and its error arrives on the channel.
func spinning(t *testing.T) (*editor, chan error) {
	e := start(t, map[string]string{
		"rbxls.toml": `timeout = "1h"`,
		spec:         specOf("it('a', function() error('early') end)\nit('b', function() print('spinning') while true do end end)"),
	})
	ended := make(chan error, 1)
	go func() {
		_, err := e.try(commandRunAll)
		ended <- err
	}()
	e.awaitLog("spinning")
	return e, ended
}

func TestStop(t *testing.T) {
	e, ended := spinning(t)
	equal(t, len(e.lenses(spec)), 3) // it still answers
	equal(t, e.execute(commandStop), "Stopped: 0 passed, 1 failed")
	must(t, <-ended)
	e.expectShown("Math.spec.luau:2: early")
	equal(t, e.runLens(spec, 2), "0 passed, 1 failed")
}

func TestCancelRequest(t *testing.T) {
	e, ended := spinning(t)
	e.notify("$/cancelRequest", object{"id": 2})
	expectCode(t, <-ended, protocol.CodeRequestCancelled)
	e.expectShown("Math.spec.luau:2: early")
}

func TestDisconnectingEndsARun(t *testing.T) {
	e, _ := spinning(t)
	must(t, e.input.Close())
	must(t, e.served())
}

func TestRunsTakeTurns(t *testing.T) {
	var queue runQueue
	begun := func(turns ...*turn) (flags []bool) {
		for _, turn := range turns {
			select {
			case <-turn.begins:
				flags = append(flags, true)
			default:
				flags = append(flags, false)
			}
		}
		return flags
	}
	first, second, third := queue.join(nil), queue.join(nil), queue.join(nil)
	equal(t, begun(first, second, third), []bool{true, false, false})
	queue.leave(second)
	equal(t, begun(third), []bool{false})
	queue.leave(first)
	equal(t, begun(third), []bool{true})
}

func TestNeverSavedSpecRuns(t *testing.T) {
	e := startMath(t)
	e.openAs("src/New.spec.luau", specOf(`it("a", function() error("new") end)`))
	e.runLens("src/New.spec.luau", 2)
	e.expectShown("New.spec.luau:2: new")
}

func TestErrorOutsideAnyTest(t *testing.T) {
	const runner = "task.spawn(function() %s end)\nrequire(script.Parent.TestEZ).TestBootstrap:run({script.Parent})"
	e := start(t, map[string]string{
		"default.project.json": strings.Replace(projectFile, "ReplicatedStorage", "ServerScriptService", 1),
		"src/Run.server.luau":  fmt.Sprintf(runner, "error('stray')"),
		spec:                   specOf(`it("a", function() end)`),
	})
	e.runLens(spec, 2)
	e.expectShown("Run.server.luau:1: stray")
	e.write("src/Run.server.luau", fmt.Sprintf(runner, ""))
	e.runLens(spec, 2)
	e.expectShown()
}
