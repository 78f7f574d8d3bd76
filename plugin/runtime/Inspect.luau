--!strict
-- Answers what the console of a playtest in Studio cannot. The Go side is testing/run/inspect.go.

type Wait = { Parent: string, Child: string }
type Request = { Waits: { Wait }? }

-- Roblox adds these to every game, and the plugin adds the last.
local DEFAULT_SCRIPTS = { "Animate", "Health", "PlayerScriptsLoader", "RbxCharacterSounds", "rbxls" }
local RUNS_SCRIPTS =
	{ "ServerScriptService", "Workspace", "ReplicatedFirst", "StarterGui", "StarterPack", "StarterPlayer" }

-- Names may hold dots, and siblings may share one, so a full name can match several instances.
local function findAll(under: Instance, fullName: string, found: { Instance }): { Instance }
	for _, child in under:GetChildren() do
		-- Some services are closed to scripts.
		pcall(function()
			if child.Name == fullName then
				table.insert(found, child)
			elseif string.sub(fullName, 1, #child.Name + 1) == child.Name .. "." then
				findAll(child, string.sub(fullName, #child.Name + 2), found)
			end
		end)
	end
	return found
end

local function lookFor(wait: Wait): string
	local parents = if wait.Parent == game.Name then { game :: Instance } else findAll(game, wait.Parent, {})
	for _, parent in parents do
		if parent:FindFirstChild(wait.Child) then
			return "there"
		end
	end
	return if #parents > 0 then "missing" else "no parent"
end

local function hasScriptsIn(service: Instance): boolean
	for _, instance in service:GetDescendants() do
		if instance:IsA("BaseScript") and instance.Enabled and not table.find(DEFAULT_SCRIPTS, instance.Name) then
			if instance.RunContext ~= Enum.RunContext.Legacy or table.find(RUNS_SCRIPTS, service.ClassName) then
				return true
			end
		end
	end
	return false
end

local function hasScripts(): boolean
	for _, service in game:GetChildren() do
		local isOpen, found = pcall(hasScriptsIn, service)
		if isOpen and found then
			return true
		end
	end
	return false
end

return function(request: Request): { string }
	local answers = {}
	if request.Waits then
		for index, wait in request.Waits do
			answers[index] = lookFor(wait)
		end
	else
		answers[1] = if hasScripts() then "there" else "missing"
	end
	return answers
end
