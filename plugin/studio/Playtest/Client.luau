--!strict
-- A client's copy, which takes its calls from the server's and sends its console there.

local ReplicatedStorage = game:GetService("ReplicatedStorage")

local History = require(script.Parent.Parent.Console.History)
local Json = require(script.Parent.Parent.Json)
local Peer = require(script.Parent.Parent.Bridge.Peer)
local Probes = require(script.Parent.Parent.Console.Probes)
local Protocol = require(script.Parent.Protocol)
local Readers = require(script.Parent.Parent.Console.Readers)
local Types = require(script.Parent.Parent.Types)

-- The pause after a full batch, in seconds, which leaves the game's own remotes some room in a flood.
local FLOOD_PAUSE = 0.05
-- How long the server's probe is awaited, should this log repeat it.
local PROBE_FRAMES = 6

-- Yields for good on a server without the plugin, as in Team Test.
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

local function serve(shell: Types.Shell)
	local remote = awaitRemote()
	local cursor = 0
	local function send(message: any)
		remote:FireServer(Json.encode(message))
	end

	local function sendLines()
		local lines
		lines, cursor = History.read(cursor)
		send({ kind = "lines", lines = lines, echoes = History.heard[Probes.JOINED], more = cursor < History.last })
	end

	local function pump()
		for _ = 1, PROBE_FRAMES do
			if not History.heard[Probes.JOINED] then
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

	shell.handle("console.send", function()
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
			pump()
		elseif message.kind ~= "gone" then
			peers[message.peer] = peers[message.peer] or Peer.new(stream, 0, message.peer, shell.handlers)
			peers[message.peer].receive(message, Json.encode(message.payload))
		elseif peers[message.peer] then
			peers[message.peer].drop()
			peers[message.peer] = nil
		end
	end)
	print(Probes.CLIENT)
	send({ kind = "hello" })
end

return function(shell: Types.Shell)
	task.spawn(serve, shell)
end
