package mcp_test

import (
	"os"
	"path/filepath"
	"testing"
)

func inWorld(code string) args { return args{"context": "world", "code": code} }

func TestTheWorldContext(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		if a.studio != nil {
			a.refused("execute_luau", inWorld("world"), "only the simulator")
			return
		}
		a.write("src/server/Gems.server.luau", `local store = game:GetService("DataStoreService"):GetDataStore("Gems")
			game.Players.PlayerAdded:Connect(function(player)
				local ok, gems = pcall(store.GetAsync, store, player.Name)
				player:SetAttribute("Gems", if ok then gems or 0 else -1)
			end)`)
		a.refused("execute_luau", inWorld("1"), "no playtest")
		a.call("playtest", args{"op": "play"})
		a.call("execute_luau", inWorld(`world:WriteDataStore("Gems", "Player1", 5)
			local seen = {}
			for try = 1, 2 do
				if try == 1 then world:FailDataStore({key = "Player1"}) end
				world:RemovePlayer("Player1")
				local again = world:AddPlayer("Player1", {UserId = 1001})
				seen[try] = world:WaitUntil(function() return again:GetAttribute("Gems") end)
				world:SkipTime(86400)
				world:Step(1)
			end
			world.Logf("%d tries", 2)
			print("done")
			return seen`)).is("context", "world", "result", "[-1,5]", "output", `["2 tries","done"]`).has("caused.dataStores", "GetAsync Gems/Player1 (2 times)")
		a.call("execute_luau", inWorld(`world:Client(player).Bot:MoveTo("Counter").reached`)).is("result", "true")
		a.call("execute_luau", inWorld("(pcall(expect(1).to.equal, 2))")).is("result", "false")
		a.refused("execute_luau", inWorld("world:AddPlayer('Noor')\nworld:Typo()"), "code:2:")
		a.refused("execute_luau", args{"context": "world", "code": "world:Step(5)", "timeout": 1}, "Timed out")

		// A thread that the code leaves behind goes on during other calls.
		a.call("execute_luau", inWorld(`task.spawn(function() world:Step(2) workspace:SetAttribute("Later", true) end)`))
		a.waitFor("workspace:GetAttribute('Later') and player:GetAttribute('Gems') == 5")
		a.call("bot_action", args{"action": "jump", "player": "Noor"})
		a.call("save_scenario", args{"name": "Rejoin"}).is("status", "pass").has("source", "world:FailDataStore")
		a.refused("execute_luau", inWorld("world:WaitUntil(function() return false end, 1)"), "code:1:", "still false")
		a.call("save_scenario", args{"name": "Never"}).is("status", "fail")
		a.call("playtest", args{"op": "stop"}).is("status", "pass")
	})
}

func TestAPlaytestOnAPhoneIsSavedWithItsDevice(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.call("playtest", args{"op": "play", "device": "phone"})
	a.call("bot_wait_for", args{"context": "client", "condition": "game:GetService('UserInputService').TouchEnabled"}).is("met", "true")
	a.call("save_scenario", args{"name": "Phone"}).is("status", "pass")
}

func TestTheWorldOutlivesItsFirstServer(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.call("playtest", args{"op": "play"})
	a.call("execute_luau", inWorld(`local second = world:StartServer()
		world.Server:Crash()
		world:AddPlayer("Noor", {Server = second})
		world:Step(1)
		return #world:Servers()`)).is("result", "1")
	a.call("bot_query_server", args{"code": "player.Name"}).is("result", "Noor", "server", "2")
	a.call("execute_luau", inWorld(`world:Client("Noor").LocalPlayer.Name`)).is("result", "Noor")
	a.call("save_scenario", args{"name": "Crash"}).is("status", "pass")
}

func TestWhatCodeChangesInEditIsInThePlaytest(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.call("run_code", args{"code": `local model = Instance.new("Model", workspace)
			local first, second = Instance.new("Part", model), Instance.new("Part", model)
			model.Name, model.PrimaryPart, second.Anchored, second.Position = "Statue", second, true, Vector3.new(9, 9, 9)
			local link = Instance.new("ObjectValue", model)
			link.Value = workspace.Dummy
			game.Lighting:SetAttribute("Night", true)`})
		a.call("run_code", args{"code": "workspace.Statue:AddTag('Art') workspace.Statue.PrimaryPart.Position += Vector3.one"})
		if a.studio == nil {
			a.call("run_code", args{"code": "workspace.Checkpoints.Camp.Position = Vector3.new(1, 2, 3) workspace:FindFirstChild('Counter', true):Destroy()"})
		}
		a.write("src/server/New.server.luau", "workspace:SetAttribute('New', true)")
		a.call("sync_to_studio", nil)
		a.call("playtest", args{"op": "play"})
		a.waitFor(`workspace:GetAttribute("New") and game.Lighting:GetAttribute("Night") and workspace.Statue:HasTag("Art")
			and workspace.Statue.PrimaryPart.Position == Vector3.one * 10 and workspace.Statue.Value.Value == workspace.Dummy`)
		if a.studio == nil {
			a.waitFor("workspace.Checkpoints.Camp.Position == Vector3.new(1, 2, 3) and not workspace:FindFirstChild('Counter', true)")
		}
	})
}

func TestScenariosPlayTheGameWhenTheTestProjectLacksIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "Scenarios"), 0o777))
	for file, text := range map[string]string{
		"default.project.json": `{"name": "game", "tree": {"$className": "DataModel", "ServerScriptService": {"Main": {"$path": "Main.server.luau"}}}}`,
		"test.project.json":    `{"name": "tests", "tree": {"$className": "DataModel", "ServerStorage": {"A.spec": {"$path": "A.spec.luau"}}}}`,
		"Main.server.luau":     "workspace:SetAttribute('Started', true)",
		"A.spec.luau":          "return function() it('is alone', function() expect(game.ServerScriptService:FindFirstChild('Main')).to.equal(nil) end) end",
		"Scenarios/Start.luau": "return function(world) world:Boot() assert(workspace:GetAttribute('Started')) end",
	} {
		check(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
	}
	newAgent(t, dir).call("run_specs", nil).is("status", "pass", "passed", "2")
}
