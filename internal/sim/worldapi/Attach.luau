--!strict
-- Builds `world` for a playtest, and returns a function that runs code with it, as Live runs any other.

type Function = (...any) -> ...any

local buildWorld: Function, natives: { [string]: Function }, loadLive: Function, liveModule: ModuleScript, stack: Function =
	...

local world: any
buildWorld(natives, function()
	return function(built: any)
		world = built
	end
end)
local live = loadLive(liveModule)
local Scope = (require :: any)((liveModule :: any).Parent.TestEZ.Scope)
Scope.current = Scope.new()

-- The world's log is the output of the latest code.
local log: Function = print
natives.Log = function(...: any)
	log(...)
end
function world.Log(...: any)
	log(select(if rawequal((...), world) then 2 else 1, ...))
end

return function(chunk: Function, payload: Instance, request: string): string
	local function make(print: Function, warn: Function, player: Player?): Function
		log = print
		return chunk(world, Scope.expect)(print, warn, player)
	end
	local loader = {
		load = function()
			return make
		end,
		failure = function() end,
		skipsTime = true,
	}
	return live(payload, request, loader, stack)
end
