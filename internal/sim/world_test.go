package sim_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

// These are the simulator's own behaviours. Roblox's are in the specs folder.

func play(t *testing.T, options engine.Options, role engine.Role, code string, services ...*tree.Instance) *simtest.World {
	w := simtest.New(t, options)
	w.Run(w.Open(role, services...), code)
	w.Play(10)
	return w
}

func TestConsole(t *testing.T) {
	for code, want := range map[string]string{
		// Virtual time.
		`print(task.wait(1), task.wait() * 60, time() * 60, (wait()) * 60)`:             "1 1 61 2",
		`print(os.time(), DateTime.now():ToIsoDate())`:                                  "1767225600 2026-01-01T00:00:00Z",
		`local start = os.clock() repeat until os.clock() > start + 0.01 print(time())`: "0",
		`local run = game:GetService("RunService")
		for _, name in { "Heartbeat", "PostSimulation", "Stepped", "PreSimulation", "PreAnimation" } do
			run[name]:Once(function() print(name) end)
		end
		task.delay(0, print, "task")`: "PreAnimation\nPreSimulation\nStepped\nPostSimulation\ntask\nHeartbeat",
		`local run = game:GetService("RunService")
		task.wait(1) run.PreSimulation:Wait() local before = time() run.Stepped:Wait() print(time() - before)`: "0",

		// What Roblox writes to the console.
		`workspace:WaitForChild("Map")`: `warn: Infinite yield possible on 'Workspace:WaitForChild("Map")'`,
		`error({})`:                     "error: Error occurred, no output from Lua.",
		`error(setmetatable({}, { __tostring = function() return "told" end }))`:                                               "error: told",
		`local e = Instance.new("BindableEvent") e.Event:Connect(function() e:Fire() end) e:Fire()`:                            "error: Maximum event re-entrancy depth exceeded for BindableEvent.Event",
		`local function again() task.defer(again) end again()`:                                                                 "error: Maximum re-entrancy depth (80) exceeded calling task.defer",
		`game:GetService("ScriptContext").Error:Connect(function(m, s) print(s) end) local function f() error("x", 0) end f()`: "error: x\ntest, line 1 - function f\ntest, line 1\n",

		// Nothing is made up.
		`workspace:JoinToOutsiders()`:                  "error: test:1: Workspace.JoinToOutsiders is not simulated. Supply it with a stub, or run this in Studio, with --on studio." + howToAllow("Workspace.JoinToOutsiders"),
		`print(Instance.new("VideoFrame").TimeLength)`: "error: test:1: VideoFrame.TimeLength is not simulated. Run this in Studio, with --on studio." + howToAllow("VideoFrame.TimeLength"),
		`require(12345)`:                               "error: test:1: require of an asset by its ID is not simulated. Run this in Studio, with --on studio." + howToAllow("require"),
	} {
		if got := play(t, engine.Options{}, engine.Server, code).Console(); got != want {
			t.Errorf("%s\n got %q\nwant %q", code, got, want)
		}
	}
}

func TestUnsupportedIsRecordedWhenCaught(t *testing.T) {
	w := play(t, engine.Options{}, engine.Server, `pcall(workspace.JoinToOutsiders, workspace) pcall(function() return workspace.Nope end)`)
	if uses := w.TakeUnsupported(); len(uses) != 1 || uses[0].Stack.String() != "test:1\n" || w.Console() != "" {
		t.Errorf("recorded %v", uses)
	}
}

func TestInertIsNamedOrRefused(t *testing.T) {
	const code = `Instance.new("Sound"):Play() Instance.new("Part"):MakeJoints() print("went on")`
	w := play(t, engine.Options{}, engine.Server, code)
	if got := w.NotSimulated(); !slices.Equal(got, []string{"BasePart.MakeJoints", "Sound.Play"}) || w.Console() != "went on" {
		t.Errorf("not simulated: %q", got)
	}
	w = play(t, engine.Options{Strict: true}, engine.Server, code)
	if got := w.Console(); !strings.Contains(got, "Sound.Play has no effect") || len(w.TakeUnsupported()) != 1 {
		t.Errorf("when strict: %q", got)
	}
}

