--!strict
-- The bot, which plays as a client's own player through public APIs, on any target.
-- It does nothing that the player could not, except fireRemote. A failure raises its cause and how to fix it.

local Act = require(script.Act)
local Input = require(script.Input)
local Move = require(script.Move)
local Observe = require(script.Observe)
local Screen = require(script.Screen)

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
		return Observe.state()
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
			return Act.fireRemote(text(args, "path"), args.args)
		end,
	},
	input = {
		pressKey = thenState(function(args: Args)
			Input.press(need(args, "key"), number(args, "duration"))
		end),
		aim = function(args: Args)
			return Act.aim(if args.position then position(args) else need(args, "name", "objectName"))
		end,
		clickMouse = thenState(function(args: Args)
			Input.clickWhereItIs(args.button)
		end),
	},
	ui = {
		clickButton = function(args: Args)
			return Screen.click(text(args, "path", "buttonPath"))
		end,
		readText = function(args: Args)
			return Screen.read(text(args, "path", "labelPath"))
		end,
		fillTextBox = function(args: Args)
			return Screen.fill(text(args, "path", "textBoxPath"), text(args, "text"))
		end,
		getVisibleUI = function()
			return { visibleUI = Screen.visible() }
		end,
	},
	observe = {
		getState = Observe.state,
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
			return Screen.describe(text(args, "path"))
		end,
	},
}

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
	return pick(family, request.command, `{request.type} command`)(request.args or {})
end
