package worldapi_test

import (
	"fmt"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// streamedPlace has a radius of 200 studs, and at each of 0 and 1000 a floor and a few things. Settings are pairs of an enum and its item.
func streamedPlace(settings ...string) *tree.Instance {
	part := func(name string, x float32, children ...*tree.Instance) *tree.Instance {
		made := node("Part", name, children...)
		made.Properties = map[string]any{"Anchored": true, "CFrame": value.CFrameAt(value.Vector3{X: x, Y: -1}), "Size": value.Vector3{X: 100, Y: 2, Z: 100}}
		return made
	}
	model := func(name, mode string, children ...*tree.Instance) *tree.Instance {
		made := node("Model", name, children...)
		made.Properties = map[string]any{"ModelStreamingMode": member.EnumItem("ModelStreamingMode", mode)}
		return made
	}
	workspace := node("Workspace", "Workspace",
		part("Near", 0), part("Far", 1000, node("Folder", "Inside")),
		model("Loose", "Nonatomic", part("LooseFar", 1000), node("Folder", "Data")),
		model("Bridge", "Atomic", part("BridgeNear", 0), part("BridgeFar", 1000)),
		model("Castle", "Atomic", part("Tower", 1000)),
		model("Empty", "Atomic"),
		model("Sign", "Persistent", part("Post", 1000)),
		model("House", "PersistentPerPlayer", part("Door", 1000)),
	)
	workspace.Properties = map[string]any{"StreamingEnabled": true, "StreamingTargetRadius": int32(200)}
	for n := 0; n < len(settings); n += 2 {
		workspace.Properties[settings[n]] = member.EnumItem(settings[n], settings[n+1])
	}
	return node("DataModel", "Game", workspace, node("ReplicatedStorage", "ReplicatedStorage", node("RemoteEvent", "Ping")))
}

const streamingPrelude = `
local mina, client = world:AddPlayer("Mina")
local there = client.Eval("return workspace")
local function has(names, place)
	world:Step(0.1)
	local found = {}
	for name in string.gmatch(names, "%S+") do
		table.insert(found, if (place or there):FindFirstChild(name, true) then name else "-")
	end
	print(table.concat(found, " "))
end
local function go(x) world:SetPosition(mina, Vector3.new(x, 4, 0)) end
local function part(name, x, parent)
	local made = Instance.new("Part", parent or workspace)
	made.Name, made.Anchored, made.Position = name, true, Vector3.new(x, 20, 0)
	return made
end
go(0)
world:Step(0.5)
`

func TestStreamingIn(t *testing.T) {
	runClientCases(t, streamedPlace(), streamingPrelude, map[string]clientCase{
		"a join":      {`has("Near Far Inside Loose Data LooseFar BridgeFar Castle Empty Post House")`, "Near - - Loose Data - BridgeFar - Empty Post -"},
		"indexing":    {`print(world.Try(client.Eval, "return workspace.Far"))`, `false Far is not a valid member of Workspace "Workspace"`},
		"coming near": {`workspace.Far.Transparency = 0.5; go(1000); has("Near Far Inside LooseFar Tower Door"); print(there.Far.Transparency, mina.Character:GetPivot().Y > 0)`, "Near Far Inside LooseFar Tower Door|0.5 true"},
		"walking":     {`workspace.Near.Size = Vector3.new(400, 2, 100); part("Flag", 260); has("Flag"); client.Bot:MoveTo(Vector3.new(80, 3, 0)); has("Flag")`, "-|Flag"},
		"the bot walks to what it cannot see yet": {`workspace.Near.Size = Vector3.new(800, 2, 100); part("Flag", 300).Position = Vector3.new(300, 1, 0); has("Flag"); print(client.Bot:MoveTo("Flag").reached)`, "-|true"},
		"new parts":                 {`part("A", 10); part("B", 1000); part("C", 1000, workspace.Bridge); has("A B C")`, "A - C"},
		"moving parts":              {`local a, b = part("A", 10), part("B", 1000); has("A B"); a.Position, b.Position = b.Position, a.Position; has("A B")`, "A -|- B"},
		"out of Workspace and back": {`local far = workspace.Far; far.Parent = game.ReplicatedStorage; has("Inside", there.Parent); far.Parent = workspace; has("Far")`, "Inside|-"},
		"an assembly": {`local a, b = part("A", 10), part("B", 1000); local weld = Instance.new("WeldConstraint", a); weld.Part0, weld.Part1 = a, b
			workspace.Gravity, a.Anchored, b.Anchored = 0, false, false; has("A B")`, "A B"},
		"another player": {`local omar, other = world:AddPlayer("Omar"); world:Step(1); has("Head", there.Omar); world:SetPosition(omar, Vector3.new(1000, 4, 0))
			has("Head Humanoid", there.Omar); has("Far"); go(1000); has("Head", there.Omar); print(math.round(there.Omar.Head.Position.X))`, "Head|- Humanoid|-|Head|1000"},
		"references": {`local pointer = Instance.new("ObjectValue", game.ReplicatedStorage); pointer.Value = workspace.Far
			client.Find("Ping").OnClientEvent:Connect(print); game.ReplicatedStorage.Ping:FireClient(mina, workspace.Far, part("New", 10)); world:Step(0.1)
			print(client.Find("Value").Value); go(1000); world:Step(0.1); print(client.Find("Value").Value)`,
			"not streamed in: Workspace.Far has not reached the client, so value 1 arrives as nil|nil New|nil|Far"},
		"ReplicationFocus": {`mina.ReplicationFocus = workspace.Far; has("Far HumanoidRootPart")`, "Far HumanoidRootPart"},
		"a request":        {`part("Aside", 1150); mina:RequestStreamAroundAsync(Vector3.new(1000, 0, 0)); print(there.Far); has("Aside")`, "Far|-"},
		"a client's request": {`world:SetNetwork({ Latency = 0.5 }); print(client.Eval("player:RequestStreamAroundAsync(Vector3.new(1000, 0, 0), 0.1) return workspace:FindFirstChild('Far')"))
			print(client.Eval("player:RequestStreamAroundAsync(Vector3.new(1000, 0, 0)) return workspace.Far"))`, "nil|Far"},
		"a request for a player who leaves": {`task.spawn(function() mina:RequestStreamAroundAsync(Vector3.zero); print("returned") end); world:RemovePlayer(mina); world:Step(1)`, "returned"},
		"PersistentLoaded": {`workspace.PersistentLoaded:Connect(print); local _, other = world:AddPlayer("Omar")
			print(other.Eval("return workspace.PersistentLoaded:Wait() == player, workspace.Sign.Post")); world:Step(0.1)`, "true Post|Omar"},
	})
}

func TestStreamingOut(t *testing.T) {
	runClientCases(t, streamedPlace("StreamOutBehavior", "Opportunistic", "ModelStreamingBehavior", "Improved"), streamingPrelude, map[string]clientCase{
		"leaving": {`has("Loose Data"); go(1000); has("Near BridgeNear Loose Data Castle"); go(0); has("Near Far Loose Castle Post Empty")`,
			"- -|- BridgeNear Loose Data Castle|Near - - - Post Empty"},
		"the same instance returns": {`local near = there.Near; near.Destroying:Connect(print); go(1000); world:Step(0.1); print(near.Parent)
			workspace.Near.Transparency = 1; go(0); world:Step(0.1); print(there.Near == near, near.Transparency)`, "nil|true 1"},
		"more foci": {`mina:AddReplicationFocus(workspace.Far); has("Near Far"); mina:RemoveReplicationFocus(workspace.Far); has("Near Far")`, "Near Far|Near -"},
		"persistent players": {`local _, other = world:AddPlayer("Omar"); workspace.House:AddPersistentPlayer(mina); has("Door"); has("Door", other.Eval("return workspace"))
			print(workspace.House:GetPersistentPlayers()[1], there.House:GetPersistentPlayers()[1] == client.LocalPlayer); workspace.House:RemovePersistentPlayer(mina); has("Door")`, "Door|-|Mina true|-"},
		"a request ends": {`mina:RequestStreamAroundAsync(Vector3.new(1000, 0, 0)); has("Far"); world:Step(10); has("Far")`, "Far|-"},
	})
}

func TestStreamingIntegrity(t *testing.T) {
	const teleport = `part("Floor", -1000).Size = Vector3.new(50, 1, 50); world:SetNetwork({ Latency = 0.5 }); mina:GetPropertyChangedSignal("GameplayPaused"):Connect(function() print(mina.GameplayPaused) end)
		client.Eval("player.Character:PivotTo(CFrame.new(-1000, 24, 0))"); world:Step(1.8); print(client.Eval("return player.Character:GetPivot().Y > 20"))`
	for mode, want := range map[string]string{"PauseOutsideLoadedArea": "true|false|true", "MinimumRadiusPause": "true|false|true", "Disabled": "false"} {
		runClientCases(t, streamedPlace("StreamingIntegrityMode", mode), streamingPrelude, map[string]clientCase{mode: {teleport, want}})
	}
}

// Whatever the server does, the client has what is near, lacks what is far, and has it all in the right place.
func TestStreamingAfterRandomChanges(t *testing.T) {
	const body = `
		local random, all, at = Random.new(%d), {}, 0
		local function pick(list) return list[random:NextInteger(1, #list)] end
		local function spot() return Vector3.new(pick({ 0, 1000 }), 50, 0) end
		local function isAtomic(i) return i:IsA("Model") and i.ModelStreamingMode.Name == "Atomic" end
		local function anyNear(i)
			for _, child in i:GetChildren() do if anyNear(child) then return true end end
			return i:IsA("Part") and i.Position.X == at
		end
		local function expected(i, inAtomic)
			if inAtomic or not i:IsDescendantOf(workspace) or i:IsA("Folder") then return true end
			return anyNear(i) or i:IsA("Model") and (%t and not isAtomic(i) or not i:FindFirstChildWhichIsA("Part", true))
		end
		local function compare(parent, replica, inAtomic)
			for _, i in parent:GetChildren() do
				if not tonumber(i.Name) then continue end
				local found = replica:FindFirstChild(i.Name)
				assert((found ~= nil) == expected(i, inAtomic), i:GetFullName() .. (if found then " is there" else " is missing"))
				if found then
					assert(found:GetAttribute("N") == i:GetAttribute("N"), "stale")
					compare(i, found, inAtomic or isAtomic(i))
				end
			end
			for _, i in replica:GetChildren() do assert(parent:FindFirstChild(i.Name), i:GetFullName() .. " was left") end
		end
		for round = 1, 40 do
			for step = 1, 6 do
				local i, choice = all[1] and pick(all), random:NextInteger(1, 10)
				if not i or choice == 1 then
					i = Instance.new(pick({ "Part", "Part", "Model", "Folder" }))
					i.Name = #all
					table.insert(all, i)
					if i:IsA("Part") then i.Anchored, i.Position = true, spot() end
					i.Parent = workspace
				elseif choice <= 5 then
					local parent = pick({ workspace, game.ReplicatedStorage, game.ServerStorage, pick(all), pick(all), pick(all) })
					if parent ~= i and not parent:IsDescendantOf(i) then i.Parent = parent end
				elseif choice == 6 then
					at = spot().X
					go(at)
				elseif choice == 7 then
					world:Step()
				elseif i:IsA("Part") then
					i.Position = spot()
				elseif i:IsA("Model") then
					i.ModelStreamingMode = pick({ "Atomic", "Nonatomic" })
				end
				i:SetAttribute("N", round * 10 + step)
			end
			world:Step(0.15)
			compare(workspace, there)
			compare(game.ReplicatedStorage, there.Parent.ReplicatedStorage)
		end
		print("agreed")`
	for seed := range 20 {
		behavior := []string{"Legacy", "Improved"}[seed%2]
		on := streamedPlace("StreamOutBehavior", "Opportunistic", "ModelStreamingBehavior", behavior, "StreamingIntegrityMode", "PauseOutsideLoadedArea")
		link := fmt.Sprintf("world:SetNetwork({ Jitter = %g })\n", float64(seed%3)/50)
		if got := playWithBot(t, on, 1, streamingPrelude+link+fmt.Sprintf(body, seed, behavior == "Legacy")); got != "agreed" {
			t.Errorf("seed %d: %s", seed, got)
		}
	}
}
