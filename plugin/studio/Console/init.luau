--!strict
-- Records the console, for any number of rbxls processes to read. Capture listens to the log, and
-- History stores the lines. Probes and Editor deal with logs that repeat each other's lines.

local Editor = require(script.Editor)
local History = require(script.History)
local Place = require(script.Parent.Place)
local Readers = require(script.Readers)
local Types = require(script.Parent.Types)
local waitUntil = require(script.Parent.Wait)

return function(app: Types.App)
	if Place.role == "edit" then
		Editor.start()
	end
	app.onUnload(History.record())

	app.handle("console.read", function(params: { after: number }, request: Types.Request)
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

	app.handle("console.mark", Readers.mark)

	app.handle("console.warn", function(text: string)
		Editor.warn(text)
	end)
end