func TestPlaceFiles(t *testing.T) {
	part := &tree.Instance{Name: "Door", Class: "Part", ID: "door", Tags: []string{"Door"}, Properties: map[string]any{
		"Position": value.Vector3{X: 3}, "BrickColor": value.BrickColorFromName("Really red"), "Transparency": "mistyped",
	}}
	link := &tree.Instance{Name: "Link", Class: "ObjectValue", Properties: map[string]any{"Value": value.Ref{ID: "door"}}}
	place := []*tree.Instance{
		{Name: "Workspace", Class: "Workspace", Children: []*tree.Instance{link, part, {Name: "Odd", Class: "FutureThing"}}, Properties: map[string]any{
			"SignalBehavior": value.EnumItem{Enum: "SignalBehavior", Name: "Deferred", Value: 2},
		}},
		{Name: "ServerStorage", Class: "ServerStorage", Children: []*tree.Instance{{Name: "Secret", Class: "Folder"}}},
	}
	const code = `local door = workspace.Link.Value
		door.Changed:Connect(print)
		door.Anchored = true
		print(door.CFrame.X, door.Color, door.Transparency, game.CollectionService:GetTagged("Door")[1], workspace.Odd.ClassName, #game.ServerStorage:GetChildren())`
	for role, want := range map[engine.Role]string{
		engine.Server: "3 1, 0, 0 0 Door FutureThing 1\nAnchored",
		engine.Client: "3 1, 0, 0 0 Door FutureThing 0\nAnchored",
	} {
		if got := play(t, engine.Options{}, role, code, place...).Console(); got != want {
			t.Errorf("on the %s: %q", role, got)
		}
	}
}

func TestAnAssetIsReadUnderEitherName(t *testing.T) {
	sounds := &tree.Instance{Name: "SoundService", Class: "SoundService", Children: []*tree.Instance{
		{Name: "New", Class: "Sound", Properties: map[string]any{"AudioContent": value.Content{URI: "new"}}},
		{Name: "Old", Class: "Sound", Properties: map[string]any{"SoundId": "old"}},
	}}
	const code = `print(game.SoundService.New.SoundId, game.SoundService.Old.AudioContent.Uri)`
	if got := play(t, engine.Options{}, engine.Server, code, sounds).Console(); got != "new old" {
		t.Error(got)
	}
}

func TestARunRepeatsForItsSeed(t *testing.T) {
	const code = `local set = {}
		for n = 1, 50 do
			local part = Instance.new("Part", workspace)
			part.Name = n
			part:AddTag("T" .. n % 3)
			part:SetAttribute("A" .. n, n)
			set[part], set[{}], set[function() return n end] = n, n, n
			task.delay(math.random(), function() print(n, os.clock(), game.HttpService:GenerateGUID(), Random.new():NextNumber()) end)
		end
		for key, n in set do print(key, n) end
		print(unpack(game.CollectionService:GetTagged("T1")))
		print(unpack(game.CollectionService:GetAllTags()))
		local weak = setmetatable({ {} }, { __mode = "v" })
		repeat task.wait() until not weak[1]
		print("collected at", time(), gcinfo())`
	run := func(seed int64) string { return play(t, engine.Options{Seed: seed}, engine.Server, code).Console() }
	first := run(1)
	if !strings.Contains(first, "collected at") {
		t.Fatal(first)
	}
	for range 10 {
		if again := run(1); again != first {
			t.Fatalf("two runs differ:\n%s\n\n%s", first, again)
		}
	}
	if run(2) == first {
		t.Error("the seed changes nothing")
	}
}

func TestWaitingClearsWeakTablesHoweverTheyWereMade(t *testing.T) {
	for _, weaken := range []string{
		`setmetatable(weak, { __mode = "v" })`,
		`local meta = table.clone({ a = 1, b = 2, c = 3 }) setmetatable(weak, meta) task.wait(1) meta.__mode = "v"`,
		// With this much room, the interpreter stores the key itself.
		`local meta = {} for n = 1, 100 do meta[-n] = n end table.clear(meta) setmetatable(weak, meta) meta.__mode = "v"`,
		`local meta = {} setmetatable(weak, meta) task.wait(1) meta[("__MODE"):lower()] = "v"`,
		`setmetatable(weak, game.HttpService:JSONDecode('{"__mode": "v"}'))`,
	} {
		code := "local weak = { {} } " + weaken + " repeat task.wait() until not weak[1] print('cleared')"
		if got := play(t, engine.Options{}, engine.Server, code).Console(); got != "cleared" {
			t.Errorf("%s\ngave %q", weaken, got)
		}
	}
}

func howToAllow(entry string) string {
	return ` If your code catches this error on purpose, add "` + entry + `" to allow in rbxls.toml.`
}
