--!strict
-- Connects the server's copy to the clients' copies, which cannot use HTTP. A RemoteEvent that
-- exists only in the playtest carries calls to them, and their console lines back.

local Players = game:GetService("Players")
local ReplicatedStorage = game:GetService("ReplicatedStorage")

local Json = require(script.Parent.Parent.Json)
local Merge = require(script.Parent.Merge)
local Probes = require(script.Parent.Parent.Console.Probes)
local Protocol = require(script.Parent.Protocol)
local Readers = require(script.Parent.Parent.Console.Readers)
local Types = require(script.Parent.Parent.Types)
local waitUntil = require(script.Parent.Parent.Wait)

-- In seconds: for a player's copy to load, and for it to send its lines.
local JOIN_TIMEOUT, GATHER_TIMEOUT = 15, 1

type Call = { player: string?, method: string, params: any }

local function findPlayer(name: string?): Player
	local names = {}
	for _, player in Players:GetPlayers() do
		if name == nil or player.Name == name then
			return player
		end
		table.insert(names, player.Name)
	end
	if #names == 0 then
		error({ message = "no player is in the game", mend = "Start a playtest that has one, or use the server." })
	end
	error({ message = `no player named "{name}" is in the game`, mend = `Use one of {table.concat(names, ", ")}.` })
end

local Clients = {}

function Clients.start(app: Types.App)
	local ready: { [Player]: boolean } = {}
	local pendingCalls: { [number]: { player: Player, kind: string?, payload: any } } = {}
	local knownPeers: { [Types.Peer]: boolean } = {}
	local lastId = 0
	local probed = false
	local behind: { [Player]: boolean? } = {}
	-- Only a solo test's logs repeat each other.
	local merge = Merge.start(function(): boolean
		local players = Players:GetPlayers()
		return #players == 1 and (not ready[players[1]] or behind[players[1]] == true)
	end)

	local remote = Instance.new("RemoteEvent")
	remote.Name = "rbxls"
	remote.Archivable = false
	remote:SetAttribute(Protocol.REMOTE, true)
	remote.OnServerEvent:Connect(function(player: Player, text: any)
		local readable, message = pcall(Json.decode, text)
		if not readable or type(message) ~= "table" then
			return -- some games fire every remote that they find
		elseif message.kind == "hello" then
			if not probed then
				probed = true
				print(Probes.JOINED)
			end
			remote:FireClient(player, Json.encode({ kind = "welcome" }))
		elseif message.kind == "lines" then
			ready[player] = true
			behind[player] = message.more
			for _, line in message.lines do
				line.player = player.Name
			end
			merge.addClientLines(message.lines, message.echoes == true)
		elseif pendingCalls[message.id] and pendingCalls[message.id].player == player then
			pendingCalls[message.id].kind = message.kind
			pendingCalls[message.id].payload = message.payload
		end
	end)
	remote.Parent = ReplicatedStorage

	-- Yields. `peer` is the id of the rbxls process that made the call.
	local function call(player: Player, peer: string, method: string, params: any, isCancelled: () -> boolean): any
		lastId += 1
		local id = lastId
		local answer = { player = player } :: any
		pendingCalls[id] = answer
		remote:FireClient(
			player,
			Json.encode({ kind = "call", peer = peer, id = id, method = method, payload = params })
		)
		waitUntil(function()
			return answer.kind or player.Parent == nil or isCancelled()
		end)
		pendingCalls[id] = nil
		if answer.kind == "reply" then
			return answer.payload
		elseif answer.kind == "fail" then
			error(answer.payload)
		elseif player.Parent then
			remote:FireClient(player, Json.encode({ kind = "cancel", peer = peer, id = id }))
		end
		error({ message = `{player.Name} left the game before answering`, mend = "The console may say why." })
	end

	app.handle("client.call", function(params: Call, request: Types.Request)
		local player = findPlayer(if params.player == "" then nil else params.player)
		local peer = request.peer
		local function isCancelled(): boolean
			return request.cancelled or player.Parent == nil
		end
		local inTime = waitUntil(function()
			return ready[player] or isCancelled()
		end, JOIN_TIMEOUT)
		if not inTime then
			error({
				message = `the plugin on {player.Name}'s client has not answered`,
				mend = "If that client is still loading, try again. Else look for an error from rbxls in its Output.",
			})
		elseif not knownPeers[peer] then
			knownPeers[peer] = true
			peer.onGone(function()
				knownPeers[peer] = nil
				remote:FireAllClients(Json.encode({ kind = "gone", peer = peer.id }))
			end)
		end
		return call(player, peer.id, params.method, params.params, isCancelled)
	end)

	local function present(): { Player }
		local players = {}
		for player in ready do
			if player.Parent then
				table.insert(players, player)
			end
		end
		return players
	end

	app.handle("playtest.awaitPlayers", function(params: { count: number }, request: Types.Request)
		waitUntil(function()
			return #present() >= params.count or request.cancelled
		end)
	end)

	function Readers.gather()
		local deadline = os.clock() + GATHER_TIMEOUT
		local left = 0
		for _, player in present() do
			left += 1
			task.spawn(function()
				pcall(call, player, "server", "console.send", nil, function()
					return os.clock() > deadline
				end)
				left -= 1
			end)
		end
		waitUntil(function()
			return left == 0
		end)
	end
end

return Clients
