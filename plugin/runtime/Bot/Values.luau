--!strict
-- Reads Roblox's values from the JSON forms that Structure.luau writes.

local Things = require(script.Parent.Things)

type Fields = { [any]: any }

local function numbers(fields: Fields, ...: string): ...number
	local found = {}
	for index, name in { ... } do
		found[index] = if type(fields[name]) == "number"
			then fields[name]
			else error(`A {fields.type} needs the number "{name}".`, 0)
	end
	return table.unpack(found)
end

local function numbersIn(text: any): ...number
	local found = {}
	for word in string.gmatch(tostring(text), "[^%s,{}]+") do
		table.insert(found, tonumber(word) or error(`"{text}" should hold only numbers.`, 0))
	end
	return table.unpack(found)
end

local function instanceAt(fields: Fields): Instance
	for _, instance in game:GetDescendants() do
		-- Some of Roblox's own services are not readable by scripts.
		local readable, found = pcall(Things.isCalled, instance, tostring(fields.path))
		if readable and found and instance.ClassName == (fields.className or instance.ClassName) then
			return instance
		end
	end
	error(`The client sees no {fields.className or "instance"} at "{fields.path}".`, 0)
end

local function fromNumbers(make: (...number) -> any): (Fields) -> any
	return function(fields: Fields): any
		return make(numbersIn(fields.text))
	end
end

-- Each has the fields of its form. A table with any other is the game's own, which may well have a "type".
local FORMS: { [string]: { fields: { string }, read: (Fields) -> any } } = {
	Instance = { fields = { "path", "className" }, read = instanceAt },
	Vector3 = {
		fields = { "x", "y", "z" },
		read = function(fields: Fields)
			return Vector3.new(numbers(fields, "x", "y", "z"))
		end,
	},
	Vector2 = {
		fields = { "x", "y" },
		read = function(fields: Fields)
			return Vector2.new(numbers(fields, "x", "y"))
		end,
	},
	Color3 = {
		fields = { "r", "g", "b" },
		read = function(fields: Fields)
			return Color3.new(numbers(fields, "r", "g", "b"))
		end,
	},
	CFrame = {
		fields = { "x", "y", "z", "rotation" },
		read = function(fields: Fields)
			local x, y, z = numbers(fields, "x", "y", "z")
			return CFrame.new(x, y, z, table.unpack(fields.rotation or {}))
		end,
	},
	number = { fields = { "text" }, read = fromNumbers(math.max) },
	UDim = { fields = { "text" }, read = fromNumbers(UDim.new) },
	UDim2 = { fields = { "text" }, read = fromNumbers(UDim2.new) },
	Rect = { fields = { "text" }, read = fromNumbers(Rect.new) },
	NumberRange = { fields = { "text" }, read = fromNumbers(NumberRange.new) },
	BrickColor = {
		fields = { "text" },
		read = function(fields: Fields)
			return BrickColor.new(fields.text)
		end,
	},
	EnumItem = {
		fields = { "text" },
		read = function(fields: Fields)
			local enum, item = string.match(fields.text, "^Enum%.(%w+)%.([%w_]+)$")
			return if enum then (Enum :: any)[enum][item] else error(`"{fields.text}" is not like Enum.KeyCode.E.`, 0)
		end,
	},
}

local Values = {}

local function decode(value: any, seen: { [Fields]: any }): any
	if type(value) ~= "table" or seen[value] then
		return if type(value) == "table" then seen[value] else value
	end
	local copy: Fields = {}
	seen[value] = copy
	local form = FORMS[rawget(value, "type")]
	local fits = form ~= nil and value[form.fields[1]] ~= nil
	for key, item in next, value do
		copy[key] = decode(item, seen)
		fits = fits and (key == "type" or table.find(form.fields, key) ~= nil)
	end
	if fits then
		seen[value] = form.read(copy)
	end
	return seen[value]
end

function Values.decode(value: any): any
	return decode(value, {})
end

return Values
