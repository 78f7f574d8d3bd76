package mcp_test

import (
	"os"
	"path/filepath"
	"testing"
)

func click(path string) args {
	return args{"type": "ui", "command": "clickButton", "args": args{"path": path}}
}

func TestBuyingASwordAndStrikingTheDummy(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.call("playtest", args{"op": "play"}).is("mode", "play", "changed", "true", "players", "1")
		a.waitFor(`player:GetAttribute("Coins") == 100`)
		a.call("execute_luau", args{"code": "require(game.ServerScriptService.Server.Wallet).earn(player, 100)"}).is("context", "server")

		a.refused("bot_action", args{"action": "interact", "name": "Counter"}, "out of range", "Move to Counter, at 0, 1.5, -24")
		a.refused("bot_command", click("ShopUI.Menu.Sword"), "is hidden", "ShopUI.Coins")
		a.call("bot_move", args{"objectName": "Counter"}).is("reached", "true")
		a.call("bot_action", args{"action": "interact"}).has("visibleUI", "ShopUI.Menu.Sword").is("equipped", "null", "inventory", "[]")
		a.call("bot_command", click("ShopUI.Sword")).is("clicked", "ShopUI.Menu.Sword")
		a.waitFor(`player:GetAttribute("Sword") == 1`)
		a.call("bot_query_server", args{"code": `player:GetAttribute("Coins") < 200`}).is("result", "true")
		a.call("bot_wait_for", args{"context": "client", "condition": `player.Backpack.Sword`}).is("met", "true", "result.className", "Tool")

		a.call("bot_action", args{"action": "equip", "name": "Sword"}).is("equipped", "Sword", "health", "100")
		a.call("bot_move", args{"objectName": "Dummy"}).is("reached", "true")
		a.call("bot_action", args{"action": "activate"})
		a.waitFor(`workspace.Dummy.Humanoid.Health == 60`)
		a.call("bot_observe", args{"type": "npcs"}).is("objects.#", "1", "objects.0.name", "Dummy", "objects.0.health", "60")

		a.call("playtest", args{"op": "stop"}).is("mode", "edit", "changed", "true")
		a.call("save_scenario", args{"name": "Strike"}).is("file", "Scenarios/Strike.luau", "status", "pass").
			has("source", "\tclient1.Bot:Click(\"ShopUI.Sword\")\n")
		a.refused("save_scenario", args{"name": "Strike"}, "already exists")
		a.refused("save_scenario", args{"name": "../Out"}, "cannot name a scenario")

		// The saved scenario is a regression test: it fails once the game is broken.
		check(a.T, os.Remove(filepath.Join(a.dir, "map", "Dummy.model.json")))
		a.reply("run_specs", args{"studioId": "sim", "paths": []string{"Scenarios/Strike.luau"}}).
			is("failed", "1", "failures.0.error.file", "Scenarios/Strike.luau").has("failures.0.error.message", `named "Dummy"`)
	})
}

func TestRespawningAtACheckpoint(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.call("run_test", args{"background": true}).is("running", "true", "errors", "[]")
		a.call("bot_observe", args{"type": "find", "query": "camp"}).is("objects.0.path", "Workspace.Checkpoints.Camp")
		if trip := a.call("bot_move", args{"objectName": "Camp"}).is("reached", "true"); trip.number("pathLength") < 45 {
			a.Errorf("the way leads round the wall, but it is %s", trip.text(""))
		}
		a.waitFor(`player:GetAttribute("Checkpoint") == "Camp"`)
		a.call("bot_move", args{"position": args{"x": -40, "y": 3, "z": 15}}).is("reached", "true")
		a.call("bot_query_server", args{"code": "player.Character.Humanoid.Health = 0 player.CharacterAdded:Wait()"})
		a.call("bot_wait_for", args{"context": "client", "condition": `player.Character.Humanoid.Health > 0
			and (player.Character:GetPivot().Position - workspace.Checkpoints.Camp.Position).Magnitude < 5`}).is("met", "true")
		a.call("bot_observe", nil).is("position.x", "-40", "position.z", "0", "health", "100")
		a.call("save_scenario", args{"name": "Camping"}).is("status", "pass").has("source", "MoveTo(Vector3.new(-40, 3, 15))")
	})
}

