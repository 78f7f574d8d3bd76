--!strict
-- JSONEncode raises on invalid UTF-8 and cycles, writes NaN as invalid JSON, and
-- drops parts of mixed and sparse tables. This encodes any value instead.

local HttpService = game:GetService("HttpService")

local Text = require(script.Parent.Text)

local MAX_DEPTH = 2000

local function isArray(value: { [any]: any }): boolean
	local count = 0
	for key in next, value do
		count += 1
		if key ~= count and rawget(value, count) == nil then
			return false
		end
	end
	return true
end

local function sanitise(value: any, ancestors: { [any]: true }, depth: number): any
	local kind = type(value)
	if kind == "string" then
		return if utf8.len(value) then value else Text.valid(value)
	elseif kind == "number" then
		if value ~= value then
			return "NaN"
		end
		return if value == math.huge then "Infinity" elseif value == -math.huge then "-Infinity" else value
	elseif kind == "boolean" or kind == "nil" then
		return value
	elseif kind ~= "table" then
		return Text.valid(Text.of(value))
	elseif ancestors[value] then
		return "(cycle)"
	elseif depth > MAX_DEPTH then
		error(`a message is nested more than {MAX_DEPTH} tables deep`, 0)
	end

	ancestors[value] = true
	local copy = {}
	if isArray(value) then
		for index = 1, rawlen(value) do
			copy[index] = sanitise(rawget(value, index), ancestors, depth + 1)
		end
	else
		for key, item in next, value do
			copy[Text.valid(Text.of(key))] = sanitise(item, ancestors, depth + 1)
		end
	end
	ancestors[value] = nil
	return copy
end

local Json = {}

function Json.encode(value: any): string
	-- Wrapped in a table, because JSONEncode is documented only for tables.
	return if value == nil then "null" else string.sub(HttpService:JSONEncode({ sanitise(value, {}, 1) }), 2, -2)
end

function Json.decode(text: string): any
	return HttpService:JSONDecode(`[{text}]`)[1]
end

return Json
