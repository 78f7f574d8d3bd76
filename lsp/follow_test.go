package lsp

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func (e *editor) configure(settings object) {
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"rbxls": settings}})
}

func TestContinuousSetting(t *testing.T) {
	e := start(t, map[string]string{module: mathModule, spec: mathSpec, "src/Other.spec.luau": specOf(`it("fails", function() error("other") end)`)})
	e.configure(object{"continuous": true})
	e.awaitLog("0 passed, 3 failed")
	e.expectShown(doubleFails, halfFails, "Other.spec.luau:2: other")

	// The run reads what was saved, and its failures then follow the buffer.
	fixed := strings.Replace(mathModule, "n.value", "n", 1)
	e.openAs(module, "\n"+strings.Replace(fixed, "nil", "nil -- unsaved", 1))
	e.write(module, fixed)
	e.awaitLog("1 passed, 2 failed")
	e.expectShown("Math.luau:7: arithmetic", "Other.spec.luau:2: other")
	e.close(module)

	must(t, os.Remove(e.path("src/Other.spec.luau")))
	e.awaitShown(halfFails)
	equal(t, e.execute(commandStop), "") // and no run was announced

	e.configure(object{"continuous": "yes"})
	if message := e.execute(commandStop); !strings.Contains(message, "settings must look like") {
		t.Errorf("a wrong setting gives %q", message)
	}
}

func TestWatchCommand(t *testing.T) {
	e := startWithTestView(t, map[string]string{module: mathModule, spec: mathSpec, "src/Other.spec.luau": mathSpec})
	ended := make(chan error, 1)
	go func() {
		_, err := e.try(commandWatch, object{"ids": []string{spec}, "token": "w"})
		ended <- err
	}()
	e.awaitNotification(`"suite_end"`, `"token":"w"`, `"passed":0,"failed":2`)
	e.write(module, strings.Replace(mathModule, "n.value", "n", 1))
	e.awaitNotification(`"suite_end"`, `"token":"w"`, `"passed":1,"failed":1`)
	e.notify("$/cancelRequest", object{"id": 2})
	expectCode(t, <-ended, protocol.CodeRequestCancelled)
}

func TestSettingsAndFoldersChangeWithoutARestart(t *testing.T) {
	named := specOf(`it("a", function() expect(script.Parent.Name).to.equal("Chosen") end)`)
	e := start(t, map[string]string{
		spec: named, "place.project.json": strings.ReplaceAll(projectFile, "Game", "Chosen"),
		"../games/two/default.project.json": projectFile, "../games/two/src/Two.spec.luau": named,
	})
	equal(t, e.runLens(spec, 2), "0 passed, 1 failed")
	e.configure(object{"project": "place.project.json"})
	equal(t, e.runLens(spec, 2), "1 passed, 0 failed")

	games := []object{{"uri": e.uri("../games"), "name": "games"}}
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": games, "removed": []object{}}})
	ends, err := e.try(commandRunAll)
	must(t, err)
	equal(t, []int{len(ends), ends[0].Passed, ends[1].Failed}, []int{2, 1, 1})

	e.write("../games/two/src/A.meta.json", "{")
	e.write("../games/two/src/A.luau", "")
	e.await(func() (any, bool) {
		got, _ := e.showing(nil)
		return got, len(got) > 0 && strings.HasPrefix(got[0], "A.meta.json:1")
	})
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{}, "removed": games}})
	e.execute(commandClear)
	e.awaitShown()
}

func TestProjectFilesAreChecked(t *testing.T) {
	const model = "src/Door.model.json"
	e := start(t, map[string]string{
		"default.project.json": "{\"name\": \"G\", \"tree\": {\"$className\": \"DataModel\",\n\"Workspace\": {\"$path\": \"src\"},\n\"Lighting\": {\"$path\": \"absent\"}}}",
		model:                  "{\n\"className\": \"Prat\"}",
	})
	const absent = "default.project.json:3: absent"
	e.awaitShown(`Door.model.json:2: "Prat" is not a class`, absent)

	e.open("default.project.json")
	e.openAs(model, "{\"className\": \"Part\", \"properties\": {\n\n\"Anchord\": true}}")
	e.awaitShown(`Door.model.json:3: no property "Anchord"`, absent)
	e.change(model, edit(3, 0, 15, `"Anchored": 3`))
	e.openAs("src/init.meta.json", "\n{")
	e.awaitShown(`Door.model.json:3: "Anchored" cannot hold 3`, absent, "init.meta.json:2: invalid JSON")
	e.close("src/init.meta.json")
	e.change(model, edit(3, 12, 13, "true"))
	e.awaitShown(absent)

	e.write("absent/A.luau", "")
	e.awaitShown()
	e.write("rbxls.toml", "\nsede = 1")
	e.awaitShown("rbxls.toml:2: sede")
}

func TestCompletion(t *testing.T) {
	e := start(t, map[string]string{"src/Main.server.luau": "", "src/Main.luau": "", "src/Door/init.client.luau": ""})
	offered := func(name, text, label string) string {
		e.openAs(name, text)
		var items []protocol.CompletionItem
		must(t, e.call("textDocument/completion", e.at(name, 2, 8), &items))
		if at := slices.IndexFunc(items, func(item protocol.CompletionItem) bool { return item.Label == label }); at >= 0 {
			return rangeText(items[at].TextEdit.(*protocol.TextEdit).Range)
		}
		return ""
	}
	equal(t, offered("src/Main.meta.json", "{\"properties\": {\n/*🛒*/\"Ru\"", "RunContext"), "2:7-2:9")
	equal(t, offered("src/Door/init.meta.json", "{\"properties\": {\n/*🛒*/\"En\"", "Enabled"), "2:7-2:9")
	equal(t, offered("src/Main.luau", "{\"properties\": {\n/*🛒*/\"Ar\"", "Archivable"), "")
}
