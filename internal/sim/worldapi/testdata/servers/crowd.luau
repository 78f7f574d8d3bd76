local HOP = [[
	local Players, TeleportService = game:GetService("Players"), game:GetService("TeleportService")
	local Profiles = require(game.ServerScriptService.Profiles)
	Profiles.start()
	local jobs = ...
	Players.PlayerAdded:Connect(function(player)
		task.wait(1 + 3 * math.random())
		local profile, job = Profiles.loaded[player.UserId], jobs[math.random(#jobs)]
		if profile then
			profile.coins += math.random(9)
		end
		TeleportService:TeleportToPlaceInstance(job.PlaceId, job.JobId, player)
	end)
	TeleportService.TeleportInitFailed:Connect(print)
]]

return function(world)
	world:SetDataStoreLatency(0.2)
	local servers = { world.Server }
	for n = 2, 5 do
		servers[n] = world:StartServer({ Place = if n > 3 then "Match" else "main" })
	end
	for _, server in servers do
		server.Eval(HOP, servers)
	end
	for n = 1, 20 do
		world:AddPlayer(`Player{n}`, { Server = servers[n % 5 + 1] })
	end
	world:Step(4)
	servers[2]:Crash()
	servers[4]:Shutdown()
	world:Step(4)
	for n = 1, 20 do
		local server = world:ServerOf(`Player{n}`)
		world.Log(n, server and server.JobId, world:ReadDataStore("Profiles", tostring(1000 + n)))
	end
end
