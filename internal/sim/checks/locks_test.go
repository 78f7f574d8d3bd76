package checks_test

import "testing"

func TestAWriteThatKnowsWhatItReplacesIsNoOverwrite(t *testing.T) {
	expectProblems(t, []game{{
		name: "a session lock is released while it is being renewed",
		server: `local locks = game:GetService("DataStoreService"):GetDataStore("SessionLocks")
			Players.PlayerAdded:Connect(function(player)
				locks:UpdateAsync("1001", function(old) return old or {owner = "me", time = 5} end)
			end)
			Players.PlayerRemoving:Connect(function(player)
				locks:UpdateAsync("1001", function(old) return old and {owner = old.owner, time = 0} end)
			end)`,
		steps: `world:SetDataStoreLatency(3) ` + visit,
	}, {
		name: "the player rejoins before the first visit's read returns",
		server: `Players.PlayerAdded:Connect(function(player)
				local saved = store:GetAsync("1001")
				if not player.Parent then store:SetAsync("1001", {coins = saved.coins + 1}) end
			end)`,
		steps: hasSave + `world:SetDataStoreLatency(3) world:AddPlayer("Ana") world:Step(1) world:RemovePlayer("Ana")
			world:AddPlayer("Ana", {UserId = 1001}) world:Step(10)`,
	}})
}
