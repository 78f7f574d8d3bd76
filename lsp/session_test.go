package lsp

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"go.lsp.dev/jsonrpc2"
)

func TestLifecycle(t *testing.T) {
	e := connect(t, nil)
	_, err := e.try(commandClear)
	expectCode(t, err, -32002)

	capabilities := e.initialize(object{"initializationOptions": []any{}}).Capabilities
	equal(t, capabilities.PositionEncoding, utf16Positions)
	equal(t, capabilities.ExecuteCommandProvider.Commands,
		[]string{
			"rbxls.clear", "rbxls.compare", "rbxls.hunt", "rbxls.installPlugin", "rbxls.keepFile", "rbxls.keepFinding", "rbxls.keepStudio",
			"rbxls.lockPlaytests", "rbxls.openTimeline", "rbxls.play", "rbxls.runAll", "rbxls.runFile", "rbxls.runTest",
			"rbxls.stop", "rbxls.sync", "rbxls.unlockPlaytests", "rbxls.watch",
		})
	expectCode(t, e.call("initialize", object{"capabilities": object{}}, nil), jsonrpc2.InvalidRequest)

	must(t, e.call("shutdown", nil, nil))
	_, err = e.try(commandClear)
	expectCode(t, err, jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	must(t, e.served())
}

func TestExitWithoutShutdown(t *testing.T) {
	e := start(t, nil)
	e.notify("exit", nil)
	if err := e.served(); !errors.Is(err, errNoShutdown) {
		t.Errorf("got %v", err)
	}
}

func TestBadMessagesAreSurvived(t *testing.T) {
	e := start(t, nil)
	e.notify("some/unknown", object{})
	e.notify("some/unknown", nil)
	e.notify("$/cancelRequest", object{"id": true})
	e.notify("textDocument/didOpen", object{"textDocument": 5})
	e.change("src/Closed.luau", edit(1, 0, 0, "x"))
	e.awaitLog("is not open")
	e.openAs("src/A.luau", "return 1")
	e.change("src/A.luau", edit(1, 5, 2, "x"))
	e.awaitLog("no valid range")

	expectCode(t, e.call("some/unknown", object{}, nil), jsonrpc2.MethodNotFound)
	expectCode(t, e.call("some/unknown", nil, nil), jsonrpc2.MethodNotFound)
	expectCode(t, e.call("textDocument/rename", object{}, nil), jsonrpc2.MethodNotFound)
	for _, command := range [][]any{
		{"rbxls.dance"}, {commandRunTest}, {commandRunFile}, {commandRunAll, 5}, {commandRunFile, object{"uri": "untitled:One"}},
	} {
		_, err := e.try(command[0].(string), command[1:]...)
		expectCode(t, err, jsonrpc2.InvalidParams)
	}

	const notJSON = `{"jsonrpc": "2.0", "method": `
	_, err := fmt.Fprintf(e.input, "Content-Length: %d\r\n\r\n%s", len(notJSON), notJSON)
	must(t, err)
	e.change("src/A.luau", object{"text": "return ("})
	e.expectShown("A.luau:1: got <eof>")
}

func TestSyntaxErrorsAsYouType(t *testing.T) {
	for _, c := range []struct {
		encoding string
		column   int
	}{{"utf-16", 13}, {"utf-8", 16}} {
		t.Run(c.encoding, func(t *testing.T) {
			e := connect(t, nil)
			e.initialize(object{"capabilities": object{"general": object{"positionEncodings": []string{c.encoding}}}})
			e.openAs("src/A.luau", "local a = 1\r\nreturn 'é🛒' ~= a\r\n")
			e.expectShown()

			e.change("src/A.luau", edit(2, c.column, c.column+1, "!"), edit(1, 0, 0, "\n"))
			e.expectShown("A.luau:3: Unexpected '!='; did you mean '~='?")
			equal(t, rangeText(e.firstShown("src/A.luau").Range), fmt.Sprintf("3:%d-3:%d", c.column, c.column+2))

			e.change("src/A.luau", edit(3, c.column, c.column+1, "="))
			e.expectShown()
			e.change("src/A.luau", object{"text": "local = 1\nlocal b = \n"})
			e.expectShown("A.luau:1: variable name", "A.luau:3: got <eof>")
			e.close("src/A.luau")
			e.expectShown()
		})
	}
}

func TestOnlyLuauIsParsed(t *testing.T) {
	e := start(t, nil)
	e.open("default.project.json")
	e.openAs("globals.d.luau", "declare function it(): ()")
	e.openAs("src/Marked.luau", byteOrderMark+"return 1")
	e.expectShown()
}

func TestEditsApplyInOrder(t *testing.T) {
	e := start(t, nil)
	e.openAs("src/A.luau", "return 1 x")
	want := "x"
	for i := range 300 {
		letter := string(rune('a' + i%26))
		e.change("src/A.luau", edit(1, 10+i, 10+i, letter))
		want += letter
	}
	e.expectShown("A.luau:1: got '" + want + "'")
}

// A request's context is pooled, so whatever watches it after the reply races with the next request.
func TestRequestsThatAreCancelledLate(t *testing.T) {
	e := startMath(t)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for id := range 100 {
				var lenses []object
				_ = e.call("textDocument/codeLens", object{"textDocument": object{"uri": e.uri(spec)}}, &lenses) // it may be cancelled
				_ = e.conn.Notify(e.ctx, "$/cancelRequest", object{"id": id})
			}
		})
	}
	callers.Wait()
	if len(e.lenses(spec)) == 0 {
		t.Error("the server no longer gives lenses")
	}
}

func TestLenses(t *testing.T) {
	e := start(t, map[string]string{"src/Math.luau": mathModule, "src/Math.spec.luau": mathSpec})
	listed := func() (lines []string) {
		for _, lens := range e.lenses("src/Math.spec.luau") {
			lines = append(lines, rangeText(lens.Range)+" "+lens.Command.Title)
		}
		return lines
	}
	equal(t, listed(), []string{"1:0-1:0 Run file", "3:1-3:28 Run tests", "4:2-4:26 Run test", "7:2-7:25 Run test"})

	e.openAs("src/Math.spec.luau", "return function()\n\tlocal = \n\tfor i = 1, 2 do it('n' .. i, f) end\nend")
	equal(t, listed(), []string{"1:0-1:0 Run file", "3:17-3:36 Run test"})
	equal(t, len(e.lenses("src/Math.luau")), 0)

	must(t, os.Remove(e.path("default.project.json")))
	equal(t, len(listed()), 0)
	if _, err := e.try(commandRunAll); err == nil || !strings.Contains(err.Error(), "project") {
		t.Errorf("running with no project gives %v", err)
	}
}

func TestAWindowsPathIsOneFileHoweverItIsSpelt(t *testing.T) {
	const neovims, vsCodes = "file:///C:/My%20Game/A.luau", "file:///c%3A/My%20Game/A.luau"
	e := start(t, nil)
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": neovims, "languageId": "luau", "version": 1, "text": "local = 1"}})
	e.expectShown("A.luau:1: ")
	e.notify("textDocument/didClose", object{"textDocument": object{"uri": vsCodes}})
	e.expectShown()
}
