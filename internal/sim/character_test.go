package sim_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

func vec(x, y, z float32) value.Vector3 { return value.Vector3{X: x, Y: y, Z: z} }

func block(class, name string, at, size value.Vector3, children ...*tree.Instance) *tree.Instance {
	return with(with(with(node(class, name, children...), "Anchored", true), "CFrame", value.CFrameAt(at)), "Size", size)
}

// field is a Workspace whose floor is at height 0.
func field(children ...*tree.Instance) *tree.Instance {
	return container("Workspace", append(children, block("Part", "Floor", vec(0, -1, 0), vec(200, 2, 200)))...)
}

// asMina starts code with Mina's character at hand, and where, which prints her place to the nearest stud.
const asMina = `local mina = Players.Mina; local character = mina.Character
	local humanoid, root = character.Humanoid, character.HumanoidRootPart
	local function where() local p = root.Position; print(math.round(p.X) + 0, math.round(p.Y) + 0, math.round(p.Z) + 0) end; `

// withMina runs a test once Mina and Omar stand in a place.
func withMina(t *testing.T, services []*tree.Instance, test func(*game)) {
	eachMode(t, services, func(g *game) {
		g.Boot()
		g.join("Mina")
		g.join("Omar")
		g.frames(5)
		test(g)
	})
}

func (g *game) expectMinaAt(place string) {
	g.t.Helper()
	g.server(asMina + "where()")
	g.client("Mina", asMina+"where()")
	g.client("Omar", asMina+"where()")
	g.expect("server: "+place, "Mina: "+place, "Omar: "+place)
}

func TestACharacterSpawnsDiesAndRespawns(t *testing.T) {
	eachMode(t, []*tree.Instance{
		field(with(block("SpawnLocation", "Start", vec(10, 0.5, 0), vec(6, 1, 6)), "Duration", int32(1))),
		container("StarterPack", node("Tool", "Torch")),
		container("StarterPlayer", container("StarterCharacterScripts", scriptOf("LocalScript", "Mine", `
			print("in", script.Parent:GetFullName(), game.Players.LocalPlayer.Character == script.Parent)
			script.Parent.Humanoid.Died:Connect(function() print("I died") end)`))),
		container("ServerScriptService", scriptOf("Script", "Main", `game.Players.PlayerAdded:Connect(function(player)
			player.CharacterAdded:Connect(function(character)
				print("added", character, player.Backpack:GetChildren()[1])
				character.Humanoid.Died:Connect(function() print("died") end)
			end)
			player.CharacterRemoving:Connect(function(character) print("removing", character) end)
		end)`)),
	}, func(g *game) {
		g.Boot()
		client := g.join("Mina")
		g.frames(2)
		g.server(asMina + `where() humanoid:TakeDamage(30) print(humanoid.Health)`)
		g.expect("server: added Mina Torch", "Mina: in Workspace.Mina true", "server: 10 4 0", "server: 100")

		g.Step(1, 0)
		g.server(asMina + `humanoid:TakeDamage(30) print(humanoid.Health) task.wait(2.5) print(humanoid.Health)`)
		g.Step(3, 0)
		g.expect("server: 70", "server: 72")

		g.server(asMina + `mina.Backpack.Torch:Destroy()
			local camp = workspace.Start:Clone() camp.Position = Vector3.new(-30, 0.5, 0) camp.Parent = workspace
			mina.RespawnLocation = camp
			humanoid.Health = -5`)
		g.Step(4.9, 0)
		g.expect("server: died", "Mina: I died")
		g.Step(0.2, 0)
		g.client("Mina", asMina+`where() print(humanoid.Health, #workspace:QueryDescendants("Humanoid"))`)
		g.expect("server: removing Mina", "server: added Mina Torch", "Mina: in Workspace.Mina true", "Mina: -30 4 0", "Mina: 100 1")

		g.RemovePlayer(client)
		g.server(`print(workspace:FindFirstChild("Mina"))`)
		g.expect("server: removing Mina", "server: nil")
	})
}

func TestAClientsMovesReachEverySide(t *testing.T) {
	withMina(t, []*tree.Instance{field(block("Part", "Pad", vec(20, 0.25, 0), vec(4, 0.5, 4)))}, func(g *game) {
		g.server(`local seen = {}
			workspace.Pad.Touched:Connect(function(part)
				if not seen[part.Parent] then seen[part.Parent] = true print("touched by", part.Parent) end
			end)`)
		g.client("Mina", asMina+`root.CFrame = CFrame.new(40, 3, 0)`)
		g.frames(3)
		g.expectMinaAt("40 3 0")
		g.client("Mina", asMina+`humanoid:MoveTo(Vector3.new(9.2, 0, 0)) print(humanoid.MoveToFinished:Wait())`)
		g.Step(2.5, 0)
		g.expect("server: touched by Mina", "Mina: true")
		g.expectMinaAt("10 3 0")

		g.client("Omar", asMina+`character:PivotTo(CFrame.new(0, 3, 50))`)
		g.frames(3)
		g.server(asMina + "where()")
		g.expect("server: 10 3 0")
	})
}

