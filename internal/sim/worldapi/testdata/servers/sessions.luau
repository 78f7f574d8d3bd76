local cases = {}

local function start(server)
	server.Eval("require(game.ServerScriptService.Profiles).start()")
	return server
end

local function profileOn(world, server)
	return world:WaitUntil(function()
		return server.Require("Profiles").loaded[1001]
	end, 60)
end

-- Mina has 5 coins that were saved, and 2 more that were not.
local function begin(world)
	world:SetDataStoreLatency(0.5)
	local first, second = start(world.Server), start(world:StartServer({ Place = "Match" }))
	local mina = world:AddPlayer("Mina")
	local profile = profileOn(world, first)
	profile.coins = 5
	world:Step(11)
	profile.coins = 7
	return first, second, mina
end

local function rejoin(world, server)
	local began = os.clock()
	world:AddPlayer("Mina", { UserId = 1001, Server = server })
	return profileOn(world, server).coins, os.clock() - began
end

function cases.HandedOverOnATeleport(world)
	local first, second, mina = begin(world)
	game:GetService("TeleportService"):TeleportAsync(22, { mina })
	assert(profileOn(world, second).coins == 7)
	assert(first.Require("Profiles").loaded[1001] == nil)
	assert(world:ReadDataStore("Profiles", "1001").owner == second.JobId)
end

function cases.HandedOverOnARejoin(world)
	local _, second, mina = begin(world)
	world:RemovePlayer(mina)
	local coins, seconds = rejoin(world, second)
	assert(coins == 7 and seconds < 3)
end

function cases.HandedOverAfterAShutdown(world)
	local first, second = begin(world)
	first:Shutdown()
	local coins, seconds = rejoin(world, second)
	assert(coins == 7 and seconds < 1)
end

function cases.TakenOverAfterACrash(world)
	local first, second = begin(world)
	first:Crash()
	local coins, seconds = rejoin(world, second)
	assert(coins == 5 and seconds > 20, `{coins} coins after {seconds} s`)
end

return cases
