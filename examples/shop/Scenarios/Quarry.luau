-- Quarry: an ore drops, rides the belt to the furnace, and pays.
return function(world: World)
	world:WriteDataStore("Wallets", "1001", { contents = { coins = 0, items = {} } })
	world:Boot()
	local mina, client = world:AddPlayer("Mina")
	world:Step(1)
	client.Bot:MoveTo(Vector3.new(17, 0, 32))
	client.Bot:Interact("Dropper")

	world:Step(1)
	local ore = workspace.Quarry.Ore
	assert(ore.Position.Y < 2 and ore.Position.Z > 34, "the ore rides the belt")
	assert(mina:GetAttribute("Coins") == 0, "it pays only at the furnace")

	world:Step(3)
	assert(ore.Parent == nil, "the furnace takes the ore")
	assert(mina:GetAttribute("Coins") == 2, "the furnace pays")
end
