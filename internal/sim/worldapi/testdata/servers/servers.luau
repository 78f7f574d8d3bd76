local cases = {}

local function refuses(world, text, call, ...)
	local ok, problem = world:Try(call, ...)
	assert(not ok and string.find(problem, text, 1, true), `expected "{text}", got {problem}`)
end

function cases.EachHasItsOwnIdentityAndScripts(world)
	world:Step(5)
	local second, match = world:StartServer(), world:StartServer({ Place = "Match" })
	assert(second.PlaceId == 11 and match.PlaceId == 22 and match.Place == "Match")
	assert(world:StartServer({ Place = 33 }).Place == "Duel")
	assert(#world.Server.JobId == 36 and world.Server.JobId == game.JobId and second.JobId ~= game.JobId)
	assert(match.Eval("game.JobId") == match.JobId and match.Eval("time()") == 0)
	assert(second.Require("Profiles") ~= world.Server.Require("Profiles"))
	assert(second.Find("Workspace") ~= workspace and world.Server.Find("Workspace") == workspace)
	assert(world:Servers()[3] == match)
end

function cases.PlayersAreFoundOnAnyServer(world)
	local second = world:StartServer()
	local mina = world:AddPlayer("Mina")
	local omar, client = world:AddPlayer("Omar", { Server = second })
	assert(omar.UserId == 1002 and #game.Players:GetPlayers() == 1)
	assert(
		world:ServerOf(mina) == world.Server and world:ServerOf("Omar") == second and world:ServerOf(client) == second
	)
	assert(world:Client(1002) == client and world:ServerOf("Nobody") == nil)
	refuses(world, "already in the game", world.AddPlayer, "Omar")
	world:Befriend(mina, omar)
	assert(mina:GetFriendsOnline()[1].GameId == second.JobId)
	world:RemovePlayer("Omar")
	assert(world:ServerOf(omar) == nil)
end

local WATCH = [[
	local heard = ...
	game.Players.PlayerRemoving:Connect(function() table.insert(heard, "left") end)
	game:BindToClose(function() task.wait(2) table.insert(heard, "closed") end)
	game:GetService("RunService").Heartbeat:Connect(function() heard.frames += 1 end)
]]

local function watch(world, server)
	local heard = { frames = 0 }
	server.Eval(WATCH, heard)
	world:AddPlayer(`Player{server.Number}`, { Server = server })
	return heard
end

function cases.AShutdownClosesOneInOrder(world)
	local second = world:StartServer()
	local first, heard = watch(world, world.Server), watch(world, second)
	second:Shutdown()
	world:Step(1)
	assert(table.concat(heard, " ") == "left closed" and heard.frames == 120)
	assert(#first == 0 and first.frames == 180 and #world:Servers() == 1)
	refuses(world, "server 2 has closed", second.Find, "Workspace")
	refuses(world, "server 2 has closed", world.AddPlayer, "Omar", { Server = second })
	second:Shutdown()
	second:Crash()
end

function cases.TheWorldShutsAllDownTogether(world)
	local first, second = watch(world, world.Server), watch(world, world:StartServer())
	world:Shutdown()
	assert(#first == 2 and #second == 2 and time() == 2 and #world:Servers() == 0)
	refuses(world, "has shut down", world.AddPlayer, "Mina")
end

function cases.TheScenarioOutlivesTheFirstServer(world)
	local heard, second = watch(world, world.Server), world:StartServer()
	world.Server:Crash()
	task.wait(3)
	assert(#heard == 0 and heard.frames == 0 and world:ServerOf("Player1") == nil)
	assert(world:ServerOf((world:AddPlayer("Mina"))) == second)
	refuses(world, "the first server has closed", world.Boot)
end

function cases.ACrashCutsAShutdownShort(world)
	local second = world:StartServer()
	local heard = watch(world, second)
	task.delay(1, second.Crash)
	second:Shutdown()
	assert(time() == 1)
	world:Step(2)
	assert(table.concat(heard, " ") == "left")
end

function cases.ACrashStopsModuleCodeThatTheScenarioStarted(world)
	local count = world.Server.Eval([[function(counter)
		task.spawn(function() while task.wait(1) do counter.seconds += 1 end end)
	end]])
	local counter = { seconds = 0 }
	count(counter)
	world:Step(2.5)
	world.Server:Crash()
	world:Step(5)
	assert(counter.seconds == 2)
end

function cases.AnIdleServerWakesForEachKindOfWork(world)
	local idle = world:StartServer()
	local part = idle.Eval([[
		local part = Instance.new("Part", workspace)
		part.Anchored = true
		return part]])
	local heartbeat, frames = idle.Eval('game:GetService("RunService").Heartbeat'), 0
	local tween =
		idle.Eval("game.TweenService:Create(..., TweenInfo.new(1, 0, 0, 0, false, 1), {Transparency = 1})", part)
	world:Step(1)
	tween:Play()
	world:Step(3)
	assert(part.Transparency == 1)

	part.Transparency = 0
	idle.Eval("local tween = ... task.delay(1, tween.Play, tween)", tween)
	world:Step(4)
	assert(part.Transparency == 1)
	world:Step(1)
	heartbeat:Connect(function()
		frames += 1
	end)
	world:Step(1)
	assert(frames == 60)
end

function cases.MistakesAreExplained(world)
	refuses(world, 'no place named "match", only main, Match', world.StartServer, { Place = "match" })
	refuses(world, "no such file", world.StartServer, { Place = "Broken" })
	refuses(world, "expected a server", world.AddPlayer, "Mina", { Server = "Match" })
	refuses(world, "a result among Failure", world.FailTeleport, { result = "Success" })
	refuses(world, "applied to be true or false", world.FailDataStore, { applied = 1 })
end

return cases
