package playtest_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

func TestEachLineComesOnceFromItsOwnSide(t *testing.T) {
	t.Parallel()
	inStudios(t, map[string]string{
		"server/Main.server.luau": "print('loaded')",
		"client/Hud.client.luau":  "print('loaded')\nerror('of the client')",
	}, func(r *rig) {
		for range 2 { // the first playtest is where the plugin finds out what is repeated
			r.start(playtest.Start{})
			for _, side := range []event.Side{event.Client, event.Edit, event.Server} {
				r.on(side, "warn('same')")
				r.console()
			}
			r.stop()
			r.expect(strings.Join(r.console(), "\n"), "server print: loaded\nPlayer1 print: loaded\nPlayer1 error: of the client at client/Hud.client.luau:2, 1 deep\n"+
				"Player1 warn: same\nedit warn: same\nserver warn: same")
		}
		var editors []string
		for _, line := range must(r.Console(r.ctx, r.id, playtest.Query{EditorOnly: true}))(r.T).Lines {
			editors = append(editors, describeLine(line))
		}
		r.expect(editors, "[edit warn: same edit warn: same]")
	})
}

func TestAnEarlyErrorThatTheServersHistoryHasLostIsKept(t *testing.T) {
	t.Parallel()
	inStudios(t, map[string]string{
		"server/Main.server.luau": "task.spawn(function()\nerror('first') end) for n = 1, 600 do print(n) end\nerror('last')",
	}, func(r *rig) {
		r.start(playtest.Start{Mode: target.ModeRun})
		server := r.state().ServerID
		r.stop()
		errors := map[string]int{}
		for _, line := range must(r.Console(r.ctx, server, playtest.Query{Levels: []event.Level{event.LevelError}}))(r.T).Lines {
			errors[describeLine(line)]++
		}
		r.expect(errors, "map[server error: first at server/Main.server.luau:2, 1 deep:1 server error: last at server/Main.server.luau:3, 1 deep:1]")
	})
}

func TestACharactersPartsComeLateAndTheBotWaitsForThem(t *testing.T) {
	t.Parallel()
	inStudios(t, map[string]string{
		"client/Hud.client.luau": `game.Players.LocalPlayer.CharacterAdded:Connect(function(character)
			_G.whole = character:FindFirstChild("HumanoidRootPart") ~= nil end)`,
	}, func(r *rig) {
		r.start(playtest.Start{})
		r.on(event.Server, "player:LoadCharacter()")
		view := map[string]any{"view": "inspect", "path": "Workspace.Player1.Head"}
		r.expectIn(r.run(playtest.Eval{Side: event.Client, Module: "Views", Args: view}), `"children":`)
		r.on(event.Server, "player:LoadCharacter()")
		r.expectIn(r.run(playtest.Eval{Side: event.Client, Module: "Bot", Args: map[string]any{"type": "observe", "command": "getState"}}), `"health":100`)
		r.expect(r.on(event.Client, "_G.whole"), map[bool]string{true: "true", false: "false"}[strings.Contains(r.Name(), "kind")])
	})
}

func TestTheBotJumpsThoughTheControlsOverwriteJump(t *testing.T) {
	everywhere(t, map[string]string{
		"server/Main.server.luau": `local floor = Instance.new("SpawnLocation") floor.Anchored, floor.Size, floor.Parent = true, Vector3.new(50, 1, 50), workspace`,
	}, func(r *rig) {
		r.start(playtest.Start{})
		const landed = `local humanoid = (player.Character or player.CharacterAdded:Wait()):WaitForChild("Humanoid")
			repeat task.wait() until humanoid.FloorMaterial ~= Enum.Material.Air `
		r.on(event.Client, landed+"_G.jumps = 0 humanoid.Jumping:Connect(function(now) _G.jumps += if now then 1 else 0 end)")
		r.expect(r.on(event.Client, landed+"humanoid.Jump = true task.wait(0.2) return _G.jumps"), "0")
		r.run(playtest.Eval{Side: event.Client, Module: "Bot", Args: map[string]any{"type": "move", "command": "jump"}})
		r.expect(r.on(event.Client, landed+"return _G.jumps"), "1")
		r.expect(r.on(event.Client, landed+`game:GetService("RunService").PreSimulation:Wait() humanoid.Jump = true task.wait(0.2) return _G.jumps`), "2")
	})
}

func TestOnlyThePluginCannotYieldInAnIterator(t *testing.T) {
	t.Parallel()
	const loop = `for _ in function() task.wait() end do end return "done"`
	r := newRig(t, nil).openStudio(studiotest.Options{})
	r.expect(r.on(event.Edit, loop), `"done"`)
	r.expectIn(r.on(event.Edit, `loadstring([[`+loop+`]], "=user_rbxls.rbxmx.rbxls.Bridge")()`), "attempt to yield")
}

func TestAStudioWithNoLogHistoryIsNamed(t *testing.T) {
	t.Parallel()
	r := newRig(t, map[string]string{
		"server/Main.server.luau": `game:GetService("RunService").PreSimulation:Connect(function() game:GetService("LogService"):ClearOutput() end)`,
	}).openStudio(studiotest.Options{})
	r.start(playtest.Start{Mode: target.ModeRun})
	r.awaitLine("keeps no log history")
}

func TestAWindowThatTheProjectComesToAcceptGetsItsConsole(t *testing.T) {
	t.Parallel()
	serving := func(id string) string {
		return strings.Replace(game["default.project.json"], "{", `{"servePlaceIds": [`+id+`],`, 1)
	}
	r := newRig(t, map[string]string{"default.project.json": serving("111")}).openStudio(studiotest.Options{PlaceID: 555})
	r.expectIn(r.on(event.Edit, "1"), "555")
	write(t, r.ws.ProjectFile(), serving("111, 555"))
	r.start(playtest.Start{Mode: target.ModeRun})
	r.expect(r.console(), "[server print: server up]")
}
