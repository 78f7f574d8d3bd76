--!strict
-- The host (see runtime/Host.luau) of a job in a playtest. A copy of this module runs as
-- game code, and calls the plugin for anything that needs a plugin's permissions.

local Deadline = require(script.Parent.Deadline)

-- `modules` is given when the job joins a running game. It has the instance for each path that the job may load.
return function(main: ModuleScript, ask: BindableFunction, modules: { [string]: ModuleScript }?)
	local deadline = Deadline.new()
	ask.Destroying:Connect(deadline.cancel)

	-- Deferred like MessageOut, so that output stays with the test that printed it.
	local function sender(what: string): (any) -> ()
		return function(value: any)
			task.defer(ask.Invoke, ask, what, value)
		end
	end

	local host: { [string]: any } = {
		emit = sender("emit"),
		finish = sender("finish"),
		start = sender("start"),
		arm = deadline.arm,
		guard = deadline.guard,
		disarm = deadline.disarm,
	}
	if modules then
		function host.load(address: { { name: string } }): any
			local path = {}
			for index, step in address do
				path[index] = step.name
			end
			return (require :: any)(modules[table.concat(path, ".")])
		end
		-- Errors in the running game do not fail the job.
		function host.onError() end
	else
		-- Scripts that started before the plugin may have left globals, and threads in modules.
		-- selene: allow(global_usage)
		table.clear(_G)
		table.clear(shared)
		function host.onError(handler: (message: string, stack: string, source: Instance?) -> ())
			game:GetService("ScriptContext").Error:Connect(function(message: string, stack: string, source: Instance?)
				if not (source and source:HasTag("rbxlsReplaced")) then
					handler(message, stack, source)
				end
			end)
		end
	end
	task.spawn((require :: any)(main), host)
end
