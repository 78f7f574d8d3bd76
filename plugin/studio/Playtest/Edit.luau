--!strict
-- Starts playtests, and knows when they have ended. Only a test's server can end one.

local History = require(script.Parent.Parent.Console.History)
local Json = require(script.Parent.Parent.Json)
local Link = require(script.Parent.Link)
local Place = require(script.Parent.Parent.Place)
local Protocol = require(script.Parent.Protocol)
local Types = require(script.Parent.Parent.Types)
local waitUntil = require(script.Parent.Parent.Wait)

-- Studio refuses a start for a while after the last test has ended.
local TOO_SOON = "has not been completed"
local ATTEMPTS, RETRY = 10, 0.3

type Start = { mode: string, players: number, args: any, tied: boolean? }
type Server = { id: string, mode: string, link: Link.Link }

-- Yields for the whole test.
local function execute(start: Start): any
	local service: any = game:GetService("StudioTestService")
	local args = if start.args == nil then {} else start.args
	if start.mode == "multiplayer" then
		return service:ExecuteMultiplayerTestAsync(start.players, args)
	elseif start.mode == "run" then
		return service:ExecuteRunModeAsync(args)
	end
	return service:ExecutePlayModeAsync(args)
end

return function(app: Types.App)
	local ours: Start? = nil
	local lastResult: string?, failure: string? = nil, nil
	-- The latest server that connected over a link, whoever started its test.
	local server: Server? = nil
	local stopWanted = false

	local function linked(): Server?
		return if server and server.link.isOpen() then server else nil
	end

	local function isIdle(): boolean
		return ours == nil and linked() == nil
	end

	local stopListening = Link.listen("Test", function(link: Link.Link)
		link.send({ kind = "window", id = Place.id })
	end, function(link: Link.Link, message: any)
		if message.kind == "server" then
			server = { id = message.id, mode = message.mode, link = link }
			if stopWanted then
				link.send({ kind = "stop" })
			end
		elseif message.kind == "line" then
			History.add(message.line)
		end
	end)
	if stopListening then
		app.onUnload(stopListening)
	end

	local function play(start: Start)
		local ok, result
		for attempt = 1, ATTEMPTS do
			ok, result = pcall(execute, start)
			if ok or attempt == ATTEMPTS or not string.find(tostring(result), TOO_SOON, 1, true) then
				break
			end
			task.wait(RETRY)
		end
		if ok then
			lastResult = if result == nil or result == Protocol.STOPPED then nil else Json.encode(result)
		else
			failure = tostring(result)
		end
		ours = nil
		stopWanted = false
	end

	-- For a server that rbxls cannot reach.
	local function stop()
		local running = linked()
		stopWanted = ours ~= nil
		if running then
			running.link.send({ kind = "stop" })
		end
	end
	app.handle("playtest.stop", stop)

	app.handle("playtest.start", function(start: Start, request: Types.Request)
		if not isIdle() then
			error({ code = "running", message = "a playtest is already running", mend = "Stop it first." })
		end
		ours = start
		failure = nil
		task.defer(play, start)
		if start.tied then
			request.peer.onGone(function()
				if ours == start then
					stop()
				end
			end)
		end
	end)

	app.handle("playtest.state", function()
		local running = linked()
		return {
			mode = ours and ours.mode,
			linked = running and running.mode,
			lastResult = lastResult,
			failure = failure,
		}
	end)

	-- Waits for the present test's end, or for that of the server named.
	app.handle("playtest.idle", function(params: { test: string? }?, request: Types.Request)
		local start = ours
		local running = linked()
		if params and params.test and running and running.id ~= params.test then
			return -- another has begun since
		end
		waitUntil(function()
			return request.cancelled or (ours == nil or ours ~= start) and not (running and running.link.isOpen())
		end)
	end)
end
