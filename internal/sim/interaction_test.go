package sim_test

import (
	"fmt"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

func TestAPromptNeedsRangeSightAndAFullHold(t *testing.T) {
	withMina(t, []*tree.Instance{field(
		block("Part", "Chest", vec(20, 1, 0), vec(2, 2, 2), with(node("ProximityPrompt", "Open"), "HoldDuration", float32(1))),
		block("Part", "Screen", vec(20, 5, 4), vec(10, 10, 1)),
	)}, func(g *game) {
		g.server(`for _, event in { "PromptButtonHoldBegan", "PromptButtonHoldEnded", "Triggered", "TriggerEnded" } do
			workspace.Chest.Open[event]:Connect(function(player) print(event, player) end)
		end
		game:GetService("ProximityPromptService").PromptTriggered:Connect(print)`)
		hold := func(at value.Vector3, seconds float64) {
			g.SetPosition(g.ClientNamed("Mina"), at)
			g.frames(2)
			g.client("Mina", fmt.Sprintf(`local prompt = workspace.Chest.Open prompt:InputHoldBegin() task.wait(%g) prompt:InputHoldEnd()`, seconds))
			g.Step(seconds+0.1, 0)
		}
		hold(vec(0, 3, 0), 2)
		hold(vec(20, 3, 8), 2)
		g.expect()
		hold(vec(14, 3, 0), 0.9)
		g.expect("server: PromptButtonHoldBegan Mina", "server: PromptButtonHoldEnded Mina")
		hold(vec(14, 3, 0), 1)
		g.expect("server: PromptButtonHoldBegan Mina", "server: PromptButtonHoldEnded Mina", "server: Triggered Mina",
			"server: Open Mina", "server: TriggerEnded Mina")

		g.client("Mina", asMina+`workspace.Chest.Open.PromptHidden:Connect(function() print("hidden") end)
			workspace.Chest.Open:InputHoldBegin() humanoid:MoveTo(Vector3.zero)`)
		g.Step(2, 0)
		g.expect("server: PromptButtonHoldBegan Mina", "Mina: hidden", "server: PromptButtonHoldEnded Mina")
	})
}

func TestAFastFallTouchesAThinPart(t *testing.T) {
	withMina(t, []*tree.Instance{field(with(block("Part", "Net", vec(0, 50, 0), vec(20, 0.1, 20)), "CanCollide", false))}, func(g *game) {
		g.server(`local began, ended = 0, 0
			workspace.Net.Touched:Connect(function() began += 1 end)
			workspace.Net.TouchEnded:Connect(function() ended += 1 end)
			task.wait(8) print(began, ended)`)
		g.SetPosition(g.ClientNamed("Mina"), vec(0, 3000, 0))
		g.Step(8.1, 0)
		g.expect("server: 16 16")
		g.expectMinaAt("0 3 0")
	})
}

func TestClientsStandOnTheServersTerrain(t *testing.T) {
	eachMode(t, nil, func(g *game) {
		g.server(`workspace.Terrain:FillBlock(CFrame.new(0, 10, 0), Vector3.new(40, 20, 40), Enum.Material.Grass)`)
		g.join("Mina")
		g.frames(10)
		g.server(asMina + `where() print(humanoid.FloorMaterial.Name)
			workspace.Terrain:FillBlock(CFrame.new(0, 20, 0), Vector3.new(16, 16, 16), Enum.Material.Air)
			task.wait(1) where()`)
		g.Step(1.1, 0)
		g.expect("server: 0 23 0", "server: Grass", "server: 0 15 0")
	})
}

func TestSavedCollisionGroupsLetAPlayerThrough(t *testing.T) {
	saved := "\x01\x02" + "\x00\x04\xfd\xff\xff\xff\x07Default" + "\x01\x04\xfe\xff\xff\xff\x04Gate"
	gate := with(block("Part", "Gate", vec(5, 5, 0), vec(1, 10, 40)), "CollisionGroup", "Gate")
	withMina(t, []*tree.Instance{with(field(gate), "CollisionGroupData", saved)}, func(g *game) {
		g.client("Mina", asMina+`humanoid:MoveTo(Vector3.new(11, 0, 0))`)
		g.Step(1, 0)
		g.expectMinaAt("10 3 0")
	})
}

func TestKeysAndClicksReachTheWorld(t *testing.T) {
	withMina(t, []*tree.Instance{
		field(block("Part", "Lever", vec(4, 2, -16), vec(2, 2, 2), with(node("ClickDetector", "Click"), "MaxActivationDistance", float32(10)), node("ProximityPrompt", "Pull"))),
		container("StarterPack", with(node("Tool", "Wand"), "RequiresHandle", false)),
	}, func(g *game) {
		g.server(asMina + `workspace.Lever.Click.MouseClick:Connect(function(player) print("clicked by", player) end)
			workspace.Lever.Pull.Triggered:Connect(function(player) print("pulled by", player) end)
			mina.Backpack.Wand.Activated:Connect(function() print("waved") end)`)
		g.client("Mina", `local input = game:GetService("UserInputService"):CreateVirtualInput()
			local function hold(key, seconds) input:SendKey(true, key) task.wait(seconds) input:SendKey(false, key) task.wait(0.1) end
			local function click()
				local point = workspace.CurrentCamera:WorldToViewportPoint(workspace.Lever.Position)
				for _, down in { true, false } do input:SendMouseButton(Vector2.new(point.X, point.Y), Enum.UserInputType.MouseButton1, down) end
				task.wait(0.1)
				print(Players.LocalPlayer:GetMouse().Target)
			end
			workspace.CurrentCamera.CFrame = CFrame.Angles(-0.3, 0, 0)
			hold(Enum.KeyCode.W, 0.25)
			click()
			hold(Enum.KeyCode.W, 0.5)
			click()
			hold(Enum.KeyCode.E, 0)
			hold(Enum.KeyCode.One, 0)
			click()`)
		g.Step(3, 0)
		g.expect("Mina: Lever", "server: clicked by Mina", "Mina: Lever", "server: pulled by Mina", "server: waved", "Mina: Lever")
		g.expectMinaAt("0 3 -12")
	})
}
