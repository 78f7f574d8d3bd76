--!strict
-- Records the console, for any number of processes to read at their own pace.

local Editor = require(script.Editor)
local History = require(script.History)
local Place = require(script.Parent.Place)
local Readers = require(script.Readers)
local Types = require(script.Parent.Types)
local waitUntil = require(script.Parent.Wait)

return function(shell: Types.Shell)
	if Place.role == "edit" then
		Editor.start()
	end
	shell.onUnload(History.record())

	shell.handle("console.read", function(params: { after: number }, request: Types.Request)
		if params.after < 0 then
			return { cursor = History.last }
		end
		Readers.note(request.peer, params.after)
		waitUntil(function()
			return History.last > params.after or request.cancelled
		end)
		local lines, cursor = History.read(params.after)
		return { lines = lines, cursor = cursor }
	end)

	shell.handle("console.mark", Readers.mark)

	shell.handle("console.warn", function(text: string)
		Editor.warn(text)
	end)
end
