package worldapi_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
)

func node(class, name string, children ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Class: class, Name: name, Children: children}
}

func code(class, name, source string) *tree.Instance {
	return &tree.Instance{Class: class, Name: name, Properties: map[string]any{"Source": source}}
}

var place = node("DataModel", "Game",
	node("ReplicatedStorage", "ReplicatedStorage",
		node("RemoteEvent", "Ping"), node("RemoteFunction", "Ask"),
		node("Folder", "A", node("Folder", "Counterpart")), node("Folder", "B", node("Folder", "Counterpart")),
		code("ModuleScript", "Odd.name", `return "odd"`),
		code("ModuleScript", "Side", `return {
			say = function() print("server:", game:GetService("RunService"):IsServer()) end,
			make = function() local f = Instance.new("Folder"); f.Name = "Local"; f.Parent = workspace end,
			tick = function() task.spawn(function() while true do task.wait(1); print("tick") end end) end,
		}`)),
	node("ServerScriptService", "ServerScriptService",
		code("Script", "One", `print("one")`),
		code("Script", "Answer", `game.ReplicatedStorage.Ask.OnServerInvoke = function(player, n) return n + player.UserId end
			game:BindToClose(function() task.wait(2); print("closed") end)`)),
	node("StarterGui", "StarterGui", node("ScreenGui", "Hud", node("Frame", "Panel"))),
)

func play(ctx context.Context, body string, timeout time.Duration) (string, worldapi.Outcome, error) {
	var lines []string
	hear := func(line engine.Log) {
		lines = append(lines, fmt.Sprintf("[%s%s] %s", line.Side, line.Player, line.Message))
	}
	outcome, err := worldapi.Play(ctx, worldapi.Script{
		Place: place, Source: "return function(world) " + body + "\nend", Chunk: "S", Timeout: timeout,
		Say: func(line engine.Log) { lines = append(lines, line.Message) }, Note: hear, Options: engine.Options{Log: hear},
	})
	if outcome.Failure != nil {
		lines = append(lines, "FAILED "+outcome.Failure.Message)
	}
	return strings.Join(lines, "|"), outcome, err
}

