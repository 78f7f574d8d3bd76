--!strict
-- Converts Roblox's values to and from their form in messages.

local Base64 = require(script.Parent.Parent.Base64)

type Parts = { any }
type Codec = { encode: (any) -> Parts, decode: (Parts) -> any }

local NOT_FINITE: { [string]: number } = { NaN = 0 / 0, Infinity = math.huge, ["-Infinity"] = -math.huge }

local function itemOf(enum: Enum, value: number): EnumItem
	for _, item in enum:GetEnumItems() do
		if item.Value == value then
			return item
		end
	end
	error(`Enum.{enum} has no item {value} in this Studio`, 0)
end

local function numbers(parts: Parts): { number }
	local list = table.create(#parts)
	for index, part in parts do
		list[index] = NOT_FINITE[part] or part
	end
	return list
end

-- A type whose constructor takes its numbers in order.
local function flat(new: (...number) -> any, encode: (any) -> Parts): Codec
	return {
		encode = encode,
		decode = function(parts)
			return new(table.unpack(numbers(parts)))
		end,
	}
end

local function fields(...: string): (any) -> Parts
	local names = { ... }
	return function(value)
		local parts = {}
		for index, name in names do
			parts[index] = value[name]
		end
		return parts
	end
end

local function corners(new: (any, any) -> any, corner: (...number) -> any, ends: (any) -> (any, any)): Codec
	return flat(function(x0, y0, z0, x1, y1, z1)
		return new(corner(x0, y0, z0), corner(x1, y1, z1))
	end, function(value)
		local a, b = ends(value)
		return { a.X, a.Y, a.Z, b.X, b.Y, b.Z }
	end)
end

local function flags(new: (...any) -> any, enum: Enum): Codec
	return flat(function(bits)
		local items = {}
		for _, item in enum:GetEnumItems() do
			if bit32.btest(bits, 2 ^ item.Value) then
				table.insert(items, item)
			end
		end
		return new(table.unpack(items))
	end, function(value)
		local bits = 0
		for _, item in enum:GetEnumItems() do
			bits += if value[item.Name] then 2 ^ item.Value else 0
		end
		return { bits }
	end)
end

local function sequence(new: (any) -> any, width: number, keypoint: Codec): Codec
	return {
		encode = function(value)
			local parts = {}
			for _, point in value.Keypoints do
				table.move(keypoint.encode(point), 1, width, #parts + 1, parts)
			end
			return parts
		end,
		decode = function(parts)
			local points = {}
			for first = 1, #parts, width do
				table.insert(points, keypoint.decode(table.move(parts, first, first + width - 1, 1, {})))
			end
			return new(points)
		end,
	}
end

local codecs: { [string]: Codec } = {
	Axes = flags(Axes.new, Enum.Axis),
	Faces = flags(Faces.new, Enum.NormalId),
	BrickColor = flat(BrickColor.new, fields("Number")),
	CFrame = flat(CFrame.new, function(value)
		return { value:GetComponents() }
	end),
	Color3 = flat(Color3.new, fields("R", "G", "B")),
	NumberRange = flat(NumberRange.new, fields("Min", "Max")),
	Rect = flat(Rect.new, function(value)
		return { value.Min.X, value.Min.Y, value.Max.X, value.Max.Y }
	end),
	UDim = flat(UDim.new, fields("Scale", "Offset")),
	UDim2 = flat(UDim2.new, function(value)
		return { value.X.Scale, value.X.Offset, value.Y.Scale, value.Y.Offset }
	end),
	Vector2 = flat(Vector2.new, fields("X", "Y")),
	Vector2int16 = flat(Vector2int16.new, fields("X", "Y")),
	Vector3 = flat(Vector3.new, fields("X", "Y", "Z")),
	Vector3int16 = flat(Vector3int16.new, fields("X", "Y", "Z")),
	Ray = corners(Ray.new, Vector3.new, function(value)
		return value.Origin, value.Direction
	end),
	Region3 = corners(Region3.new, Vector3.new, function(value)
		return value.CFrame.Position - value.Size / 2, value.CFrame.Position + value.Size / 2
	end),
	Region3int16 = corners(Region3int16.new, Vector3int16.new, function(value)
		return value.Min, value.Max
	end),
	PhysicalProperties = flat(function(...)
		return if select("#", ...) > 0 then PhysicalProperties.new(...) else nil
	end, fields("Density", "Friction", "Elasticity", "FrictionWeight", "ElasticityWeight", "AcousticAbsorption")),
	NumberSequence = sequence(
		NumberSequence.new,
		3,
		flat(NumberSequenceKeypoint.new, fields("Time", "Value", "Envelope"))
	),
	ColorSequence = sequence(
		ColorSequence.new,
		4,
		flat(function(moment, r, g, b)
			return ColorSequenceKeypoint.new(moment, Color3.new(r, g, b))
		end, function(point)
			return { point.Time, point.Value.R, point.Value.G, point.Value.B }
		end)
	),
	Font = {
		encode = function(value)
			return { value.Family, value.Weight.Value, value.Style.Value }
		end,
		decode = function(parts)
			return Font.new(parts[1], itemOf(Enum.FontWeight, parts[2]), itemOf(Enum.FontStyle, parts[3]))
		end,
	},
	Content = {
		encode = function(value)
			return { value.Uri or "" }
		end,
		decode = function(parts)
			return if parts[1] == "" then Content.none else Content.fromUri(parts[1])
		end,
	},
}

local Values = {}

-- Returns nil for an unsupported type. NaN and the infinities are left for Json.encode.
function Values.encode(value: any, idOf: (Instance) -> number?): any
	local kind = typeof(value)
	if kind == "string" then
		return if utf8.len(value) then value else { "Bytes", Base64.encode(value) }
	elseif kind == "number" then
		return if math.abs(value) < math.huge then value else { "Number" :: any, value }
	elseif kind == "boolean" or kind == "table" then
		return value
	elseif kind == "EnumItem" then
		return { "Enum" :: any, tostring(value.EnumType), value.Value }
	elseif kind == "Instance" then
		return { "Ref" :: any, idOf(value) or -1 }
	elseif codecs[kind] then
		local parts = codecs[kind].encode(value)
		table.insert(parts, 1, kind)
		return parts
	end
	return nil
end

function Values.decode(encoded: any, instanceOf: (number) -> Instance?): any
	if type(encoded) ~= "table" then
		return encoded
	end
	local kind = encoded[1]
	local first = encoded[2]
	if kind == "Number" then
		return NOT_FINITE[first]
	elseif kind == "Bytes" then
		return Base64.decode(first)
	elseif kind == "Ref" then
		return instanceOf(first)
	elseif kind == "Enum" then
		return itemOf((Enum :: any)[first], encoded[3])
	elseif kind == "MaterialColors" or kind == "Attributes" then
		return encoded -- these have no Roblox type, so Settings reads the list itself
	elseif codecs[kind] then
		return codecs[kind].decode(table.move(encoded, 2, #encoded, 1, {}))
	end
	error(`no script can set a value of the type {first}`, 0)
end

return Values
