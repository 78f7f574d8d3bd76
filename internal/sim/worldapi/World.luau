--!strict
-- Builds `world` from the runner's natives, and calls the scenario with it.
-- What is here may yield in the middle, which a native function cannot.

type Function = (...any) -> ...any

local natives: { [string]: Function }, body: Function, stubs: ModuleScript? = ...

local DEFAULT_WAIT_SECONDS = 30
local RECEIPT_SECONDS = 300
-- As after an agent's call, so that a saved scenario keeps the pace of its playtest.
local SETTLING_SECONDS = 0.05

-- Each call takes a dot or a colon, so that neither is a mistake.
local function define(owner: any, name: string, call: Function)
	owner[name] = function(...: any): ...any
		if rawequal((...), owner) then
			return call(select(2, ...))
		end
		return call(...)
	end
end

local function addSideCalls(side: any)
	define(side, "Find", function(path: string): Instance
		return natives.find(side, "Find", path, "Instance")
	end)
	define(side, "Require", function(path: string): any
		return (require :: any)(natives.find(side, "Require", path, "ModuleScript"))
	end)
	return side
end

local OBSERVATIONS: { [string]: { command: string, field: string? } } = {
	state = { command = "getState" },
	inventory = { command = "getInventory", field = "inventory" },
	nearby = { command = "getNearbyObjects", field = "objects" },
	npcs = { command = "getNearbyNPCs", field = "objects" },
	find = { command = "findObjects", field = "objects" },
}

-- Like pcall. A client's waits never end once its player has left, so the bot gets a thread of its own.
local function whileInGame(client: any, play: Function, request: any): (boolean, any)
	local ok, result, waiting = nil, nil, nil
	task.spawn(function()
		ok, result = pcall(play, request)
		natives.botReturned(waiting)
	end)
	if ok == nil then
		waiting = coroutine.running()
		natives.untilLeft(client)
		waiting = nil
	end
	if ok == nil then
		return true,
			{ reached = false, cause = "left", reason = "The player was kicked or teleported during the call." }
	end
	return ok, result
end

-- Walks towards an object that has not streamed in, to where the server has it. Returns whether it did.
local function approach(client: any, play: Function, args: any, problem: any): boolean
	if not string.find(tostring(problem), "Streaming is on", 1, true) then
		return false
	end
	local locate, player = natives.locator(client)
	local found, position = pcall((require :: any)(locate), args.name or args.objectName, player)
	local walk = { type = "move", command = "moveTo", args = { position = position, timeout = args.timeout } }
	return found and (whileInGame(client, play, walk))
end

local function newBot(client: any): any
	local bot = {}
	type Send = (family: string, command: string, args: any) -> any
	local function offer(name: string, call: (Send, ...any) -> any)
		local function send(family: string, command: string, args: any): any
			local play = (require :: any)(natives.bot(client, `Bot:{name}`))
			local ok, result = whileInGame(client, play, { type = family, command = command, args = args })
			if not ok and command == "moveToObject" and approach(client, play, args, result) then
				ok, result = whileInGame(client, play, { type = family, command = command, args = args })
			end
			if not ok then
				error(`Bot:{name}: {result}`, 0)
			elseif family ~= "observe" then
				natives.Step(SETTLING_SECONDS)
			end
			return result
		end
		define(bot, name, function(...: any): any
			return call(send, ...)
		end)
	end

	offer("Command", function(send: Send, family: string, command: string, args: any)
		return send(family, command, args)
	end)
	offer("Observe", function(send: Send, kind: string?, options: any)
		local observation = OBSERVATIONS[kind or "state"]
			or error(`Bot:Observe: expected state, inventory, nearby, npcs or find, got "{kind}"`, 0)
		local seen =
			send("observe", observation.command, if type(options) == "string" then { query = options } else options)
		return if observation.field then seen[observation.field] else seen
	end)
	offer("MoveTo", function(send: Send, goal: any, timeout: number?)
		local isPlace = typeof(goal) == "Vector3" or type(goal) == "table"
		return send(
			"move",
			if isPlace then "moveTo" else "moveToObject",
			{ [if isPlace then "position" else "name"] = goal, timeout = timeout }
		)
	end)
	offer("Aim", function(send: Send, target: any)
		return send("input", "aim", { [if typeof(target) == "Vector3" then "position" else "name"] = target })
	end)
	offer("Press", function(send: Send, key: any, seconds: number?)
		return send("input", "pressKey", { key = key, duration = seconds })
	end)
	offer("Click", function(send: Send, path: any)
		if path == nil then
			return send("input", "clickMouse")
		end
		return send("ui", "clickButton", { path = if typeof(path) == "Instance" then path:GetFullName() else path })
	end)
	offer("Tap", function(send: Send, target: any, seconds: number?)
		return send("input", "tap", { target = target, duration = seconds })
	end)
	offer("Drag", function(send: Send, from: any, to: any, seconds: number?)
		return send("input", "drag", { from = from, to = to, duration = seconds })
	end)
	offer("Drive", function(send: Send, throttle: number, steer: number?, seconds: number?)
		return send("move", "drive", { throttle = throttle, steer = steer, duration = seconds })
	end)
	offer("Pinch", function(send: Send, target: any, scale: number)
		return send("input", "pinch", { target = target, scale = scale })
	end)
	local actions = {
		Equip = "equipTool",
		Unequip = "unequipTool",
		Activate = "activateTool",
		Deactivate = "deactivateTool",
		Interact = "interact",
		Jump = "jump",
	}
	for name, command in actions do
		offer(name, function(send: Send, object: any)
			return send("action", command, { name = object })
		end)
	end
	return bot
