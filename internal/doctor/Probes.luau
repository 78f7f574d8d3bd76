--!strict
-- Each probe finds out one thing about Studio, and words it the same in any place. The Go side is questions.go.

local HttpService = game:GetService("HttpService")
local LogService = game:GetService("LogService")
local Players = game:GetService("Players")
local ScriptContext = game:GetService("ScriptContext")

local request: { probe: string, port: number?, side: string } = ...

local TIMEOUT = 10
local MAX_SOCKETS, MAX_REQUESTS, DOCUMENTED_REQUESTS = 16, 600, 500

-- What one probe leaves for the next on its side.
-- selene: allow(global_usage)
local kept = _G

local function waitUntil(condition: () -> any): any
	local deadline = os.clock() + TIMEOUT
	while not condition() and os.clock() < deadline do
		task.wait()
	end
	return condition()
end

local function encodeEach(...: any): string
	local texts = {}
	for index, value in { ... } do
		local ok, text = pcall(HttpService.JSONEncode, HttpService, value)
		texts[index] = if ok then text else `raises {text}`
	end
	return table.concat(texts, "  ")
end

-- Returns what a signal says of an error in a function `inner`, which `outer` called.
local function hearError(signal: RBXScriptSignal, describe: (...any) -> string): string
	local heard = {}
	local connection = signal:Connect(function(...)
		table.insert(heard, describe(...))
	end)
	local function inner()
		error("raised on purpose by rbxls doctor")
	end
	local function outer()
		inner()
	end
	task.spawn(outer)
	waitUntil(function()
		return heard[1]
	end)
	task.wait(0.2) -- for the lines of its stack
	connection:Disconnect()
	return (string.gsub(table.concat(heard, "\n"), "%d+", "N"))
end

-- Returns the client, or nil and why it did not open.
local function openSocket(headers: { [string]: string }?): (any, string?)
	local ok, client: any = pcall(function()
		local url = `ws://127.0.0.1:{request.port}/rbxls/socket`
		return HttpService:CreateWebStreamClient(Enum.WebStreamClientType.WebSocket, { Url = url, Headers = headers })
	end)
	if not ok then
		return nil, `raises {client}`
	end
	local failure = "it does not open"
	client.Error:Connect(function(status: number, message: string)
		failure = `error {status}: {message}`
	end)
	waitUntil(function()
		return client.ConnectionState ~= Enum.WebStreamClientState.Connecting
	end)
	if client.ConnectionState == Enum.WebStreamClientState.Open then
		return client, nil
	end
	task.wait()
	client:Close()
	return nil, failure
end

local probes: { [string]: () -> string } = {}

function probes.version()
	-- selene: allow(undefined_variable)
	return version()
end

-- Code on a playtest's server gets here only through a script that the plugin has added.
function probes.script()
	return "yes"
end

function probes.connections()
	local service: any = game:GetService("PluginConnectionService")
	task.wait(1)
	return `{#service:GetPluginConnectionsOfType((Enum :: any).PluginConnectionTargetType.Test)} connections`
end

function probes.scriptError()
	return hearError(ScriptContext.Error, function(message: string, stack: string, source: Instance?)
		return `message: {message}\nscript: {source and source.ClassName}\nstack:\n{stack}(end)`
	end)
end

-- Libraries log in red with the first, which fails no test. The second should.
function probes.engineError()
	local function stackOf(raise: (...any) -> ...any, ...: any): string
		local stack
		local connection = ScriptContext.Error:Connect(function(_, trace: string)
			stack = `{string.gsub(trace, "\n", " ")}(end)`
		end)
		task.defer(raise, ...)
		waitUntil(function()
			return stack
		end)
		connection:Disconnect()
		return stack or "no event"
	end
	local logged = stackOf(error, "raised on purpose by rbxls doctor")
	return `of error: {logged}; of an Instance's method: {stackOf(workspace.GetFullName)}`
end

function probes.loggedError()
	return hearError(LogService.MessageOut, function(message: string, kind: Enum.MessageType)
		return `{kind.Name}: {message}`
	end)
end

function probes.chunk()
	return (debug.info(1, "s"))
end

-- A game's script cannot write a Source, so the scripts are copies of this one, as runtime/Live.luau has it.
function probes.chunks()
	local player, names = Players.LocalPlayer, {}
	local function character(): Instance?
		return player.Character and player.Character.Parent and player.Character
	end
	assert(waitUntil(character), "the player has no character")
	for index, parent in { player.PlayerGui, player.Backpack, character() } do
		local copy = script:Clone()
		copy.Name, copy.Parent = "Probe", parent
		names[index] = (require :: any)(copy)(print, warn)({ probe = "chunk" })
	end
	return table.concat(string.split(table.concat(names, "\n"), player.Name), "PLAYER")
end

local SPOKEN = "rbxls doctor is testing the log of: "

function probes.listen()
	local heard = {}
	kept.rbxlsHeard = heard
	kept.rbxlsListener = LogService.MessageOut:Connect(function(message: string)
		local side = string.match(message, `^{SPOKEN}(%a+)`)
		if side and not table.find(heard, side) then
			table.insert(heard, side)
		end
	end)
	return "listening"
end

