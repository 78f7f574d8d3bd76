--!strict
-- Driving from a VehicleSeat.

local RunService = game:GetService("RunService")
local UserInputService = game:GetService("UserInputService")

local Body = require(script.Parent.Body)
local Input = require(script.Parent.Input)

local DEFAULT_SECONDS = 1
local MAX_SECONDS = 60

local function amount(value: any, name: string, meaning: string): number
	if value ~= nil and not (type(value) == "number" and math.abs(value) <= 1) then
		error(`The argument "{name}" must be a number from -1 to 1: {meaning}.`, 0)
	end
	return value or 0
end

local function currentSeat(): VehicleSeat
	local body = Body.living()
	local seat: Instance? = body.humanoid.SeatPart
	if seat == nil or not seat:IsA("VehicleSeat") then
		error(`{body.model.Name} is not in a VehicleSeat. Walk on to one first, with MoveTo.`, 0)
	elseif seat.Disabled then
		error(`{seat:GetFullName()} is Disabled, so it takes no input.`, 0)
	end
	return seat :: VehicleSeat
end

-- Keys also reach a game that reads the keyboard itself.
local function holdKeys(throttle: number, steer: number, seconds: number)
	local keys = {}
	if throttle ~= 0 then
		table.insert(keys, if throttle > 0 then Enum.KeyCode.W else Enum.KeyCode.S)
	end
	if steer ~= 0 then
		table.insert(keys, if steer > 0 then Enum.KeyCode.D else Enum.KeyCode.A)
	end
	Input.hold(keys, seconds)
end

-- Sets the seat as a thumbstick would, in each frame, since Roblox's controls do too.
local function holdStick(seat: VehicleSeat, throttle: number, steer: number, seconds: number)
	local humanoid = seat.Occupant
	local function set(newThrottle: number, newSteer: number)
		if seat.Occupant == humanoid then
			seat.ThrottleFloat, seat.SteerFloat = newThrottle, newSteer
		end
	end
	local connection = RunService.PreSimulation:Connect(function()
		set(throttle, steer)
	end)
	task.wait(seconds)
	connection:Disconnect()
	set(0, 0)
end

-- Holds the throttle and the steering for a time, and then lets go of both.
return function(givenThrottle: any, givenSteer: any, duration: number?)
	local throttle = amount(givenThrottle, "throttle", "1 is forwards")
	local steer = amount(givenSteer, "steer", "1 is to the right")
	local seat = currentSeat()
	local seconds = math.min(duration or DEFAULT_SECONDS, MAX_SECONDS)
	if UserInputService.KeyboardEnabled and throttle % 1 == 0 and steer % 1 == 0 then
		holdKeys(throttle, steer, seconds)
	else
		holdStick(seat, throttle, steer, seconds)
	end
end
