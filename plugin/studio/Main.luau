--!strict
-- The plugin's one Script. Studio starts a copy in the edit DataModel and in each
-- of a playtest's. It makes the shell, and starts each feature in it.

local Bridge = require(script.Parent.Bridge)
local Place = require(script.Parent.Place)
local Types = require(script.Parent.Types)
local Widget = require(script.Parent.Widget)

-- Each is a module that returns function(shell), and does not yield. The console
-- is first, since a game's scripts start at about the same moment as the plugin.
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
local greeters: { (Types.Peer) -> () } = {}

local shell: Types.Shell = {
	plugin = plugin,
	handlers = handlers,
	handle = function(method: string, handler: Types.Handler)
		assert(handlers[method] == nil, `{method} has two handlers`)
		handlers[method] = handler
	end,
	onPeer = function(greeter: (Types.Peer) -> ())
		table.insert(greeters, greeter)
	end,
	onUnload = onUnload,
	setStatus = widget.setStatus,
	setSwitch = widget.setSwitch,
	ask = widget.ask,
}

for _, name in FEATURES[Place.role] do
	local feature = script.Parent:FindFirstChild(name)
	if feature then
		-- One feature's fault leaves the others working.
		xpcall(function()
			(require :: any)(feature)(shell)
		end, function(raised: any)
			warn(debug.traceback(`rbxls: {name} did not start: {raised}`))
			widget.setStatus(name, { project = name, state = "error", text = `Did not start: {raised}` })
		end)
	end
end

-- A server's copy connects and leaves as its playtest requires, and a client's through the server's.
if Place.role == "edit" then
	onUnload(Bridge.start(handlers, {
		onState = function(state: Bridge.State)
			widget.setConnection(state.connected, state.text)
		end,
		onPeer = function(peer: Types.Peer)
			for _, greeter in greeters do
				task.spawn(greeter, peer)
			end
		end,
	}).close)
end
