--!strict
-- Rojo's Team Create lock. We share it, so that teammates never sync over each other with either tool.

local Players = game:GetService("Players")
local ServerStorage = game:GetService("ServerStorage")

local Lock = { NAME = "__Rojo_SessionLock" }

local function find(): ObjectValue?
	local lock = ServerStorage:FindFirstChild(Lock.NAME)
	return if lock and lock:IsA("ObjectValue") then lock else nil
end

local teammateHeldIt = false

-- Takes or keeps the lock, or raises an error that names its owner. Only Team Create has
-- players while editing. Returns whether a teammate has held it since we last did.
function Lock.acquire(): boolean
	if #Players:GetPlayers() == 0 then
		return false
	end
	local lock = find()
	local holder = lock and lock.Value
	teammateHeldIt = teammateHeldIt or holder ~= nil and holder ~= Players.LocalPlayer
	if holder and holder.Parent and holder ~= Players.LocalPlayer then
		error({ code = "locked", message = `{holder.Name} is syncing to this place` })
	end
	local taken = lock or Instance.new("ObjectValue")
	taken.Name = Lock.NAME
	taken.Archivable = false
	taken.Value = Players.LocalPlayer
	taken.Parent = ServerStorage
	local takenFromTeammate = teammateHeldIt
	teammateHeldIt = false
	return takenFromTeammate
end

function Lock.release()
	local lock = find()
	if lock and lock.Value == Players.LocalPlayer then
		lock.Value = nil
	end
end

return Lock
