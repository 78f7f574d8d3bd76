package mcp_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func botCommand(family, name string, arguments args) args {
	return args{"type": family, "command": name, "args": arguments}
}

const crowdedScreen = `
local player = game.Players.LocalPlayer
local function make(class, name, parent, x, y)
	local made = Instance.new(class, parent)
	made.Name, made.Text, made.Size, made.Position = name, name .. " text", UDim2.fromOffset(100, 30), UDim2.fromOffset(x, y)
	return made
end
local list = Instance.new("ScreenGui", player:WaitForChild("PlayerGui"))
list.Name = "Leaderboard"
for row = 1, 100 do make("TextLabel", "RowOfTheLeaderboard" .. row, list, 900, row) end
local popup = Instance.new("ScreenGui", player.PlayerGui)
popup.Name, popup.DisplayOrder = "Popup", 5
local button = make("TextButton", "Claim", popup, 200, 300)
local caption = make("TextLabel", "Caption", button, 0, 0)
button.Activated:Connect(function()
	caption.Text = "Claimed"
	for n = 1, 12 do
		player:SetAttribute("Prize" .. n, string.rep("x", 100))
		task.spawn(function() warn(string.rep("w", 400), n) error(string.rep("e", 400) .. n) end)
	end
end)
`

func TestACrowdedScreen(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.write("src/client/Crowd.client.luau", crowdedScreen)
		a.call("sync_to_studio", nil)
		a.call("playtest", args{"op": "play"})
		a.call("bot_wait_for", args{"context": "client", "condition": "player.PlayerGui.Popup.Claim.Caption and player.PlayerGui.ShopUI"}).is("met", "true")
		all := a.call("bot_observe", nil).is("visibleUI.#", "60", "visibleUI.0.path", "Popup.Claim")
		if all.number("omittedUI") < 42 {
			a.Errorf("%s were left out", all.text("omittedUI"))
		}
		a.call("bot_observe", args{"filter": "board7"}).is("visibleUI.#", "11", "omittedUI", "null")
		a.call("bot_command", botCommand("ui", "getVisibleUI", args{"filter": "CAPTION TEXT"})).is("visibleUI.#", "1")

		a.refused("bot_command", botCommand("ui", "clickButton", args{"path": "Claim", "buton": "right"}), `no argument "buton". It takes path.`)
		clicked := a.call("bot_command", click("Caption text")).is("clicked", "Popup.Claim", "visibleUI.1.text", "Claimed").
			is("caused.errors.0.file", "src/client/Crowd.client.luau").has("caused.changes", "player.Prize1: nil → ")
		if size := len(clicked.text("")); size >= 3000 || clicked.number("omittedUI") < 80 || clicked.number("caused.omitted") < 20 {
			a.Errorf("the reply has %d bytes: %s", size, clicked.text(""))
		}
	})
}

func TestTheListOfToolsIsShort(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	tools, err := a.session.ListTools(a.ctx, nil)
	check(t, err)
	encoded, err := json.Marshal(tools)
	check(t, err)
	// The tools of a bug hunt and of a timeline have 4 KB to themselves.
	limit := 16_000
	for _, tool := range tools.Tools {
		if tool.Name == "hunt" || tool.Name == "trace" || tool.Name == "watch_line" {
			limit += 1300
		}
	}
	t.Log(len(encoded))
	if len(encoded) > limit {
		t.Errorf("the list has %d bytes, and may have %d", len(encoded), limit)
	}
}