function probes.speak()
	print(SPOKEN .. request.side)
	task.wait(0.3)
	return "spoken"
end

function probes.heard()
	local heard = kept.rbxlsHeard
	kept.rbxlsListener:Disconnect()
	kept.rbxlsHeard, kept.rbxlsListener = nil, nil
	table.sort(heard)
	return table.concat(heard, ", ")
end

-- The plugin prints a line as it loads.
function probes.history()
	return if #LogService:GetLogHistory() > 0 then "yes" else "no"
end

function probes.signals()
	local bindable, ran = Instance.new("BindableEvent"), false
	bindable.Event:Once(function()
		ran = true
	end)
	bindable:Fire()
	return if ran then "at once" else "deferred"
end

-- PlaceProbes.luau adds this script.
function probes.first()
	local probe = game:GetService("TestService").rbxlsDoctorProbe
	waitUntil(function()
		return probe:GetAttribute("First") ~= nil
	end)
	local first = probe:GetAttribute("First")
	return if first == nil then "the script did not run" elseif first then "the script" else "the plugin"
end

function probes.watchSpawn()
	Players.LocalPlayer.CharacterAdded:Once(function(character: Model)
		kept.rbxlsWhole = if character:FindFirstChild("HumanoidRootPart") then "yes" else "no"
	end)
	return "watching"
end

function probes.respawn()
	Players:GetPlayers()[1]:LoadCharacterAsync()
	return "respawned"
end

function probes.spawned()
	return waitUntil(function()
		return kept.rbxlsWhole
	end) or "CharacterAdded did not fire"
end

function probes.jump()
	local root = assert(
		waitUntil(function()
			return Players.LocalPlayer.Character and Players.LocalPlayer.Character:FindFirstChild("HumanoidRootPart")
		end),
		"the player has no character"
	)
	-- The place may have no floor, or a low roof.
	local humanoid, floor = root.Parent.Humanoid, Instance.new("Part")
	floor.Anchored, floor.Size = true, Vector3.new(30, 4, 30)
	floor.Position, floor.Parent = root.Position + Vector3.yAxis * 50, workspace
	root.CFrame = floor.CFrame + Vector3.yAxis * 6
	humanoid.UseJumpPower, humanoid.JumpPower = true, 50

	local function rises(jump: () -> ()): string
		task.wait(0.5)
		waitUntil(function()
			return humanoid.FloorMaterial ~= Enum.Material.Air
		end)
		local from, highest, waited = root.Position.Y, root.Position.Y, 0
		jump()
		while waited < 0.5 do
			waited += task.wait()
			highest = math.max(highest, root.Position.Y)
		end
		return if highest > from + 1 then "yes" else "no"
	end
	local assigned = rises(function()
		humanoid.Jump = true
	end)
	local changed = rises(function()
		humanoid:ChangeState(Enum.HumanoidStateType.Jumping)
	end)
	return `Jump = true, once: {assigned}; ChangeState: {changed}`
end

function probes.addFarPart()
	local part = Instance.new("Part")
	part.Name, part.Anchored, part.Position, part.Parent = "rbxlsFar", true, Vector3.xAxis * 30000, workspace
	return "added"
end

function probes.farPart()
	if not workspace.StreamingEnabled then
		return "off"
	end
	return if workspace:WaitForChild("rbxlsFar", 1) then "yes" else "no"
end

function probes.iterator()
	local function yielding()
		task.wait()
	end
	for _ in yielding do
		return "it gave a value"
	end
	return "yes"
end

function probes.jsonNumbers()
	return encodeEach({ math.huge - math.huge }, { math.huge }, { -math.huge })
end

function probes.jsonSparse()
	return encodeEach({ 1, nil, 3 }, { [1] = 1, [5] = 5 }, { [2] = 2 })
end

function probes.jsonValues()
	return encodeEach({ Vector3.one }, { workspace }, { print })
end

-- The hub refuses this header, which tells whether it was sent.
function probes.socketHeaders()
	local plain, failure = openSocket(nil)
	if plain == nil then
		return `no WebSocket opens at all: {failure}`
	end
	plain:Close()
	local marked, refusal = openSocket({ ["Sec-Fetch-Site"] = "none" })
	if marked == nil then
		return `it seems so: {refusal}`
	end
	marked:Close()
	return "no"
end

function probes.socketCount()
	local clients = {}
	repeat
		local client = openSocket(nil)
		clients[#clients + 1] = client
	until client == nil or #clients == MAX_SOCKETS
	for _, client in clients do
		client:Close()
	end
	return if #clients == MAX_SOCKETS then `{MAX_SOCKETS} or more` else tostring(#clients)
end

-- Other requests of the last minute count too, so only a bound can be had.
function probes.requestRate()
	for count = 1, MAX_REQUESTS do
		local ok, refusal =
			pcall(HttpService.RequestAsync, HttpService, { Url = `http://127.0.0.1:{request.port}/rbxls` })
		if not ok then
			return `{if count <= DOCUMENTED_REQUESTS + 1 then `at most {DOCUMENTED_REQUESTS}` else count - 1}: {refusal}`
		end
	end
	return `{MAX_REQUESTS} or more`
end

return probes[request.probe]()
