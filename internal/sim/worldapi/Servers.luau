--!strict
-- The world's calls for servers, and the `server` object.

type Function = (...any) -> ...any

local world: any, natives: { [string]: Function }, define: (any, string, Function) -> (), addSideCalls: Function = ...

-- All begin before any is waited for, as when a game is updated.
local function shutDown(numbers: { number })
	for _, number in numbers do
		natives.beginShutdown(number)
	end
	for _, number in numbers do
		while natives.isOpen(number) do
			natives.Step()
		end
	end
end

local function newServer(number: number): any
	local server = addSideCalls(natives.describeServer(number))
	define(server, "Eval", function(code: string, ...: any): ...any
		return (require :: any)(natives.compile(server, code))(...)
	end)
	define(server, "Shutdown", function()
		shutDown({ number })
	end)
	define(server, "Crash", function()
		natives.crash(number)
	end)
	return server
end

local firstNumber: number = natives.firstServer()
-- The first server's JobId depends on SetStudio, so it is read when it is asked for.
world.Server = setmetatable(newServer(firstNumber), {
	__index = function(_, key: any): string?
		return if key == "JobId" then natives.jobId(firstNumber) else nil
	end,
})

local servers: { [number]: any } = { [firstNumber] = world.Server }

local function serverNumbered(number: number): any
	if servers[number] == nil then
		servers[number] = newServer(number)
		servers[number].JobId = natives.jobId(number)
	end
	return servers[number]
end

define(world, "StartServer", function(options: any): any
	return serverNumbered(natives.startServer(options))
end)

define(world, "Servers", function(): { any }
	local running = {}
	for at, number in natives.servers() do
		running[at] = serverNumbered(number)
	end
	return running
end)

define(world, "ServerOf", function(who: any): any
	local number = natives.serverOf(who)
	return number and serverNumbered(number)
end)

define(world, "Shutdown", function()
	shutDown(natives.servers())
end)
