package sim_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// game is a game whose console is kept, with each line under its side's or its player's name.
type game struct {
	*sim.Game
	t     testing.TB
	lines []string
}

func node(class, name string, children ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Class: class, Name: name, Children: children}
}

func container(class string, children ...*tree.Instance) *tree.Instance {
	return node(class, class, children...)
}

func with(i *tree.Instance, property string, v any) *tree.Instance {
	if i.Properties == nil {
		i.Properties = map[string]any{}
	}
	i.Properties[property] = v
	return i
}

func scriptOf(class, name, source string) *tree.Instance {
	return with(node(class, name), "Source", source)
}

// eachMode runs a test with either signal behaviour.
func eachMode(t *testing.T, services []*tree.Instance, test func(*game)) {
	for _, mode := range []engine.SignalBehavior{engine.Immediate, engine.Deferred} {
		t.Run(string(mode), func(t *testing.T) { test(newGame(t, mode, services...)) })
	}
}

func newGame(t testing.TB, mode engine.SignalBehavior, services ...*tree.Instance) *game {
	g := &game{t: t}
	w := sim.NewWorld(engine.Options{Signals: mode, Log: func(line engine.Log) { g.keep(string(line.Level), line) }})
	g.Game = sim.NewGame(w, node("DataModel", "Game", services...))
	g.Network.OnNote = func(line engine.Log) {
		line.Message += " at " + strings.Fields(line.Frames.String())[0]
		g.keep("note", line)
	}
	return g
}

func (g *game) keep(level string, line engine.Log) {
	who := line.Player
	if who == "" {
		who = string(line.Side)
	}
	if level != "print" {
		who += " " + level
	}
	g.lines = append(g.lines, fmt.Sprintf("%s: %s", who, line.Message))
}

func (g *game) join(name string) *network.Client {
	g.t.Helper()
	client, err := g.AddPlayer(sim.Identity{Name: name})
	if err != nil {
		g.t.Fatal(err)
	}
	return client
}

const prelude = `local Players, shared, hidden = game.Players, game.ReplicatedStorage, game.ServerStorage; `

func (g *game) run(side *engine.Side, code string) {
	g.t.Helper()
	context := side.NewContext(nil)
	body, err := context.Load(prelude+code, "test")
	if err != nil {
		g.t.Fatal(err)
	}
	context.Spawn(body)
	g.World.Drain()
}

func (g *game) server(code string) { g.t.Helper(); g.run(g.Server, code) }

func (g *game) client(name, code string) { g.t.Helper(); g.run(g.ClientNamed(name).Side, code) }

func (g *game) frames(count int) { g.Step(float64(count)/60, 0) }

// expect checks the lines since it was last called.
func (g *game) expect(lines ...string) {
	g.t.Helper()
	if diff := cmp.Diff(lines, g.lines); diff != "" {
		g.t.Errorf("console (-want +got):\n%s", diff)
	}
	g.lines = nil
}

func TestAClientLoadsInRobloxsOrder(t *testing.T) {
	eachMode(t, []*tree.Instance{
		container("ReplicatedFirst", scriptOf("LocalScript", "Loading", `
			print("first", game:IsLoaded(), game.ReplicatedStorage:FindFirstChild("Assets"), game.Players.LocalPlayer)
			game.Loaded:Wait()
			print("loaded", game:IsLoaded(), game.ReplicatedStorage.Assets)`)),
		container("ReplicatedStorage", node("Folder", "Assets")),
		container("ServerScriptService", scriptOf("Script", "Main", `
			game.Players.PlayerAdded:Connect(function(player) print("added", player, player.UserId) end)`)),
		container("StarterPlayer", container("StarterPlayerScripts", scriptOf("LocalScript", "Hud", `
			print(script:GetFullName(), #game.ServerScriptService:GetChildren(), #game.StarterPlayer:GetChildren())`))),
	}, func(g *game) {
		g.Boot()
		g.join("Mina")
		g.expect("server: added Mina 1001", "Mina: first false nil Mina", "Mina: loaded true Assets",
			"Mina: Players.Mina.PlayerScripts.Hud 0 2")
		g.server(`print(Players.Mina:FindFirstChild("PlayerScripts"), Players.LocalPlayer)`)
		g.expect("server: nil nil")
	})
}

// playing is eachMode in an empty place that has booted, with Mina and Theo in it.
func playing(t *testing.T, test func(*game), services ...*tree.Instance) {
	eachMode(t, services, func(g *game) {
		g.Boot()
		g.join("Mina")
		g.join("Theo")
		g.frames(2)
		test(g)
	})
}

func TestEachSideHasItsOwnModulesAndGlobals(t *testing.T) {
	playing(t, func(g *game) {
		const count = `local counter = require(shared.Counter); counter.n += 1; _G.n = (_G.n or 0) + 1; print(counter.n, _G.n)`
		g.server(count)
		g.server(count)
		g.client("Mina", count)
		g.client("Theo", count)
		g.expect("server: 1 1", "server: 2 2", "Mina: 1 1", "Theo: 1 1")
	}, container("ReplicatedStorage", scriptOf("ModuleScript", "Counter", `return { n = 0 }`)))
}