const arena = `
local function part(name, size, position)
	local made = Instance.new("Part")
	made.Name, made.Anchored, made.Size, made.Position, made.Parent = name, true, size, position, workspace
	return made
end
part("Ledge", Vector3.new(6, 1, 6), Vector3.new(0, 60, 30))
local lever = part("Lever", Vector3.new(2, 4, 2), Vector3.new(8, 2, 12))
Instance.new("ClickDetector", lever).MouseClick:Connect(function(player) player:SetAttribute("Pulled", true) end)
Instance.new("RemoteEvent", game.ReplicatedStorage).OnServerEvent:Connect(function(player, text) player:SetAttribute("Said", text) end)
`

const controls = `
local player = game.Players.LocalPlayer
local box = Instance.new("TextBox", Instance.new("ScreenGui", player:WaitForChild("PlayerGui")))
box.Name, box.Size, box.Position = "Code", UDim2.fromOffset(100, 30), UDim2.fromOffset(0, 200)
box.FocusLost:Connect(function() player:SetAttribute("Typed", box.Text) end)
game:GetService("UserInputService").InputBegan:Connect(function(input)
	if input.KeyCode == Enum.KeyCode.Q then player:SetAttribute("Over", player:GetMouse().Target.Name) end
end)
`

func TestCommandsAndTheirFailures(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		command := func(family, name string, arguments args) args {
			return args{"type": family, "command": name, "args": arguments}
		}
		a.refused("bot_observe", nil, "no playtest")
		a.refused("save_scenario", args{"name": "Empty"}, "has done nothing")
		a.write("src/server/Arena.server.luau", arena)
		a.write("src/client/Controls.client.luau", controls)
		a.call("sync_to_studio", nil).is("changed", "2")
		a.call("playtest", args{"op": "play"})

		a.call("bot_move", args{"objectName": "Ledge"}).is("reached", "false").has("reason", "unreachable")
		a.refused("bot_move", args{"objectName": "Castle"}, `no part or model named "Castle"`, "Lever")
		a.refused("bot_move", nil, "objectName or position")
		a.refused("bot_action", args{"action": "activate"}, "No tool is equipped")
		a.refused("bot_action", args{"action": "fly"}, "equip")
		a.refused("bot_command", command("ui", "press", args{}), "clickButton")
		a.refused("bot_command", click("Nowhere.Button"), `no "Nowhere.Button"`, "ShopUI.Coins")
		a.refused("bot_observe", args{"player": "Nobody"}, "Nobody", "Player1")

		const hostile = "a\"b\\c]]\n--[[ é"
		a.call("bot_action", args{"action": "interact", "name": "Lever"})
		a.call("bot_command", command("action", "fireRemote", args{"path": "RemoteEvent", "args": []any{hostile}}))
		a.waitFor("player:GetAttribute('Pulled') and player:GetAttribute('Said') == [=[" + hostile + "]=] -- ]]")
		a.call("bot_command", command("ui", "fillTextBox", args{"path": "Code", "text": "1234"}))
		a.call("bot_command", command("ui", "readText", args{"path": "Code"})).is("text", "1234")
		a.call("bot_command", command("input", "aim", args{"name": "Lever"})).is("over", "Workspace.Lever")
		a.call("bot_command", command("input", "pressKey", args{"key": "q"}))
		a.call("bot_wait_for", args{"context": "client", "condition": `({[[Lever]]})[1] == player:GetAttribute("Over") and player:GetAttribute("Typed")`}).is("result", "1234")

		a.call("bot_wait_for", args{"condition": "workspace.Missing", "timeout": 0.2}).is("met", "false").has("error", "Missing is not a valid member")
		a.refused("bot_wait_for", args{"condition": "1 +"}, "code:1:")
		a.call("bot_query_server", args{"code": "player.Character.Humanoid.WalkSpeed = 0"})
		a.call("bot_command", command("move", "walkTo", args{"position": []int{0, 3, 20}})).is("reached", "false").has("reason", "stuck")
		a.call("save_scenario", args{"name": "Odd", "summary": "one\nerror('two')"}).is("status", "fail").has("error", "Missing is not a valid member")
	})
}

