--!strict
-- The plugin's only Script. Studio starts a copy of it in every DataModel: the editor
-- (the "edit copy"), and each server and client of a playtest.
--
-- The plugin decides very little. It connects to rbxls (see Bridge) and answers its calls. Each feature is a module
-- that gets the `app` table made here (see Types.luau), and registers a handler for each of its methods.

local Bridge = require(script.Parent.Bridge)
local Place = require(script.Parent.Place)
local Types = require(script.Parent.Types)
local Widget = require(script.Parent.Widget)

-- Each is a module that returns function(app), and does not yield. Console is first,
-- since a game's scripts start at about the same moment as the plugin.
local FEATURES = {
	edit = { "Console", "Jobs", "Eval", "Stats", "Capture", "Playtest", "Signals", "Switch", "Sync" },
	server = { "Console", "Jobs", "Eval", "Stats", "Capture", "Playtest" },
	client = { "Console", "Jobs", "Eval", "Stats", "Capture", "Playtest" },
}

if plugin == nil then
	return
end

local cleanups: { () -> () } = {}
local unloaded = false

local function onUnload(cleanup: () -> ())
	if unloaded then
		task.spawn(cleanup)
	else
		table.insert(cleanups, cleanup)
	end
end

plugin.Unloading:Connect(function()
	unloaded = true
	for index = #cleanups, 1, -1 do
		task.spawn(cleanups[index])
	end
end)

local widget = if Place.role == "edit" then Widget.new(plugin) else Widget.absent
onUnload(widget.destroy)

local handlers: { [string]: Types.Handler } = {}
local peerCallbacks: { (Types.Peer) -> () } = {}

local app: Types.App = {
	plugin = plugin,
	handlers = handlers,
	handle = function(method: string, handler: Types.Handler)
		assert(handlers[method] == nil, `{method} has two handlers`)
		handlers[method] = handler
	end,
	onPeer = function(callback: (Types.Peer) -> ())
		table.insert(peerCallbacks, callback)
	end,
	onUnload = onUnload,
	setStatus = widget.setStatus,
	setSwitch = widget.setSwitch,
	ask = widget.ask,
}

for _, name in FEATURES[Place.role] do
	local feature = script.Parent:FindFirstChild(name)
	if feature then
		-- An error in one feature must not stop the others.
		xpcall(function()
			(require :: any)(feature)(app)
		end, function(raised: any)
			warn(debug.traceback(`rbxls: {name} did not start: {raised}`))
			widget.setStatus(name, { project = name, state = "error", text = `Did not start: {raised}` })
		end)
	end
end

-- A server's copy connects in Playtest/Server.luau, and a client's copy goes through the server's.
if Place.role == "edit" then
	onUnload(Bridge.start(handlers, {
		onState = function(state: Bridge.State)
			widget.setConnection(state.connected, state.text)
		end,
		onPeer = function(peer: Types.Peer)
			for _, callback in peerCallbacks do
				task.spawn(callback, peer)
			end
		end,
	}).close)
end
