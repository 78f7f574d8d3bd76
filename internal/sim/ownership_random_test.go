package sim_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Each may use the parts a and b, a player, and the points near and far.
var (
	serverMoves = []string{
		`a.AssemblyLinearVelocity = near * 3`, `a.CFrame = CFrame.new(near)`, `a.Position = far`, `a.Size = Vector3.one + near:Abs() / 9`,
		`a.Anchored = not a.Anchored`, `a:ApplyAngularImpulse(near * 9)`, `a:BreakJoints()`, `a.Parent = nil task.wait(0.1) a.Parent = workspace`,
		`local weld = Instance.new("WeldConstraint") weld.Part0, weld.Part1, weld.Parent = a, b, a`,
		`if a:CanSetNetworkOwnership() then a:SetNetworkOwner(player) end`,
		`if a:CanSetNetworkOwnership() then a:SetNetworkOwner(nil) end`,
		`if a:CanSetNetworkOwnership() then a:SetNetworkOwnershipAuto() end`,
		`player.Character:PivotTo(CFrame.new(far))`, `player.Character.Humanoid:MoveTo(a.Position)`,
	}
	clientMoves = []string{`a.AssemblyLinearVelocity = near * 3`, `a:ApplyImpulse(near * 20)`}
)

// Whatever scripts do to loose parts and their owners, all sides end with them at rest in the same places.
func TestAllSidesAgreeOnWherePartsComeToRest(t *testing.T) {
	// The larger seeds reach hand-overs that cross a change of joints or of parent.
	for _, seed := range []uint64{0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 16, 41, 73, 75, 101, 190} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { playWithLooseParts(t, seed) })
	}
}

func playWithLooseParts(t *testing.T, seed uint64) {
	const count = 6
	random := rand.New(rand.NewPCG(seed, 0))
	place := container("Workspace", block("Part", "Floor", vec(0, -5, 0), vec(2000, 10, 2000)))
	for n := range count {
		place.Children = append(place.Children, loosePart(fmt.Sprint("P", n), float32(4+3*n), 1, 0))
	}
	g := newGame(t, engine.Immediate, place)
	g.Boot()
	names := []string{"Mina", "Omar"}
	for _, name := range names {
		g.join(name)
	}
	g.World.Decider.(*engine.Conditions).Link = engine.Link{Latency: engine.Ticks(seed%3) * 3 * engine.Frame, Jitter: engine.Ticks(seed%2) * 2 * engine.Frame}
	g.frames(20)
	var played []string
	for range 25 {
		name := names[random.IntN(2)]
		code := fmt.Sprintf(`local a, b, player = workspace:FindFirstChild("P%d"), workspace:FindFirstChild("P%d"), Players.%s
				local near = Vector3.new(%d, 9, %d) local far = near * Vector3.new(4, 1, 4) if not (a and b) then return end `,
			random.IntN(count), random.IntN(count), name, random.IntN(30)-15, random.IntN(30)-15)
		if random.IntN(4) == 0 {
			code += clientMoves[random.IntN(len(clientMoves))]
			g.client(name, strings.Replace(code, "(a and b)", "(a and b) or a:IsGrounded()", 1))
		} else {
			code += serverMoves[random.IntN(len(serverMoves))]
			g.server(code)
		}
		played = append(played, code)
		g.frames(random.IntN(12))
	}
	g.Step(1, 0)
	g.server(`for _, part in workspace:GetChildren() do if part.Name:match("^P%d") then part:BreakJoints() part.Anchored = false end end`)
	g.Step(20, 0)
	g.server(`assert(workspace:GetNumAwakeParts() == 0, "a part is awake")`)
	g.expect()
	for n := range count {
		if g.Server.Service("Workspace").Child(fmt.Sprint("P", n)) == nil {
			continue // a weld has put it under the floor
		}
		positionOn := func(side *engine.Side) value.Vector3 {
			return engine.Get[value.CFrame](side.Service("Workspace").Child(fmt.Sprint("P", n)), "CFrame").Position
		}
		want := positionOn(g.Server)
		if want.Y > 8 {
			t.Errorf("P%d hangs in the air at %v", n, want)
		}
		for _, name := range names {
			if got := positionOn(g.ClientNamed(name).Side); got.Sub(want).Magnitude() > 0.01 {
				t.Errorf("%s has P%d at %v, and the server at %v", name, n, got, want)
			}
		}
	}
	if t.Failed() {
		t.Logf("played:\n%s", strings.Join(played, "\n"))
	}
}
