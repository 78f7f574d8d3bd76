package sim_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Omar's client puts off Mina's steps while nothing looks at her. Each way of looking must find her where she is.
func TestAnotherPlayersWalkShowsHoweverItIsRead(t *testing.T) {
	for name, look := range map[string]struct{ code, want string }{
		"root":      {`print(root.Position.X > 20)`, "true"},
		"limb":      {`print(character.Head.Position.X > 20)`, "true"},
		"clone":     {`print(root:Clone().Position.X > 20)`, "true"},
		"direction": {`print(math.round(humanoid.MoveDirection.X))`, "1"},
		"velocity":  {`print(math.round(character.Head.AssemblyLinearVelocity.X))`, "16"},
		"ray":       {`print(workspace:Raycast(Vector3.new(80, 3, 0), Vector3.new(-60, 0, 0)).Instance.Parent)`, "Mina"},
		"overlap":   {`print(workspace:GetPartBoundsInRadius(Vector3.new(30, 12, 0), 10)[1].Parent)`, "Mina"},
		"removed":   {`character.Parent = nil print(root.Position.X > 20)`, "true"},
	} {
		t.Run(name, func(t *testing.T) {
			withMina(t, []*tree.Instance{field()}, func(g *game) {
				g.client("Mina", asMina+`character:PivotTo(CFrame.new(-2, 3, 0)) humanoid:MoveTo(Vector3.new(90, 0, 0))`)
				g.client("Omar", asMina+`task.wait(2) `+look.code)
				g.Step(2.1, 0)
				g.expect("Omar: " + look.want)
			})
		})
	}
}

func TestAnotherPlayersWalkFiresEventsConnectedMidway(t *testing.T) {
	withMina(t, []*tree.Instance{field(with(block("Part", "Gate", vec(40, 3, 0), vec(1, 1, 9)), "CanCollide", false))}, func(g *game) {
		g.client("Mina", asMina+`character:PivotTo(CFrame.new(0, 3, 0)) humanoid:MoveTo(Vector3.new(70, 0, 0))`)
		g.client("Omar", asMina+`task.wait(1)
			humanoid.Running:Connect(function(speed) if speed == 0 then print("stopped") end end)
			print(workspace.Gate.Touched:Wait().Parent, math.round(root.Position.X / 10))`)
		g.Step(6, 0)
		g.expect("Omar: Mina 4", "Omar: stopped")
	})
}

func TestALimbThatChangesWhileWalkingIsStillFound(t *testing.T) {
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.server(asMina + `character:PivotTo(CFrame.new(0, 3, 0)) task.wait(0.2) humanoid:MoveTo(Vector3.new(40, 0, 0))`)
		g.client("Omar", asMina+`task.wait(1) character.Head.CanTouch = false
			task.wait(0.5) Players.LocalPlayer.Character.Humanoid:MoveTo(Vector3.new(0, 0, 30))
			task.wait(3)
			for _, part in character:QueryDescendants("BasePart") do
				assert(table.find(workspace:GetPartBoundsInRadius(part.Position, 0.1), part), part.Name)
			end
			print("all found")`)
		g.Step(5, 0)
		g.expect("Omar: all found")
	})
}

func TestAWalkersPartsBlockOnceItsHumanoidIsGone(t *testing.T) {
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.server(`local function rig(x)
				local model = Players:CreateHumanoidModelFromUserId(1)
				model:PivotTo(CFrame.new(x, 3, 50))
				model.Parent = workspace
				return model
			end
			local statue, walker = rig(10), rig(0)
			statue.Humanoid:MoveTo(Vector3.new(20, 0, 50))
			task.wait(1)
			statue.Humanoid:Destroy()
			statue.UpperTorso.CanCollide = true
			statue.UpperTorso.Size = Vector3.new(9, 20, 9)
			walker.Humanoid:MoveTo(Vector3.new(40, 0, 50))
			print(walker.Humanoid.MoveToFinished:Wait())`)
		g.Step(10, 0)
		g.expect("server: false")
	})
}
