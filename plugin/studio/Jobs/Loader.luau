--!strict
-- A `require` for one job. Studio's own caches a module until the place is closed, so it would run old code.

local LOAD_FAILED = "Requested module experienced an error while loading"

export type Loader = {
	require: (module: ModuleScript) -> any,
	-- Runs a text as if it were the source of `script`, which may be nil.
	run: (source: string, chunk: string, script: Instance?) -> any,
	-- The message and stack of the error behind the last failed require.
	failure: () -> (string?, string?),
	-- Whether a stack passes through any code that was loaded here.
	owns: (stack: string) -> boolean,
}

type Module = { loadingOn: thread?, value: any, failure: { string }? }

local function resolve(path: string, from: Instance?): Instance
	local function fail(reason: string)
		error(`error requiring "{path}": {reason}`, 4)
	end
	local names = string.split(path, "/")
	local first = string.lower(names[1])
	local at = from
	if first == "@game" or first == "@self" then
		at = if first == "@game" then game else from
		table.remove(names, 1)
	elseif first == "." or first == ".." then
		table.insert(names, 1, "..")
	else
		fail(
			if string.sub(first, 1, 1) == "@"
				then `{names[1]} is not a valid alias`
				else "it must start with ./, ../ or @"
		)
	end
	for _, name in names do
		if at and name ~= "." and name ~= "" then
			at = if name == ".." then at.Parent else at:FindFirstChild(name)
		end
	end
	if at == nil then
		fail("nothing is there")
	end
	return at :: Instance
end

local Loader = {}

-- In the loaded code, `globals` override Roblox's globals.
function Loader.new(globals: { [string]: any }): Loader
	local shared = setmetatable(globals, { __index = getfenv() })
	local modules: { [Instance]: Module } = {}
	local chunks: { [string]: true } = {}
	local lastFailure: { string } = {}
	local requireModule: (module: ModuleScript) -> any

	local function run(source: string, chunk: string, owner: Instance?): ...any
		local body, syntaxError = loadstring(source, "=" .. chunk)
		if body == nil then
			error(syntaxError, 0)
		end
		chunks[chunk] = true
		local environment = { script = owner }
		function environment.require(target: any): any
			target = if type(target) == "string" then resolve(target, owner) else target
			if typeof(target) == "Instance" and target:IsA("ModuleScript") then
				return requireModule(target)
			end
			return require(target)
		end
		-- Code that has no `script` must not see this module's.
		local function inherited(_: any, name: string): any
			return if name == "script" then nil else (shared :: any)[name]
		end
		return setfenv(body, setmetatable(environment, { __index = inherited }) :: any)()
	end

	-- As in Roblox, a module's stack ends where the module began.
	local function describe(raised: any): { string }
		if raised == LOAD_FAILED then
			return lastFailure
		end
		local stack = debug.traceback(nil, 2)
		local below = string.find(stack, debug.info(1, "s"), 1, true) or #stack + 1
		return { tostring(raised), string.sub(stack, 1, below - 1) }
	end

	local function load(instance: ModuleScript): Module
		local module: Module = { loadingOn = coroutine.running() }
		modules[instance] = module
		local outcome = table.pack(xpcall(run, describe, instance.Source, instance:GetFullName(), instance))
		module.loadingOn = nil
		if not outcome[1] then
			module.failure = outcome[2]
		elseif outcome.n ~= 2 then
			module.failure = { "Module code did not return exactly one value", `{instance:GetFullName()}:1\n` }
		else
			module.value = outcome[2]
		end
		return module
	end

	function requireModule(instance: ModuleScript): any
		local module = modules[instance] or load(instance)
		if module.loadingOn == coroutine.running() then
			error("Requested module was required recursively", 0)
		end
		while module.loadingOn and coroutine.status(module.loadingOn) ~= "dead" do
			task.wait()
		end
		if module.failure or module.loadingOn then
			lastFailure = module.failure or {}
			error(LOAD_FAILED, 0)
		end
		return module.value
	end

	return {
		require = requireModule,
		run = run,
		failure = function(): (string?, string?)
			return lastFailure[1], lastFailure[2]
		end,
		owns = function(stack: string): boolean
			for chunk in chunks do
				if string.find(stack, chunk, 1, true) then
					return true
				end
			end
			return false
		end,
	}
end

return Loader
