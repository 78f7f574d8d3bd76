--!strict
-- Keeps this copy of the plugin connected to the hub: the server, in one of the user's rbxls processes, that
-- forwards messages. The layers, from the bottom: a Link (Socket, or Polling if that fails) carries text, a
-- Stream splits it into messages, and a Peer turns those into calls. See docs/contributing/protocols.md.

local Config = require(script.Parent.Config)
local Http = require(script.Http)
local Json = require(script.Parent.Json)
local Peer = require(script.Peer)
local Place = require(script.Parent.Place)
local Stream = require(script.Stream)
local Types = require(script.Parent.Types)
local handshake = require(script.Handshake)
local openPolling = require(script.Polling)
local openSocket = require(script.Socket)
local waitUntil = require(script.Parent.Wait)

-- The delay between attempts doubles between these limits, in seconds. rbxls relies on
-- the longest to know when every window has had time to connect.
local MIN_RETRY_DELAY, MAX_RETRY_DELAY = 0.05, 1
local PLACE_POLL_INTERVAL = 0.5
local FINISH_TIMEOUT = 1

export type State = { connected: boolean, text: string }

export type Options = {
	onState: (State) -> (),
	onPeer: ((Types.Peer) -> ())?,
	window: string?, -- the id of a test's edit copy
	pollingOnly: boolean?,
}

-- Both disconnect permanently. `close` does not yield, and `finish` first sends what is queued.
export type Bridge = { close: () -> (), finish: () -> () }

local REINSTALL = "Run `rbxls plugin install`, then restart Studio."
local REFUSALS = {
	older = `This plugin is too old for the rbxls that is running. {REINSTALL}`,
	newer = "This plugin is too new for the rbxls that is running. Update rbxls, and restart what runs it.",
	secret = `The rbxls on port {Config.port} has another secret than this plugin. {REINSTALL}`,
}
local NOT_RUNNING = "rbxls is not running. Start `rbxls serve` in your project, or open it in your editor."
local PORT_TAKEN = `Another program has port {Config.port}. Stop it, or run \`rbxls plugin install --port N\`.`

-- Checks for a hub with a plain request, so that no WebSocket is used up to find out.
local function whyNoHub(): string?
	Http.throttle()
	local reply, failure = Http.request("")
	if failure == nil then
		return if reply == "rbxls" then nil else PORT_TAKEN
	elseif string.find(failure, "ConnectFail", 1, true) then
		return NOT_RUNNING
	elseif string.find(failure, "exceeded limit", 1, true) then
		return nil -- other plugins have used up the requests, but a WebSocket may still open
	end
	return `{NOT_RUNNING} If it is, allow this plugin to reach 127.0.0.1 in Manage Plugins. Studio says: {failure}`
end

local function serve(
	stream: Stream.Stream,
	members: { handshake.Member },
	handlers: { [string]: Types.Handler },
	options: Options
)
	local remotes: { [number]: Peer.Remote } = {}
	local function add(member: handshake.Member)
		remotes[member.address] = Peer.new(stream, member.address, member.id, handlers)
		if options.onPeer then
			options.onPeer(remotes[member.address].peer)
		end
	end
	for _, member in members do
		add(member)
	end

	while true do
		local header, text = stream.receive()
		if header == nil then
			break
		elseif header.from then
			if remotes[header.from] then
				remotes[header.from].receive(header, text)
			end
		elseif header.kind == "joined" then
			add(Json.decode(text))
		elseif header.kind == "left" then
			local address = Json.decode(text).address
			remotes[address].drop()
			remotes[address] = nil
		end
	end
	for _, remote in remotes do
		remote.drop()
	end
end

-- The place's info is sent only when connecting, so reconnect if its id changes. This
-- polls, since no event is documented for that.
local function finishWhenPlaceChanges(stream: Stream.Stream, info: Place.Info)
	repeat
		task.wait(PLACE_POLL_INTERVAL)
	until game.PlaceId ~= info.placeId or game.GameId ~= info.gameId
	stream.finish()
end

local Bridge = {}

function Bridge.start(handlers: { [string]: Types.Handler }, options: Options): Bridge
	local onState = options.onState
	local running = true
	local serving = false
	local current: Stream.Stream? = nil

	-- Yields until the connection ends. Returns whether it connected, and if not, any reason that the hub gave.
	local function connectOver(open: () -> any): (boolean, string?)
		local link = running and open()
		if not link then
			return false, nil
		elseif not running then
			link.close()
			return false, nil
		end
		local stream = Stream.new(link)
		local info = Place.info() :: any
		current = stream
		info.transport = stream.transport
		info.headless = Config.headless
		info.build = Config.build
		info.window = options.window
		local members, refusal = handshake(stream, { id = Place.id, studio = info })
		if members == nil then
			stream.finish()
			return false, refusal
		end

		local over = if stream.transport == "polling" then "by polling" else "by WebSocket"
		onState({ connected = true, text = `Connected to rbxls {over}` })
		local watcher = task.spawn(finishWhenPlaceChanges, stream, info)
		serving = true
		serve(stream, members, handlers, options)
		serving = false
		task.cancel(watcher)
		return true, nil
	end

	-- Returns why it could not connect, or nil after a connection has ended.
	local function attempt(): string?
		local problem = whyNoHub()
		if problem then
			return problem
		end
		local connected = false
		local refusal = nil :: string?
		if not options.pollingOnly then
			connected, refusal = connectOver(openSocket)
		end
		if not connected and refusal == nil and running and whyNoHub() == nil then
			connected, refusal = connectOver(openPolling)
		end
		return if connected then nil else REFUSALS[refusal] or "Cannot connect to rbxls. Trying again."
	end

	task.spawn(function()
		local retryDelay = MIN_RETRY_DELAY
		while running do
			local ok, failure = pcall(attempt)
			if not ok and current then
				current.close()
			end
			if running then
				onState({ connected = false, text = failure or "The connection to rbxls ended. Trying again." })
			end
			retryDelay = if failure then math.min(2 * retryDelay, MAX_RETRY_DELAY) else MIN_RETRY_DELAY
			task.wait(retryDelay)
		end
	end)

	local function close()
		running = false
		if current then
			current.close()
		end
	end

	return {
		close = close,
		finish = function()
			running = false
			if current then
				current.finish()
			end
			waitUntil(function()
				return not serving
			end, FINISH_TIMEOUT)
			close()
		end,
	}
end

return Bridge
