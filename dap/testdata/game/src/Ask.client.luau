if game.Players.LocalPlayer.Name == "Asker" then
	local sum = game.ReplicatedStorage.Add:InvokeServer(0.1, 0.2)
	print(sum)
end
