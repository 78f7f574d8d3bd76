--!strict
-- The test server's copy. A stream that is open when its DataModel goes is lost
-- until Studio restarts, so it leaves the bridge before every kind of end.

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

-- In seconds: for the edit copy to speak, for the console to be read, and for EndTest to take effect.
local LINK_PATIENCE, READ_PATIENCE, END_PATIENCE = 1, 2, 1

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

return function(shell: Types.Shell)
	local args, began = testArgs(), os.clock()
	local isJob = type(args) == "table" and args.rbxls == "job"
	if isJob then
		Overlay.silence()
	end

	Clients.start(shell)
	print(Probes.SERVER)
	if not isJob then
		task.spawn(warnOfNoHistory)
	end
	local edit: Link.Link?, window: string? = nil, nil
	local bridge: Bridge.Bridge? = nil
	local hubAbsent, stopping, closing = false, false, false
	-- The number of the last line that went to the edit copy, while lines go that way.
	local handedOver: number? = nil

	local function handOver()
		while edit and handedOver and handedOver < History.last do
			local lines, cursor = History.read(handedOver)
			handedOver = cursor
			for _, line in lines do
				edit.send({ kind = "line", line = line })
			end
		end
	end
	History.onLine = handOver

	local function connect(pollingOnly: boolean)
		handedOver, History.closing = nil, false
		bridge = Bridge.start(shell.handlers, {
			window = window,
			pollingOnly = pollingOnly,
			onState = function(state: Bridge.State)
				hubAbsent = not state.connected
			end,
		})
	end

	-- Never yields. What nobody has read, and all that follows, goes to the edit copy.
	local function disconnect()
		History.closing = true
		History.flush()
		handedOver = handedOver or Readers.slowest() or (if hubAbsent then History.last else 0)
		handOver()
		if bridge then
			bridge.close()
		end
	end

	local function leaveOnceRead()
		local last = Readers.mark()
		waitUntil(function()
			local slowest = Readers.slowest()
			-- With no reader, one may yet come to a test that has only just begun.
			return if slowest then slowest >= last else hubAbsent or edit or os.clock() - began > READ_PATIENCE
		end, READ_PATIENCE)
		handedOver = handedOver or Readers.slowest()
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
		leaveOnceRead()
		local ended = pcall(function()
			testService():EndTest(nil)
		end)
		if not ended then
			xpcall(function()
				testService():EndTest(Protocol.STOPPED)
			end, warn)
		end
		-- EndTest has been known to do nothing. Polling holds no stream, should it only be slow.
		task.wait(END_PATIENCE)
		if not closing then
			stopping = false
			connect(true)
		end
	end

	shell.onUnload(disconnect)
	game:BindToClose(function()
		closing = true
		if edit or stopping then
			disconnect() -- at once, since Studio is not known to wait for a plugin
		else
			leaveOnceRead()
		end
	end)

	shell.handle("playtest.state", function()
		local names = {}
		for index, player in Players:GetPlayers() do
			names[index] = player.Name
		end
		return { mode = mode(), players = names, scripted = args ~= nil }
	end)

	shell.handle("playtest.addPlayers", function(params: { count: number })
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

	shell.handle("playtest.stop", function()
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
		end, LINK_PATIENCE)
		if not stopping and handedOver == nil then
			connect(false)
		end
	end)
end
