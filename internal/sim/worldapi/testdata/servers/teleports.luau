local TeleportService = game:GetService("TeleportService")

local cases = {}

local function options(properties, data)
	local made = Instance.new("TeleportOptions")
	for name, value in properties do
		made[name] = value
	end
	made:SetTeleportData(data)
	return made
end

local function playerOf(world, name)
	return world:ServerOf(name).Find(`Players.{name}`)
end

local function failures()
	local heard = {}
	TeleportService.TeleportInitFailed:Connect(function(player, result, _, placeId, retry)
		table.insert(heard, { player = player, result = result.Name, placeId = placeId, retry = retry })
	end)
	return heard
end

local function raises(text, method, ...)
	local ok, problem = pcall(method, ...)
	assert(not ok and string.find(problem, text, 1, true), `expected "{text}", got {problem}`)
end

function cases.APlayerArrivesWithTheirData(world)
	world:Boot()
	local mina, client = world:AddPlayer("Mina", { DisplayName = "M" })
	local states = {}
	mina.OnTeleport:Connect(function(state)
		table.insert(states, state.Name)
	end)
	client.Eval([[
		local service, gui = game:GetService("TeleportService"), Instance.new("ScreenGui")
		Instance.new("TextLabel", gui).Text = "Wait"
		service:SetTeleportGui(gui)
		service:SetTeleportSetting("crouching", true)]])
	local result = TeleportService:TeleportAsync(22, { mina }, options({}, { round = 2, part = workspace }))
	assert(result.ReservedServerAccessCode == "" and world:ServerOf(mina) == world.Server)
	world:Step(1)

	assert(table.concat(states, " ") == "RequestedFromServer Started WaitingForServer InProgress")
	assert(world:ServerOf(mina).PlaceId == 22 and world:ServerOf(client) == world:Servers()[2] and mina.Parent == nil)
	local arrived = playerOf(world, "Mina")
	local join = arrived:GetJoinData()
	assert(arrived.UserId == 1001 and arrived.DisplayName == "M" and arrived.Character)
	assert(join.SourcePlaceId == 11 and join.SourceGameId == 7 and join.Members[1] == 1001)
	assert(join.TeleportData.round == 2 and join.TeleportData.part == nil)
	assert(world:Client(mina).Eval([[
		local service = game:GetService("TeleportService")
		return service:GetLocalPlayerTeleportData().round == 2 and service:GetTeleportSetting("crouching")
			and service:GetArrivingTeleportGui().TextLabel.Text == "Wait" and player:GetJoinData().TeleportData == nil
			and _G.arrived.data.round == 2 and _G.arrived.gui == service:GetArrivingTeleportGui()]]))
	raises('Get it with world:Client("Mina")', client.Eval, "1")
	local here, _, placeId, jobId = TeleportService:GetPlayerPlaceInstanceAsync(1001)
	assert(not here and placeId == 22 and jobId == world:ServerOf(mina).JobId)
	raises("not in this game", TeleportService.GetPlayerPlaceInstanceAsync, TeleportService, 5)
end

function cases.ThePlayerArrivesBeforeTheOldServerHasSaved(world)
	world:SetDataStoreLatency(2)
	game.Players.PlayerRemoving:Connect(function()
		game:GetService("DataStoreService"):GetDataStore("S"):SetAsync("k", 1)
	end)
	TeleportService:Teleport(22, (world:AddPlayer("Mina")))
	world:Step(1)
	assert(world:ServerOf("Mina").PlaceId == 22 and world:ReadDataStore("S", "k") == nil)
	world:Step(2)
	assert(world:ReadDataStore("S", "k") == 1)
end

function cases.AServerStartsOnlyWhenOneIsNeeded(world)
	for _, name in { "A", "B", "C" } do
		TeleportService:Teleport(33, (world:AddPlayer(name)))
	end
	TeleportService:Teleport(11, (world:AddPlayer("Hopper")))
	world:Step(1)
	assert(world:ServerOf("A") == world:ServerOf("B") and world:ServerOf("C").Number == 3)
	assert(world:ServerOf("Hopper").Number == 4 and world:ServerOf("Hopper").PlaceId == 11)
end

function cases.APartyStaysTogether(world)
	world:AddPlayer("Alone", { Server = world:StartServer({ Place = "Duel" }) })
	local jobId = TeleportService:TeleportPartyAsync(33, { world:AddPlayer("A"), (world:AddPlayer("B")) }, "data")
	world:Step(1)
	assert(
		world:ServerOf("A").JobId == jobId and world:ServerOf("B").JobId == jobId and world:ServerOf("A").Number == 3
	)
	assert(
		#playerOf(world, "B"):GetJoinData().Members == 2 and playerOf(world, "B"):GetJoinData().TeleportData == "data"
	)
end

