package mcp_test

import "testing"

const parts = `
local V = Vector3.new
local function part(name, size, position)
	local made = Instance.new("Part")
	made.Name, made.Anchored, made.Size, made.Position, made.Parent = name, true, size, position, workspace
	return made
end
local function onTouch(touched, act)
	touched.Touched:Connect(function(hit)
		local player = game.Players:GetPlayerFromCharacter(hit.Parent)
		if player then act(player) end
	end)
end
`

// playAbove plays the example with more parts, and puts the player on a platform at 0, 200, 0, far above the rest.
func (a *agent) playAbove(width, script string) {
	a.write("src/server/Extra.server.luau", parts+`part("Start", V(`+width+`, 1, `+width+`), V(0, 199.5, 0))`+"\n"+script)
	a.call("sync_to_studio", nil)
	a.call("playtest", args{"op": "play"})
	a.waitFor("player.Character.Humanoid and player:GetAttribute('Coins')")
	a.call("bot_query_server", args{"code": "task.wait(0.3) player.Character:PivotTo(CFrame.new(0, 203, 0))"})
	a.call("bot_wait_for", args{"context": "client", "condition": "player.Character:GetPivot().Y > 200"}).is("met", "true")
}

func moveTo(name string) args { return args{"objectName": name} }

func TestTheBotMakesTheJumpsThatTheCharacterCan(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.playAbove("6", `
			part("Aside", V(2, 1, 2), V(9, 201.5, 7))
			part("High", V(3, 1, 3), V(15, 206, 10))
			part("Far", V(5, 1, 5), V(27.5, 204, 11))
			part("TooFar", V(5, 1, 5), V(50, 204, 11))`)
		trip := a.call("bot_move", moveTo("TooFar")).is("reached", "false", "cause", "noWay").
			has("reason", "gap of 1").has("reason", "before Workspace.TooFar")
		if trip.number("position.x") < 25 || trip.number("position.y") < 205 {
			a.Errorf("it should have gone to the last platform: %s", trip.text(""))
		}
		a.call("bot_query_server", args{"code": "player.Character.Humanoid.WalkSpeed = 40 task.wait(0.2)"})
		a.call("bot_move", moveTo("TooFar")).is("reached", "true")
	})
}

const room = `
part("Back", V(1, 20, 21), V(30, 210, 0))
part("Front", V(1, 20, 21), V(10, 210, 0))
part("Left", V(21, 20, 1), V(20, 210, -10))
local door = part("Door", V(21, 20, 1), V(20, 210, 10))
part("Chest", V(2, 3, 2), V(16, 201.5, 0))
`

func TestTheBotNamesABlockerAndGoesThroughADoorThatOpens(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.playAbove("100", room+`
		while task.wait(0.3) do
			local player = game.Players:GetPlayers()[1]
			door.CanCollide = not (workspace:GetAttribute("Unlocked") and player:DistanceFromCharacter(V(20, 203, 10)) < 6)
		end`)
	a.call("bot_move", moveTo("Chest")).is("reached", "false", "cause", "noWay").has("reason", "Workspace.Front is in the way")
	a.call("bot_query_server", args{"code": "workspace:SetAttribute('Unlocked', true)"})
	a.call("bot_move", moveTo("Chest")).is("reached", "true")
}

func TestTheBotLeavesAPadToGetNearer(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.playAbove("6", `part("Deck", V(60, 1, 60), V(0, 199, 0)) part("Isle", V(6, 1, 6), V(41, 199, 0)) part("Moon", V(4, 4, 4), V(90, 201, 0))`)
	if trip := a.call("bot_move", moveTo("Moon")).is("cause", "noWay"); trip.number("position.x") < 38 {
		t.Errorf("it should have gone to the isle: %s", trip.text(""))
	}
}

