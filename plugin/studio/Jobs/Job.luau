--!strict
-- A job in the edit DataModel. rbxls sends the runtime with each job, and none of it is ever put in the place.

local ChangeHistoryService = game:GetService("ChangeHistoryService")
local ScriptContext = game:GetService("ScriptContext")

local Deadline = require(script.Parent.Deadline)
local Editor = require(script.Parent.Parent.Console.Editor)
local Loader = require(script.Parent.Loader)
local Nodes = require(script.Parent.Parent.Nodes)
local Output = require(script.Parent.Output)

-- The Go side is internal/target/studiotarget.
export type Params = {
	id: string,
	runtime: Nodes.Node,
	main: { string },
	modules: { { path: { string }, source: string } }?,
	place: { Nodes.Node }?, -- the project's services, if the playtest was started for this job
}

export type Job = { fetch: () -> { Output.Event }, stop: () -> () }

-- Wraps print or warn, since MessageOut is late, truncated, and mixed with other plugins' output.
local function capturing(level: "print" | "warn", show: (...any) -> (), output: Output.Output): (...any) -> ()
	return function(...: any)
		local message = Editor.format(...)
		local chunk, line = debug.info(2, "sl")
		output.log(level, message, if chunk then `{chunk}:{line}\n` else "")
		show(message)
	end
end

local Job = {}

function Job.start(params: Params, plugin: Plugin): Job
	local output = Output.new()
	local deadline = Deadline.new()
	local loader = Loader.new({
		plugin = plugin,
		print = capturing("print", Editor.print, output),
		warn = capturing("warn", Editor.warn, output),
	})
	local main = loader.require(Nodes.find(Nodes.build(params.runtime), params.main) :: ModuleScript)
	local onError: ((message: string, stack: string) -> ())? = nil

	local errors = ScriptContext.Error:Connect(function(message: string, stack: string)
		if loader.owns(stack) then
			output.log("error", message, stack)
			if onError then
				onError(message, stack)
			end
		end
	end)

	local function finish()
		if errors.Connected then
			errors:Disconnect()
			output.close()
			-- A waypoint, because a recording would block sync's own for as long as the code runs.
			pcall(ChangeHistoryService.SetWaypoint, ChangeHistoryService, "rbxls exec")
		end
	end

	local function load(address: { { name: string } }): any
		local path = {}
		for index, step in address do
			path[index] = step.name
		end
		for _, module in params.modules or {} do
			if table.concat(module.path, "\0") == table.concat(path, "\0") then
				return loader.run(module.source, table.concat(path, "."), Nodes.find(game, path))
			end
		end
		error(`rbxls did not send {table.concat(path, ".")}`, 0)
	end

	task.spawn(main, {
		emit = output.emit,
		finish = finish,
		load = load,
		loadFailure = loader.failure,
		onError = function(handler: (message: string, stack: string) -> ())
			onError = handler
		end,
		arm = deadline.arm,
		guard = deadline.guard,
		disarm = deadline.disarm,
	})
	return {
		fetch = output.fetch,
		stop = function()
			deadline.cancel()
			finish()
		end,
	}
end

return Job
