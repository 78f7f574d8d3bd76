--!strict
-- A client's copy of the plugin. It gets its calls from the server's copy, and sends its console there.

local ReplicatedStorage = game:GetService("ReplicatedStorage")

local History = require(script.Parent.Parent.Console.History)
local Json = require(script.Parent.Parent.Json)
local Peer = require(script.Parent.Parent.Bridge.Peer)
local Probes = require(script.Parent.Parent.Console.Probes)
local Protocol = require(script.Parent.Protocol)
local Readers = require(script.Parent.Parent.Console.Readers)
local Types = require(script.Parent.Parent.Types)

-- Seconds to wait after a full batch, so that a flood of prints does not block the game's own remotes.
local FLOOD_PAUSE = 0.05
-- How long to wait for the server's probe, in case this log repeats the server's.
local PROBE_FRAMES = 6

-- Yields forever if the server has no plugin, as in Team Test.
local function awaitRemote(): RemoteEvent
	while true do
		for _, child in ReplicatedStorage:GetChildren() do
			if child:IsA("RemoteEvent") and child:GetAttribute(Protocol.REMOTE) then
				return child
			end
		end
		task.wait(0.1)
	end
end

local function serve(app: Types.App)
	local remote = awaitRemote()
	local cursor = 0
	local function send(message: any)
		remote:FireServer(Json.encode(message))
	end

	local function sendLines()
		local lines
		lines, cursor = History.read(cursor)
		send({ kind = "lines", lines = lines, echoes = History.seenProbes[Probes.JOINED], more = cursor < History.last })
	end

	local function sendLoop()
		for _ = 1, PROBE_FRAMES do
			if not History.seenProbes[Probes.JOINED] then
				task.wait()
			end
		end
		Readers.mark()
		sendLines()
		while true do
			if cursor < History.last then
				sendLines()
			end
			task.wait(if cursor < History.last then FLOOD_PAUSE else 0)
		end
	end

	app.handle("console.send", function()
		local last = Readers.mark()
		while cursor < last do
			sendLines()
		end
	end)

	local stream: any = {
		send = function(header: any, payload: any)
			send({ kind = header.kind, id = header.id, payload = payload })
		end,
	}
	local peers: { [string]: Peer.Remote } = {}
	remote.OnClientEvent:Connect(function(text: any)
		local readable, message = pcall(Json.decode, text)
		if not readable or type(message) ~= "table" or not (message.peer or message.kind == "welcome") then
			return -- some games fire every remote that they find
		elseif message.kind == "welcome" then
			sendLoop()
		elseif message.kind ~= "gone" then
			peers[message.peer] = peers[message.peer] or Peer.new(stream, 0, message.peer, app.handlers)
			peers[message.peer].receive(message, Json.encode(message.payload))
		elseif peers[message.peer] then
			peers[message.peer].drop()
			peers[message.peer] = nil
		end
	end)
	print(Probes.CLIENT)
	send({ kind = "hello" })
end

return function(app: Types.App)
	task.spawn(serve, app)
end
