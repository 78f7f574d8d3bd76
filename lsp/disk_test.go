package lsp

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"
)

const passingSpec = "return function()\nit('a', function() end)\nend"

func (e *editor) tree(params testsParams) (tree []projectTests) {
	e.t.Helper()
	must(e.t, e.call(methodTests, encode(params), &tree))
	return tree
}

func (e *editor) awaitTree(want ...string) {
	e.t.Helper()
	e.await(func() (any, bool) {
		var got []string
		for _, file := range e.tree(testsParams{})[0].Files {
			got = append(got, file.ID)
		}
		return got, slices.Equal(got, want)
	})
}

func (e *editor) status() (now status) {
	must(e.t, e.call(methodStatus, nil, &now))
	return now
}

func TestAnUneditedBufferIsNotReadInsteadOfItsFile(t *testing.T) {
	e := start(t, map[string]string{
		module: "return 1", "src/Other.spec.luau": passingSpec,
		spec: specOf(`it("loads", function() require(script.Parent.Math) end)`),
	})
	e.open(module)
	e.open("src/Other.spec.luau")
	equal(t, e.execute(commandRunAll), "2 passed, 0 failed")

	must(t, os.Rename(e.path(module), e.path("src/Maths.luau")))
	must(t, os.Remove(e.path("src/Other.spec.luau")))
	equal(t, e.execute(commandRunAll), "0 passed, 1 failed")
	e.awaitTree(spec)
	equal(t, e.titles("src/Other.spec.luau"), nil)

	e.change(module, object{"text": "return 2"})
	equal(t, e.execute(commandRunAll), "1 passed, 0 failed")
}

func TestAClientCanSayWhichBuffersAreUnsaved(t *testing.T) {
	e := startWithTestView(t, map[string]string{spec: passingSpec})
	e.notify(methodUnsaved, object{"uris": []string{}})
	e.openAs("src/Deleted.spec.luau", passingSpec) // its tab outlived a restart of the server
	e.awaitTree(spec)
	e.notify(methodUnsaved, object{"uris": []string{e.uri("src/Deleted.spec.luau")}})
	e.awaitTree("src/Deleted.spec.luau", spec)
}

func TestASpecThatWasNeverSavedLeavesTheTreeWhenItIsClosed(t *testing.T) {
	e := startWithTestView(t, map[string]string{spec: passingSpec})
	e.openAs("src/New.spec.luau", specOf(`it("fails", function() error("no") end)`))
	e.awaitNotification(methodTestsChanged, "New.spec.luau")
	e.awaitTree(spec, "src/New.spec.luau")
	e.execute(commandRunAll)
	e.close("src/New.spec.luau")
	e.awaitNotification(`"suite_end"`)
	e.awaitNotification(methodTestsChanged, "New.spec.luau")
	equal(t, len(e.tree(testsParams{uri.File(e.path("src/New.spec.luau"))})[0].Files), 0)
	e.expectShown()
}

func TestContinuousTestingContinuesWithoutADeletedPath(t *testing.T) {
	e := start(t, map[string]string{spec: passingSpec, "Scenarios/Joins.luau": "return function() end"})
	e.configure(object{"continuous": true})
	e.awaitLog("2 passed")
	must(t, os.RemoveAll(e.path("src")))
	e.awaitLog("1 passed")
}

func TestASavedFileInAnotherEncodingKeepsItsLenses(t *testing.T) {
	e := start(t, map[string]string{spec: "-- caf\xe9\r\n" + passingSpec})
	e.notify(methodUnsaved, object{"uris": []string{}})
	e.openAs(spec, "-- café\n"+passingSpec)
	equal(t, e.titles(spec), []string{"1 Run file", "3 Run test"})
}

