package checks_test

import (
	"fmt"
	"testing"
)

// loading keeps each player's data in `data`, with a new player's if the load fails.
const loading = `local data, loaded = {}, {}
	Players.PlayerAdded:Connect(function(player)
		data[player] = {coins = 10}
		local ok, saved = pcall(store.GetAsync, store, tostring(player.UserId))
		data[player], loaded[player] = ok and saved or {coins = 10}, ok
	end)
	remote.OnServerEvent:Connect(function(player, coins) data[player].coins = coins end)
	local function onLeave(save)
		Players.PlayerRemoving:Connect(function(player)
			local mine, ok = data[player], loaded[player]
			data[player], loaded[player] = nil, nil
			save(tostring(player.UserId), mine, ok)
		end)
	end
`

const (
	hasSave     = `world:WriteDataStore("Saves", "1001", {coins = 500}) `
	visit       = `world:AddPlayer("Ana", {UserId = 1001}) world:Step(1) world:RemovePlayer("Ana") world:Step(5) `
	failingLoad = `world:FailDataStore({kind = "GetAsync"}) `
	spend       = `world:Client("Ana").Eval("game.ReplicatedStorage.Remote:FireServer(0)") world:Step(1) `
)

func TestAWriteAfterAFailedOrUnfinishedReadIsAnError(t *testing.T) {
	expectProblems(t, []game{{
		name:   "failed",
		server: loading + `onLeave(function(key, mine) store:SetAsync(key, mine) end) -- error overwrite`,
		steps:  hasSave + failingLoad + visit,
		says:   "GetAsync of it failed: coins went from 500 to 10",
	}, {
		name:   "not returned",
		server: loading + `onLeave(function(key, mine) store:SetAsync(key, mine) end) -- error overwrite`,
		steps:  hasSave + `world:SetDataStoreLatency(3) ` + visit,
		says:   "had not returned",
	}, {
		name:   "failed on a second visit to the same server",
		server: loading + `onLeave(function(key, mine) store:SetAsync(key, mine) end) -- error overwrite`,
		steps:  hasSave + visit + failingLoad + visit,
	}, {
		name:   "an update that ignores the old value",
		server: loading + `onLeave(function(key, mine) store:UpdateAsync(key, function(old) return mine end) end) -- error overwrite`,
		steps:  hasSave + failingLoad + visit,
	}, {
		name:   "an update that may take away on purpose",
		server: loading + `onLeave(function(key, mine) store:UpdateAsync(key, function(old) old.coins -= 1 return old end) end) -- warning overwrite`,
		steps:  hasSave + failingLoad + visit,
	}, {
		name: "a shared key that was read well before",
		server: `Players.PlayerAdded:Connect(function()
				local ok, total = pcall(store.GetAsync, store, "total")
				store:SetAsync("total", (ok and total or 0) + 1) -- error overwrite
			end)`,
		steps: visit + visit + failingLoad + visit,
	}})
}

func TestWritesThatLoseNothingAreNoProblem(t *testing.T) {
	expectProblems(t, []game{{
		name:   "no save without a load",
		server: loading + `onLeave(function(key, mine, ok) if ok then store:SetAsync(key, mine) end end)`,
		steps:  hasSave + failingLoad + visit + visit,
	}, {
		name:   "a new player",
		server: loading + `onLeave(function(key, mine) store:SetAsync(key, mine) end)`,
		steps:  failingLoad + visit,
	}, {
		name:   "a key that is never read",
		server: `local left = 9 Players.PlayerRemoving:Connect(function() left -= 1 store:SetAsync("1001", left) end)`,
		steps:  hasSave + visit + visit,
	}, {
		name:   "an increment",
		server: `Players.PlayerAdded:Connect(function() pcall(store.GetAsync, store, "n") store:IncrementAsync("n", -1) end)`,
		steps:  visit + failingLoad + visit,
	}, {
		name:   "an update that keeps the old value",
		server: loading + `onLeave(function(key, mine) store:UpdateAsync(key, function(old) return {coins = math.max(old.coins, mine.coins), seen = 1} end) end)`,
		steps:  hasSave + failingLoad + visit,
	}, {
		name: "a later read that fails",
		server: loading + `onLeave(function(key, mine) store:SetAsync(key, mine) end)
			task.delay(6, pcall, store.GetAsync, store, "1001")`,
		steps: hasSave + `world:AddPlayer("Ana") world:Step(1) ` + spend + failingLoad + `world:Step(9) world:RemovePlayer("Ana") world:Step(1)`,
	}, {
		name: "an update that is tried again",
		server: `Players.PlayerRemoving:Connect(function()
				repeat until pcall(store.UpdateAsync, store, "1001", function(old) return {coins = 0, was = old.coins} end)
			end)`,
		steps: hasSave + `world:FailDataStore({kind = "UpdateAsync"}) ` + visit,
	}, {
		name:   "a save that is tried again while the next visit loads",
		server: loading + `onLeave(function(key, mine, ok) while ok and not pcall(store.SetAsync, store, key, mine) do task.wait(1) end end)`,
		steps: hasSave + `world:AddPlayer("Ana") world:Step(6) ` + spend + `world:FailDataStore({kind = "SetAsync"}) world:RemovePlayer("Ana")
			world:Step(0.5) world:SetDataStoreLatency(3) world:AddPlayer("Ana", {UserId = 1001}) world:Step(9)`,
	}})
}

