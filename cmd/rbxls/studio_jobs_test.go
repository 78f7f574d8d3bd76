package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

var bothStudios = map[string]simstudio.Quirks{"kind": simstudio.Lenient, "harsh": {}}

func TestAJobTooLongForOneStringValueRunsInStudio(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "default.project.json", playableProject)
	d.write(t, "client/Hud.client.luau", "")
	for n := range 1300 {
		d.write(t, fmt.Sprintf("server/%s/%sé%d.spec.luau", strings.Repeat("f", 40), strings.Repeat("n", 40), n), "return function() it('runs', function() end) end")
	}
	d.Bridge(t)
	d.Studio(t, studiotest.Options{})
	expectOutput(t, d.command(t, "", "test", "--on", "studio", "--timeout", "1m", "--json"), 0, `"status":"pass","passed":1300,"failed":0`)
}

func TestCodeTooLongForSourceRunsInStudio(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	long := "local text = [[" + strings.Repeat("x", 250_000) + "]] print('length', #text)"
	d.write(t, "long.luau", long)
	d.write(t, "long.client.luau", long)
	d.write(t, "src/Long.txt", strings.Repeat("x", 250_000))
	d.Bridge(t)
	d.Studio(t, studiotest.Options{})
	for _, args := range []string{"exec long.luau", "exec long.luau --context server", "test --runner long.client.luau"} {
		expectOutput(t, d.command(t, "", append(strings.Fields(args), "--on", "studio", "--timeout", "1m")...), 0, "length 250000")
	}
}

func TestScriptsThatStartBeforeThePluginDecideNoVerdict(t *testing.T) {
	t.Parallel()
	for name, quirks := range bothStudios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newProject(t)
			d.write(t, "default.project.json", playableProject)
			d.write(t, "client/Hud.client.luau", "")
			d.write(t, "src/Map.model.json", `{"className": "Part", "properties": {"Anchored": true}, "attributes": {"Round": 1}}`)
			d.write(t, "src/Loop.luau", "game:GetService('RunService').Heartbeat:Connect(function() error('left behind') end) return 1")
			d.write(t, "server/Main.server.luau", `local shared = game.ReplicatedStorage
				require(shared.Loop)
				_G.booted = true
				Instance.new("RemoteEvent", shared)
				shared.Map:SetAttribute("Round", 2)
				shared.Map.Parent = workspace
				workspace:SetAttribute("Booted", true)
				error("at boot")`)
			const spec = `return function() it("finds the place as it is saved", function()
				task.wait(0.1)
				assert(_G.booted == nil and workspace:GetAttribute("Booted") == nil, "booted")
				assert(game.ReplicatedStorage:FindFirstChild("RemoteEvent") == nil, "added")
				assert(game.ReplicatedStorage.Map:GetAttribute("Round") == 1, "changed")
				local player = game.Players.LocalPlayer
				assert(player == nil or player.Character.HumanoidRootPart)
			end) end`
			d.write(t, "server/A.spec.luau", spec)
			d.write(t, "client/B.spec.luau", spec)
			d.Bridge(t)
			d.Studio(t, studiotest.Options{Place: d.place(t), Quirks: quirks})
			output, err := d.command(t, "", "test", "--on", "studio", "--timeout", "1m").CombinedOutput()
			if err != nil || !strings.Contains(string(output), "2 passed") || strings.Count(string(output), "left behind") > 1 {
				t.Errorf("%v:\n%.2000s", err, output)
			}
			expectOutput(t, d.command(t, "", "play", "--on", "studio", "--duration", "0.2s"), 1, "at boot")
		})
	}
}
