package lsp

import (
	"strings"
	"testing"
)

func TestALensSaysPassedOnlyOfAllItsTests(t *testing.T) {
	e := start(t, map[string]string{spec: specOf("it('a', function() end)\nit('b', function() error('b') end)\nit('c', function() end)")})
	e.runLens(spec, 2)
	equal(t, e.titles(spec)[:2], []string{"1 Run file · 2 of 3 not run", "2 Run test · passed in T"})
	e.runLens(spec, 3)
	equal(t, e.titles(spec)[0], "1 Run file · 1 failed, 1 passed in T, 1 not run")
}

func TestARunThatFailsWithNoFailedTest(t *testing.T) {
	t.Setenv("CI", "1")
	e := startWithTestView(t, map[string]string{"src/Other.spec.luau": passingSpec, spec: specOf(`itFOCUS("focused", function() end)`)})
	contains(t, e.execute(commandRunAll), "The run failed, though no test did")
	e.awaitNotification(`"suite_end"`, `"failure":`)
	equal(t, e.titles(spec), []string{"1 Run file · the run failed", "2 Run test · passed in T"})
	e.expectShown("Math.spec.luau:2: ocus", "default.project.json:1: The run failed")
	contains(t, e.status().RunFailure, "The run failed")

	// A run of other tests says nothing about it.
	e.write(spec, passingSpec)
	e.runLens("src/Other.spec.luau", 1)
	equal(t, e.titles("src/Other.spec.luau")[0], "1 Run file · passed in T")
	contains(t, e.status().RunFailure, "The run failed")

	e.execute(commandRunAll)
	e.expectShown()
	equal(t, e.status().RunFailure, "")
}

func TestASpecThatCannotRunLosesItsPass(t *testing.T) {
	e := start(t, map[string]string{"src/A/Math.spec.luau": passingSpec, "src/B/Other.spec.luau": passingSpec})
	e.execute(commandRunAll)
	e.write("default.project.json", strings.Replace(projectFile, `"src"`, `"src/B"`, 1))
	message := e.runLens("src/A/Math.spec.luau", 2)
	if strings.Contains(message, "passed") || hasFlag(message) {
		t.Errorf("got %q", message)
	}
	equal(t, e.titles("src/A/Math.spec.luau"), []string{"1 Run file", "2 Run test"})
}

func TestALateErrorFailsItsFile(t *testing.T) {
	e := start(t, map[string]string{spec: specOf(`it("leaves", function() task.delay(0.1, function() error("late") end) end)`)})
	e.runLens(spec, 1)
	contains(t, e.titles(spec)[0], "failed")
	e.expectShown("Math.spec.luau:2: late")
	e.write(spec, specOf(`it("leaves", function() end)`))
	e.runLens(spec, 1)
	equal(t, e.titles(spec)[0], "1 Run file · passed in T")
	e.expectShown()
}

func TestAPlaytestThatFailsSaysSo(t *testing.T) {
	e := start(t, map[string]string{
		"default.project.json": strings.Replace(projectFile, "ReplicatedStorage", "ServerScriptService", 1),
		"src/Main.server.luau": `workspace:WaitForChild("Boss")`,
	})
	ends, err := e.try(commandPlay, object{"duration": 8})
	must(t, err)
	equal(t, ends[0].Status, "fail")
	if message := e.execute(commandStop); strings.HasPrefix(message, "Playtest: 0 errors") {
		t.Errorf("got %q", message)
	}
	contains(t, strings.Join(first(e.showing(nil)), "\n"), "Main.server.luau:1: ")
}

func first[A, B any](a A, _ B) A { return a }
