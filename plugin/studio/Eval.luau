--!strict
-- Runs a snippet through runtime/Live.luau. rbxls sends that runtime once, and it is never put in the place.

local ChangeHistoryService = game:GetService("ChangeHistoryService")

local Editor = require(script.Parent.Console.Editor)
local Helper = require(script.Parent.Helper)
local Loader = require(script.Parent.Jobs.Loader)
local Nodes = require(script.Parent.Nodes)
local Place = require(script.Parent.Place)
local Types = require(script.Parent.Types)

local CHUNK = "code"
local CANCEL_POLL_INTERVAL = 0.1

type Params = { key: string, runtime: Nodes.Node?, source: string, request: string }

-- The snippet does not get `plugin`, since it could use that to turn agents' playtests back on.
local function runInEdit(live: ModuleScript, payload: ModuleScript, params: Params): string
	local reply
	if pcall(loadstring, "") then
		local loader = Loader.new({ plugin = false, print = Editor.print, warn = Editor.warn })
		reply = loader.require(live)(payload, params.request, {
			load = function(): any
				return loader.run(params.source, CHUNK, nil)
			end,
			failure = loader.failure,
		})
	else
		payload.Source = params.source
		reply = (require :: any)(live)(payload, params.request)
	end
	pcall(ChangeHistoryService.SetWaypoint, ChangeHistoryService, "rbxls code")
	return reply
end

return function(app: Types.App)
	local runtimes: { [string]: Instance } = {}

	app.handle("eval.run", function(params: Params, request: Types.Request)
		if runtimes[params.key] == nil then
			if params.runtime == nil then
				error({ code = "no-runtime", message = "the runtime has not been sent" })
			end
			runtimes[params.key] = Nodes.build(params.runtime)
		end
		local live = Nodes.find(runtimes[params.key], { "rbxls", "Live" }) :: ModuleScript
		local payload = Instance.new("ModuleScript")
		payload.Name = CHUNK

		local watcher = task.spawn(function()
			repeat
				task.wait(CANCEL_POLL_INTERVAL)
			until request.cancelled
			payload.Name = "cancelled"
		end)
		local ok, reply = pcall(function()
			if Place.role == "edit" then
				return runInEdit(live, payload, params)
			end
			payload.Source = params.source
			return Helper.call(live, payload, params.request)
		end)
		pcall(task.cancel, watcher)
		if not ok then
			error(reply, 0)
		end
		return reply
	end)
end
