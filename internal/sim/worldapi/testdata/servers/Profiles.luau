-- Keeps each player's coins under a session lock: one server owns a key until it
-- lets go, is asked to by message, or has not been heard from for LOCK_SECONDS.
local DataStoreService = game:GetService("DataStoreService")
local MessagingService = game:GetService("MessagingService")
local Players = game:GetService("Players")

local LOCK_SECONDS, SAVE_SECONDS = 30, 10

local store = DataStoreService:GetDataStore("Profiles")
local Profiles = { loaded = {} }
local saving = 0

local function save(id, release)
	local profile = Profiles.loaded[id]
	if not profile then
		return
	end
	if release then
		Profiles.loaded[id] = nil
	end
	saving += 1
	store:UpdateAsync(tostring(id), function(old)
		if old.owner ~= game.JobId then
			return nil
		end
		return { coins = profile.coins, owner = not release and game.JobId, time = os.time() }
	end)
	saving -= 1
end

local function load(player)
	while player.Parent do
		local data = store:UpdateAsync(tostring(player.UserId), function(old)
			if old and old.owner and os.time() - old.time < LOCK_SECONDS then
				return nil
			end
			return { coins = old and old.coins or 0, owner = game.JobId, time = os.time() }
		end)
		if data then
			Profiles.loaded[player.UserId] = data
			print("loaded", player.Name, data.coins)
			if not player.Parent then
				save(player.UserId, true)
			end
			return
		end
		MessagingService:PublishAsync("Release", player.UserId)
		task.wait(1)
	end
end

function Profiles.start()
	Players.PlayerAdded:Connect(load)
	Players.PlayerRemoving:Connect(function(player)
		save(player.UserId, true)
	end)
	game:BindToClose(function()
		repeat
			task.wait()
		until saving == 0
	end)
	for _, player in Players:GetPlayers() do
		task.spawn(load, player)
	end
	task.spawn(function()
		MessagingService:SubscribeAsync("Release", function(message)
			save(message.Data, true)
		end)
		while task.wait(SAVE_SECONDS) do
			for id in Profiles.loaded do
				task.spawn(save, id, false)
			end
		end
	end)
end

return Profiles
