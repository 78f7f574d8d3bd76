--!strict
-- The bot, which plays as a client's own player through public APIs, on any target.
-- It does nothing that the player could not, except fireRemote. A failure raises its cause and how to fix it.

local Act = require(script.Act)
local Drive = require(script.Drive)
local Input = require(script.Input)
local Move = require(script.Move)
local Observe = require(script.Observe)
local Screen = require(script.Screen)
local Touch = require(script.Touch)

type Args = { [string]: any }
export type Request = { type: string, command: string, args: Args? }

local function need(args: Args, ...: string): any
	for _, name in { ... } do
		if args[name] ~= nil then
			return args[name]
		end
	end
	error(`This command needs the argument "{(...)}".`, 0)
end

local function text(args: Args, ...: string): string
	local value = need(args, ...)
	if type(value) ~= "string" and type(value) ~= "number" then
		error(`The argument "{(...)}" must be a string.`, 0)
	end
	return tostring(value)
end

-- A scenario may give an instance in place of its path.
local function path(args: Args, ...: string): any
	local value = need(args, ...)
	return if typeof(value) == "Instance" then value else text(args, ...)
end

local function filter(args: Args): string?
	return if args.filter == nil then nil else text(args, "filter")
end

local function number(args: Args, name: string): number?
	local value = args[name]
	if value ~= nil and (type(value) ~= "number" or value < 0) then
		error(`The argument "{name}" must be a number, zero or more.`, 0)
	end
	return value
end

local function position(args: Args): Vector3
	local value = need(args, "position")
	if typeof(value) == "Vector3" then
		return value
	elseif type(value) == "table" then
		local x, y, z = value.x or value.X or value[1], value.y or value.Y or value[2], value.z or value.Z or value[3]
		if type(x) == "number" and type(y) == "number" and type(z) == "number" then
			return Vector3.new(x, y, z)
		end
	end
	error('The argument "position" must be {x, y, z}, three numbers.', 0)
end

local function thenState(action: (args: Args) -> ()): (args: Args) -> any
	return function(args: Args): any
		action(args)
		Input.settle()
		return if args.quiet then {} else Observe.state()
	end
end

local jump = thenState(Act.jump)

local COMMANDS: { [string]: { [string]: (args: Args) -> any } } = {
	move = {
		moveTo = function(args: Args)
			return Move.toPosition(position(args), number(args, "timeout"))
		end,
		moveToObject = function(args: Args)
			return Move.toObject(need(args, "name", "objectName"), number(args, "timeout"))
		end,
		walkTo = function(args: Args)
			return Move.straightTo(position(args), number(args, "timeout"))
		end,
		drive = function(args: Args)
			Drive(args.throttle, args.steer, number(args, "duration"))
			return if args.quiet then {} else Observe.state()
		end,
		stop = thenState(Move.stop),
		jump = jump,
	},
	action = {
		equipTool = thenState(function(args: Args)
			Act.equip(args.name or args.toolName)
		end),
		unequipTool = thenState(Act.unequip),
		activateTool = thenState(Act.activate),
		deactivateTool = thenState(Act.deactivate),
		interact = thenState(function(args: Args)
			Act.interact(args.name or args.objectName)
		end),
		jump = jump,
		fireRemote = function(args: Args)
			return Act.fireRemote(path(args, "path"), args.args)
		end,
	},
	input = {
		pressKey = thenState(function(args: Args)
			Input.press(need(args, "key"), number(args, "duration"))
		end),
		aim = function(args: Args)
			return Act.aim(if args.position then position(args) else need(args, "name", "objectName"))
		end,
		tap = thenState(function(args: Args)
			Touch.tap(need(args, "target"), number(args, "duration"))
		end),
		drag = thenState(function(args: Args)
			Touch.drag(need(args, "from"), need(args, "to"), number(args, "duration"))
		end),
		pinch = thenState(function(args: Args)
			Touch.pinch(need(args, "target"), number(args, "scale") or need(args, "scale"))
		end),
		clickMouse = thenState(function(args: Args)
			Input.clickWhereItIs(args.button)
		end),
	},
	ui = {
		clickButton = function(args: Args)
			local clicked = Screen.click(path(args, "path", "buttonPath"))
			if args.quiet then
				return { clicked = clicked }
			end
			local visibleUI, omittedUI = Screen.visible()
			return { clicked = clicked, visibleUI = visibleUI, omittedUI = omittedUI }
		end,
		readText = function(args: Args)
			return Screen.read(path(args, "path", "labelPath"))
		end,
		fillTextBox = function(args: Args)
			return Screen.fill(path(args, "path", "textBoxPath"), text(args, "text"))
		end,
		getVisibleUI = function(args: Args)
			local visibleUI, omittedUI = Screen.visible(filter(args))
			return { visibleUI = visibleUI, omittedUI = omittedUI }
		end,
	},
	observe = {
		getState = function(args: Args)
			return Observe.state(filter(args))
		end,
		getInventory = function()
			return { inventory = Observe.inventory() }
		end,
		getNearbyObjects = function(args: Args)
			return { objects = Observe.nearby(number(args, "radius")) }
		end,
		getNearbyNPCs = function(args: Args)
			return { objects = Observe.npcs(number(args, "radius")) }
		end,
		findObjects = function(args: Args)
			return { objects = Observe.find(text(args, "query", "name"), number(args, "radius")) }
		end,
		findUI = function(args: Args)
			return Screen.describe(path(args, "path"))
		end,
	},
}

-- The arguments of each command that has any. Those after a bar are other names, or Observe's options.
local ARGUMENTS: { [string]: string } = {
	moveTo = "position, timeout",
	moveToObject = "name, timeout | objectName",
	walkTo = "position, timeout",
	drive = "throttle, steer, duration",
	equipTool = "name | toolName",
	interact = "name | objectName",
	fireRemote = "path, args",
	pressKey = "key, duration",
	aim = "name, position | objectName",
	clickMouse = "button",
	tap = "target, duration",
	drag = "from, to, duration",
	pinch = "target, scale",
	clickButton = "path | buttonPath",
	readText = "path | labelPath",
	fillTextBox = "path, text | textBoxPath",
	getVisibleUI = "filter",
	getState = "filter | query, radius",
	getInventory = "| query, radius",
	getNearbyObjects = "radius | query",
	getNearbyNPCs = "radius | query",
	findObjects = "query, radius | name",
	findUI = "path",
}

-- One that the command ignored would hide a mistake. `quiet` leaves the state out of any result.
local function checkArguments(command: string, args: Args)
	local known = ARGUMENTS[command] or ""
	for name in args do
		if name ~= "quiet" and not table.find(string.split((string.gsub(known, " ?[,|] ", ",")), ","), name) then
			local usual = string.match(known, "^[^|]*[^ |]")
			error(`{command} has no argument "{name}". It takes {usual or "none"}.`, 0)
		end
	end
end

local function pick<T>(choices: { [string]: T }, name: string, what: string): T
	if choices[name] == nil then
		local names = {}
		for known in choices do
			table.insert(names, known)
		end
		table.sort(names)
		error(`There is no {what} "{name}". Use one of {table.concat(names, ", ")}.`, 0)
	end
	return choices[name]
end

return function(request: Request): any
	local family = pick(COMMANDS, request.type, "type of command")
	local run = pick(family, request.command, `{request.type} command`)
	checkArguments(request.command, request.args or {})
	return run(request.args or {})
end