func TestAnActionSaysWhatItCaused(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.playAbove("60", `Instance.new("ProximityPrompt", part("Well", V(2, 2, 2), V(0, 201, -5))).Triggered:Connect(function(player)
			player:SetAttribute("Coins", 7)
			workspace.Well.Name = "DryWell"
			part("Bucket", V(1, 1, 1), V(9, 201, 9))
			game.ReplicatedStorage.Echo:FireClient(player)
			pcall(function() game:GetService("DataStoreService"):GetDataStore("Wells"):SetAsync("first", 1) end)
			error("dry")
		end)
		local echo = Instance.new("RemoteEvent", game.ReplicatedStorage)
		echo.Name = "Echo"
		echo.OnServerEvent:Connect(function(player, thing, at, nan, own)
			player:SetAttribute("Got", thing == workspace.Bucket and at == V(1, 2, 3) and nan ~= nan and own.type == "number" and own.key == Enum.KeyCode.E)
		end)`)
		done := a.call("bot_action", args{"action": "interact", "name": "Well"}).
			is("caused.errors.#", "1", "caused.errors.0.file", "src/server/Extra.server.luau", "caused.errors.0.side", "server").has("caused.errors.0.message", "dry").
			is("caused.changes.0", "player.Coins: 100 → 7").has("caused.changes", "added Workspace.Bucket").has("caused.changes", "ShopUI.Coins: ")
		if a.studio == nil {
			done.is("caused.remotes.0", "ReplicatedStorage.Echo from the server", "caused.dataStores.0", "SetAsync Wells/first")
		}
		a.call("bot_action", args{"action": "jump"}).is("caused", "null")

		var sent []any
		check(a.T, json.Unmarshal([]byte(a.call("bot_query_server", args{
			"code": `{workspace.Bucket, Vector3.new(1, 2, 3), 0/0, {type = "number", text = "x", key = Enum.KeyCode.E}}`,
		}).text("result")), &sent))
		a.call("bot_command", botCommand("action", "fireRemote", args{"path": "Echo", "args": sent})).is("caused.changes.0", "player.Got: nil → true")
		a.refused("bot_command", botCommand("action", "fireRemote", args{"path": "Echo", "args": []any{args{"type": "Instance", "path": "Gone"}}}), `no instance at "Gone"`)

		a.call("bot_command", botCommand("input", "aim", args{"position": args{"x": 20, "y": 200, "z": 0}})).is("over", "Workspace.Start")
		a.call("execute_luau", args{"context": "client", "code": `local ray = player:GetMouse().UnitRay
			local hit = workspace:Raycast(ray.Origin, ray.Direction * 100)
			return hit.Instance.Name, (hit.Position - Vector3.new(20, 200, 0)).Magnitude < 0.5`}).is("results", `["Start",true]`)
	})
}

func TestMistakesAreErrors(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.call("playtest", args{"op": "play"})
		a.refused("bot_wait_for", args{"condition": "workspace.Dummy.Humanoid.Health = 0"}, "returns nothing", "==")
		a.call("bot_query_server", args{"code": "workspace.Dummy.Humanoid.Health > 0"}).is("result", "true")
		a.call("playtest", args{"op": "stop"})
		a.write("src/server/Typo.luau", "local x = 1\nreturn x +* 2")
		a.refused("sync_to_studio", nil, "syntax error", "src/server/Typo.luau:2")
		a.refused("sync_to_studio", nil, "src/server/Typo.luau:2")
		a.write("src/server/Typo.luau", "return 2")
		a.call("sync_to_studio", nil)
	})
}

func TestAFailedCheckIsSaved(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.call("playtest", args{"op": "play"})
		a.refused("bot_query_server", args{"code": "workspace.Typo.Name"}, "Typo")
		a.call("bot_wait_for", args{"condition": "workspace:GetAttribute('Open')", "timeout": 0.1}).is("met", "false")
		a.refused("bot_query_server", args{"code": "local gold = workspace:GetAttribute('Gold')\nassert(gold, 'no gold')"}, "no gold")
		saved := a.call("save_scenario", args{"name": "Red"}).is("status", "fail").has("note", "2 of its checks")
		if strings.Contains(saved.text("source"), "Typo") {
			a.Errorf("a mistake was saved: %s", saved.text("source"))
		}
		run := args{"studioId": "sim", "paths": []string{"Scenarios/Red.luau"}}
		a.write("src/server/Fix.server.luau", "workspace:SetAttribute('Open', true)")
		a.reply("run_specs", run).has("failures.0.error.message", "no gold")
		a.write("src/server/Fix.server.luau", "workspace:SetAttribute('Open', true) workspace:SetAttribute('Gold', 1)")
		a.reply("run_specs", run).is("status", "pass")
	})
}
