--!strict
-- The host (see runtime/Host.luau) of a job in a playtest. A copy of this module
-- runs as the game's own code, and asks the plugin for what only that can do.

local Deadline = require(script.Parent.Deadline)

-- `modules` is given in a game that goes on: the instance for each path that the job may load.
return function(main: ModuleScript, ask: BindableFunction, modules: { [string]: ModuleScript }?)
	local deadline = Deadline.new()
	ask.Destroying:Connect(deadline.cancel)

	-- Deferred, as MessageOut is, so that output stays with the test that printed it.
	local function telling(what: string): (any) -> ()
		return function(value: any)
			task.defer(ask.Invoke, ask, what, value)
		end
	end

	local host: { [string]: any } = {
		emit = telling("emit"),
		finish = telling("finish"),
		start = telling("start"),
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
		-- The game's errors are its own.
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
