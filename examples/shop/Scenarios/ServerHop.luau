-- Server hop: giving a sword away and teleporting during a slow save makes no second sword.
-- It fails with --project faulty.project.json.

local function waitForWallet(world: World, name: string, place: string): Player
	return world:WaitUntil(function()
		local player = world:ServerOf(name).Find(`Players.{name}`)
		return world:ServerOf(name).Place == place and player:GetAttribute("Coins") ~= nil and player
	end)
end

local function takePortal(world: World, name: string, place: string): Player
	local bot = world:Client(name).Bot
	bot:MoveTo("Portal")
	bot:Interact("Portal")
	return waitForWallet(world, name, place)
end

return function(world: World)
	world:WriteDataStore("Wallets", "1001", { contents = { coins = 0, items = { Sword = 1 } } })
	world:Boot()
	world:AddPlayer("Mina")
	world:AddPlayer("Omar")
	takePortal(world, "Mina", "Arena")
	local omar = takePortal(world, "Omar", "Arena")
	local client = world:Client("Mina")
	client.Find("Gift"):FireServer(client.Find("Players.Omar"), "Sword")

	-- The shop's server loads her wallet while the arena's is still saving it.
	world:SetDataStoreLatency(2)
	local mina = takePortal(world, "Mina", "main")

	local hers, his = mina:GetAttribute("Sword"), omar:GetAttribute("Sword")
	world.Logf("Swords: Mina %d, Omar %d", hers, his)
	assert(hers + his == 1, "the sword was duplicated")
end
