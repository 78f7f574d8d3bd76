--!strict
-- Taps, drags and pinches. On a touch screen each VirtualInput is a finger.

local ContextActionService = game:GetService("ContextActionService")
local GuiService = game:GetService("GuiService")
local UserInputService = game:GetService("UserInputService")

local Act = require(script.Parent.Act)
local Body = require(script.Parent.Body)
local Screen = require(script.Parent.Screen)
local Things = require(script.Parent.Things)

local TAP_SECONDS = 0.05
local DRAG_SECONDS = 0.25
local MAX_SECONDS = 60
-- How far each finger of a pinch starts from the middle, in pixels.
local PINCH_RADIUS = 50
local LEFT = Enum.UserInputType.MouseButton1

type Stroke = { from: Vector2, to: Vector2 }

local Touch = {}

local function needTouchScreen()
	if not UserInputService.TouchEnabled then
		error("This player has no touch screen. Click instead, or play on a Phone or a Tablet.", 0)
	end
end

-- JSON gives a point as a table.
local function decode(target: any): any
	if type(target) ~= "table" then
		return target
	end
	local x, y, z = target.x or target[1], target.y or target[2], target.z or target[3]
	if type(x) ~= "number" or type(y) ~= "number" then
		error("A point must be {x, y} on the screen, or {x, y, z} in the world.", 0)
	end
	return if type(z) == "number" then Vector3.new(x, y, z) else Vector2.new(x, y)
end

local function middleOf(position: any, size: any): Vector2
	return Vector2.new(position.x + size.x / 2, position.y + size.y / 2) + GuiService:GetGuiInset()
end

local function middleOfObject(path: string): Vector2
	local found = Screen.describe(path)
	if not found.visible or not found.size then
		error(`{found.path} does not show. Open it as a player would.`, 0)
	end
	return middleOf(found.position, found.size)
end

local function reachObject(path: string): Vector2
	return (select(2, Screen.reach(path, "GuiObject")))
end

local function aimAt(target: any): Vector2
	local at = Act.aim(target).screen
	return Vector2.new(at.x, at.y)
end

-- The camera stays as it is, since turning it would move where a drag begins.
local function project(target: any): Vector2
	local point = if typeof(target) == "Vector3"
		then target
		else Things.boxOf(Things.named(Body.any(), target)).Position
	local at, shows = workspace.CurrentCamera:WorldToViewportPoint(point)
	if not shows then
		error(`{target} is off the screen, so a drag cannot end there.`, 0)
	end
	return Vector2.new(at.X, at.Y)
end

local function onScreen(point: Vector2): Vector2
	local size = workspace.CurrentCamera.ViewportSize
	if not (point.X >= 0 and point.Y >= 0 and point.X < size.X and point.Y < size.Y) then
		error(`The point {point.X}, {point.Y} is outside the screen, which is {size.X} by {size.Y}.`, 0)
	end
	return point
end

-- Returns a target's point in the viewport. A name is a bound action's, a GUI object's, or that of a thing in the world.
local function locate(given: any, inGui: (string) -> Vector2, inWorld: (any) -> Vector2): Vector2
	local target = decode(given)
	if typeof(target) == "Vector2" then
		return onScreen(target)
	elseif typeof(target) == "Instance" and target:IsA("GuiObject") then
		return onScreen(inGui(target:GetFullName()))
	elseif typeof(target) == "Instance" or typeof(target) == "Vector3" then
		return inWorld(target)
	elseif type(target) ~= "string" then
		error(`Expected a name, an instance, a Vector2 or a Vector3, and got {typeof(target)}.`, 0)
	end
	local hasButton = ContextActionService:GetBoundActionInfo(target).createTouchButton
	local button: any = hasButton and ContextActionService:GetButton(target)
	if button then
		return onScreen(middleOf(button.AbsolutePosition, button.AbsoluteSize))
	end
	local isInGui, guiProblem = pcall(Screen.describe, target)
	if isInGui then
		return onScreen(inGui(target))
	end
	local isInWorld, result = pcall(inWorld, target)
	return if isInWorld then result else error(`{guiProblem} {result}`, 0)
end

-- Presses at the start of each stroke, moves along them together, and lets go.
local function play(strokes: { Stroke }, seconds: number)
	local fingers = {}
	local reached: { Vector2 } = {}
	for index, stroke in strokes do
		reached[index] = stroke.from
		fingers[index] = (UserInputService :: any):CreateVirtualInput()
		fingers[index]:SendMouseButton(stroke.from, LEFT, true)
	end
	local length = math.min(seconds, MAX_SECONDS)
	local elapsed = 0
	repeat
		elapsed += task.wait()
		for index, stroke in strokes do
			local at = if elapsed < length then stroke.from:Lerp(stroke.to, elapsed / length) else stroke.to
			-- Roblox's own buttons refuse a pointer, so it stops at their edge.
			if pcall(fingers[index].SendMousePosition, fingers[index], at) then
				reached[index] = at
			end
		end
	until elapsed >= length
	for index, finger in fingers do
		finger:SendMouseButton(reached[index], LEFT, false)
	end
end

function Touch.tap(target: any, seconds: number?)
	needTouchScreen()
	local at = locate(target, reachObject, aimAt)
	play({ { from = at, to = at } }, seconds or TAP_SECONDS)
end

function Touch.drag(from: any, to: any, seconds: number?)
	if not UserInputService.TouchEnabled and not UserInputService.MouseEnabled then
		error("This player has no touch screen and no mouse. Press a thumbstick instead, such as Thumbstick1Up.", 0)
	end
	local start = locate(from, middleOfObject, aimAt)
	play({ { from = start, to = locate(to, middleOfObject, project) } }, seconds or DRAG_SECONDS)
end

function Touch.pinch(target: any, scale: number)
	needTouchScreen()
	local middle = locate(target, middleOfObject, aimAt)
	local strokes = {}
	for index, offset in { Vector2.xAxis * -PINCH_RADIUS, Vector2.xAxis * PINCH_RADIUS } do
		strokes[index] = { from = onScreen(middle + offset), to = onScreen(middle + offset * scale) }
	end
	play(strokes, DRAG_SECONDS)
end

return Touch