func TestAPlayerWithNoCharacter(t *testing.T) {
	a := newAgent(t, copyOfExample(t))
	a.write("src/server/NoBody.server.luau", "game.Players.CharacterAutoLoads = false")
	a.call("playtest", args{"op": "play"})
	a.refused("bot_move", args{"objectName": "Counter"}, "no character yet", "CharacterAutoLoads")
	a.call("playtest", args{"op": "stop"})
	a.call("playtest", args{"op": "run"}).is("players", "0")
	a.refused("bot_observe", nil, "player")
}

func TestTheBotFindsANewWayWhenItsPathIsShut(t *testing.T) {
	a := newAgent(t, copyOfExample(t))
	a.write("src/server/Gate.server.luau", `task.wait(1)
		local gate = Instance.new("Part")
		gate.Anchored, gate.Size, gate.Position, gate.Parent = true, Vector3.new(30, 12, 1), Vector3.new(0, 6, 35), workspace`)
	a.call("playtest", args{"op": "play"})
	if trip := a.call("bot_move", args{"position": args{"x": 0, "y": 3, "z": 50}}).is("reached", "true"); trip.number("pathLength") < 58 {
		t.Errorf("it went through the gate: %s", trip.text(""))
	}
}

func TestButtonsThatShareAName(t *testing.T) {
	a := newAgent(t, copyOfExample(t))
	a.write("src/client/Menu.client.luau", `local player = game.Players.LocalPlayer
		local menu = Instance.new("ScreenGui", player:WaitForChild("PlayerGui"))
		menu.Name = "Menu"
		for place, text in {"Play", "Options", "Quit"} do
			local button = Instance.new("TextButton", menu)
			button.Text, button.Size, button.Position = text, UDim2.fromOffset(100, 30), UDim2.fromOffset(0, 200 + 40 * place)
			button.Activated:Connect(function() player:SetAttribute("Chose", text) end)
		end`)
	a.call("playtest", args{"op": "play"})
	a.refused("bot_command", click("Menu.TextButton"), "ambiguous", "Menu.TextButton[1], Menu.TextButton[2], Menu.TextButton[3]")
	for path, chosen := range map[string]string{"Menu.TextButton[2]": "Options", "TextButton[3]": "Quit", "Play": "Play"} {
		a.call("bot_command", click(path))
		a.call("execute_luau", args{"context": "client", "code": "player:GetAttribute('Chose')"}).is("result", chosen)
	}
}

const course = `
local function part(name, size, position)
	local made = Instance.new("Part")
	made.Name, made.Anchored, made.Size, made.Position, made.Parent = name, true, size, position, workspace
	return made
end
part("Post", Vector3.new(2, 5, 2), Vector3.new(0, 2.5, 40))
part("Loft", Vector3.new(10, 1, 10), Vector3.new(0, 9.5, 50))
local stage = part("Stage", Vector3.new(24, 3, 24), Vector3.new(40, 1.5, 50))
Instance.new("ProximityPrompt", stage).Triggered:Connect(function(player) player:SetAttribute("Sang", true) end)
part("Trap", Vector3.new(6, 0.2, 6), Vector3.new(40, 0.1, 80)).Touched:Connect(function(hit)
	local humanoid = hit.Parent:FindFirstChildOfClass("Humanoid")
	while humanoid and task.wait() do humanoid.Sit = true end
end)
`

func TestAnObstacleCourse(t *testing.T) {
	a := newAgent(t, copyOfExample(t))
	a.write("src/server/Course.server.luau", course)
	a.call("playtest", args{"op": "play"})
	a.call("bot_move", args{"objectName": "Loft"}).is("reached", "true", "position.y", "13")
	a.call("bot_move", args{"objectName": "Stage"}).is("reached", "true")
	a.call("bot_action", args{"action": "interact", "name": "Stage"})
	a.waitFor("player:GetAttribute('Sang')")
	a.call("bot_move", args{"position": args{"x": 40, "y": 3, "z": 95}}).is("reached", "false").has("reason", "seated")
}
