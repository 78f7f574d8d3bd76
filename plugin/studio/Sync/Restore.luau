--!strict
-- Puts back a backup for `rbxls restore`. Sync sees this as an edit by the user.

local Pace = require(script.Parent.Pace)
local Protocol = require(script.Parent.Protocol)
local Settings = require(script.Parent.Settings)
local Sources = require(script.Parent.Sources)
local build = require(script.Parent.Build)

local function descend(path: { Protocol.Text }, steps: number, makesFolders: boolean): Instance
	local current: Instance = game
	for step = 1, steps do
		local name = Protocol.decodeText(path[step])
		local child = current:FindFirstChild(name)
		if child == nil and makesFolders then
			local folder = Instance.new("Folder")
			folder.Name = name
			folder.Parent = current
			child = folder
		end
		current = child or error({ message = `{current:GetFullName()} no longer has a child named {name}` })
	end
	return current
end

return function(request: Protocol.Restore): { Protocol.Refusal }
	local refusals: { Protocol.Refusal } = {}
	local made: { [number]: Instance } = {}
	local function find(id: number): Instance?
		return made[id]
	end
	local function refuseFor(index: number): (string?, string) -> ()
		return function(key, message)
			table.insert(refusals, { op = index, key = key, message = message })
		end
	end

	local instances = request.instances
	if instances == nil then
		local instance = descend(request.path, #request.path, false)
		Settings.apply(instance, request.settings, find, refuseFor(1))
		if request.source then
			Sources.write(instance, Protocol.decodeText(request.source), nil)
		end
		return refusals
	end

	local pace = Pace.new()
	for index, op in instances do
		local ok, result = pcall(build, op, find, refuseFor(index))
		if ok then
			made[op.id] = result
			result.Parent = made[op.parent or 0]
		else
			refuseFor(index)(nil, Protocol.reason(result))
		end
		pace()
	end
	-- A reference can be set only once its target exists.
	for index, op in instances do
		for _, setting in op.settings or {} :: { Protocol.Setting } do
			if made[op.id] and type(setting.value) == "table" and setting.value[1] == "Ref" then
				Settings.apply(made[op.id], { setting }, find, refuseFor(index))
			end
		end
	end
	if made[1] then
		made[1].Parent = descend(request.path, #request.path - 1, true)
	end
	return refusals
end
