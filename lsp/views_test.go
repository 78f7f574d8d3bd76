package lsp

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

var times = regexp.MustCompile(`(<1|\d+) ms|\d+\.\d s`)

func (e *editor) at(name string, line, character int) object {
	return object{"textDocument": object{"uri": e.uri(name)}, "position": object{"line": line - 1, "character": character}}
}

func (e *editor) titles(name string) (titles []string) {
	for _, lens := range e.lenses(name) {
		titles = append(titles, fmt.Sprint(lens.Range.Start.Line+1, " ", times.ReplaceAllString(lens.Command.Title, "T")))
	}
	return titles
}

func (e *editor) hints(name string) (labels []string) {
	var hints []protocol.InlayHint
	everywhere := protocol.Range{End: protocol.Position{Line: 1000}}
	must(e.t, e.call("textDocument/inlayHint", object{"textDocument": object{"uri": e.uri(name)}, "range": everywhere}, &hints))
	for _, hint := range hints {
		labels = append(labels, fmt.Sprintf("%d:%d %s", hint.Position.Line+1, hint.Position.Character, hint.Label))
	}
	return labels
}

func (e *editor) hover(name string, line int) string {
	var hover struct {
		Contents struct {
			Value string `json:"value"`
		} `json:"contents"`
	}
	must(e.t, e.call("textDocument/hover", e.at(name, line, 3), &hover))
	return times.ReplaceAllString(hover.Contents.Value, "T")
}

const mixedSpec = `return function()
	describe("é🛒", function()
		it("passes", function() end)
		itSKIP("waits")
		for n = 1, 2 do
			it("is " .. n, function() assert(n == 1, "not one") end)
		end
	end)
end
`

func TestResultsInLensesAndHints(t *testing.T) {
	e := start(t, map[string]string{spec: mixedSpec})
	e.open(spec)
	e.runLens(spec, 3)
	equal(t, e.titles(spec), []string{"1 Run file · 2 of 3 not run", "2 Run tests · 2 of 3 not run", "3 Run test · passed in T", "4 Run test", "6 Run test"})

	e.runLens(spec, 1)
	e.change(spec, edit(2, 0, 0, "\n"), edit(4, 6, 12, "renamed"))
	equal(t, e.titles(spec), []string{
		"1 Run file · 1 failed, 1 passed, 1 skipped in T, 1 not run", "3 Run tests · 1 failed, 1 passed, 1 skipped in T, 1 not run",
		"4 Run test", "5 Run test · skipped", "7 Run test · 1 failed, 1 passed in T",
	})
	equal(t, e.hints(spec), []string{"5:17 skipped", "7:59 ✗ not one", "7:59 n = 2"})
	e.runLens(spec, 4)
	equal(t, e.hints(spec)[0], "4:31 ✓")
	e.execute(commandClear)
	equal(t, e.hints(spec), nil)
}

func TestHover(t *testing.T) {
	files := map[string]string{spec: specOf("it('a `b`', function()\nprint('```')\nexpect({x = 1}).to.equal({x = 2})\nend)")}
	e := connect(t, files)
	e.initialize(object{"capabilities": object{"textDocument": object{"hover": object{"contentFormat": []string{"markdown"}}}}})
	e.runLens(spec, 2)
	text := e.hover(spec, 4)
	for _, part := range []string{"`` a `b` `` failed in T", "```text\nExpected", "```diff\n--- expected", "Output:\n\n``````text\n```\n``````"} {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
	equal(t, e.hover(spec, 2), text)
	equal(t, e.hover(spec, 3), "")

	e = startMath(t)
	e.runLens(spec, 4)
	equal(t, e.hover(module, 3), "Math doubles failed in T\n\nattempt to index number with 'value'\n\nLocals:\n\nn = 2")
}

func TestSymbols(t *testing.T) {
	e := connect(t, map[string]string{spec: mixedSpec, "src/Packages/P.spec.luau": mixedSpec, "Scenarios/Pays.luau": "return function() end"})
	e.initialize(object{"capabilities": object{"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}}}})
	var nested []protocol.DocumentSymbol
	must(t, e.call("textDocument/documentSymbol", e.at(spec, 1, 0), &nested))
	equal(t, []string{nested[0].Name, rangeText(nested[0].Range), rangeText(nested[0].SelectionRange), nested[0].Children[2].Name},
		[]string{"é🛒", "2:1-8:5", "2:1-2:27", `"is " .. n`})

	var found []protocol.SymbolInformation
	must(t, e.call("workspace/symbol", object{"query": "PAS"}, &found))
	var names []string
	for _, symbol := range found {
		names = append(names, *symbol.ContainerName+"/"+symbol.Name)
	}
	equal(t, names, []string{"é🛒/passes", "/Pays"})
}

func TestCoverageAsHints(t *testing.T) {
	e := startMath(t)
	equal(t, e.execute(commandRunTest, object{"id": spec + "::Math::doubles", "coverage": true}),
		"0 passed, 1 failed; 83.3% of lines covered (5 of 6), 50.0% of functions (1 of 2)")
	e.open(module)
	e.change(module, edit(1, 0, 0, "\n"))
	equal(t, e.hints(module), []string{"4:19 n = 2", "6:21 never called", "7:15 not covered"})
	e.runLens(spec, 4)
	equal(t, e.hints(module), []string{"4:19 n = 2"})
}

func startWithTestView(t *testing.T, files map[string]string) *editor {
	e := connect(t, files)
	e.initialize(object{"capabilities": object{"experimental": object{"rbxls": true}}})
	return e
}

func TestTestView(t *testing.T) {
	e := startWithTestView(t, map[string]string{spec: mixedSpec, module: mathModule})
	e.awaitNotification("rbxls/testsChanged {}")
	var tree []projectTests
	must(t, e.call(methodTests, nil, &tree))
	looped := tree[0].Files[0].Children[0].Children[2]
	equal(t, []string{tree[0].Name, tree[0].Files[0].Label, looped.ID, looped.Kind}, []string{"é @game", "Math.spec.luau", spec + "::#L6", "test"})

	equal(t, e.execute(commandRunTest, object{"ids": []string{looped.ID, spec + "::é🛒::passes"}, "token": "mine", "coverage": true}), "")
	e.awaitNotification(`"suite_start"`, `"token":"mine"`, `"nodes":["src/Math.spec.luau::#L6",`)
	e.awaitNotification(`"name":"é🛒 is 2"`, `"node":"src/Math.spec.luau::#L6"`, `"status":"fail"`)
	e.awaitNotification("rbxls/coverage", `"token":"mine"`, `{"file":"src/Math.luau","lines":[{"line":1,"count":0}`)
	e.awaitNotification(`"suite_end"`, `"passed":2`)

	e.write("src/New.spec.luau", mixedSpec)
	e.awaitNotification("rbxls/testsChanged", "New.spec.luau")
	e.write("default.project.json", "{")
	e.awaitNotification("rbxls/testsChanged {}")
	must(t, e.call(methodTests, object{}, &tree))
	if !strings.Contains(tree[0].Error, "invalid JSON") {
		t.Errorf("the fault is %q", tree[0].Error)
	}
}
