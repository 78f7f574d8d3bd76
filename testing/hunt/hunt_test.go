package hunt_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
	"github.com/rbxls/rbxls/testing/run"
)

// The shop's Sell button raises, and shows only after Open. Nothing honest calls Give.
const (
	shopServer = `remote("Sell").OnServerEvent:Connect(function(player)
	local bag = nil
	print(bag.count)
end)
remote("Give").OnServerEvent:Connect(function(player, amount)
	print(amount + 1)
end)`
	shopClient = `local sell = button("Sell", function() remote("Sell"):FireServer() end)
sell.Visible = false
button("Open", function() sell.Visible = true end)
button("Idle", function() end)
button("Secret", function() end).Visible = false`
)

func (o outcome) only(t *testing.T) event.Finding {
	t.Helper()
	if len(o.findings) != 1 {
		t.Fatalf("want one finding, got %+v", o.findings)
	}
	return o.findings[0]
}

func TestAFindingIsShrunkLocatedAndToldInWords(t *testing.T) {
	t.Parallel()
	p := newProject(t, strings.Replace(shopServer, "print(bag.count)", "print(player:GetAttribute('Open') and bag.count)", 1)+`
remote("Open").OnServerEvent:Connect(function(player) player:SetAttribute("Open", true) end)`,
		strings.Replace(shopClient, "sell.Visible = true", `sell.Visible = true remote("Open"):FireServer()`, 1))
	o := p.hunt(8)
	var errs, warnings []event.Finding
	for _, f := range o.findings {
		if f.Severity == event.SeverityError {
			errs = append(errs, f)
		} else {
			warnings = append(warnings, f)
		}
	}
	if len(errs) != 1 || len(warnings) != 1 || o.findings[0].Severity != event.SeverityError || o.end.Status != event.Fail {
		t.Fatalf("want the error and then the warning, got %+v", o.findings)
	}
	want := []string{"Ana joins.", "Ana clicks Hud.Open.", "Ana clicks Hud.Sell."}
	if f := errs[0]; f.File != "Server.server.luau" || f.Line != 4 || !slices.Equal(f.Steps, want) {
		t.Errorf("got %+v", f)
	}
	if f := warnings[0]; f.Check != "tampering" || f.Line != 7 || len(f.Steps) != 2 || !strings.HasPrefix(f.Steps[1], "Ana cheats, and calls ReplicatedStorage.Give with ") {
		t.Errorf("got %+v", f)
	}
	if r := o.reach; !slices.Equal(r.Buttons.Never, []string{"Hud.Secret"}) || !slices.Equal(r.Remotes.OnlyTampered, []string{"ReplicatedStorage.Give"}) || r.Runs != 8 {
		t.Errorf("got %+v", r)
	}
}

func TestAScenarioFailsUntilTheGameRulesItsStepsOut(t *testing.T) {
	t.Parallel()
	p := newProject(t, shopServer, shopClient)
	found := p.hunt(6).findings
	for _, f := range found {
		if result, _ := p.run(p.read(f.Scenario)); result.Status != event.Fail || result.Error.Line != f.Line {
			t.Errorf("%s: got %+v", f.Scenario, result)
		}
	}
	if len(found) != 2 {
		t.Fatalf("got %+v", found)
	}
	for name, fixed := range map[string][2]string{
		"the button and the remote are gone": {``, `button("Open", function() end)`},
		"the player is kicked":               {`Players.PlayerAdded:Connect(function(player) player:Kick() end)` + "\n" + shopServer, shopClient},
	} {
		p.setScripts(fixed[0], fixed[1])
		for _, f := range found {
			result, log := p.run(p.read(f.Scenario))
			if result.Status != event.Pass || !strings.Contains(strings.Join(log, "\n"), "Skipped Ana's") {
				t.Errorf("%s: got %+v, %q", name, result.Error, log)
			}
		}
	}
}

