--!strict
-- Requires modules as the game does. A plugin has its own require cache, so it cannot see the
-- game's state, but a real script can. This creates such a script, only ever in a playtest.

local Players = game:GetService("Players")

local Place = require(script.Parent.Place)
local waitUntil = require(script.Parent.Wait)

local START_TIMEOUT = 10

local SOURCE = [[
script.Call.OnInvoke = function(module, ...)
	return require(module)(...)
end
script:SetAttribute("Ready", true)]]

local current: Instance? = nil

local function create(): Instance
	assert(Place.role ~= "edit", "a helper must never be left in the user's place")
	local home = if Place.role == "server"
		then game:GetService("ServerScriptService")
		else Players.LocalPlayer:WaitForChild("PlayerScripts")
	if current and current.Parent then
		return current -- another call made it meanwhile
	end
	local helper: any = Instance.new(if Place.role == "server" then "Script" else "LocalScript")
	local call = Instance.new("BindableFunction")
	call.Name = "Call"
	call.Parent = helper
	helper.Name = "rbxls"
	helper.Archivable = false
	helper.Source = SOURCE
	helper.Parent = home
	current = helper
	return helper
end

local Helper = {}

-- Yields. Returns the script. Callers may parent instances to it that they need in the game.
function Helper.get(): Instance
	local ok, helper: any = pcall(create)
	local started = ok and waitUntil(function()
		return helper:GetAttribute("Ready")
	end, START_TIMEOUT)
	if not started then
		error({
			message = `Studio did not let rbxls start a script in the playtest{if ok then "" else `: {helper}`}`,
			mend = "Allow the plugin to inject scripts, in Manage Plugins.",
		})
	end
	return helper
end

-- Yields. Calls what a module returns, with arguments that a bindable can carry.
function Helper.call(module: Instance, ...: any): ...any
	return (Helper.get() :: any).Call:Invoke(module, ...)
end

return Helper
