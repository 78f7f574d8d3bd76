package sim_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func TestTheServersChangesArriveInOrderInTheNextFrame(t *testing.T) {
	eachMode(t, []*tree.Instance{container("ReplicatedStorage", node("IntValue", "Score"), node("RemoteEvent", "Done"))}, func(g *game) {
		g.join("Mina")
		g.client("Mina", `shared.Score.Changed:Connect(function(n) print("score", n) end)
			shared.ChildAdded:Connect(function(child) print("added", child, #child:GetChildren()) end)
			shared.AttributeChanged:Connect(function(name) print("attribute", name) end)
			game.CollectionService:GetInstanceAddedSignal("Hot"):Connect(function(i) print("tagged", i) end)
			shared.Done.OnClientEvent:Connect(function(box) print("done", box == shared.Box) end)`)
		g.server(`shared.Score.Value = 1
			local model = Instance.new("Model"); Instance.new("Folder", model); model.Parent = shared; model.Name = "Box"
			shared:SetAttribute("Round", 2)
			shared.Score.Value = 2
			shared.Score:AddTag("Hot")
			shared.Done:FireAllClients(model)`)
		g.client("Mina", `print(shared.Score.Value)`)
		g.expect("Mina: 0")
		g.frames(1)
		g.expect("Mina: score 1", "Mina: added Box 1", "Mina: attribute Round", "Mina: score 2", "Mina: tagged Score", "Mina: done true")
	})
}

func TestLatencyDelaysAndKeepsOrder(t *testing.T) {
	playing(t, func(g *game) {
		g.client("Mina", `shared.AttributeChanged:Connect(print)`)
		g.SetLatency(0.5)
		g.server(`shared:SetAttribute("First", 1)`)
		g.SetLatency(0)
		g.server(`shared:SetAttribute("Second", 1)`)
		g.frames(29)
		g.expect()
		g.frames(1)
		g.expect("Mina: First", "Mina: Second")
	})
}

func TestAClientsChangesStayOnIt(t *testing.T) {
	playing(t, func(g *game) {
		const look = `print(shared.Score.Value, shared:FindFirstChild("Folder"), shared:FindFirstChild("Door"))`
		g.client("Mina", `shared.Score.Value = 5; Instance.new("Folder", shared); shared.Door:Destroy()`)
		g.frames(2)
		g.server(look)
		g.client("Theo", look)
		g.server(`shared.Score.Value = 7; shared.Door.Parent = workspace; Instance.new("Folder", workspace.Door)`)
		g.frames(1)
		g.client("Mina", look+`; print(workspace:FindFirstChild("Door"))`)
		g.expect("server: 0 nil Door", "Theo: 0 nil Door", "Mina: 7 Folder nil", "Mina: nil")
	}, container("ReplicatedStorage", node("IntValue", "Score"), node("Model", "Door")))
}

func TestServerOnlyContainersAreEmptyOnClients(t *testing.T) {
	playing(t, func(g *game) {
		const look = `print(#hidden:GetChildren(), shared.Link.Value, shared:FindFirstChild("Map"))`
		g.server(`shared.Link.Value = hidden.Map`)
		g.frames(1)
		g.client("Mina", look)
		g.server(`hidden.Map.Parent = shared`)
		g.frames(1)
		g.client("Mina", look+`; shared.Map.AncestryChanged:Connect(print)`)
		g.server(`shared.Map.Parent = hidden`)
		g.frames(1)
		g.expect("Mina: 0 nil nil", "Mina: 0 Map Map", "Mina: Map nil")
	}, container("ReplicatedStorage", node("ObjectValue", "Link")), container("ServerStorage", node("Model", "Map")))
}

const describeShared = `
	local function describe(i)
		local children = {}
		for _, child in i:GetChildren() do table.insert(children, describe(child)) end
		table.sort(children)
		local target = i:IsA("ObjectValue") and i.Value
		local link = if target and target:IsDescendantOf(shared) then target.Name else ""
		return string.format("%s=%s>%s%s(%s)", i.Name, tostring(i:GetAttribute("A")), link, if i:HasTag("T") then "#" else "", table.concat(children, " "))
	end
	print(describe(shared))`

func TestClientsEndUpWithWhatTheServerHas(t *testing.T) {
	const instances = 6
	edits := []string{
		"a.Parent = b", "a.Parent = b", "a.Parent = shared", "a.Parent = shared", "a.Parent = hidden", "a.Parent = nil",
		"a.Value = b", "a.Value = nil", `a.Name ..= "x"`, `a:SetAttribute("A", n)`, `a:SetAttribute("A", nil)`,
		`a:AddTag("T")`, `a:RemoveTag("T")`, "a:Destroy(); _G[n] = make()",
	}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := newGame(t, engine.Immediate, with(container("Players"), "CharacterAutoLoads", false))
		g.join("Early")
		g.server(fmt.Sprintf(`local made = 0
			function _G.make() made += 1; local i = Instance.new("ObjectValue"); i.Name = "v" .. made; return i end
			for n = 1, %d do _G[n] = _G.make() end`, instances))
		const steps = 40
		var history []string
		for step, joinAt := 0, random.IntN(steps); step < steps; step++ {
			edit := fmt.Sprintf("local n = %d; local a, b, make = _G[n], _G[%d], _G.make; pcall(function() %s end)",
				1+random.IntN(instances), 1+random.IntN(instances), edits[random.IntN(len(edits))])
			g.server(edit)
			history = append(history, edit)
			if step == joinAt {
				g.join("Late")
			}
			if random.IntN(4) == 0 {
				g.SetLatency(float64(random.IntN(3)) / 60)
				g.frames(1)
			}
		}
		g.frames(4)
		g.server(describeShared)
		want := g.lines[0][len("server"):]
		g.client("Early", describeShared)
		g.client("Late", describeShared)
		g.expect("server"+want, "Early"+want, "Late"+want)
		if t.Failed() {
			t.Fatalf("with seed %d, after %q", seed, history)
		}
	}
}

// BenchmarkReplication shows that a frame costs the same in a place of any size.
func BenchmarkReplication(b *testing.B) {
	for _, idle := range []int{500, 50_000} {
		b.Run(fmt.Sprint(idle), func(b *testing.B) {
			storage := container("ReplicatedStorage", node("IntValue", "Score"))
			for range idle {
				storage.Children = append(storage.Children, node("Folder", "Idle"))
			}
			g := newGame(b, engine.Immediate, storage, with(container("Players"), "CharacterAutoLoads", false))
			g.join("Mina")
			g.join("Theo")
			g.server(`game:GetService("RunService").Heartbeat:Connect(function()
				shared.Score.Value += 1
				Instance.new("Folder", workspace):Destroy()
			end)`)
			for b.Loop() {
				g.frames(1)
			}
		})
	}
}
