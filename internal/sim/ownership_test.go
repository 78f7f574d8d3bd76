package sim_test

import (
	"slices"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func loosePart(name string, x, y, z float32) *tree.Instance {
	return with(block("Part", name, vec(x, y, z), vec(2, 2, 2)), "Anchored", false)
}

// withCrate starts code with a part at hand, and where, which prints a part's place to the nearest stud.
const withCrate = `local crate = workspace:FindFirstChild("Crate")
	local function where(part) local p = part.Position; print(math.round(p.X) + 0, math.round(p.Y) + 0, math.round(p.Z) + 0) end; `

// expectAgreement checks that every side has a part in the same place.
func (g *game) expectAgreement(part string) {
	g.t.Helper()
	code := "print(" + part + ".CFrame)"
	g.server(code)
	place := g.lines[0][len("server: "):]
	g.client("Mina", code)
	g.client("Omar", code)
	g.expect("server: "+place, "Mina: "+place, "Omar: "+place)
}

func TestTheNearestPlayerOwnsALoosePart(t *testing.T) {
	withMina(t, []*tree.Instance{field(loosePart("Crate", 50, 1, 0), loosePart("Far", -60, 1, 0))}, func(g *game) {
		g.server(asMina + withCrate + `print(crate:GetNetworkOwner()) root.CFrame = CFrame.new(45, 3, 0)
			print(crate:GetNetworkOwner(), crate:GetNetworkOwnershipAuto(), workspace.Far:GetNetworkOwner(), root:GetNetworkOwner())`)
		g.expect("server: nil", "server: Mina true nil Mina")
		g.frames(5)
		g.client("Omar", withCrate+`crate.AssemblyLinearVelocity = Vector3.new(0, 0, -30) workspace.Far:ApplyImpulse(Vector3.one * 500)`)
		g.Step(1, 0)
		g.server(withCrate + `where(crate) where(workspace.Far)`)
		g.expect("server: 50 1 0", "server: -60 1 0")
		g.client("Mina", withCrate+`crate.AssemblyLinearVelocity = Vector3.new(0, 0, 30)`)
		g.Step(2, 0)
		g.server(withCrate + `where(crate)`)
		g.expect("server: 50 1 8")
		g.expectAgreement("workspace.Crate")
		g.client("Mina", withCrate+`crate.CFrame = CFrame.new(55, 1, 0)`)
		g.Step(1, 0)
		g.client("Omar", withCrate+`where(crate)`)
		g.expect("Omar: 55 1 0")
	})
}

func TestTheOwnersSideMovesAPart(t *testing.T) {
	withMina(t, []*tree.Instance{field(loosePart("Crate", 80, 1, 0))}, func(g *game) {
		g.client("Mina", `local shelf = Instance.new("Part") shelf.Anchored = true shelf.Size = Vector3.new(9, 2, 9)
			shelf.Position = Vector3.new(80, 9, 0) shelf.Parent = workspace`)
		g.server(withCrate + `crate:SetNetworkOwner(Players.Mina) crate.Position = Vector3.new(80, 12, 0)`)
		g.Step(2, 0)
		g.server(withCrate + `where(crate) print(crate:GetNetworkOwner(), crate:GetNetworkOwnershipAuto())`)
		g.expect("server: 80 11 0", "server: Mina false")
		g.expectAgreement("workspace.Crate")

		g.server(withCrate + `crate.AssemblyLinearVelocity = Vector3.new(0, 60, 0) task.wait(0.2) print(crate.Position.Y > 15) crate.Anchored = true`)
		g.Step(1, 0)
		g.expect("server: true")
		g.expectAgreement("workspace.Crate")
		g.server(withCrate + `crate.Anchored = false print(crate:GetNetworkOwnershipAuto()) crate:SetNetworkOwner(Players.Mina)`)
		g.Step(2, 0)
		g.server(withCrate + `where(crate) Players.Mina:Kick("")`)
		g.Step(3, 0)
		g.lines = slices.DeleteFunc(g.lines, func(line string) bool { return line[:6] != "server" })
		g.server(withCrate + `where(crate) print(crate:GetNetworkOwner(), crate:GetNetworkOwnershipAuto())`)
		g.expect("server: true", "server: 80 11 0", "server: 80 1 0", "server: nil true")
	})
}

func TestTheServerHearsOfABounceOnAClient(t *testing.T) {
	withMina(t, []*tree.Instance{field(loosePart("Crate", 9, 20, 0), block("Part", "Wall", vec(60, 20, 0), vec(1, 30, 30)))}, func(g *game) {
		g.server(withCrate + `workspace.Wall.Touched:Connect(print) crate:SetNetworkOwner(Players.Mina)`)
		g.frames(3)
		g.client("Mina", withCrate+`crate.AssemblyLinearVelocity = Vector3.new(500, 0, 0)`)
		g.Step(0.5, 0)
		g.expect("server: Crate")
	})
}

func TestPartsOfDifferentOwnersCollide(t *testing.T) {
	withMina(t, []*tree.Instance{field(loosePart("Crate", 10, 1, 9), loosePart("Thrown", 45, 1, 9))}, func(g *game) {
		g.server(`workspace.Thrown.AssemblyLinearVelocity = Vector3.new(-80, 0, 0)`)
		g.Step(4, 0)
		g.server(withCrate + `print(crate.Position.X < 5, workspace:GetNumAwakeParts())`)
		g.expect("server: true 0")
		g.expectAgreement("workspace.Crate")
		g.expectAgreement("workspace.Thrown")
	})
}

func TestAPlayerPushesAPartWhoeverOwnsIt(t *testing.T) {
	for _, owner := range []string{"crate:SetNetworkOwnershipAuto()", "crate:SetNetworkOwner(nil)", "crate:SetNetworkOwner(Players.Omar)"} {
		withMina(t, []*tree.Instance{field(loosePart("Crate", 5, 1, 0))}, func(g *game) {
			g.server(withCrate + owner)
			g.client("Mina", asMina+`humanoid:MoveTo(Vector3.new(15, 0, 0))`)
			g.Step(3, 0)
			g.server(withCrate + `print(crate.Position.X > 14)`)
			g.expect("server: true")
		})
	}
}

func TestAPlayerIsKnockedBackFromEitherSide(t *testing.T) {
	const knock = asMina + `root:ApplyImpulse(Vector3.new(50, 50, 0) * root.AssemblyMass)`
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.client("Omar", knock)
		g.Step(1, 0)
		g.expectMinaAt("0 3 0")
		g.server(knock)
		g.Step(1, 0)
		g.expectMinaAt("9 3 0")
		g.client("Mina", knock)
		g.Step(1, 0)
		g.expectMinaAt("18 3 0")
	})
}