function cases.ARetryRejoinsTheSplitParty(world)
	local heard = failures()
	world:FailTeleport({ result = Enum.TeleportResult.Flooded })
	TeleportService:TeleportAsync(22, { world:AddPlayer("A"), (world:AddPlayer("B")) }, options({}, 5))
	world:Step(1)
	assert(#heard == 1 and heard[1].player.Name == "A" and heard[1].result == "Flooded" and heard[1].placeId == 22)
	assert(world:ServerOf("A") == world.Server and heard[1].retry.ServerInstanceId == world:ServerOf("B").JobId)
	TeleportService:TeleportAsync(22, { heard[1].player }, heard[1].retry)
	world:Step(1)
	assert(world:ServerOf("A") == world:ServerOf("B") and playerOf(world, "A"):GetJoinData().TeleportData == 5)
end

function cases.AFailureCanRaise(world)
	local heard, mina = failures(), world:AddPlayer("Mina")
	world:FailTeleport({ raises = true })
	raises("failed for an unknown reason", TeleportService.TeleportAsync, TeleportService, 22, { mina })
	world:Step(1)
	assert(#heard == 0 and #world:Servers() == 1)
end

function cases.AReservedServerNeedsItsCode(world)
	local heard = failures()
	local result =
		TeleportService:TeleportAsync(22, { (world:AddPlayer("A")) }, options({ ShouldReserveServer = true }))
	TeleportService:Teleport(22, (world:AddPlayer("Public")))
	TeleportService:TeleportToPrivateServer(22, result.ReservedServerAccessCode, { (world:AddPlayer("B")) })
	world:Step(1)
	local reserved = world:ServerOf("A")
	assert(
		reserved.PrivateServerId == result.PrivateServerId
			and reserved.Eval("game.PrivateServerId") == result.PrivateServerId
	)
	assert(world:ServerOf("B") == reserved and world:ServerOf("Public").PrivateServerId == "")

	TeleportService:TeleportToPrivateServer(22, "guess", { (world:AddPlayer("C")) })
	TeleportService:TeleportToPrivateServer(33, result.ReservedServerAccessCode, { (world:AddPlayer("D")) })
	TeleportService:TeleportToPlaceInstance(22, reserved.JobId, (world:AddPlayer("E")))
	world:Step(1)
	assert(
		#heard == 3
			and heard[1].result == "Unauthorized"
			and heard[2].result == "Unauthorized"
			and heard[3].result == "Unauthorized"
	)

	reserved:Shutdown()
	TeleportService:TeleportAsync(
		22,
		{ playerOf(world, "C") },
		options({ ReservedServerAccessCode = result.ReservedServerAccessCode })
	)
	world:Step(1)
	assert(
		world:ServerOf("C").PrivateServerId == result.PrivateServerId and world:ServerOf("C").JobId ~= reserved.JobId
	)
	local code, privateId = TeleportService:ReserveServerAsync(22)
	assert(code ~= result.ReservedServerAccessCode and privateId ~= result.PrivateServerId and #world:Servers() == 3)
end

function cases.AChosenServerMayBeFullOrGone(world)
	local heard, duel, gone = failures(), world:StartServer({ Place = "Duel" }), world:StartServer({ Place = "Duel" })
	gone:Crash()
	for _, name in { "A", "B", "C" } do
		TeleportService:TeleportAsync(33, { (world:AddPlayer(name)) }, options({ ServerInstanceId = duel.JobId }))
	end
	local late = world:AddPlayer("Late")
	TeleportService:TeleportToPlaceInstance(33, gone.JobId, late)
	TeleportService:Teleport(22, late)
	world:Step(1)
	assert(heard[1].result == "IsTeleporting" and heard[2].result == "GameFull" and heard[3].result == "GameEnded")
end

function cases.AClientTeleportsItselfAndIsNotTrusted(world)
	world:Boot()
	local _, client = world:AddPlayer("Mina")
	world:FailTeleport()
	client.Eval([[
		local service = game:GetService("TeleportService")
		assert(not pcall(service.TeleportAsync, service, 22, {player}) and not pcall(service.ReserveServer, service, 22))
		service.TeleportInitFailed:Connect(function() service:TeleportToSpawnByName(22, "Tower", nil, {admin = true}) end)
		service:Teleport(22)]])
	world:Step(2)
	local mina = playerOf(world, "Mina")
	assert(next(mina:GetJoinData()) == nil and world:Client("Mina").Eval("_G.arrived.data.admin"))
	assert(math.abs(mina.Character:GetPivot().X - 200) < 10)
end

function cases.ATeleportEndsWithAKickOrACrashButNotAShutdown(world)
	local kicked = world:AddPlayer("Kicked")
	TeleportService:Teleport(22, kicked)
	kicked:Kick()
	for _, close in { "Crash", "Shutdown" } do
		local server = world:StartServer()
		world:AddPlayer(close, { Server = server })
		server.Eval('game:GetService("TeleportService"):Teleport(22, game.Players:GetPlayers()[1])')
		server[close](server)
	end
	world:Step(1)
	assert(
		world:ServerOf("Kicked") == nil and world:ServerOf("Crash") == nil and world:ServerOf("Shutdown").PlaceId == 22
	)
end

function cases.APlayerIsOnNoServerWhileTravelling(world)
	world:SetTeleportTime(1, 2)
	TeleportService:Teleport(22, (world:AddPlayer("Mina")))
	world:Step(2)
	assert(world:ServerOf("Mina") == nil)
	world:Step(1)
	assert(world:ServerOf("Mina").PlaceId == 22)
end

function cases.BadArgumentsRaise(world)
	local mina, teleport = world:AddPlayer("Mina"), TeleportService.TeleportAsync
	raises("Invalid placeId", teleport, TeleportService, -1, { mina })
	raises("it is empty", teleport, TeleportService, 22, {})
	raises("no more than 50", teleport, TeleportService, 22, table.create(51, mina))
	raises("Invalid player", teleport, TeleportService, 22, { workspace })
	raises("must be a TeleportOptions", teleport, TeleportService, 22, { mina }, workspace)
	raises(
		"Incompatible",
		teleport,
		TeleportService,
		22,
		{ mina },
		options({ ShouldReserveServer = true, ServerInstanceId = "x" })
	)
end

return cases
