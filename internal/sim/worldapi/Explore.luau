--!strict
-- world:Explore, and the testers whose calls are its steps and those of a finding's scenario.

type Function = (...any) -> ...any

local world: any, natives: { [string]: Function }, define: (any, string, Function) -> () = ...

-- How long each kind of step lets the game run, so that the next step sees what it did.
local JOIN_SECONDS = 1
local LEAVE_SECONDS = 0.5
local SETTLE_SECONDS = 0.2
local SEND_SECONDS = 0.1
local WALK_SECONDS = 15
-- How far a root part is above the ground.
local STANDING_HEIGHT = 3

-- What a tester keeps to itself.
type State = { name: string, userId: number?, lastServer: any, receipt: string? }

local function clientOf(state: State): any
	local server = world:ServerOf(state.name) or error(`{state.name} is not in the game.`, 0)
	local client = world:Client(state.name)
	state.userId = client.LocalPlayer.UserId
	state.lastServer = server
	return client
end

-- `under` is "PlayerGui", "Workspace", or nil for the whole game.
local function find(state: State, under: string?, path: string): any
	return natives.findPath(clientOf(state), under, path) or error(`{state.name} has no {path}.`, 0)
end

local function command(state: State, family: string, name: string, args: { [string]: any }): any
	args.quiet = true
	return clientOf(state).Bot:Command(family, name, args)
end

local function humanoidOf(player: Player): any
	local humanoid = player.Character and player.Character:FindFirstChildOfClass("Humanoid")
	return if humanoid and humanoid.Health > 0 then humanoid else error(`{player.Name} has no living character.`, 0)
end

-- Returns the part or model that holds a prompt, or the thing itself.
local function holderOf(object: Instance): any
	local holder = if object:IsA("PVInstance") then object else object:FindFirstAncestorWhichIsA("PVInstance")
	if holder == nil or holder:IsA("Workspace") then
		holder = (object.Parent :: Instance):FindFirstChildWhichIsA("BasePart", true)
	end
	return holder or error(`{object.Name} is in no part.`, 0)
end

local function aim(state: State, target: any)
	local isPoint = typeof(target) == "Vector3"
	command(
		state,
		"input",
		"aim",
		if isPoint then { position = target } else { name = find(state, "Workspace", target) }
	)
end

local function serverFor(state: State, wantsOther: boolean?): any
	for _, server in world:Servers() do
		local isPublic = server.Place == world.Server.Place and server.PrivateServerId == ""
		if isPublic and not (wantsOther and server == state.lastServer) then
			return server
		end
	end
	return world:StartServer()
end

local steps = {}

function steps.Join(state: State, options: any)
	local given = options or {}
	if world:ServerOf(state.name) then
		error(`{state.name} is in the game already.`, 0)
	end
	local server = serverFor(state, given.OtherServer)
	local player = world:AddPlayer(state.name, { UserId = state.userId, Server = server, Device = given.Device })
	state.userId = player.UserId
	state.lastServer = server
	natives.Step(JOIN_SECONDS)
end

function steps.Leave(state: State)
	world:RemovePlayer(clientOf(state))
	natives.Step(LEAVE_SECONDS)
end

function steps.Rejoin(state: State, options: any)
	steps.Leave(state)
	steps.Join(state, options)
end

function steps.Click(state: State, path: string, times: number?)
	for _ = 1, times or 1 do
		command(state, "ui", "clickButton", { path = find(state, "PlayerGui", path) })
	end
end

function steps.Type(state: State, path: string, text: string)
	command(state, "ui", "fillTextBox", { path = find(state, "PlayerGui", path), text = text })
end

function steps.Press(state: State, key: string, seconds: number?)
	command(state, "input", "pressKey", { key = key, duration = seconds })
end

function steps.ClickAt(state: State, target: any)
	aim(state, target)
	command(state, "input", "clickMouse", {})
end

function steps.WalkTo(state: State, position: Vector3)
	local walk = { position = position, timeout = WALK_SECONDS }
	if not command(state, "move", "walkTo", walk).reached then
		command(state, "move", "moveTo", walk)
	end
end

function steps.Touch(state: State, path: string)
	local part = holderOf(find(state, "Workspace", path))
	local walk = command(state, "move", "moveToObject", { name = part, timeout = WALK_SECONDS })
	if not walk.reached then
		error(walk.reason, 0)
	end
end

function steps.Use(state: State, path: string)
	local control = find(state, "Workspace", path)
	if not pcall(command, state, "action", "interact", { name = control }) then
		command(state, "move", "moveToObject", { name = holderOf(control), timeout = WALK_SECONDS })
		command(state, "action", "interact", { name = control })
	end
end

function steps.UseTool(state: State, name: string, target: any)
	command(state, "action", "equipTool", { name = name })
	if target then
		pcall(aim, state, target)
	end
	command(state, "input", "clickMouse", {})
end

function steps.Drive(state: State, throttle: number, steer: number, seconds: number)
	clientOf(state).Bot:Drive(throttle, steer, seconds)
end

