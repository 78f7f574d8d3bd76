--!strict
-- Reads the values that Jest and its promises raise.

local Failure = require(script.Parent.Parent.Failure)
local Host = require(script.Parent.Parent.Host)

local TIMED_OUT = "^Exceeded timeout of "

local function text(value: any): string?
	return if type(value) == "string" and value ~= "" then value else nil
end

local Thrown = {}

-- `stack` is where the value was raised, when that was seen.
function Thrown.failure(value: any, stack: Host.Stack?): Failure.Failure
	if type(value) ~= "table" then
		return Failure.new(value, stack or "")
	elseif rawget(value, "error") ~= nil and text(rawget(value, "trace")) then
		return Thrown.failure(value.error, value.trace) -- a Promise.Error
	end

	local message = text(rawget(value, "message"))
	if message == nil then
		return Failure.new(value, stack or "")
	end
	local name = text(rawget(value, "name"))
	if name and name ~= "Error" then
		message = `{name}: {message}`
	end
	-- Jest colours its messages for a terminal that Roblox lacks.
	local plain = string.gsub(message :: string, "\27%[[%d;]*m", "")
	local failure = Failure.new(plain, text(rawget(value, "__stack")) or stack or text(rawget(value, "stack")) or "")
	if string.find(plain, TIMED_OUT) then
		failure.status = "timeout"
	end
	return failure
end

-- Jest records an error either by itself, or in a pair with where its test or hook is declared.
function Thrown.unpair(entry: any): any
	local isPair = type(entry) == "table" and getmetatable(entry) == nil and type(entry[2]) == "table"
	return if isPair then entry[1] else entry
end

return Thrown
