--!strict
-- Actors.spec starts copies of this in Actors. Each topic replies through the Actor's Reply event.
local RunService = game:GetService("RunService")
local SharedTableRegistry = game:GetService("SharedTableRegistry")
local Fresh = game:GetService("ReplicatedStorage").Shared.Modules.Fresh

local actor = script:GetActor()
local reply = actor.Reply
local frame = Instance.new("Frame")

local function phase(): string
	local canWrite = pcall(function()
		frame.Name = "Written"
	end)
	return if canWrite then "serial" else "parallel"
end

local attempts: { [string]: () -> any } = {
	read = function()
		return actor:FindFirstChild("Reply").Name
	end,
	write = function()
		frame.Visible = false
		return nil
	end,
	call = function()
		return frame:Clone()
	end,
	measure = function()
		return frame.AbsoluteSize
	end,
	parent = function()
		return Instance.new("Folder", frame)
	end,
	require = function()
		return require(Fresh)
	end,
}

actor:BindToMessage("Echo", function(...)
	reply:Fire(phase(), ...)
end)

actor:BindToMessageParallel("EchoParallel", function(...)
	reply:Fire(phase(), ...)
end)

actor:BindToMessageParallel("Attempt", function(name)
	reply:Fire(select(2, pcall(attempts[name])))
end)

actor:BindToMessage("Switch", function()
	local phases = {}
	for _, step in { task.synchronize, task.desynchronize, task.desynchronize, task.wait, task.synchronize } do
		step()
		table.insert(phases, phase())
	end
	reply:Fire(table.concat(phases, " "))
end)

actor:BindToMessage("Heartbeat", function()
	local connection
	connection = RunService.Heartbeat:ConnectParallel(function()
		local began = phase()
		task.synchronize()
		connection:Disconnect()
		reply:Fire(began)
	end)
end)

actor:BindToMessage("Count", function()
	local module = require(Fresh)
	module.count = (module.count or 0) + 1
	shared.count = (shared.count or 0) + 1
	reply:Fire(module.count, shared.count)
end)

actor:BindToMessageParallel("Increment", function(counts)
	SharedTable.increment(counts, "sent", 1)
	SharedTable.increment(SharedTableRegistry:GetSharedTable("Counts"), "registered", 1)
end)

actor
	:BindToMessage("Unbound", function()
		reply:Fire("called")
	end)
	:Disconnect()

reply:Fire()
