package checks_test

import "testing"

func onJoin(body string) string {
	return "Players.PlayerAdded:Connect(function(player)\n" + body + "\nend)"
}

func TestWhatOutlivesTwoPlayersIsReported(t *testing.T) {
	games := []game{
		{name: "a loop", server: onJoin(`while true do task.wait(60) print(player.Name) end -- error leak`), says: "2 players who have left"},
		{name: "a loop on frames", server: onJoin(`while RunService.Heartbeat:Wait() do local _ = player.Name end -- error leak`)},
		{name: "a timer that sets itself", server: onJoin(`local function pay() print(player) task.delay(5, pay) end pay() -- error leak`)},
		{name: "a frame handler", server: onJoin(`RunService.Heartbeat:Connect(function() local _ = player.Name end) -- error leak`), says: "Heartbeat"},
		{name: "a handler that has not run again", server: onJoin(`remote.OnServerEvent:Connect(function() print(player) end) -- warning growth`)},
		{name: "an instance", server: onJoin(`Instance.new("Model").Parent = workspace -- warning growth`)},
		{name: "a table", server: `local seen = {} Players.PlayerAdded:Connect(function(player) seen[player] = true end) -- warning growth`, says: "table seen"},
	}
	for n := range games {
		games[n].steps = visit + visit
	}
	expectProblems(t, games)
}

func TestWhatEndsOrIsSharedIsNoLeak(t *testing.T) {
	games := []game{
		{name: "a loop that ends", server: onJoin(`while player.Parent do task.wait(120) end`)},
		{name: "a long countdown", server: onJoin(`for _ = 1, 300 do task.wait(1) print(player.Name) end`)},
		{name: "one long wait", server: onJoin(`task.wait(86400) print(player)`)},
		{name: "a round loop that the first player starts", server: `local started ` + onJoin(`if started then return end started = true while true do task.wait(1) end`)},
		{name: "the player's own event", server: onJoin(`player.CharacterAdded:Connect(function() print(player) end)`)},
		{name: "a handler that ends itself", server: onJoin(`local c c = RunService.Heartbeat:Connect(function() if not player.Parent then c:Disconnect() end end)`)},
		{name: "debris", server: onJoin(`game.Debris:AddItem(Instance.new("Model", workspace), 90)`)},
		{name: "a weak table", server: `local seen = setmetatable({}, {__mode = "k"}) ` + onJoin(`seen[player] = true`)},
		{name: "a table by id", server: `local seen = {} ` + onJoin(`seen[player.UserId] = true`)},
	}
	for n := range games {
		games[n].steps = visit + visit + visit
	}
	expectProblems(t, games)
}