func TestTheServerMovesAPlayer(t *testing.T) {
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.server(asMina + `humanoid:MoveTo(Vector3.new(0, 0, 16.8)) print(humanoid.MoveToFinished:Wait())
			humanoid.Jump = true
			print(humanoid.StateChanged:Wait())`)
		g.Step(2, 0)
		g.expect("server: true", "server: Enum.HumanoidStateType.Running Enum.HumanoidStateType.Jumping")
		g.expectMinaAt("0 3 16")

		// Steps that are on their way do not take a teleport back.
		g.SetLatency(0.1)
		g.client("Mina", asMina+`game:GetService("RunService").RenderStepped:Connect(function() humanoid:Move(Vector3.xAxis) end)`)
		g.Step(0.5, 0)
		g.SetPosition(g.ClientNamed("Mina"), vec(0, 3, -60))
		g.server(asMina + `for _ = 1, 60 do task.wait() assert(root.Position.Z == -60) end print(root.Position.X > 5)`)
		g.Step(1.1, 0)
		g.expect("server: true")
	})
}

func TestAClientWalksInItsOwnWorld(t *testing.T) {
	withMina(t, []*tree.Instance{field(block("Part", "Door", vec(10, 5, 0), vec(1, 10, 40)))}, func(g *game) {
		g.server(`Players.Omar.Character.Humanoid:MoveTo(Vector3.new(20, 0, 0))`)
		g.client("Mina", asMina+`workspace.Door.CanCollide = false humanoid.WalkSpeed = 40 humanoid:MoveTo(Vector3.new(20.9, 0, 0))`)
		g.Step(1, 0)
		g.expectMinaAt("20 3 0")
		g.server(`print(math.round(Players.Omar.Character:GetPivot().X))`)
		g.expect("server: 9")
	})
}

func TestAPlayerFallsOutOfTheWorld(t *testing.T) {
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.server(asMina + `humanoid.Died:Wait() print("died") task.wait() print(root.Parent)`)
		g.SetPosition(g.ClientNamed("Mina"), vec(500, 3, 0))
		g.Step(8, 0)
		g.expect("server: died", "server: nil")
		g.expectMinaAt("0 3 0")
	})
}

func TestNothingFallsInAPlaceWithNoMap(t *testing.T) {
	withMina(t, []*tree.Instance{with(container("Players"), "CharacterAutoLoads", false)}, func(g *game) {
		g.server(`print(Players.Mina.Character)`)
		g.expect("server: nil")
		g.SetPosition(g.ClientNamed("Mina"), vec(5, 40, 6))
		g.Step(1, 0)
		g.server(`Instance.new("Part", workspace).Anchored = true`)
		g.Step(3, 0)
		g.expectMinaAt("5 40 6")
		if g.World.Advance() {
			t.Error("a character that stands still keeps frames running")
		}
	})
}

func TestToolsWorkFromAClient(t *testing.T) {
	tool := func(name string) *tree.Instance {
		return node("Tool", name, node("Part", "Handle"), scriptOf("Script", "Server", `local tool = script.Parent
			for _, event in { "Equipped", "Unequipped", "Activated", "Deactivated" } do
				tool[event]:Connect(function() print(tool, event) end)
			end`))
	}
	withMina(t, []*tree.Instance{field(), container("StarterPack", tool("Sword"), tool("Bow"))}, func(g *game) {
		g.client("Mina", asMina+`local sword, bow = mina.Backpack.Sword, mina.Backpack.Bow
			sword.Equipped:Connect(function() print("drawn") end)
			sword:Activate()
			humanoid:EquipTool(sword) sword:Activate() sword:Deactivate() humanoid:EquipTool(bow)`)
		g.frames(5)
		g.expect("Mina: drawn", "server: Sword Equipped", "server: Sword Activated", "server: Sword Deactivated",
			"server: Sword Unequipped", "server: Bow Equipped")

		g.client("Mina", asMina+`humanoid:MoveTo(Vector3.new(20, 0, 0))`)
		g.Step(2, 0)
		for _, name := range []string{"Mina", "Omar"} {
			g.client(name, asMina+`print(character.Bow.Handle.Position:FuzzyEq(root.CFrame * Vector3.new(1.5, 0.5, -1.5), 1e-3))`)
		}
		g.expect("Mina: true", "Omar: true")

		g.client("Omar", asMina+`mina.Backpack.Sword.Parent = Players.Omar.Character`)
		g.client("Mina", asMina+`character.Bow.Parent = workspace`)
		g.Step(2, 0)
		g.client("Omar", `Players.Omar.Character.Humanoid:MoveTo(workspace.Bow.Handle.Position)`)
		g.Step(2, 0)
		g.server(`print(Players.Omar.Character:FindFirstChildOfClass("Tool"), Players.Mina.Backpack.Sword)`)
		g.expect("server: Bow Unequipped", "server: Bow Equipped", "server: Bow Sword")
	})
}