func TestWorld(t *testing.T) {
	const mina = `local mina, client = world:AddPlayer("Mina"); `
	const shop = `local m, seen = game:GetService("MarketplaceService"), false
		m.ProcessReceipt = function(r) task.wait(1); print(r.ProductId); local was = seen; seen = true; return if was then Enum.ProductPurchaseDecision.PurchaseGranted else nil end; `
	for name, c := range map[string]struct{ body, want string }{
		"one script":     {`world:RunScript("One")`, "[server] one"},
		"dot or colon":   {`world:Log(1); world.Log(2); world.Step(1); world.Log(world.Server:Require("Odd.name"))`, "1|2|odd"},
		"ids":            {mina + `world:RemovePlayer("Mina"); world.Log(mina.UserId, world:AddPlayer("Omar", {DisplayName = "O"}).UserId, world:Client(1002).LocalPlayer.DisplayName)`, "1001 1002 O"},
		"gone":           {mina + `world:RemovePlayer(client); world:Client(mina)`, "FAILED world:Client: that player is not in the game, which has no players"},
		"typo":           {`world:AddPlayer("Mina", {UserID = 1})`, `FAILED world:AddPlayer: expected an option among UserId, DisplayName, Server, Device, Viewport, got "UserID"`},
		"frames":         {`local n = 0; game:GetService("RunService").Heartbeat:Connect(function() n += 1 end); world:Step(1); world:Step(1, 0.25); world:Step(); world:SkipTime(100); world.Log(n, time())`, "65 102.0167"},
		"skip":           {`task.delay(50, print, "late"); local t = os.time(); world:SkipTime(60); world.Log(os.time() - t); world:Step()`, "60|[server] late"},
		"bad step":       {`world:Step("x")`, `FAILED world:Step: expected a number of seconds, zero or more, got "x"`},
		"two steppers":   {`task.spawn(function() world:Step(1); world.Log("a", time()) end); world:Step(2); world.Log("b", time())`, "a 1|b 2"},
		"invoke yields":  {`world:RunScript("Answer"); ` + mina + `world.Log(client.Find("Ask"):InvokeServer(1))`, "1002"},
		"shutdown":       {`world:RunScript("Answer"); ` + mina + `world:Shutdown(); world.Log(mina.Parent, time())`, "[server] closed|nil 2"},
		"module's side":  {mina + `client.Require("Side").say(); world.Server.Require("Side").say(); print("me")`, "[clientMina] server: false|[server] server: true|[server] me"},
		"client's own":   {mina + `client.Require("Side").make(); world:Step(1); world.Log(client.Find("Local"), workspace:FindFirstChild("Local"))`, "Workspace.Local nil"},
		"leaving stops":  {mina + `client.Require("Side").tick(); world:Step(1.5); world:RemovePlayer(mina); world:Step(3)`, "[clientMina] tick"},
		"paths":          {`world.Log(world.Server.Find("A.Counterpart"), world.Server.Find("game.ReplicatedStorage.B"), world.Server.Find("Teams"))`, "ReplicatedStorage.A.Counterpart ReplicatedStorage.B Teams"},
		"ambiguous":      {`world.Server.Find("Counterpart")`, "FAILED Find: \"Counterpart\" is ambiguous on the server. Give more of the path of one of these:\n  ReplicatedStorage.A.Counterpart (Folder)\n  ReplicatedStorage.B.Counterpart (Folder)"},
		"no module":      {`world.Server.Require("One")`, "FAILED Require: the server has no ModuleScript at \"One\". It has:\n  ServerScriptService.One (Script)"},
		"server only":    {mina + `client.Find("One")`, `FAILED Find: the client has no Instance at "One"`},
		"live copy":      {mina + `local copy = world.Server.Find("StarterGui.Hud"):Clone(); copy.Parent = workspace; world:Step(1); mina.PlayerGui:ClearAllChildren(); world:Step(1); world.Log(client.Find("Hud.Panel"))`, "Workspace.Hud.Panel"},
		"try":            {`world.Log(world:Try(function(x) task.wait(); error(x) end, "boom")); world.Log(world:Try(math.max, 1, 2))`, "false boom|true 2"},
		"wait until":     {`world.Log(world:WaitUntil(function() return time() >= 2 and "now" end), time()); world:WaitUntil(function() end, 1)`, "now 2|FAILED S:1: world:WaitUntil: the condition was still false after 1 s"},
		"eventually":     {`world.Log(world:Eventually(function() assert(time() >= 2); return time() end)); world:Eventually(function() error("no", 0) end, 1)`, "2|FAILED S:1: world:Eventually: the condition still raised after 1 s: no"},
		"error count":    {`task.spawn(function() error("x", 0) end); world.Log(world:ErrorCount())`, "[server] x|1"},
		"table error":    {`error({code = 7})`, "FAILED {code = 7}"},
		"studio":         {`world:SetStudio(false); world.Log(game:GetService("RunService"):IsStudio())`, "false"},
		"stub":           {`world:Stub("AssetService.GetBundleDetailsAsync", function(_, id) return id * 2 end); world.Log(game:GetService("AssetService"):GetBundleDetailsAsync(4))`, "8"},
		"traffic":        {mina + `world:SetNetworkLatency(1); local ping = world.Server.Find("Ping"); ping:FireClient(mina, "a"); world:Step(0.5); world.Log(#world:ReceivedBy(client)); world:Step(1); world.Log(world:ReceivedBy(client)[1].Args, world:RemoteCountsSorted())`, `0|{"a"} {{Count = 1, Remote = "ReplicatedStorage.Ping"}}`},
		"data":           {`local s = game:GetService("DataStoreService"):GetDataStore("S"); world:WriteDataStore("S", "k", {n = 1}); world:SetDataStoreLatency(2); s:SetAsync("j", (s:GetAsync("k"))); world.Log(world:ReadDataStore("S", "j"), world:DataStoreCounts(), math.round(time()))`, "{n = 1} {GetAsync = 1, SetAsync = 1} 4"},
		"data faults":    {`local s = game:GetService("DataStoreService"):GetDataStore("S"); world:FailDataStore({kind = "Set", key = "k", times = 2}); for _, k in {"j", "k", "k", "k"} do world.Log((pcall(s.SetAsync, s, k, 1))) end`, "true|false|false|true"},
		"position":       {mina + `world:SetPosition(mina, Vector3.new(1, 50, 2)); world.Log(mina.Character:GetPivot().Position); world:SetPosition(mina, 1)`, "Vector3(1, 50, 2)|FAILED world:SetPosition: expected a Vector3, got 1"},
		"client code":    {mina + `world.Log(client.Eval("player == game.Players.LocalPlayer"), client:Eval("task.wait(1) return ... + time()", 2)); client.Eval("\nlocal")`, "true 3|FAILED Eval: code:2: Expected identifier when parsing variable name, got <eof>"},
		"http":           {`world:MockHttp(function(r) return r.Method .. " " .. r.Url end); world.Log(game:GetService("HttpService"):GetAsync("https://example.com/a"))`, "GET https://example.com/a"},
		"receipts":       {mina + shop + `local first, id = world:Purchase(mina, 7); world.Log(first.Name, world:ResendReceipt(mina, id).Name, time())`, "[server] 7|[server] 7|NotProcessedYet PurchaseGranted 2"},
		"stuck receipt":  {mina + `game:GetService("MarketplaceService").ProcessReceipt = function() task.wait(1e6) end; world:Purchase(mina, 7)`, "FAILED S:1: world:Purchase: the receipt's callback had not returned after 300 s"},
		"passes":         {mina + shop + `world:SetListing("GamePass", 5, {Name = "VIP", Price = 9}); m:PromptGamePassPurchase(mina, 5); world.Log(world:PurchasePrompt(mina)); world:AnswerPurchasePrompt(mina, true); world:Grant(2, "GamePass", 6); world.Log(m:UserOwnsGamePassAsync(1001, 5), m:UserOwnsGamePassAsync(2, 6), m:GetProductInfo(5, Enum.InfoType.GamePass).Name, world:PurchasePrompt(mina))`, `{Id = 5, Kind = "GamePass"}|true true VIP nil`},
		"friends":        {mina + `world:Befriend(mina, 2); world:SetGroupRank("Mina", 3, 200, "Mod"); world.Log(mina:IsFriendsWith(2), mina:GetRoleInGroup(3))`, "true Mod"},
		"chat":           {mina + `world:Step(1); world:FilterWord("rat"); mina.Chatted:Connect(function(text) world.Log(game:GetService("TextService"):FilterStringAsync(text, 1001):GetNonChatStringForBroadcastAsync()) end); world:Chat(mina, "a Rat"); world:Step(1)`, "a ###"},
		"format":         {`local t = {3, 1/3, z = -0.00001, a = Vector3.new(0.1, 2, 1/3), [5] = print, ["a b"] = Enum.Material.Wood, w = workspace}; t.t = t; world.Log(world.Fmt(t))`, `{3, 0.3333, [5] = <function>, ["a b"] = Enum.Material.Wood, a = Vector3(0.1, 2, 0.3333), t = <cycle>, w = Workspace, z = 0}`},
		"waits for ever": {`coroutine.yield()`, "FAILED The scenario waits for something that nothing will bring about."},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := play(t.Context(), c.body, time.Minute)
			if err != nil || got != c.want {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, c.want)
			}
		})
	}
}