end

local function addClientCalls(client: any)
	if client.Bot == nil then
		addSideCalls(client).Bot = newBot(client)
		define(client, "Eval", function(code: string, ...: any): ...any
			return (require :: any)(natives.compile(client, code))(client.LocalPlayer, ...)
		end)
	end
	return client
end

local world: any = {}
for name, native in natives do
	if string.find(name, "^%u") then
		define(world, name, native)
	end
end

define(world, "AddPlayer", function(name: string, options: any): (Player, any)
	local player, client = natives.AddPlayer(name, options)
	return player, addClientCalls(client)
end)

define(world, "Client", function(who: any): any
	return addClientCalls(natives.Client(who))
end)

define(world, "Logf", function(format: string, ...: any)
	local ok, text = pcall(string.format, format, ...)
	if not ok then
		error(`world.Logf: {text}`, 3)
	end
	natives.Log(text)
end)

local function withoutPlace(ok: boolean, ...: any): (boolean, ...any)
	local problem = ...
	if ok or type(problem) ~= "string" then
		return ok, ...
	end
	return false, (string.gsub(problem, "^[^:\n]+:%d+: ", ""))
end

define(world, "Try", function(call: Function, ...: any): (boolean, ...any)
	return withoutPlace(pcall(call, ...))
end)

for name, bearsErrors in { WaitUntil = false, Eventually = true } do
	define(world, name, function(condition: Function, timeout: number?): any
		local seconds = timeout or DEFAULT_WAIT_SECONDS
		if type(condition) ~= "function" or type(seconds) ~= "number" then
			error(`world:{name}: expected a function, and perhaps a number of seconds`, 3)
		end
		local deadline = natives.now() + seconds
		while true do
			local ok, result = true, nil
			if bearsErrors then
				ok, result = pcall(condition)
			else
				result = condition()
			end
			if ok and result then
				return result
			elseif natives.now() >= deadline then
				local how = if ok
					then `was still false after {seconds} s`
					else `still raised after {seconds} s: {result}`
				error(`world:{name}: the condition {how}`, 3)
			end
			natives.Step()
		end
	end)
end

for _, name in { "Purchase", "ResendReceipt", "AnswerPurchasePrompt" } do
	define(world, name, function(...: any): (Enum.ProductPurchaseDecision?, string?)
		local id = natives[name](...)
		if id == nil then
			return nil, nil
		end
		local deadline = natives.now() + RECEIPT_SECONDS
		while natives.receipt(id) do
			if natives.now() >= deadline then
				error(`world:{name}: the receipt's callback had not returned after {RECEIPT_SECONDS} s`, 3)
			end
			natives.Step()
		end
		local _, granted = natives.receipt(id)
		return Enum.ProductPurchaseDecision[if granted then "PurchaseGranted" else "NotProcessedYet"], id
	end)
end

for _, extend in natives.extensions() do
	extend(world, natives, define, addSideCalls)
end

if stubs then
	local methods = (require :: any)(stubs)
	if type(methods) ~= "table" then
		error('The stubs module must return a table such as { ["Class.Method"] = function(self) end }.', 0)
	end
	for name, method in methods do
		natives.Stub(name, method)
	end
end

body()(world)
