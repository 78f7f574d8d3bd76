return function(world)
	game.ReplicatedStorage.Add.OnServerInvoke = function(_, a, b)
		local sum = a + b
		return sum
	end
	world:Boot()
	world:AddPlayer("Asker")
	for _ = 1, 60 do
		world:Step(1 / 60)
	end
end
