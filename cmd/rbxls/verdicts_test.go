package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func TestVerdictsHoldInStudio(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "src/A.spec.luau", `return function() it("passes", function() end) end`)
	d.write(t, "src/Late.spec.luau", "return function() it('leaves a timer', function()\ntask.delay(0.1, function() error('late') end) end) end")
	d.write(t, "Scenarios/Join.luau", "return function() end")
	d.write(t, "thread.luau", "task.spawn(function() task.wait(1.5)\nerror('in a thread') end)")
	d.write(t, "src/Framework.luau", "return function() task.spawn(function() task.wait(1.5)\nerror('in a module') end) end")
	d.write(t, "module.luau", "require(game.ReplicatedStorage.Framework)()")
	d.write(t, "check.luau", `game:GetService("TestService"):Check(false, "sum")`)
	d.write(t, "late.luau", "task.delay(0.2, function() require(game.ReplicatedStorage.TestEZ).TestBootstrap:run({ game.ReplicatedStorage }) end)")
	d.write(t, "stuck.luau", "task.spawn(function()\nworkspace:WaitForChild('Map') end)")
	d.Bridge(t)
	d.Studio(t, studiotest.Options{Place: d.place(t)})
	test := func(flags ...string) *exec.Cmd {
		return d.command(t, "", append([]string{"test", "--on", "studio", "--timeout", "1m"}, flags...)...)
	}

	expectOutput(t, test("src/Late.spec.luau"), 1, "src/Late.spec.luau:2: late")
	expectOutput(t, test("--runner", "thread.luau"), 1, "thread.luau:2: in a thread")
	expectOutput(t, test("--runner", "check.luau"), 1, "Check failed: sum")
	expectOutput(t, test("--runner", "late.luau", "src/A.spec.luau"), 0, "1 passed")
	expectOutput(t, test("--runner", "stuck.luau", "--timeout", "1s"), 1, "stuck.luau:2: Timed out")
	expectOutput(t, test("Scenarios"), 2, "scenarios run only in the simulator")
	expectOutput(t, test("src/A.spec.luau", "Scenarios/Join.luau"), 2, "Scenarios/Join.luau: this cannot run")
	expectOutput(t, test("--runner", "module.luau"), 1, "src/Framework.luau:2: in a module")
}

func TestAFocusFailsWhereCIIsSet(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "src/A.spec.luau", "return function()\nitFOCUS('is focused', function() end) end")
	for value, code := range map[string]int{"true": 1, "1": 1, "false": 0, "": 0} {
		command := d.command(t, "", "test")
		command.Env = append(command.Env, "CI="+value)
		expectOutput(t, command, code, "src/A.spec.luau:2")
	}
}

func TestASnapshotKeepsTheSignalMode(t *testing.T) {
	t.Parallel()
	const spec = `return function() it("hears at once", function()
		local event, heard = Instance.new("BindableEvent"), false
		event.Event:Connect(function() heard = true end)
		event:Fire()
		assert(heard, "not yet")
	end) end`
	for mode, want := range map[string]string{"Deferred": "deferred", "AncestryDeferred": "ancestry", "Default": "immediate"} {
		d := newProject(t)
		d.write(t, "default.project.json", strings.Replace(defaultProject, `"ReplicatedStorage"`, `"Workspace": {"$properties": {"SignalBehavior": "`+mode+`"}}, "ReplicatedStorage"`, 1))
		d.Bridge(t)
		d.Studio(t, studiotest.Options{Place: d.place(t)})
		d.write(t, "default.project.json", defaultProject)
		d.write(t, "src/A.spec.luau", spec)
		expectOutput(t, d.command(t, "", "snapshot"), 0, "place.rbxl")
		expectOutput(t, d.command(t, "", "test", "--json"), map[string]int{"Deferred": 1}[mode], `"signals":"`+want+`"`)
	}
}
