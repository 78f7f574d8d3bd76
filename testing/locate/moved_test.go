package locate

import (
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

func TestAMovedScriptIsKnownByItsName(t *testing.T) {
	coded := func(name, file string) *tree.Instance {
		script := module(name, file)
		script.Properties = map[string]any{"Source": "-- comment\nlocal function spin()\nerror('x')\nend"}
		return script
	}
	locator := New(&tree.Instance{Class: "DataModel", Children: []*tree.Instance{
		folder("ServerStorage", coded("Worker", "Worker.luau"), coded("Script", "Script.luau"), coded("Counterpart", "Counterpart.luau"), coded("Step", "Step.luau")),
		folder("ReplicatedStorage", coded("Counterpart", "shared/Counterpart.luau")),
	}}, Options{Hidden: func(chunk string) bool { return chunk == "TestService.rbxls.Step" }})

	located := locator.Error(fromText("ServerScriptService.Actor3.Worker:3: x", "ServerScriptService.Actor3.Worker, line 3 - function spin"))
	if located.File != "Worker.luau" || located.Line != 3 || located.Message != "x" || len(located.Stack) != 1 {
		t.Errorf("got %+v", located)
	}
	for _, stack := range []string{
		"Lighting.Script:3", "Lighting.Counterpart:3", "Lighting.Worker:1", "Lighting.Worker:9", "Lighting.Worker:3 function other", "TestService.rbxls.Step:3",
	} {
		if located := locator.Error(fromText("x", stack)); located.File != "" {
			t.Errorf("%s was placed in %s", stack, located.File)
		}
	}
}

func TestATracebackInTheMessageComesFirst(t *testing.T) {
	locator := New(&tree.Instance{Class: "DataModel", Children: []*tree.Instance{
		folder("S", module("Inner", "Inner.luau"), module("Retry", "Retry.luau"), module("Main", "Main.luau")),
	}}, Options{})
	located := locator.Error(fromText("S.Retry:5: x\nS.Inner:2\nS.Retry:4\nS.Main:9\n", "S.Retry:5\nS.Main:9\n"))
	if located.File != "Inner.luau" || located.Line != 2 || located.Message != "x" || len(located.Stack) != 4 {
		t.Errorf("got %+v", located)
	}
}