func TestAPlayerTumblesAndDiesOnEverySide(t *testing.T) {
	withMina(t, []*tree.Instance{field()}, func(g *game) {
		g.server(asMina + `humanoid.PlatformStand = true root.AssemblyLinearVelocity = Vector3.new(40, 20, 0)`)
		g.Step(4, 0)
		g.server(asMina + `print(root.Position.X > 10, root.Position.Y < 1.5)`)
		g.expect("server: true true")
		g.expectAgreement("workspace.Mina.Head")
		g.server(asMina + `humanoid.PlatformStand = false root.CFrame = CFrame.new(20, 3, 0)`)
		g.Step(1, 0)
		g.expectMinaAt("20 3 0")
		g.server(asMina + `humanoid.Health = 0 task.wait(3)
			for _, limb in character:GetChildren() do assert(not limb:IsA("BasePart") or math.abs(limb.Position.Y - 1) < 2.5, limb.Name) end
			print(character.Head.Position.Y < 4)`)
		g.Step(4, 0)
		g.expect("server: true")
	})
}

func TestASitterMovesWithTheSeatAndOwnsIt(t *testing.T) {
	sled := with(block("Seat", "Sled", vec(60, 0.5, 0), vec(8, 1, 8)), "Anchored", false)
	withMina(t, []*tree.Instance{field(sled)}, func(g *game) {
		g.server(asMina + `workspace.Sled:Sit(humanoid) print(workspace.Sled:GetNetworkOwner(), root.AssemblyRootPart)`)
		g.Step(1, 0)
		g.client("Mina", `workspace.Sled.AssemblyLinearVelocity = Vector3.new(0, 0, 50)`)
		g.Step(2, 0)
		g.server(asMina + `print(root.Position.Z > 15) humanoid.Sit = false`)
		g.expect("server: Mina Sled", "server: true")
		g.Step(1, 0)
		g.client("Mina", asMina+`humanoid:MoveTo(Vector3.new(40.5, 0, 21))`)
		g.Step(2, 0)
		g.expectAgreement("workspace.Mina.HumanoidRootPart")
		g.server(asMina + `print(root.Position.X < 42)`)
		g.expect("server: true")
	})
}

