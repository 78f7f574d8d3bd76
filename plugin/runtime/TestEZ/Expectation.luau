--!strict
-- What `expect(value)` returns: a chain of words that ends in a matcher.

local Matchers = require(script.Parent.Matchers)

local FILLER_WORDS = { to = true, be = true, been = true, have = true, was = true, at = true }

export type CustomMatcher = (received: any, ...any) -> { pass: boolean, message: string? }
export type CustomMatchers = { [string]: CustomMatcher }

local Expectation = {}
local meta = {}

local function create(value: any, wanted: boolean, custom: CustomMatchers): any
	return setmetatable({ value = value, _wanted = wanted, _custom = custom }, meta)
end

local function adapt(name: string, custom: CustomMatcher): Matchers.Matcher
	return function(wanted: boolean, value: any, ...: any): string?
		local result = custom(value, ...)
		if type(result) ~= "table" then
			return `The matcher "{name}" must return a table with pass and message`
		elseif result.pass == wanted then
			return nil
		end
		return result.message or `The matcher "{name}" failed`
	end
end

-- Matchers take a dot or a colon.
local function withoutSelf(self: any, ...: any): ...any
	return select(if rawequal((...), self) then 2 else 1, ...)
end

function meta.__index(self: any, word: string): any
	if FILLER_WORDS[word] then
		return self
	end
	local value = rawget(self, "value")
	local custom = self._custom
	if word == "never" then
		return create(value, not self._wanted, custom)
	elseif word == "extend" then
		return Expectation.extend
	end

	local matcher = Matchers[word] or (custom[word] and adapt(word, custom[word]))
	if matcher == nil then
		return nil
	end
	return function(...: any): any
		local problem = matcher(self._wanted, value, withoutSelf(self, ...))
		if problem then
			error(problem, 2)
		end
		-- `never` holds for one matcher of a chain.
		return if self._wanted then self else create(value, true, custom)
	end
end

local NO_CUSTOM_MATCHERS: CustomMatchers = table.freeze({})

function Expectation.new(value: any): any
	return create(value, true, NO_CUSTOM_MATCHERS)
end

function Expectation.extend(self: any, matchers: CustomMatchers?): any
	self._custom = matchers or NO_CUSTOM_MATCHERS
	return self
end

-- Whether a custom matcher may take this name.
function Expectation.checkMatcherNameCollisions(name: string): boolean
	return not (FILLER_WORDS[name] or Matchers[name] or name == "never" or name == "extend")
end

return Expectation
