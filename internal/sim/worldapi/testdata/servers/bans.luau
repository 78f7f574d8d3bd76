local Players = game:GetService("Players")

local cases = {}

local function ban(changes)
	local config = { UserIds = { 1001 }, Duration = -1, DisplayReason = "Cheating", PrivateReason = "Flew" }
	for name, value in changes do
		config[name] = value
	end
	return config
end

local function joins(world, server)
	local ok, problem = world:Try(world.AddPlayer, "Mina", { UserId = 1001, Server = server })
	assert(ok or string.find(problem, "Mina is banned, and cannot join: Cheating", 1, true), problem)
	return ok
end

function cases.ABanEvictsFromAnyServerUntilItEnds(world)
	world:AddPlayer("Mina", { Server = world:StartServer({ Place = "Match" }) })
	Players:BanAsync(ban({ Duration = 60 }))
	world:Step(59)
	assert(world:ServerOf("Mina") == nil and not joins(world))
	world:Step(2)
	assert(joins(world))
end

function cases.ABanFromOnePlaceRefusesTeleportsToIt(world)
	local match, result = world:StartServer({ Place = "Match" }), nil
	local mina = world:AddPlayer("Mina")
	match.Eval("game.Players:BanAsync(...)", ban({ ApplyToUniverse = false }))
	game:GetService("TeleportService").TeleportInitFailed:Connect(function(_, why)
		result = why.Name
	end)
	game:GetService("TeleportService"):Teleport(22, mina)
	world:Step(1)
	assert(result == "Unauthorized" and world:ServerOf(mina) == world.Server)
end

function cases.AnUnbanLiftsOnlyItsOwnScope(world)
	local match = world:StartServer({ Place = "Match" })
	Players:BanAsync(ban({ ApplyToUniverse = false }))
	Players:UnbanAsync({ UserIds = { 1001 } })
	assert(not joins(world) and not joins(world, match))
	Players:UnbanAsync({ UserIds = { 1001 }, ApplyToUniverse = false })
	assert(joins(world))

	local history = Players:GetBanHistoryAsync(1001):GetCurrentPage()
	assert(#history == 3 and not history[1].Ban and history[2].PlaceId == -1)
	local first = history[3]
	assert(first.Ban and first.PlaceId == 11 and first.Duration == -1 and first.PrivateReason == "Flew")
	assert(DateTime.fromIsoDate(first.StartTime).UnixTimestamp == os.time())
end

function cases.BadArgumentsRaise(world)
	for _, changes in
		{
			{ Duration = 0 },
			{ UserIds = {} },
			{ UserIds = { -1 } },
			{ DisplayReason = string.rep("x", 401) },
			{ PrivateReason = false },
		}
	do
		local ok, problem = pcall(Players.BanAsync, Players, ban(changes))
		assert(not ok and string.find(problem, (next(changes))), problem)
	end
	local _, client = world:AddPlayer("Mina")
	assert(not pcall(client.Eval, "game.Players:BanAsync(...)", ban({})))
end

return cases