func TestJobsChangeNothingAndShardsShareTheRuns(t *testing.T) {
	t.Parallel()
	p := newProject(t, shopServer, shopClient)
	play := func(jobs int, shard run.Shard) outcome {
		return p.huntWith(t.Context(), workspace.HuntRequest{Limits: hunt.Limits{Runs: 7, Shard: shard}, Settings: workspace.Settings{Jobs: jobs, Seed: new(int64(5))}})
	}
	one, many := play(1, run.Shard{}), play(8, run.Shard{})
	if len(one.findings) == 0 || !reflect.DeepEqual(one.findings, many.findings) || !reflect.DeepEqual(one.reach, many.reach) || one.end.GameSeconds != many.end.GameSeconds {
		t.Errorf("one job gave %+v, and many %+v", one, many)
	}
	first, second := play(0, run.Shard{Index: 1, Count: 3}), play(0, run.Shard{Index: 2, Count: 3})
	if first.reach.Runs != 3 || second.reach.Runs != 2 || second.end.GameSeconds == play(0, run.Shard{Index: 3, Count: 3}).end.GameSeconds {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestAStoppedHuntKeepsItsFindings(t *testing.T) {
	t.Parallel()
	p := newProject(t, `Players.PlayerAdded:Connect(function(player) print(player.Missing) end)`, ``)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	o := p.huntWith(ctx, workspace.HuntRequest{Limits: hunt.Limits{For: time.Hour}, OnProgress: func(progress hunt.Progress) {
		if progress.Findings > 0 {
			stop()
		}
	}})
	if f := o.only(t); o.err != nil || !o.reach.Stopped || o.end.Status != event.Fail || !strings.Contains(p.read(f.Scenario), "ana:Join()") {
		t.Errorf("got %+v", o)
	}
}

func TestAnErrorUnderOneGuessedSignalModeIsAWarning(t *testing.T) {
	t.Parallel()
	p := newProject(t, `local event, got = Instance.new("BindableEvent"), nil
event.Event:Connect(function() got = {} end)
event:Fire()
print(#got)`, ``)
	o := p.hunt(8)
	f := o.only(t)
	if f.Severity != event.SeverityWarning || !strings.Contains(f.Message, "only with deferred signals") || o.end.Status != event.Pass {
		t.Errorf("got %+v", f)
	}
	if result, _ := p.run(p.read(f.Scenario)); result.Status != event.Fail {
		t.Errorf("got %+v", result)
	}
	p.write("rbxls.toml", `signals = "deferred"`)
	if f := p.hunt(1).only(t); f.Severity != event.SeverityError {
		t.Errorf("with the mode set, got %+v", f)
	}
	p.write("rbxls.toml", `signals = "immediate"`)
	if found := p.hunt(4).findings; len(found) > 0 {
		t.Errorf("with the other mode set, got %+v", found)
	}
}

func TestTamperingFindsArgumentsInTheGamesConstants(t *testing.T) {
	t.Parallel()
	p := newProject(t, `local Items = { MoonSword = { price = 5 }, SunShield = { price = 9 } }
local function refund(player, order)
	if Items[order.item] and typeof(order.count) == "number" then
		player:SetAttribute("Coins", order.count * Items[order.item].price)
	end
end
remote("Shop").OnServerEvent:Connect(function(player, action, order)
	if action == "RefundEverything" and type(order) == "table" then
		refund(player, order)
	end
end)`, ``)
	o := p.hunt(12)
	if f := o.only(t); f.Check != "bad-number" || f.Line != 5 || !strings.Contains(f.Steps[1], `"RefundEverything", { item = "`) || !strings.Contains(f.Steps[1], "count = NaN") {
		t.Errorf("got %+v", f)
	}
}

func TestHonestPlayersUseAllThatAGameListensTo(t *testing.T) {
	t.Parallel()
	p := newProject(t, `local function part(name, x)
	local p = Instance.new("Part") p.Name = name p.Anchored = true p.CanCollide = false p.Position = Vector3.new(x, 2, 10) p.Parent = workspace
	return p
end
local function did(what) workspace:SetAttribute(what, true) end
Instance.new("ProximityPrompt", part("Lever", 20)).Triggered:Connect(function() did("prompt") end)
Instance.new("ClickDetector", part("Switch", -20)).MouseClick:Connect(function() did("detector") end)
part("Lava", 0).Touched:Connect(function() did("touch") end)
local sign = Instance.new("TextButton", Instance.new("SurfaceGui", part("Sign", 10)))
sign.Size = UDim2.fromScale(0.3, 0.4)
local PRODUCT_ID = 4242
game.MarketplaceService.ProcessReceipt = function(receipt)
	if receipt.ProductId == PRODUCT_ID then did("buy") end
	return Enum.ProductPurchaseDecision.PurchaseGranted
end
Players.PlayerAdded:Connect(function(player)
	player.Chatted:Connect(function(text) if text:match("^/dance") then did("chat") end end)
	player.CharacterAdded:Connect(function(character)
		character:WaitForChild("Humanoid").Died:Connect(function() did("die") end)
		local tool = Instance.new("Tool") tool.RequiresHandle = false
		tool.Activated:Connect(function() did("tool") end)
		tool.Parent = player:WaitForChild("Backpack")
	end)
end)`, `local input = game:GetService("UserInputService")
player:SetAttribute("phone", input.TouchEnabled)
input.InputBegan:Connect(function(pressed) if pressed.KeyCode == Enum.KeyCode.Q then player:SetAttribute("key", true) end end)
workspace:WaitForChild("Sign").SurfaceGui.TextButton.Activated:Connect(function() player:SetAttribute("sign", true) end)
button("Box", nil, "TextBox").FocusLost:Connect(function() player:SetAttribute("type", true) end)`)
	p.write("Scenarios/All.luau", `return function(world)
	for _, what in { "prompt", "detector", "touch", "buy", "chat", "die", "tool", "key", "type", "sign", "phone", "nothing" } do
		world:Sometimes(what, function()
			return workspace:GetAttribute(what) or world:ServerOf("Ana") and world:Client("Ana").LocalPlayer:GetAttribute(what)
		end)
	end
	world:Boot()
	world:Explore({ Players = 1, Seconds = 20 })
end`)
	o := p.huntWith(t.Context(), workspace.HuntRequest{Scenario: "All", Limits: hunt.Limits{Runs: 25}})
	if o.err != nil || len(o.findings) > 0 || !slices.Equal(o.reach.Goals.Never, []string{"nothing"}) {
		t.Errorf("got %+v", o)
	}
}

func TestAScenarioSetsTheStageAndTheRules(t *testing.T) {
	t.Parallel()
	p := newProject(t, `remote("Spend").OnServerEvent:Connect(function(player) player:SetAttribute("Coins", player:GetAttribute("Coins") - 1) end)`,
		`button("Spend", function() remote("Spend"):FireServer() end)`)
	p.write("Scenarios/lib/Start.luau", `return 1`)
	p.write("Scenarios/Coins.luau", `return function(world)
	world:Boot()
	local mina = world:AddPlayer("Mina")
	mina:SetAttribute("Coins", require("./lib/Start"))
	world:Always("no debt", function()
		return mina:GetAttribute("Coins") >= 0
	end)
	world:Explore({ Players = 1, Seconds = 10 })
end`)
	o := p.huntWith(t.Context(), workspace.HuntRequest{Scenario: "Coins", Limits: hunt.Limits{Runs: 3}})
	at := slices.IndexFunc(o.findings, func(f event.Finding) bool { return f.Check == "always" })
	if at < 0 {
		t.Fatalf("got %+v", o)
	}
	f := o.findings[at]
	if f.File != "Scenarios/Coins.luau" || f.Line != 5 || len(f.Steps) > 3 || !strings.HasPrefix(f.Steps[len(f.Steps)-1], "Mina ") {
		t.Errorf("got %+v", f)
	}
	if result, _ := p.run(p.read(f.Scenario)); result.Status != event.Fail {
		t.Errorf("got %+v", result)
	}
	p.write("Server.server.luau", serverPrelude+`remote("Spend")`)
	if result, _ := p.run(p.read(f.Scenario)); result.Status != event.Pass {
		t.Errorf("once fixed, got %+v", result.Error)
	}
}

func TestExploreOutsideAHuntPlaysOneRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, ``, `button("Hello", function() print("clicked") end)`)
	const source = `return function(world)
	world:Boot()
	world:Explore({ Seconds = 15 })
end`
	result, log := p.run(source)
	_, again := p.run(source)
	if result.Status != event.Pass || result.VirtualSeconds < 15 || !slices.Contains(log, "clicked") || !slices.Equal(log, again) {
		t.Errorf("got %+v, %q", result, log)
	}
}

func TestWhatCannotBeHuntedIsRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t, ``, ``)
	p.write("rbxls.toml", `on = "studio"`)
	p.write("Scenarios/Still.luau", `return function(world) world:Boot() end`)
	p.write("Scenarios/Off.luau", `return function(world) world:Explore({ Seconds = 1 }) end`)
	p.write("Scenarios/Typo.luau", `return function(world) world:Explore({ seconds = 1 }) end`)
	p.hunt(1)
	for want, request := range map[string]workspace.HuntRequest{
		"only in the simulator":     {Settings: workspace.Settings{On: "studio"}},
		"never calls world:Explore": {Scenario: "Still"},
		"world:Boot()":              {Scenario: "Off"},
		"Players, Seconds":          {Scenario: "Typo"},
		"no scenario named":         {Scenario: "Missing"},
	} {
		request.Runs = 1
		err := p.huntWith(t.Context(), request).err
		if _, isUsers := errors.AsType[*diag.Diagnostic](err); !isUsers || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	p.write("default.project.json", `{"name": "Empty", "tree": {"$className": "DataModel"}}`)
	if err := p.huntWith(t.Context(), workspace.HuntRequest{}).err; err == nil || !strings.Contains(err.Error(), "none of the game's scripts ran") {
		t.Errorf("got %v", err)
	}
}

