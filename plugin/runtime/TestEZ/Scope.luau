--!strict
-- What a running block or test inherits from the blocks around it: its
-- context, its custom matchers and the errors and warnings that it expects. All are copies.

local Expected = require(script.Parent.Parent.Expected)
local Expectation = require(script.Parent.Expectation)

export type Scope = {
	context: any, -- the first argument of hooks and tests
	values: { [any]: any },
	matchers: Expectation.CustomMatchers,
	expected: Expected.Expected,
}

local Scope = {
	-- The scope of the hook or test that is running. Nil while specs are planned.
	current = nil :: Scope?,
}

function Scope.new(parent: Scope?): Scope
	local values = if parent then table.clone(parent.values) else {}
	local context = setmetatable({}, {
		__index = values,
		__newindex = function(_, key: any, value: any)
			if values[key] ~= nil then
				error(`Cannot reassign {key} in context`, 2)
			end
			values[key] = value
		end,
	})
	return {
		context = context,
		values = values,
		matchers = if parent then table.clone(parent.matchers) else {},
		expected = Expected.new(parent and parent.expected),
	}
end

Scope.globals = Expected.globals(function()
	return Scope.current and Scope.current.expected
end)

local function extend(matchers: Expectation.CustomMatchers)
	local scope = Scope.current
	if scope == nil then
		error('Cannot call "expect.extend" from within a "describe" node.', 2)
	end
	for name, matcher in matchers do
		if scope.matchers[name] then
			error(string.format("Cannot reassign %q in expect.extend", name), 2)
		elseif not Expectation.checkMatcherNameCollisions(name) then
			error(string.format("Cannot overwrite matcher %q; it already exists", name), 2)
		end
		scope.matchers[name] = matcher
	end
end

-- The `expect` global. It follows the running test, so that a helper declared
-- in an outer block sees the matchers of the test that calls it.
Scope.expect = setmetatable({ extend = extend }, {
	__call = function(_, value: any): any
		local scope = Scope.current
		return Expectation.extend(Expectation.new(value), scope and scope.matchers)
	end,
})

return Scope
