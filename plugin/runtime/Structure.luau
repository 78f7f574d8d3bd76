--!strict
-- Turns any Luau value into JSON of a bounded size. docs/agents.md gives the forms.

local HttpService = game:GetService("HttpService")

local Text = require(script.Parent.Text)

local MAX_DEPTH = 32
-- For all the values of one call together.
local MAX_ENTRIES = 20000
local MAX_BYTES = 1024 * 1024
local MAX_KEY = 256

type Table = { [any]: any }
type Encoder = { entries: number, bytes: number, cut: boolean, open: { [Table]: boolean } }

local FIELDS: { [string]: (any) -> Table } = {
	Instance = function(instance: Instance)
		return { className = instance.ClassName, path = instance:GetFullName() }
	end,
	Vector3 = function(v: Vector3)
		return { x = v.X, y = v.Y, z = v.Z }
	end,
	Vector2 = function(v: Vector2)
		return { x = v.X, y = v.Y }
	end,
	Color3 = function(color: Color3)
		return { r = color.R, g = color.G, b = color.B }
	end,
	CFrame = function(frame: CFrame)
		return { x = frame.X, y = frame.Y, z = frame.Z, rotation = { select(4, frame:GetComponents()) } }
	end,
}

local function text(encoder: Encoder, value: string, limit: number): string
	encoder.cut = encoder.cut or #value > limit
	local kept = Text.clip(value, limit)
	encoder.bytes = math.max(0, encoder.bytes - #kept)
	return Text.valid(kept)
end

local function isList(value: Table): boolean
	local length = rawlen(value)
	local count = 0
	for key in next, value do
		if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > length then
			return false
		end
		count += 1
	end
	return count == length
end

local plain: (encoder: Encoder, value: any, depth: number) -> any

local function plainTable(encoder: Encoder, value: Table, depth: number): any
	if encoder.open[value] then
		return "(cycle)"
	elseif depth > MAX_DEPTH then
		encoder.cut = true
		return "(too deep)"
	end
	encoder.open[value] = true
	local copy: Table = {}
	local list = isList(value)
	for key, item in next, value do
		if encoder.entries == 0 or encoder.bytes == 0 then
			encoder.cut = true
			break
		end
		encoder.entries -= 1
		if list then
			copy[#copy + 1] = plain(encoder, rawget(value, #copy + 1), depth + 1)
		else
			local name = text(encoder, if typeof(key) == "Instance" then key:GetFullName() else Text.of(key), MAX_KEY)
			while copy[name] ~= nil do -- as 1 and "1" are
				name ..= "'"
			end
			copy[name] = plain(encoder, item, depth + 1)
		end
	end
	encoder.open[value] = nil
	return copy
end

function plain(encoder: Encoder, value: any, depth: number): any
	local kind = typeof(value)
	if kind == "string" then
		return text(encoder, value, encoder.bytes)
	elseif kind == "number" then
		return if math.abs(value) < math.huge then value else { type = kind, text = tostring(value) }
	elseif kind == "boolean" then
		return value
	elseif type(value) == "table" then
		return plainTable(encoder, value, depth)
	end
	local fields = if FIELDS[kind] then FIELDS[kind](value) else { text = Text.of(value) }
	fields.type = kind
	return plainTable(encoder, fields, 0)
end

local Structure = {}

-- Returns each value's JSON, and whether anything was left out.
function Structure.encode(...: any): ({ string }, boolean)
	local encoder: Encoder = { entries = MAX_ENTRIES, bytes = MAX_BYTES, cut = false, open = {} }
	local values = table.pack(...)
	local texts = {}
	for index = 1, values.n do
		-- Wrapped, because the documentation speaks only of encoding tables.
		texts[index] = if values[index] == nil
			then "null"
			else string.sub(HttpService:JSONEncode({ plain(encoder, values[index], 1) }), 2, -2)
	end
	return texts, encoder.cut
end

return Structure
