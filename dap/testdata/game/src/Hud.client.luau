local storage = game.ReplicatedStorage
for _, item in { "Sword", "Potion", "Potion" } do
	storage.Buy:FireServer(item)
	task.wait(1)
end
storage.Unused:FireServer()
print("done shopping")