function steps.Chat(state: State, message: string)
	world:Chat(clientOf(state), message)
	natives.Step(SETTLE_SECONDS)
end

function steps.Befriend(state: State, name: string)
	world:Befriend(clientOf(state), name)
end

function steps.Reset(state: State)
	humanoidOf(natives.serverPlayer(clientOf(state))).Health = 0
	natives.Step(SETTLE_SECONDS)
end

-- A purchase does not wait for the game's answer, so the player can leave before it comes.
function steps.Buy(state: State, productId: number)
	state.receipt = natives.Purchase(clientOf(state), productId)
	natives.Step(SETTLE_SECONDS)
end

function steps.AnswerPrompt(state: State, buy: boolean)
	state.receipt = natives.AnswerPurchasePrompt(clientOf(state), buy) or state.receipt
	natives.Step(SETTLE_SECONDS)
end

function steps.ResendReceipt(state: State)
	natives.ResendReceipt(clientOf(state), state.receipt or error(`{state.name} has bought nothing.`, 0))
	natives.Step(SETTLE_SECONDS)
end

function steps.BuyPass(state: State, passId: number)
	world:Grant(clientOf(state), "GamePass", passId)
end

function steps.ShutdownServer(state: State)
	clientOf(state)
	state.lastServer:Shutdown()
end

function steps.CrashServer(state: State)
	clientOf(state)
	state.lastServer:Crash()
	natives.Step(LEAVE_SECONDS)
end

function steps.Flood(state: State, times: number, path: string, ...: any)
	local client = clientOf(state)
	local remote = find(state, nil, path)
	local send = if remote:IsA("RemoteFunction") then remote.InvokeServer else remote.FireServer
	for _ = 1, times do
		natives.tamper(client, pcall, send, remote, ...)
	end
	natives.Step(SEND_SECONDS)
end

function steps.Send(state: State, path: string, ...: any)
	steps.Flood(state, 1, path, ...)
end

-- Returns where to stand: beside what has a prompt, on a solid part, and inside any other.
local function placeFor(object: Instance): Vector3
	local holder = holderOf(object)
	local frame, size
	if holder:IsA("Model") then
		frame, size = holder:GetBoundingBox()
	else
		frame, size = holder.CFrame, holder.Size
	end
	local extent = frame.XVector:Abs() * size.X + frame.YVector:Abs() * size.Y + frame.ZVector:Abs() * size.Z
	if holder:IsA("BasePart") and not holder.CanCollide then
		return frame.Position + Vector3.yAxis * math.max(STANDING_HEIGHT - extent.Y / 2 - 1, 0)
	elseif holder ~= object and extent.Y > STANDING_HEIGHT then
		local narrow = if extent.X < extent.Z then Vector3.xAxis else Vector3.zAxis
		return frame.Position + narrow * (extent / 2 + Vector3.one * STANDING_HEIGHT)
	end
	return frame.Position + Vector3.yAxis * (extent.Y / 2 + STANDING_HEIGHT)
end

function steps.Teleport(state: State, path: string)
	local client = clientOf(state)
	local character = humanoidOf(client.LocalPlayer).Parent
	local goal = placeFor(find(state, "Workspace", path))
	natives.tamper(client, pcall, character.PivotTo, character, CFrame.new(goal))
	natives.Step(SETTLE_SECONDS)
end

local lastWasDone = true

local function newTester(name: string): any
	local state: State = { name = name }
	local tester = {}
	for call, step in steps :: { [string]: Function } do
		define(tester, call, function(...: any): boolean
			local done, why = pcall(step, state, ...)
			if not done then
				natives.Log(`Skipped {name}'s {call}: {why}`)
			end
			lastWasDone = done
			return done
		end)
	end
	define(tester, "Find", function(path: string): Instance?
		return world:ServerOf(name) and natives.findPath(clientOf(state), nil, path)
	end)
	return setmetatable(tester, {
		__index = function(_, field: any): any
			local player = world:ServerOf(name) and natives.serverPlayer(clientOf(state))
			if field == "UserId" then
				return state.userId
			elseif field == "Player" or field == "Character" then
				return if player and field == "Character" then player.Character else player
			end
			error(`A tester has no {field}.`, 2)
		end,
	})
end

local testers: { [string]: any } = {}

define(world, "Tester", function(name: string): any
	if type(name) ~= "string" or name == "" then
		error("world:Tester: expected a player's name", 3)
	end
	testers[name] = testers[name] or newTester(name)
	return testers[name]
end)

local replays: { Function }? = nil

define(world, "Replay", function(...: Function)
	replays = { ... }
	for _, replay in replays :: { Function } do
		if type(replay) ~= "function" then
			error("world:Replay: expected a function for each call of world:Explore", 3)
		end
	end
end)

define(world, "Explore", function(options: any)
	if replays then
		local replay = table.remove(replays, 1)
		if replay then
			replay()
		end
		return
	end
	natives.beginExploring(options)
	while true do
		local step = natives.nextStep(lastWasDone)
		if step == nil then
			return
		end
		lastWasDone = true
		step(world)
	end
end)
