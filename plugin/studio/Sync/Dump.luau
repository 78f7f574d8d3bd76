--!strict
-- Describes whole instances, for snapshots, pulls, and backups of what a patch deletes.

local Base64 = require(script.Parent.Parent.Base64)
local Lock = require(script.Parent.Lock)
local Pace = require(script.Parent.Pace)
local Protocol = require(script.Parent.Protocol)
local Settings = require(script.Parent.Settings)
local Sources = require(script.Parent.Sources)
local Values = require(script.Parent.Values)

type Find = (id: number) -> Instance?
type Property = { key: string, default: any, hasDefault: boolean, reportUnreadable: boolean }

local function noInstance(): Instance?
	return nil
end

-- Lists each root with its descendants, parents first. A place is dumped as Studio would save it.
local function gather(request: Protocol.Dump, find: Find): { { Instance } }
	local pace = Pace.new()
	local function visit(instance: Instance, list: { Instance })
		table.insert(list, instance)
		pace()
		for _, child in instance:GetChildren() do
			local readable, wanted = pcall(function()
				-- If a script can create the class, it is not a service: a person put it there.
				if instance == game and not pcall(Instance.new, child.ClassName) then
					return table.find(request.services or {}, child.ClassName) ~= nil
				end
				return child.Name ~= Lock.NAME and (child.Archivable or list[1] ~= game)
			end)
			if readable and wanted then
				visit(child, list)
			end
		end
	end

	local lists = {}
	for index, root in request.roots do
		local instance = find(root.id)
		lists[index] = if root.alone then { instance :: Instance } else {}
		if instance and not root.alone then
			visit(instance, lists[index])
		end
	end
	return lists
end

local function propertiesByClass(request: Protocol.Dump): { [string]: { Property } }
	local classes = {}
	for class, list in request.properties or {} :: { [string]: { Protocol.Setting } } do
		classes[class] = {}
		for index, setting in list do
			local known, default = pcall(Values.decode, setting.value, noInstance)
			classes[class][index] =
				{ key = setting.key, default = default, hasDefault = known, reportUnreadable = request.services ~= nil }
		end
	end
	return classes
end

local function settingsOf(
	instance: Instance,
	properties: { Property },
	idOf: (Instance) -> number?
): { Protocol.Setting }
	local list: { Protocol.Setting } = {}
	local function add(key: string, value: any)
		local encoded = Values.encode(value, idOf)
		if encoded ~= nil and (typeof(value) ~= "Instance" or idOf(value)) then
			table.insert(list, { key = key, value = encoded })
		end
	end
	for _, property in properties do
		local readable, value = pcall(Settings.read, instance, property.key)
		if readable and not (property.hasDefault and value == property.default) then
			add(property.key, value)
		elseif not readable and property.reportUnreadable then
			-- Reported once for each class, so that a missing value is not taken for the default.
			property.reportUnreadable = false
			table.insert(list, { key = property.key, unreadable = true })
		end
	end
	for name, value in instance:GetAttributes() do
		add(`@{name}`, value)
	end
	for _, tag in instance:GetTags() do
		add(`#{tag}`, true)
	end
	return list
end

local function serialize(instance: Instance): string
	return Base64.encode(buffer.tostring(game:GetService("SerializationService"):SerializeInstancesAsync({ instance })))
end

local Dump = {}

function Dump.classes(request: Protocol.Dump, find: Find): { string }
	local seen, classes = {}, {}
	for _, list in gather(request, find) do
		for _, instance in list do
			if not seen[instance.ClassName] then
				seen[instance.ClassName] = true
				table.insert(classes, instance.ClassName)
			end
		end
	end
	return classes
end

function Dump.instances(request: Protocol.Dump, find: Find): { { Protocol.Op } }
	local properties = propertiesByClass(request)
	local pace = Pace.new()
	local dumps, models = {}, {}
	for index, list in gather(request, find) do
		local ids: { [Instance]: number } = {}
		for id, instance in list do
			ids[instance] = id
		end
		local function idOf(instance: Instance): number?
			return ids[instance]
		end

		dumps[index] = {}
		for id, instance in list do
			local source = Sources.read(instance)
			local described: Protocol.Op = {
				id = id,
				parent = instance.Parent and ids[instance.Parent],
				name = Protocol.encodeText(instance.Name),
				class = instance.ClassName,
				source = source and Protocol.encodeText(source),
				settings = settingsOf(instance, properties[instance.ClassName] or {}, idOf),
			}
			dumps[index][id] = described
			if table.find(request.sealed or {}, instance.ClassName) then
				table.insert(models, function()
					local ok, model = pcall(serialize, instance)
					described.model = if ok then model else nil
				end)
			end
			pace()
		end
	end
	Pace.all(models)
	return dumps
end

return Dump