func TestRunawaysTimeOutWhereTheyStand(t *testing.T) {
	for _, body := range []string{"\nwhile true do end", "\nwhile true do task.wait() end", "task.defer(function()\nwhile true do end end)\nworld:Step(1)"} {
		_, outcome, err := play(t.Context(), body, 300*time.Millisecond)
		if err != nil || !outcome.TimedOut || !strings.HasPrefix(outcome.Failure.Frames.String(), "S:2") {
			t.Errorf("%q: got %v and %+v", body, err, outcome.Failure)
		}
	}
}

func TestCancellingEndsAScenario(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := worldapi.Play(ctx, worldapi.Script{
		Place: place, Source: `return function(world) world.Log() while true do end end`, Chunk: "S", Timeout: time.Hour,
		Say: func(engine.Log) { cancel() },
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDefinitionsNameEveryCall(t *testing.T) {
	got, _, _ := play(t.Context(), `for name in world do world.Log(name) end`, time.Minute)
	_, declared, _ := strings.Cut(worldapi.Definitions, "export type World")
	names := strings.Split(got, "|")
	for _, name := range names {
		if !strings.Contains(declared, "\n\t"+name+": ") {
			t.Errorf("world.d.luau lacks %s", name)
		}
	}
	if fields := regexp.MustCompile(`\n\t\w+: `).FindAllString(declared, -1); len(fields) != len(names) {
		t.Errorf("world.d.luau has %d fields, and world has %d", len(fields), len(names))
	}
}
