--!strict
-- Reads and writes an instance's properties, "@attributes" and "#tags" by key.

local HttpService = game:GetService("HttpService")

local Protocol = require(script.Parent.Protocol)
local Styles = require(script.Parent.Styles)
local Values = require(script.Parent.Values)

-- Properties that files store and that scripts reach only through methods.
type Accessor = { class: string, read: (any) -> any, write: (any, any) -> () }

local ENTRY_FIELDS = { key = "Key", context = "Context", example = "Example", source = "Source", values = "Values" }

local accessors: { [string]: Accessor } = {
	Properties = Styles,
	Scale = {
		class = "Model",
		read = function(model)
			return model:GetScale()
		end,
		write = function(model, scale)
			model:ScaleTo(scale)
		end,
	},
	Contents = {
		class = "LocalizationTable",
		read = function(localization)
			local rows = {}
			for index, entry in localization:GetEntries() do
				rows[index] = {}
				for stored, field in ENTRY_FIELDS do
					local value = entry[field]
					if value ~= "" and (type(value) ~= "table" or next(value) ~= nil) then
						rows[index][stored] = value
					end
				end
			end
			return HttpService:JSONEncode(rows)
		end,
		write = function(localization, contents)
			local entries = {}
			for index, row in HttpService:JSONDecode(contents) do
				entries[index] = {}
				for stored, field in ENTRY_FIELDS do
					entries[index][field] = row[stored] or if stored == "values" then {} else ""
				end
			end
			localization:SetEntries(entries)
		end,
	},
	MaterialColors = {
		class = "Terrain",
		read = function(terrain)
			local parts: { any } = { "MaterialColors" }
			for _, material in Enum.Material:GetEnumItems() do
				local isTerrain, color = pcall(terrain.GetMaterialColor, terrain, material)
				if isTerrain then
					table.insert(parts, material.Name)
					for _, channel in { color.R, color.G, color.B } do
						table.insert(parts, math.round(channel * 255))
					end
				end
			end
			return parts
		end,
		write = function(terrain, parts)
			for at = 2, #parts, 4 do
				local color = Color3.fromRGB(table.unpack(parts, at + 1, at + 3))
				terrain:SetMaterialColor((Enum.Material :: any)[parts[at]], color)
			end
		end,
	},
}

local function accessorOf(instance: Instance, key: string): Accessor?
	local accessor = accessors[key]
	return if accessor and instance:IsA(accessor.class) then accessor else nil
end

local Settings = {}

-- Raises for a property that plugins cannot read.
function Settings.read(instance: Instance, key: string): any
	local mark = string.sub(key, 1, 1)
	local accessor = accessorOf(instance, key)
	if mark == "@" then
		return instance:GetAttribute(string.sub(key, 2))
	elseif mark == "#" then
		return instance:HasTag(string.sub(key, 2)) or nil
	elseif accessor then
		return accessor.read(instance)
	end
	return (instance :: any)[key]
end

local function write(instance: Instance, setting: Protocol.Setting, instanceOf: (number) -> Instance?)
	local key = setting.key
	local value = Values.decode(setting.value, instanceOf)
	local mark = string.sub(key, 1, 1)
	local accessor = accessorOf(instance, key)
	if mark == "@" then
		instance:SetAttribute(string.sub(key, 2), value)
	elseif mark == "#" and value then
		instance:AddTag(string.sub(key, 2))
	elseif mark == "#" then
		instance:RemoveTag(string.sub(key, 2))
	else
		if setting.value == nil then
			value = Settings.read(Instance.new(instance.ClassName :: any), key)
		end
		-- It is no error that a property cannot be written, if it already has the right value.
		local readable, current = pcall(Settings.read, instance, key)
		if readable and current == value then
			return
		elseif accessor then
			accessor.write(instance, value)
		else
			(instance :: any)[key] = value
		end
	end
end

-- Sets what it can, and calls `refuse` for the rest.
function Settings.apply(
	instance: Instance,
	list: { Protocol.Setting }?,
	instanceOf: (number) -> Instance?,
	refuse: (key: string, message: string) -> ()
)
	for _, setting in list or {} :: { Protocol.Setting } do
		local ok, err = pcall(write, instance, setting, instanceOf)
		if not ok then
			refuse(setting.key, Protocol.reason(err))
		end
	end
end

return Settings