func TestRunContextDecidesWhereAScriptRuns(t *testing.T) {
	says := func(class, context string) *tree.Instance {
		script := scriptOf(class, class+context, `print(script:GetFullName())`)
		if context != "" {
			with(script, "RunContext", value.EnumItem{Enum: "RunContext", Name: context})
		}
		return script
	}
	eachMode(t, []*tree.Instance{
		container("Workspace", says("Script", ""), says("LocalScript", "")),
		container("ReplicatedStorage", says("Script", ""), says("Script", "Server"), says("Script", "Client"), says("LocalScript", "")),
		container("ServerScriptService", says("Script", "Client"), with(says("Script", ""), "Disabled", true)),
		container("StarterPlayer", container("StarterPlayerScripts", says("Script", "Client"), says("Script", ""))),
	}, func(g *game) {
		g.join("Mina")
		g.expect()
		g.Boot()
		slices.Sort(g.lines)
		g.expect("Mina: Players.Mina.PlayerScripts.ScriptClient", "Mina: ReplicatedStorage.ScriptClient",
			"Mina: StarterPlayer.StarterPlayerScripts.ScriptClient",
			"server: ReplicatedStorage.ScriptServer", "server: Workspace.Script")
	})
}

func TestASpawnRefillsBackpackAndPlayerGui(t *testing.T) {
	eachMode(t, []*tree.Instance{
		with(container("Players"), "CharacterAutoLoads", false),
		container("StarterPack", node("Tool", "Sword", scriptOf("Script", "Hit", `print("hit")`), scriptOf("LocalScript", "Swing", `print("swing")`))),
		container("StarterGui",
			node("ScreenGui", "Hud", scriptOf("LocalScript", "Show", `print(script:GetFullName())`)),
			with(node("ScreenGui", "Menu", scriptOf("LocalScript", "Show", `print(script:GetFullName())`)), "ResetOnSpawn", false)),
	}, func(g *game) {
		g.Boot()
		mina := g.join("Mina")
		g.join("Theo")
		g.frames(2)
		g.expect()

		players.RefillPlayer(mina.Player)
		g.frames(1)
		g.expect("server: hit", "Mina: swing", "Mina: Players.Mina.PlayerGui.Hud.Show", "Mina: Players.Mina.PlayerGui.Menu.Show")
		g.client("Theo", `print(Players.Mina:FindFirstChild("PlayerGui"))`)
		g.expect("Theo: nil")

		g.client("Mina", `Instance.new("ScreenGui", Players.Mina.PlayerGui)`)
		players.RefillPlayer(mina.Player)
		g.frames(1)
		g.client("Mina", `print(#Players.Mina.PlayerGui:GetChildren(), #Players.Mina.Backpack:GetChildren())`)
		g.expect("server: hit", "Mina: swing", "Mina: Players.Mina.PlayerGui.Hud.Show", "Mina: 2 1")
	})
}

func TestPlayersLeaveAndRejoin(t *testing.T) {
	playing(t, func(g *game) {
		const watch = `Players.PlayerAdded:Connect(function(p) print("added", p, p.UserId) end)
			Players.PlayerRemoving:Connect(function(p) print("removing", p) end)`
		g.server(watch + `; _G.first = Players.Mina`)
		g.client("Theo", watch)
		g.client("Mina", watch+`; shared:SetAttribute("Local", true); task.delay(0.1, print, "still running")`)

		g.RemovePlayer(g.ClientNamed("Mina"))
		g.frames(30)
		g.client("Theo", `print(#Players:GetPlayers())`)
		g.expect("server: removing Mina", "Mina: removing Mina", "Theo: removing Mina", "Theo: 1")

		if _, err := g.AddPlayer(sim.Identity{Name: "Mina", UserID: 1001}); err != nil {
			t.Fatal(err)
		}
		g.join("Ada")
		g.frames(1)
		g.server(`print(Players.Mina == _G.first, _G.first.Parent)`)
		g.client("Mina", `print(shared:GetAttribute("Local"))`)
		g.expect("server: added Mina 1001", "server: added Ada 1003", "Theo: added Mina 1001", "Theo: added Ada 1003",
			"server: false nil", "Mina: nil")

		for _, taken := range []sim.Identity{{Name: "Mina"}, {Name: "Other", UserID: 1002}, {}} {
			if _, err := g.AddPlayer(taken); err == nil {
				t.Errorf("%+v could join", taken)
			}
		}
	})
}

func TestAKickedPlayerLeavesInTheNextFrame(t *testing.T) {
	playing(t, func(g *game) {
		g.client("Theo", `print(pcall(Players.Mina.Kick, Players.Mina))`)
		g.server(`Players.PlayerRemoving:Connect(print); Players.Mina:Kick("rude"); print(#Players:GetPlayers())`)
		g.frames(1)
		g.expect("Theo: false Cannot kick a non-local Player from a LocalScript", "Mina warn: You have been kicked from the game: rude",
			"server: 2", "server: Mina Enum.PlayerExitReason.CreatorKick")
	})
}

func TestShutdownRunsBindToCloseSideBySideForThirtySeconds(t *testing.T) {
	playing(t, func(g *game) {
		g.server(`local began = time()
			Players.PlayerRemoving:Connect(function(p) print("removing", p) end)
			for _, seconds in { 20, 10, 40 } do
				game:BindToClose(function(reason) task.wait(seconds); print(reason.Name, math.round(time() - began)) end)
			end
			game:BindToClose(function() error("no save", 0) end)`)
		g.Shutdown()
		g.expect("server error: no save", "server: removing Mina", "server: removing Theo",
			"server: DeveloperShutdown 10", "server: DeveloperShutdown 20",
			"server warn: This BindToClose callback had not returned after 30 seconds, so the server closed without it.")
		if _, err := g.AddPlayer(sim.Identity{Name: "Late"}); err == nil {
			t.Error("a player joined a server that has closed")
		}
	})
}