func TestAWriteBasedOnAStaleReadIsAWarning(t *testing.T) {
	hop := hasSave + `world:AddPlayer("Ana") world:Step(1) ` + spend + `local other = world:StartServer()
		world:SetDataStoreLatency(3) world:RemovePlayer("Ana") world:SetDataStoreLatency(0) %s
		world:AddPlayer("Ana", {UserId = 1001, Server = other}) world:Step(9) world:RemovePlayer("Ana") world:Step(1)`
	expectProblems(t, []game{{
		name:   "a hop before the save lands",
		server: loading + `onLeave(function(key, mine) store:SetAsync(key, mine) end) -- warning stale-write`,
		steps:  fmt.Sprintf(hop, ""),
	}, {
		name:   "a hop after it",
		server: loading + `onLeave(function(key, mine) store:SetAsync(key, mine) end)`,
		steps:  fmt.Sprintf(hop, "world:Step(4)"),
	}, {
		name:   "a server's own writes, one of which reports an error",
		server: loading + `onLeave(function(key, mine) for n = 1, 3 do pcall(store.SetAsync, store, key, {coins = n}) end end)`,
		steps:  hasSave + `world:FailDataStore({kind = "SetAsync", applied = true}) ` + visit,
	}})
}

func TestBadValuesAreErrors(t *testing.T) {
	stats := `Players.PlayerAdded:Connect(function(player) local stats = Instance.new("Folder", player) stats.Name = "leaderstats"
	`
	expectProblems(t, []game{
		{name: "NaN in a save", server: `store:SetAsync("k", {pets = {{level = 0/0}}}) -- error bad-number`, steps: `world:Step(1)`, says: "pets[1].level"},
		{name: "infinity in a save", server: `store:UpdateAsync("k", function() return math.huge end) -- error bad-number`, steps: `world:Step(1)`},
		{name: "text that is not UTF-8", server: `pcall(store.SetAsync, store, "k", {name = "\255"}) -- error unsavable`, says: "key name has text that is not UTF-8"},
		{name: "an attribute", server: `workspace:SetAttribute("Time", 0/0) -- error bad-number`},
		{name: "infinity in an attribute", server: `workspace:SetAttribute("Time", math.huge)`},
		{name: "a NumberValue", server: stats + `Instance.new("NumberValue", stats).Value = 0/0 end) -- error bad-number`, steps: visit},
		{name: "an IntValue", server: stats + `Instance.new("IntValue", stats).Value = 0/0 end) -- error bad-number`, steps: visit},
		{name: "a value that is no leaderstat", server: `Instance.new("NumberValue", workspace).Value = 0/0`},
	})
}

func TestAReceiptThatPaysTwiceIsAWarning(t *testing.T) {
	const twice = `world:AddPlayer("Ana") local _, id = world:Purchase("Ana", 7) world:Step(2) world:ResendReceipt("Ana", id) `
	onReceipt := func(body string) string {
		return `local seen, coins = {}, Instance.new("IntValue", workspace) game.MarketplaceService.ProcessReceipt = function(receipt)
			` + body + `
			return Enum.ProductPurchaseDecision.PurchaseGranted end`
	}
	expectProblems(t, []game{
		{name: "a value", server: onReceipt(`coins.Value += 100 -- warning double-receipt`), steps: twice, says: "went up by 100"},
		{name: "a save", server: onReceipt(`store:IncrementAsync("coins", 5) -- warning double-receipt`), steps: twice},
		{name: "once", server: onReceipt(`if not seen[receipt.PurchaseId] then coins.Value += 100 end seen[receipt.PurchaseId] = true`), steps: twice},
		{name: "a time stamp", server: onReceipt(`store:SetAsync("last", os.time())`), steps: twice},
		{name: "two purchases", server: onReceipt(`coins.Value += 100`), steps: `world:AddPlayer("Ana") world:Purchase("Ana", 7) world:Purchase("Ana", 7)`},
	})
}
