--!strict
-- The playtest server's copy of the plugin. A WebSocket that is still open when its DataModel ends
-- is lost until Studio restarts, so this disconnects first, however the playtest ends.

local LogService = game:GetService("LogService")
local Players = game:GetService("Players")
local RunService = game:GetService("RunService")

local Bridge = require(script.Parent.Parent.Bridge)
local Clients = require(script.Parent.Clients)
local History = require(script.Parent.Parent.Console.History)
local Link = require(script.Parent.Link)
local Overlay = require(script.Parent.Parent.Jobs.Overlay)
local Place = require(script.Parent.Parent.Place)
local Probes = require(script.Parent.Parent.Console.Probes)
local Protocol = require(script.Parent.Protocol)
local Readers = require(script.Parent.Parent.Console.Readers)
local Types = require(script.Parent.Parent.Types)
local waitUntil = require(script.Parent.Parent.Wait)

-- In seconds: for the edit copy to connect, for the console to be read, and for EndTest to take effect.
local LINK_TIMEOUT, READ_TIMEOUT, END_TIMEOUT = 1, 2, 1

local function testService(): any
	return game:GetService("StudioTestService")
end

-- Nil for a test that was started by hand.
local function testArgs(): any
	local ok, args = pcall(function()
		return testService():GetTestArgs()
	end)
	return if ok then args else nil
end

local function mode(): string
	return if RunService:IsRunMode() then "run" elseif #Players:GetPlayers() > 1 then "multiplayer" else "play"
end

-- The probe has been printed by now, so a history that works is not empty.
local function warnOfNoHistory()
	task.wait()
	if #LogService:GetLogHistory() == 0 then
		warn("rbxls: this Studio keeps no log history, so the game's very first lines may be missing. See its Output.")
	end
end

return function(app: Types.App)
	local args = testArgs()
	local startedAt = os.clock()
	local isJob = type(args) == "table" and args.rbxls == "job"
	if isJob then
		Overlay.disableScripts()
	end

	Clients.start(app)
	print(Probes.SERVER)
	if not isJob then
		task.spawn(warnOfNoHistory)
	end
	local edit: Link.Link?, window: string? = nil, nil
	local bridge: Bridge.Bridge? = nil
	local hubAbsent, stopping, closing = false, false, false
	-- The number of the last line forwarded to the edit copy, or nil while lines are not forwarded.
	local lastForwarded: number? = nil

	local function forwardLines()
		while edit and lastForwarded and lastForwarded < History.last do
			local lines, cursor = History.read(lastForwarded)
			lastForwarded = cursor
			for _, line in lines do
				edit.send({ kind = "line", line = line })
			end
		end
	end
	History.onLine = forwardLines

	local function connect(pollingOnly: boolean)
		lastForwarded = nil
		History.closing = false
		bridge = Bridge.start(app.handlers, {
			window = window,
			pollingOnly = pollingOnly,
			onState = function(state: Bridge.State)
				hubAbsent = not state.connected
			end,
		})
	end

	-- Never yields. Unread lines, and all later ones, are forwarded to the edit copy.
	local function disconnect()
		History.closing = true
		History.flush()
		lastForwarded = lastForwarded or Readers.slowest() or (if hubAbsent then History.last else 0)
		forwardLines()
		if bridge then
			bridge.close()
		end
	end

	local function disconnectOnceRead()
		local last = Readers.mark()
		waitUntil(function()
			local slowest = Readers.slowest()
			-- If the test has only just started, a reader may still connect.
			return if slowest then slowest >= last else hubAbsent or edit or os.clock() - startedAt > READ_TIMEOUT
		end, READ_TIMEOUT)
		lastForwarded = lastForwarded or Readers.slowest()
		if bridge then
			bridge.finish()
		end
		disconnect()
	end

	local function stop()
		if stopping or closing then
			return
		end
		stopping = true
		disconnectOnceRead()
		local ended = pcall(function()
			testService():EndTest(nil)
		end)
		if not ended then
			xpcall(function()
				testService():EndTest(Protocol.STOPPED)
			end, warn)
		end
		-- EndTest sometimes does nothing, so reconnect. Use polling, which leaks nothing if the test does end.
		task.wait(END_TIMEOUT)
		if not closing then
			stopping = false
			connect(true)
		end
	end

	app.onUnload(disconnect)
	game:BindToClose(function()
		closing = true
		if edit or stopping then
			disconnect() -- at once, since Studio is not known to wait for a plugin
		else
			disconnectOnceRead()
		end
	end)

	app.handle("playtest.state", function()
		local names = {}
		for index, player in Players:GetPlayers() do
			names[index] = player.Name
		end
		return { mode = mode(), players = names, scripted = args ~= nil }
	end)

	app.handle("playtest.addPlayers", function(params: { count: number })
		local present = #Players:GetPlayers()
		local ok, refusal = pcall(function()
			testService():AddPlayers(params.count)
		end)
		if not ok then
			error({
				message = `Studio did not add players: {refusal}`,
				mend = "Only a multiplayer test takes more. Stop this playtest, and start one.",
			})
		end
		return present
	end)

	app.handle("playtest.stop", function()
		task.defer(stop)
	end)

	local mayLink = Link.listen("Edit", function(link: Link.Link)
		edit = link
		link.send({ kind = "server", id = Place.id, mode = mode() })
	end, function(_, message: any)
		if message.kind == "window" then
			window = message.id
		elseif message.kind == "stop" then
			stop()
		end
	end)

	task.spawn(function()
		waitUntil(function()
			return window or not mayLink or closing
		end, LINK_TIMEOUT)
		if not stopping and lastForwarded == nil then
			connect(false)
		end
	end)
end