func TestTheTreeComesBackWithTheProjectFile(t *testing.T) {
	const project = "default.project.json"
	e := startWithTestView(t, map[string]string{spec: passingSpec})
	e.open(project)
	e.change(project, object{"text": "{"})
	e.write(project, "{")
	e.notify("textDocument/didSave", object{"textDocument": object{"uri": e.uri(project)}})
	e.awaitTree()

	e.write(project, projectFile)
	e.awaitTree(spec)
	e.awaitShown()
}

func TestDiagnosticsGoWithTheirFolder(t *testing.T) {
	for name, remove := range map[string]func(from string) error{
		"renamed": func(from string) error { return os.Rename(from, from+"2") },
		"deleted": os.RemoveAll,
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, map[string]string{"src/Shop/Math.luau": mathModule, "src/Shop/Math.spec.luau": mathSpec})
			e.execute(commandRunAll)
			e.expectShown(doubleFails, halfFails)
			must(t, remove(e.path("src/Shop")))
			e.awaitShown()
		})
	}
}

func TestADiagnosticGoesWithItsTest(t *testing.T) {
	e := startWithTestView(t, map[string]string{spec: specOf(`it("fails", function() error("no") end)`)})
	e.awaitNotification(methodTestsChanged)
	e.execute(commandRunAll)
	e.expectShown("Math.spec.luau:2: no")
	e.write(spec, passingSpec)
	e.awaitShown()
}

func TestAWrongSettingIsAnErrorThatStays(t *testing.T) {
	for name, c := range map[string]struct {
		toml, project, shown, message string
	}{
		"rbxls.toml":         {"sede = 3", "", "rbxls.toml:1: sede", `unknown setting "sede"`},
		"its project":        {`project = "gone.project.json"`, "", "rbxls.toml:1: gone.project.json", "gone.project.json"},
		"the editor setting": {"", "gone.project.json", "settings.json:2: rbxls.project", "rbxls.project names no project"},
	} {
		t.Run(name, func(t *testing.T) {
			e := startWithTestView(t, map[string]string{spec: passingSpec, ".vscode/settings.json": "{\n\"rbxls.project\": \"\"}"})
			e.execute(commandRunAll)
			e.write("rbxls.toml", c.toml)
			e.configure(object{"project": c.project})
			e.awaitShown(c.shown)

			// A new server shows it too, so it does not rest on the moment of the change.
			fresh := connect(t, nil)
			fresh.dir = e.dir
			fresh.initialize(object{"initializationOptions": object{"project": c.project}})
			fresh.awaitShown(c.shown)
			for _, e := range []*editor{e, fresh} {
				contains(t, e.execute(commandRunAll), c.message)
				contains(t, strings.Join(e.status().Problems, ""), c.message)
				contains(t, e.tree(testsParams{})[0].Error, c.message)
				e.awaitTree(spec)
				equal(t, e.titles(spec), []string{"1 Run file", "2 Run test"})
				e.expectShown(c.shown)
			}

			e.write("rbxls.toml", "")
			e.configure(object{})
			e.awaitShown()
			e.await(func() (any, bool) { return e.status(), e.status().Problems == nil && e.status().RunFailure == "" })
		})
	}
}

func TestATestWithAComputedNameKeepsItsKeyAndResult(t *testing.T) {
	e := startWithTestView(t, map[string]string{spec: mixedSpec})
	e.open(spec)
	e.execute(commandRunAll)
	looped := func() testNode { return e.tree(testsParams{})[0].Files[0].Children[0].Children[2] }
	key := looped().Key
	e.awaitNotification(`"name":"é🛒 is 2"`, `"key":"`+key+`"`)

	e.change(spec, edit(1, 0, 0, "\n"))
	equal(t, []string{looped().ID, looped().Key}, []string{spec + "::#L7", key})
	equal(t, e.titles(spec)[4], "7 Run test · 1 failed, 1 passed in T")

	// Its own lens replaces the results of names that it no longer makes.
	e.change(spec, edit(6, 13, 14, "1"))
	e.runLens(spec, 7)
	equal(t, e.titles(spec)[4], "7 Run test · passed in T")
	e.expectShown()
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in %q", part, text)
	}
}
