package catalog_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

// playActor runs a Script in an Actor for a second, and returns the console.
func playActor(t *testing.T, source string) string {
	script := &tree.Instance{Name: "Worker", Class: "Script", Properties: map[string]any{"Source": source}}
	actor := &tree.Instance{Name: "Actor", Class: "Actor", Children: []*tree.Instance{script}}
	w := simtest.New(t, engine.Options{})
	core.StartScripts(w.Open(engine.Server, &tree.Instance{Name: "Workspace", Class: "Workspace", Children: []*tree.Instance{actor}}).Game)
	w.VM.Collect()
	w.Play(1)
	return w.Console()
}

func TestActorsThatNeverWaitLetTimePass(t *testing.T) {
	for name, loop := range map[string]string{
		"phases":   `while true do task.desynchronize() task.synchronize() end`,
		"messages": `script.Parent:BindToMessage("Again", function() script.Parent:SendMessage("Again") end) script.Parent:SendMessage("Again")`,
		"deferred": `task.desynchronize() while true do task.defer(coroutine.running()) coroutine.yield() end`,
	} {
		if console := playActor(t, `task.delay(0.5, print, "time passed") `+loop); console != "time passed" {
			t.Errorf("%s: the console has %q", name, console)
		}
	}
}

func TestErrorInParallelIsReportedAndThePhaseEnds(t *testing.T) {
	console := playActor(t, `
		game:GetService("ScriptContext").Error:Connect(function() script.Name = "Heard" print(script.Name) end)
		task.desynchronize()
		workspace.Gravity = 0`)
	if !strings.Contains(console, "Workspace.Gravity is not safe to write in parallel") || !strings.HasSuffix(console, "Heard") {
		t.Errorf("the console has %q", console)
	}
}

func TestDestroyedActorRunsNoMore(t *testing.T) {
	console := playActor(t, `
		local actor = script.Parent
		actor:BindToMessageParallel("Go", function() print("late") end)
		actor:SendMessage("Go")
		print("sent")
		actor:Destroy()`)
	if console != "sent" {
		t.Errorf("the console has %q", console)
	}
}
