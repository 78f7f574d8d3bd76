package checks_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func TestErrorsAndStuckScripts(t *testing.T) {
	const join = `world:AddPlayer("Ana") world:AddPlayer("Ben") world:Step(1)`
	expectProblems(t, []game{
		{name: "one cause for two players", client: `error(game.Players.LocalPlayer.Name) -- error error`, steps: join},
		{
			name: "an error that the caller gets too", steps: join, client: `game.ReplicatedStorage.Ask:InvokeServer()`,
			server: `game.ReplicatedStorage.Ask.OnServerInvoke = function() return workspace.Absent end -- error error`,
		},
		{name: "an unsupported call", server: `game:GetService("AssetService"):CreatePlaceAsync("x", 1)`},
		{name: "a stuck server", server: `workspace:WaitForChild("Map") -- error stuck`, client: `workspace:WaitForChild("Boss")`, steps: join},
		{name: "a stuck client", client: `workspace:WaitForChild("Boss") -- error stuck`, steps: join},
		{name: "a thread of a client that waits", client: `task.spawn(function() workspace:WaitForChild("Pet") end) -- warning stuck`, steps: join},
		{name: "a wait that ends after the run", server: `task.wait(200) Instance.new("Part", workspace)`, client: `workspace:WaitForChild("Part")`, steps: join},
		{name: "a wait for a script that failed", server: `error("no") -- error error`, client: `workspace:WaitForChild("Part")`, steps: join},
	})
}

func TestTamperingLowersAnErrorAndExcusesARefusal(t *testing.T) {
	for handler, want := range map[string]string{
		`task.wait(1) return n + 1`:                                         "warning tampering",
		`assert(type(n) == "number")`:                                       "",
		`error("not a number")`:                                             "",
		`remote:FireClient(player, n)`:                                      "",
		`remote:FireAllClients(n)`:                                          "warning tampering",
		`workspace:SetAttribute("Price", 0 / 0)`:                            "error bad-number",
		`for i = 1, 999 do task.spawn(store.GetAsync, store, "k" .. i) end`: "",
	} {
		var got []string
		place := placeWith(`remote.OnServerEvent:Connect(function(player, n) `+handler+` end)`,
			`game.ReplicatedStorage.Remote.OnClientEvent:Connect(function(n) return n + 1 end)`)
		play(t, place, `world:Boot() world:AddPlayer("Ana") world:AddPlayer("Ben") world:Step(3)`, func(w *engine.World) {
			checks.Attach(w, func(p checks.Problem) { got = append(got, string(p.Severity)+" "+string(p.Kind)) })
			w.After(engine.TicksOf(1), func() {
				ana := w.Sides()[1]
				code := ana.NewContext(nil)
				send, _ := code.Load(`game.ReplicatedStorage.Remote:FireServer("junk")`, "Send")
				w.CausedBy(engine.Emit(ana, checks.Tampered{}), func() { code.Spawn(send) })
			})
		})
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\ngives %q, want %q", handler, got, want)
		}
	}
}

func TestAScenariosRulesAndChecks(t *testing.T) {
	place := placeWith(`task.spawn(error, "unrelated") for n = 1, 5 do task.wait(1) workspace:SetAttribute("N", if n == 5 then 0 / 0 else n) end`, "")
	const n = `workspace:GetAttribute("N")`
	for steps, want := range map[string]string{
		`world:Always("small", function() return ` + n + ` ~= 2 end) world:Boot() world:Step(3)`:         `The rule "small" was broken: it returned false`,
		`world:Always("small", function() assert(` + n + ` ~= 2, "two") end) world:Boot() world:Step(3)`: `The rule "small" was broken: Steps:1: two`,
		`world:Always("small", function() return ` + n + ` ~= 9 end) world:Boot() world:Step(3)`:         "",
		`world:Always("slow", function() task.wait() end) world:Step()`:                                  "cannot wait",
		`world:Sometimes("never", function() error("not yet") end) world:Step()`:                         "",
		`world:Check("bad-number") world:Boot() world:Step(9)`:                                           "was set to NaN",
		`world:Check("bad-number") world:Boot() world:Step(2)`:                                           "",
		`world:Check() world:Boot()`: "unrelated",
		`world:Check("always") world:Always("small", function() return false end) world:Boot() world:Step(1)`: "was broken",
		`world:Check("nan")`:         "a kind among error, tampering",
		`world:Boot() world:Check()`: "before world:Boot",
	} {
		got := ""
		if failure := play(t, place, steps, nil).Failure; failure != nil {
			got = failure.Message
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\nfails with %q, want %q", steps, got, want)
		}
	}

	goals := play(t, place, `world:Sometimes("two", function() return `+n+` == 2 end) world:Sometimes("nine", function() return `+n+` == 9 end)
		world:Boot() world:Step(4)`, nil).Goals
	if len(goals) != 2 || !goals[0].Met || goals[1].Met {
		t.Errorf("the goals are %+v", goals)
	}
}
