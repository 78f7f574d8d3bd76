--!strict
-- Prepares a playtest for a job. It disables the game's scripts, and replaces each script with a new
-- instance that has its file's text, so no module is cached. The edit DataModel is never changed.

local Players = game:GetService("Players")

local Nodes = require(script.Parent.Parent.Nodes)

-- The services where a script with no RunContext runs, or from which it is copied to a place where it runs.
local STARTS_SCRIPTS = {
	Workspace = true,
	ServerScriptService = true,
	ReplicatedFirst = true,
	StarterGui = true,
	StarterPack = true,
	StarterPlayer = true,
	Players = true,
}
local HOLDS_SCRIPTS = { "ReplicatedStorage", "ServerStorage", "Lighting", "SoundService" }
-- GameHost.luau looks for this tag.
local REPLACED = "rbxlsReplaced"
local PLAYER_COPIES = { StarterPlayerScripts = "PlayerScripts", StarterGui = "PlayerGui", StarterPack = "Backpack" }

local function startsByItself(candidate: Instance, service: string): boolean
	return candidate:IsA("BaseScript") and (STARTS_SCRIPTS[service] or candidate.RunContext ~= Enum.RunContext.Legacy)
end

local function runsOnServer(candidate: BaseScript, service: string): boolean
	if candidate.Disabled or candidate:IsA("LocalScript") then
		return false
	end
	local isLegacy = candidate.RunContext == Enum.RunContext.Legacy
	return candidate.RunContext == Enum.RunContext.Server
		or isLegacy and (service == "Workspace" or service == "ServerScriptService")
end

local Overlay = {
	-- The full names of the server scripts that may have run before the plugin disabled them.
	earlyScripts = {} :: { string },
}

-- Whether an error's source is a module that started a thread before the plugin loaded.
function Overlay.wasReplaced(source: Instance?): boolean
	return source ~= nil and source:HasTag(REPLACED)
end

-- A script that started before the plugin has already run up to its first yield: see Reset.luau.
function Overlay.disableScripts()
	for _, service in game:GetChildren() do
		local known, class = pcall(function()
			return service.ClassName -- some services are closed to plugins
		end)
		if known and (STARTS_SCRIPTS[class] or table.find(HOLDS_SCRIPTS, class)) then
			for _, descendant in service:GetDescendants() do
				if startsByItself(descendant, class) then
					local gameScript = descendant :: BaseScript
					if runsOnServer(gameScript, class) then
						table.insert(Overlay.earlyScripts, gameScript:GetFullName())
					end
					gameScript.Disabled = true
				end
			end
		end
	end
end

local function replace(old: Instance?, new: Instance, parent: Instance)
	if old then
		for name, value in old:GetAttributes() do
			if new:GetAttribute(name) == nil then
				pcall(new.SetAttribute, new, name, value)
			end
		end
		for _, tag in old:GetTags() do
			new:AddTag(tag)
		end
		for _, child in old:GetChildren() do
			child.Parent = new
		end
		old:AddTag(REPLACED)
		old:Destroy()
	end
	new.Parent = parent
end

local function playerCopy(container: Instance): Instance?
	local player = Players.LocalPlayer
	local class = PLAYER_COPIES[container.ClassName]
	if player and container:IsA("StarterCharacterScripts") then
		return player.Character
	end
	return player and class and player:FindFirstChildOfClass(class)
end

local function mergeInto(parent: Instance, nodes: { Nodes.Node }, service: string, unset: { string })
	local byName: { [string]: { Instance } } = {}
	for _, child in parent:GetChildren() do
		byName[child.Name] = byName[child.Name] or {}
		table.insert(byName[child.Name], child)
	end
	for _, node in nodes do
		local instance = table.remove(byName[node.name] or {}, 1)
		if node.class == "StringValue" and node.text and #node.text >= Nodes.STRING_LIMIT then
			if not (instance and instance:IsA("StringValue") and instance.Value == node.text) then
				table.insert(unset, `{parent:GetFullName()}.{node.name}`)
			end
			node.text = nil
		end
		if instance == nil and node.text == nil then
			local made, new = pcall(Nodes.make, node)
			instance = if made then new else Nodes.make({ name = node.name, class = "Folder" })
			replace(nil, instance :: Instance, parent)
		elseif instance == nil or node.text or instance:IsA("LuaSourceContainer") then
			local new: any = Nodes.make(node)
			local old: any = instance
			if new:IsA("BaseScript") then
				if old and old:IsA("Script") and new.ClassName == "Script" then
					new.RunContext = old.RunContext
				end
				new.Disabled = node.disabled or startsByItself(new, service)
			end
			replace(old, new, parent)
			instance = new
		end
		for _, target in { instance :: Instance, playerCopy(instance :: Instance) } do
			mergeInto(target, node.children or {}, service, unset)
		end
	end
end

-- Merges the project's services into this DataModel. May yield. Returns the names of the
-- StringValues whose text is too long to assign.
function Overlay.apply(services: { Nodes.Node }): { string }
	local unset = {}
	for _, node in services do
		local known, service: any = pcall(game.GetService, game, node.class)
		if known and service then
			for _, target in { service, playerCopy(service) } do
				mergeInto(target, node.children or {}, node.class, unset)
			end
		end
	end
	return unset
end

-- Starts a script wherever it is. Only a Script with a RunContext can do that.
function Overlay.start(target: BaseScript)
	local runner: any = target
	if target:IsA("LocalScript") then
		runner = Nodes.make({ name = target.Name, class = "Script", text = target.Source })
		runner.Disabled = true
		replace(target, runner, target.Parent :: Instance)
	end
	runner.RunContext = if Players.LocalPlayer then Enum.RunContext.Client else Enum.RunContext.Server
	runner.Disabled = false
end

return Overlay
