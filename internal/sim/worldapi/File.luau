--!strict
-- Runs a scenario's file, with `expect` and a `require` that finds helpers, and picks the function to play.

type Function = (...any) -> ...any

local natives: { [string]: Function }, wanted: string, isListing: boolean, scopeModule: ModuleScript? = ...

local HOOKS = { beforeAll = true, beforeEach = true, afterEach = true, afterAll = true }
local EXAMPLE = '{ ["buys a sword"] = function(world) end }'

local gameRequire = require :: any

type Helper = { body: Function, thread: thread?, value: any }
local helpers: { [string]: Helper } = {}

-- A helper that raised an error has left its thread's stack. Catching the error to learn that would lose its frames.
local function isLoading(helper: Helper): boolean
	local thread = helper.thread
	if thread == nil or coroutine.status(thread) == "dead" then
		return false
	end
	for level = 0, math.huge do
		local running = debug.info(thread, level, "f")
		if running == nil or running == helper.body then
			return running ~= nil
		end
	end
	return false
end

local function onlyValue(file: string, ...: any): any
	local count = select("#", ...)
	if count ~= 1 then
		local returned = if count == 0 then "nothing" else `{count} values`
		error(`A helper must return exactly one value, but {file} returns {returned}.`, 0)
	end
	return (...)
end

local function requireHelper(target: any): any
	local file = natives.resolve(target)
	if file == nil then
		return gameRequire(target)
	end
	while helpers[file] and isLoading(helpers[file]) do
		if helpers[file].thread == coroutine.running() then
			error(`require("{target}"): {file} is still loading, so the helpers require each other in a circle`, 0)
		end
		task.wait()
	end
	if helpers[file] == nil or helpers[file].thread ~= nil then
		local helper: Helper = { body = natives.helper(file), thread = coroutine.running(), value = nil }
		helpers[file] = helper
		helper.value = onlyValue(file, helper.body())
		helper.thread = nil
	end
	return helpers[file].value
end

local function checkNames(tests: { [any]: any })
	if next(tests) == nil then
		error(`This file returns an empty table, so it tests nothing. Add a test, as in {EXAMPLE}.`, 0)
	end
	for name in next, tests do
		if type(name) ~= "string" or string.find(name, "%S") == nil then
			error(`Each test needs a name, as in {EXAMPLE}, but one has the key {natives.format(name)}.`, 0)
		elseif HOOKS[name] then
			error(`Scenarios have no {name}. Each test gets a new world, so call a helper from each one.`, 0)
		end
	end
end

local function pick(returned: any): Function
	if type(returned) == "function" and wanted == "" then
		return returned
	elseif type(returned) ~= "table" then
		error(`A scenario must return function(world) or a table of them, but this file returns {typeof(returned)}.`, 0)
	end
	local test = rawget(returned, wanted)
	if wanted == "" then
		checkNames(returned)
		error("This file returns a table of tests, but none of them was chosen.", 0)
	elseif type(test) ~= "function" then
		error(`The test "{wanted}" must be a function(world), but it is {typeof(test)}.`, 0)
	end
	return test
end

return function(): Function
	natives.setGlobal("require", requireHelper)
	if scopeModule then
		local Scope = gameRequire(scopeModule)
		Scope.current = Scope.new()
		natives.setGlobal("expect", Scope.expect)
	end
	local returned = natives.main()()
	if not isListing then
		return pick(returned)
	end
	if type(returned) == "table" then
		checkNames(returned)
		natives.list(returned)
	end
	return function() end
end