func TestPlayersWhoSpawnTogetherAllReachOnePoint(t *testing.T) {
	g := newGame(t, engine.Immediate, field())
	g.Boot()
	names := []string{"A", "B", "C", "D", "E", "F", "G", "H"}
	for _, name := range names {
		g.join(name)
	}
	g.frames(5)
	for _, name := range names {
		g.client(name, `local humanoid = Players.LocalPlayer.Character.Humanoid
			task.wait(Players.LocalPlayer.UserId % 8 / 5) humanoid:MoveTo(Vector3.new(20, 0, 0)) assert(humanoid.MoveToFinished:Wait())`)
	}
	g.Step(10, 0)
	g.expect()
}

func TestLoosePartsStayPutUntilThereIsGround(t *testing.T) {
	withMina(t, []*tree.Instance{container("Workspace", loosePart("Crate", 9, 30, 0))}, func(g *game) {
		g.Step(1, 0)
		if named := g.World.NotSimulated(); !slices.Equal(named, []string{engine.NoGround}) {
			t.Errorf("the world names %q", named)
		}
		g.server(withCrate + `where(crate) workspace.Terrain:FillBlock(CFrame.new(0, -2, 0), Vector3.new(64, 4, 64), Enum.Material.Grass)`)
		g.Step(4, 0)
		g.server(withCrate + `where(crate)`)
		g.expect("server: 9 30 0", "server: 9 1 0")
	})
}

func TestAPileInOneSpotIsLeftAndNamed(t *testing.T) {
	g := newGame(t, engine.Immediate, field())
	g.Boot()
	g.server(`for _ = 1, 1000 do Instance.new("Part", workspace) end task.wait() print(workspace:GetNumAwakeParts())`)
	g.frames(3)
	g.expect("server: 0")
	if named := g.World.NotSimulated(); !slices.Equal(named, []string{engine.PileOfParts}) {
		t.Errorf("the world names %q", named)
	}
}

func TestAPlaceAtRestHasNoWork(t *testing.T) {
	withMina(t, []*tree.Instance{field(loosePart("Crate", 9, 1, 0), loosePart("Dropped", 9, 4, 0), loosePart("Far", 80, 9, 0))}, func(g *game) {
		g.server(withCrate + `local rope = Instance.new("RopeConstraint") rope.Length = 9
			rope.Attachment0, rope.Attachment1 = Instance.new("Attachment", crate), Instance.new("Attachment", workspace.Dropped)
			rope.Parent = crate`)
		g.Step(5, 0)
		if g.World.Advance() {
			t.Error("the world still has work")
		}
		g.server(withCrate + `workspace.Gravity = -10 task.wait(2) print(crate.Position.Y > 15)`)
		g.Step(3, 0)
		g.expect("server: true")
	})
}