func TestAScenarioPassesOnceItsOwnBugIsFixed(t *testing.T) {
	t.Parallel()
	const broken = `task.spawn(function() error("the board is missing") end)` + "\n"
	p := newProject(t, broken+`Players.PlayerAdded:Connect(function(player) print(player.Missing) end)`, ``)
	found := p.hunt(1).findings
	if len(found) != 2 {
		t.Fatalf("got %+v", found)
	}
	if result, _ := p.run(p.read(found[1].Scenario)); result.Status != event.Fail || result.Error.Line != 3 {
		t.Errorf("got %+v", result.Error)
	}
	p.setScripts("\n"+broken, ``)
	if result, _ := p.run(p.read(found[1].Scenario)); result.Status != event.Pass {
		t.Errorf("got %+v", result.Error)
	}
}

func TestASpinIsPlacedOnItsLoop(t *testing.T) {
	t.Parallel()
	p := newProject(t, `local function double(n) return n * 2 end
Players.PlayerAdded:Connect(function()
	local n = 0
	while n < 10 do
		n = double(n)
	end
end)`, ``)
	o := p.huntWith(t.Context(), workspace.HuntRequest{Limits: hunt.Limits{Runs: 1}, Settings: workspace.Settings{Timeout: 100 * time.Millisecond, Signals: "immediate"}})
	if f := o.only(t); f.Check != "spin" || f.Line != 5 || !slices.Equal(f.Steps, []string{"Ana joins."}) {
		t.Errorf("got %+v", f)
	}
}

func TestWhatFollowsFromABadValueIsNoSecondFinding(t *testing.T) {
	t.Parallel()
	p := newProject(t, `remote("Bet").OnServerEvent:Connect(function(player, amount)
	if type(amount) == "number" and not (math.abs(amount) > 10) then
		player:SetAttribute("Coins", amount)
		pcall(function() game:GetService("DataStoreService"):GetDataStore("Coins"):SetAsync(player.UserId, amount) end)
	end
end)`, ``)
	if f := p.hunt(3).only(t); f.Check != "bad-number" || f.Line != 4 {
		t.Errorf("got %+v", f)
	}
}
