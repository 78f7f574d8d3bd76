--!strict
-- The keyboard and the mouse, through VirtualInput.

local UserInputService = game:GetService("UserInputService")

local TAP_SECONDS = 0.05
local MAX_HOLD_SECONDS = 60
-- Long enough for an action to reach the server, and for its answer to arrive.
local SETTLE_SECONDS = 0.2

local DIGITS = { "Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine" }
local BUTTONS: { [string]: Enum.UserInputType } = {
	left = Enum.UserInputType.MouseButton1,
	right = Enum.UserInputType.MouseButton2,
	middle = Enum.UserInputType.MouseButton3,
}

-- One object is kept, since a release must come from the one that pressed.
local kept: any = nil

local function device(): any
	kept = kept or (UserInputService :: any):CreateVirtualInput()
	return kept or error("This Studio offers no virtual input. Update it, or play in the simulator.", 0)
end

local Input = { SETTLE_SECONDS = SETTLE_SECONDS }

function Input.settle()
	task.wait(SETTLE_SECONDS)
end

local function keyCode(key: any): Enum.KeyCode
	if typeof(key) == "EnumItem" then
		return key :: any
	end
	local name = tostring(key)
	name = if string.match(name, "^%d$") then DIGITS[tonumber(name) :: number + 1] else name
	name = string.gsub(string.lower(name), "^enum%.keycode%.", "")
	for _, code in Enum.KeyCode:GetEnumItems() do
		if string.lower(code.Name) == (if name == "enter" then "return" else name) then
			return code
		end
	end
	error(`There is no key "{key}". Use a name from Enum.KeyCode, such as E, Space or LeftShift.`, 0)
end

function Input.hold(codes: { Enum.KeyCode }, seconds: number)
	for _, code in codes do
		device():SendKey(true, code, false)
	end
	task.wait(math.min(seconds, MAX_HOLD_SECONDS))
	for _, code in codes do
		device():SendKey(false, code, false)
	end
end

function Input.press(key: any, seconds: number?)
	Input.hold({ keyCode(key) }, seconds or TAP_SECONDS)
end

-- Points are in pixels of the viewport, the top bar included.
function Input.point(at: Vector2)
	device():SendMousePosition(at)
	task.wait()
end

function Input.click(at: Vector2, button: Enum.UserInputType?)
	Input.point(at)
	device():SendMouseButton(at, button or BUTTONS.left, true)
	task.wait(TAP_SECONDS)
	device():SendMouseButton(at, button or BUTTONS.left, false)
end

function Input.clickWhereItIs(button: string?)
	local chosen = BUTTONS[button or "left"] or error(`There is no button "{button}". Use left, right or middle.`, 0)
	Input.click(UserInputService:GetMouseLocation(), chosen)
end

function Input.write(text: string)
	device():SendTextInput(text)
	task.wait()
end

-- Runs an action, and returns whether a signal fired before it had settled.
function Input.causes(signal: RBXScriptSignal, action: () -> ()): boolean
	local fired = false
	local connection = signal:Connect(function()
		fired = true
	end)
	local ok, problem = pcall(action)
	Input.settle()
	connection:Disconnect()
	if not ok then
		error(problem, 0)
	end
	return fired
end

return Input