func TestAPlayerSitsAndGetsUp(t *testing.T) {
	withMina(t, []*tree.Instance{field(block("Seat", "Bench", vec(10, 0.5, 0), vec(2, 1, 2)))}, func(g *game) {
		g.server(asMina + `humanoid.Seated:Connect(function(...) print(...) end)`)
		g.client("Mina", asMina+`humanoid:MoveTo(Vector3.new(20, 0, 0))`)
		g.Step(2, 0)
		g.client("Mina", asMina+`print(workspace.Bench.Occupant == humanoid, humanoid:GetState().Name)`)
		g.server(`workspace.Bench.CFrame += Vector3.new(0, 0.1, 30)`)
		g.frames(3)
		g.expect("server: true Bench", "Mina: true Seated")
		g.expectMinaAt("10 3 30")
		g.client("Mina", asMina+`game:GetService("RunService").PreSimulation:Wait() humanoid.Jump = true`)
		g.Step(1, 0)
		g.server(asMina + `print(workspace.Bench.Occupant, humanoid:GetState().Name)`)
		g.expect("server: false nil", "server: nil Running")
	})
}

func TestThePlayerModuleSwitchesAndReadsTheControls(t *testing.T) {
	const controls = `local module = Players.LocalPlayer.PlayerScripts:WaitForChild("PlayerModule")
		local controls = require(module):GetControls(); `
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.client("Mina", controls+`controls:Disable()
			game:GetService("UserInputService"):CreateVirtualInput():SendKey(true, Enum.KeyCode.W)
			task.wait(0.5)
			print(controls:GetMoveVector(), Players.Mina.Character.Humanoid.MoveDirection.Magnitude)
			controls:Enable()
			task.wait(0.5)
			print(require(module.ControlModule):GetMoveVector(), math.round(Players.Mina.Character.Humanoid.MoveDirection.Magnitude))`)
		g.Step(1.5, 0)
		g.expect("Mina: 0, 0, 0 0", "Mina: 0, 0, -1 1")

		g.client("Mina", controls+`pcall(function() controls.moveFunction = print end)`)
		if uses := g.World.TakeUnsupported(); len(uses) != 1 || !strings.Contains(uses[0].Message, "ControlModule.moveFunction") {
			g.t.Errorf("the unsupported uses are %v", uses)
		}
	})
}

func TestAnExplosionHitsPartsAndKillsTheUnshielded(t *testing.T) {
	const blast = `local blast = Instance.new("Explosion", workspace)
		blast.Position, blast.BlastRadius = Players.Mina.Character.Head.Position, 10
		local function report() print(Players.Mina.Character.Humanoid.Health, Players.Omar.Character.Humanoid.Health, blast.Parent) end; `
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.server(blast + `blast.DestroyJointRadiusPercent = 0
			blast.Hit:Connect(function(part, distance) if part == Players.Mina.Character.Head then print("hit at", distance) end end)
			task.delay(4, report)`)
		g.Step(5, 0)
		g.expect("server: hit at 0", "server: 100 100 nil")

		g.server(blast + `Instance.new("ForceField", Players.Omar.Character) task.delay(0.5, report)`)
		g.Step(1, 0)
		g.expect("server: 0 100 Workspace")
	})
}

func TestACharacterHasWhatGamesLookForInOne(t *testing.T) {
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.server(asMina + `humanoid.HeadScale.Value *= 2
			print(character.Head.face.ClassName, humanoid.HeadScale.Value, Players:GetHumanoidDescriptionFromUserId(mina.UserId))`)
		g.frames(2)
		g.expect("server: Decal 2 HumanoidDescription")
		if inert := g.World.NotSimulated(); !slices.Contains(inert, "the scaling of characters") {
			g.t.Errorf("not simulated: %v", inert)
		}
	})
}
