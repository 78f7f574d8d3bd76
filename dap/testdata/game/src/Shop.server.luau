local priceOf = require(game.ReplicatedStorage.Prices)
local wallets = {}

game.Players.PlayerAdded:Connect(function(player)
	wallets[player] = { coins = 100, items = {} }
end)

game.ReplicatedStorage.Buy.OnServerEvent:Connect(function(player, item)
	local wallet = wallets[player]
	local price = priceOf(item)
	task.wait(0.5)
	wallet.coins -= price
	table.insert(wallet.items, item)
	player:SetAttribute("Coins", wallet.coins)
	print(player.Name, "has", wallet.coins)
end)

-- All that is printed here would change if looking changed the run.
while task.wait(0.3) do
	local keys = { [{}] = "a", [{}] = "b", [{}] = "c", [newproxy()] = "d" }
	local order = ""
	for _, name in keys do
		order ..= name
	end
	print(order, os.clock(), math.random(1000), tostring(keys), gcinfo())
end
