--!strict
-- Reads the values that Jest and its promises raise.

local Failure = require(script.Parent.Parent.Failure)
local Host = require(script.Parent.Parent.Host)

local TIMED_OUT = "^Exceeded timeout of "

-- Jest's advice about a missing snapshot names its own flags and defaults.
local NOT_WRITTEN = "New snapshot was not written%..-not written by default%."

local function text(value: any): string?
	return if type(value) == "string" and value ~= "" then value else nil
end

-- Jest gives a failed expectation its stack as text. The simulator's frames are the same, and have locals.
local function fromExpectation(stack: Host.Stack?): Host.Stack?
	if type(stack) == "table" then
		for at, frame in stack do
			if frame["function"] == "throwingMatcher" then
				return table.move(stack, at + 1, #stack, 1, {})
			end
		end
	end
	return nil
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
	plain = string.gsub(plain, NOT_WRITTEN, "There is no such snapshot yet.")
	local own = if rawget(value, "matcherResult") then fromExpectation(stack) else nil
	local failure =
		Failure.new(plain, own or text(rawget(value, "__stack")) or stack or text(rawget(value, "stack")) or "")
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
