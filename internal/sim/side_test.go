package sim_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// output runs code on a side, and returns what it printed, without the side's name.
func (g *game) output(side *engine.Side, code string) string {
	g.t.Helper()
	g.lines = nil
	g.run(side, code)
	_, text, _ := strings.Cut(strings.Join(g.lines, "\n"), ": ")
	g.lines = nil
	return text
}

func TestEachSideAndPurposeHasItsOwnRandomNumbers(t *testing.T) {
	draws := []string{
		`math.random()`, `Random.new():NextNumber()`, `BrickColor.random().Name .. BrickColor.random().Name`, `game.HttpService:GenerateGUID()`,
	}
	for n, draw := range draws {
		code := "print(" + draw + ")"
		alone := newGame(t, engine.Immediate)
		onServer, onClient := alone.output(alone.Server, code), alone.output(alone.join("Mina").Side, code)

		busy := newGame(t, engine.Immediate)
		other := busy.output(busy.join("Theo").Side, "math.randomseed(1) "+code)
		mina := busy.join("Mina")
		otherDraws := "print(" + strings.Join(slices.Delete(slices.Clone(draws), n, n+1), ", ") + ")"
		busy.run(busy.Server, otherDraws)
		busy.run(mina.Side, otherDraws)
		if server, client := busy.output(busy.Server, code), busy.output(mina.Side, code); server != onServer || client != onClient {
			t.Errorf("%s: other draws changed %s and %s to %s and %s", draw, onServer, onClient, server, client)
		}

		busy.RemovePlayer(mina)
		rejoined := busy.output(busy.join("Mina").Side, code)
		reseeded := newGame(t, engine.Immediate)
		reseeded.World.Options.Seed = 1
		all := []string{onServer, onClient, other, rejoined, reseeded.output(reseeded.Server, code)}
		if len(slices.Compact(slices.Sorted(slices.Values(all)))) != len(all) {
			t.Errorf("%s repeats between sides or seeds: %q", draw, all)
		}
	}
}

func TestAClientsClocksCountFromItsJoin(t *testing.T) {
	const clocks = `local _, uptime = wait(2)
		print(time() // 1, workspace.DistributedGameTime // 1, elapsedTime() // 1, uptime // 1,
			game:GetService("RunService").Stepped:Wait() // 1, workspace:GetServerTimeNow() // 1 % 1000, os.time() % 1000)`
	for mode, clientTime := range map[string]int{"Automatic": 2, "Server": 102} {
		g := newGame(t, engine.Immediate, with(container("Workspace"), "AuthorityMode", value.EnumItem{Enum: "AuthorityMode", Name: mode}))
		g.Step(100, 0)
		g.join("Mina")
		g.server(clocks)
		g.client("Mina", clocks)
		g.Step(3, 0)
		g.expect("server: 102 102 102 102 102 702 702", fmt.Sprintf("Mina: %d 2 2 2 2 702 702", clientTime))
	}
}

func TestAClientHasItsServersPlaceAndJobID(t *testing.T) {
	const code = `print(game.PlaceId, game.GameId, game.JobId)`
	first := newGame(t, engine.Immediate)
	first.SetStudio(false)
	second := &game{Game: sim.NewGame(first.World, node("DataModel", "Game")), t: t}
	*second.Server.Place = engine.Place{ID: 7, GameID: 9}

	one, two := first.output(first.Server, code), first.output(second.Server, code)
	if !strings.HasPrefix(one, "0 0 ") || !strings.HasPrefix(two, "7 9 ") || len(two) != 40 || one[4:] == two[4:] {
		t.Errorf("the servers are %q and %q", one, two)
	}
	mina := second.join("Mina").Side
	if got := first.output(mina, code); got != two {
		t.Errorf("the client is in %q, and its server in %q", got, two)
	}
	if want := (engine.SideID{Role: engine.Client, ServerNumber: 2, Player: "Mina", JoinNumber: 1}); mina.SideID != want {
		t.Errorf("the client is %+v", mina.SideID)
	}
}
