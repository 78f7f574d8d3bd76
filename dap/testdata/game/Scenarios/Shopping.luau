return function(world)
	world:Boot()
	local ana = world:AddPlayer("Ana")
	world:Step(4)
	local coins = ana:GetAttribute("Coins")
	assert(coins == 54)
end