func TestTheBotSaysWhenTheGameMovedIt(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.playAbove("40", `
			part("Island", V(30, 1, 30), V(0, 199.5, 300))
			local portal = part("Portal", V(1, 8, 40), V(8, 204, 0))
			portal.CanCollide = false
			onTouch(portal, function(player) player.Character:PivotTo(CFrame.new(0, 203, 300)) end)`)
		back := args{"code": "player.Character:PivotTo(CFrame.new(0, 203, 0)) task.wait(0.3)"}
		a.call("bot_move", args{"position": args{"x": 18, "y": 203, "z": 0}}).is("reached", "false", "cause", "moved")
		a.call("bot_query_server", back)
		a.call("bot_move", moveTo("Portal")).is("reached", "true", "cause", "moved").has("reason", "had arrived")
	})
}

const maze = `
local function maze(cells, width)
	local random, seen, open, stack = Random.new(3), { [V()] = true }, {}, { V() }
	while #stack > 0 do
		local at, ways = stack[#stack], {}
		for _, way in { V(1, 0, 0), V(0, 0, 1), V(-1, 0, 0), V(0, 0, -1) } do
			local to = at + way
			if math.min(to.X, to.Z) >= 0 and math.max(to.X, to.Z) < cells and not seen[to] then table.insert(ways, to) end
		end
		if #ways == 0 then table.remove(stack) continue end
		local to = ways[random:NextInteger(1, #ways)]
		seen[to], open[at + to] = true, true
		table.insert(stack, to)
	end
	for x = -1, 2 * cells - 1 do for z = -1, 2 * cells - 1 do
		if (x + z) % 2 == 1 and not open[V(x, 0, z)] then
			part("Wall", if x % 2 == 1 then V(1, 14, width + 1) else V(width + 1, 14, 1), V(x * width / 2, 207, z * width / 2))
		end
	end end
end
`

func TestTheBotCrossesAMazeAndKnowsItsLimit(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.playAbove("2000", maze+`maze(20, 10) part("Exit", V(2, 6, 2), V(190, 203, 190)) part("Outside", V(2, 6, 2), V(-40, 203, 0))`)
	a.call("bot_move", moveTo("Outside")).is("cause", "noWay").has("reason", "Workspace.Wall")
	if trip := a.call("bot_move", moveTo("Exit")).is("reached", "true"); trip.number("pathLength") < 500 {
		t.Errorf("that is too short for the maze: %s", trip.text(""))
	}
	a.call("bot_query_server", args{"code": parts + `for x = 300, 900, 12 do part("Fence", V(1, 14, 600), V(x, 207, 600)) end
		part("Cloud", V(4, 1, 4), V(290, 260, 290)) player.Character:PivotTo(CFrame.new(280, 203, 280))`})
	a.call("bot_move", moveTo("Cloud")).is("reached", "false", "cause", "searchLimit")
}

func TestABotCallEndsWhenItsPlayerIsKicked(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.playAbove("60", `onTouch(part("Line", V(1, 0.2, 60), V(6, 200.1, 0)), function(player) player:Kick("No running") end)`)
		trip := a.call("bot_move", args{"position": args{"x": 25, "y": 203, "z": 0}}).is("reached", "false", "cause", "left")
		if a.studio == nil {
			trip.has("caused.warnings", "No running")
			a.call("bot_query_server", args{"code": "assert(#game.Players:GetPlayers() == 0)"})
			a.call("save_scenario", args{"name": "Kicked"}).is("status", "pass")
		}
	})
}

func TestAScenariosBotCallEndsWhenItsPlayerIsKicked(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.write("Scenarios/Kicked.luau", `return function(world)
		local player, client = world:AddPlayer("Mina")
		world:Step(1)
		task.delay(0.5, function() player:Kick() end)
		local began = time()
		local trip = client.Bot:MoveTo(Vector3.new(-40, 3, 15))
		assert(not trip.reached and trip.cause == "left" and time() - began < 1, world.Fmt(trip))

		player, client = world:AddPlayer("Mina")
		world:Step(1)
		task.delay(0.5, function() player:Kick() end)
		began = time()
		client.Bot:Press("E", 20)
		assert(time() - began < 1)

		-- A call that has returned wakes nothing later.
		player, client = world:AddPlayer("Mina")
		client.Bot:Jump()
		world:RemovePlayer(player)
		began = time()
		world:Step(2)
		assert(time() - began > 1.99)
	end`)
	a.call("run_specs", args{"paths": []string{"Scenarios/Kicked.luau"}}).is("passed", "1")
}
