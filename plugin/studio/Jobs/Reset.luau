--!strict
-- A game's scripts may run up to their first yield before the plugin loads on a test's server. This undoes the
-- instances that they created or moved and the attributes that they set, using a list from the edit copy.

local Text = require(script.Parent.Parent.Text)

local SERVICES = { "Workspace", "ReplicatedStorage", "ServerStorage", "ServerScriptService", "Lighting" }
-- Deeper levels are left alone, which keeps the list of a large place small.
local MAX_DEPTH = 4

-- An attribute whose value does not fit in JSON is listed as an empty table.
export type Entry = { key: string, attributes: { [string]: any }?, children: { Entry }? }
type Missing = { entry: Entry, parent: Instance }

local function keyOf(instance: Instance): string
	return Text.valid(`{instance.ClassName} {instance.Name}`)
end

-- A test copies only what is archivable, and Roblox gives it a camera of its own.
local function childrenOf(instance: Instance): { Instance }
	local children = {}
	for _, child in instance:GetChildren() do
		if child.Archivable and not child:IsA("Camera") then
			table.insert(children, child)
		end
	end
	return children
end

local function isPlain(value: any): boolean
	return type(value) == "boolean"
		or type(value) == "number" and value - value == 0
		or type(value) == "string" and utf8.len(value) ~= nil
end

local function describe(instance: Instance, depth: number): Entry
	local attributes, children = {}, {}
	for name, value in instance:GetAttributes() do
		attributes[name] = if isPlain(value) then value else {}
	end
	for index, child in if depth < MAX_DEPTH then childrenOf(instance) else {} do
		children[index] = describe(child, depth + 1)
	end
	return {
		key = keyOf(instance),
		attributes = if next(attributes) then attributes else nil,
		children = if children[1] then children else nil,
	}
end

local function restoreAttributes(instance: Instance, attributes: { [string]: any })
	for name in instance:GetAttributes() do
		if attributes[name] == nil then
			pcall(instance.SetAttribute, instance, name, nil) -- some names are Roblox's own
		end
	end
	for name, value in attributes do
		if isPlain(value) and instance:GetAttribute(name) ~= value then
			pcall(instance.SetAttribute, instance, name, value)
		end
	end
end

local function group(groups: { [string]: { Instance } }, instance: Instance)
	local key = keyOf(instance)
	groups[key] = groups[key] or {}
	table.insert(groups[key], instance)
end

local function compare(instance: Instance, entry: Entry, depth: number, added: { Instance }, missing: { Missing })
	restoreAttributes(instance, entry.attributes or {})
	if depth == MAX_DEPTH then
		return
	end
	local byKey: { [string]: { Instance } }, used: { [string]: number } = {}, {}
	for _, child in childrenOf(instance) do
		group(byKey, child)
	end
	for _, wanted in entry.children or {} do
		local nth = (used[wanted.key] or 0) + 1
		local child = byKey[wanted.key] and byKey[wanted.key][nth]
		used[wanted.key] = nth
		if child then
			compare(child, wanted, depth + 1, added, missing)
		else
			table.insert(missing, { entry = wanted, parent = instance })
		end
	end
	for key, children in byKey do
		table.move(children, (used[key] or 0) + 1, #children, #added + 1, added)
	end
end

local function compareAll(services: { Entry }): ({ Instance }, { Missing })
	local added, missing = {}, {}
	for index, name in SERVICES do
		compare(game:GetService(name :: any), services[index], 0, added, missing)
	end
	return added, missing
end

local function moveBack(added: { Instance }, missing: { Missing })
	local byKey: { [string]: { Instance } } = {}
	for _, instance in added do
		group(byKey, instance)
		for _, descendant in instance:GetDescendants() do
			group(byKey, descendant)
		end
	end
	for _, gap in missing do
		local moved = table.remove(byKey[gap.entry.key] or {})
		if moved then
			pcall(function()
				moved.Parent = gap.parent
			end)
		end
	end
end

local Reset = {}

-- For the edit copy.
function Reset.list(): { Entry }
	local services = {}
	for index, name in SERVICES do
		services[index] = describe(game:GetService(name :: any), 0)
	end
	return services
end

-- For the server's copy. Returns the names of the instances that could not be brought back.
function Reset.apply(services: { Entry }): { string }
	local added, missing = compareAll(services)
	if #missing > 0 then
		moveBack(added, missing)
		added, missing = compareAll(services)
	end
	for _, instance in added do
		pcall(instance.Destroy, instance) -- Roblox does not let some be destroyed
	end
	local lost = {}
	for index, gap in missing do
		lost[index] = `{gap.parent:GetFullName()}.{string.match(gap.entry.key, " (.*)")}`
	end
	return lost
end

return Reset
