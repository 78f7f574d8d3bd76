--!strict
-- Walks and jumps the character. It does not trust the engine's reports:
-- a step counts only once the character is seen to be there.

local Body = require(script.Parent.Body)
local Ground = require(script.Parent.Ground)
local Jumps = require(script.Parent.Jumps)

-- A humanoid stops within about a stud of where it is sent.
local ARRIVED = 1.25
local STALL_SECONDS = 0.75
local STALL_STUDS = 0.25
local MAX_FALL_SECONDS = 2
-- A move in one frame that is this much more than walking and falling explain was the game's.
local TELEPORT_STUDS = 5
local FLOOR_DEPTH = 6
local FLAT = Vector3.new(1, 0, 1)

export type Trip = {
	body: Body.Body,
	deadline: number,
	walked: number,
	-- Where the character last was, and where it was when the game last moved it.
	seenAt: Vector3,
	movedFrom: Vector3?,
	-- How far a long way may put the deadline off.
	latest: number,
	obstacle: string?,
}
export type Problem = "stuck" | "died" | "timeout" | "moved" | "seated" | "noWay" | "searchLimit"

local Walk = {}

-- Lets a frame pass. It returns its length, and what ends the walk, if anything does.
function Walk.frame(trip: Trip): (number, Problem?)
	local body = trip.body
	local before = trip.seenAt
	local falling = math.abs(body.root.AssemblyLinearVelocity.Y)
	local passed = task.wait()
	if not Body.lives(body) then
		return passed, "died"
	end
	trip.seenAt = body.root.Position
	local stride = 2 * body.humanoid.WalkSpeed * passed
	local distance = (trip.seenAt - before).Magnitude
	if distance > TELEPORT_STUDS + stride + 2 * falling * passed then
		trip.movedFrom = before
		return passed, "moved"
	end
	trip.walked += math.min(distance, stride)
	return passed, if os.clock() > trip.deadline then "timeout" else nil
end

-- Waits for some seconds, or until a condition is true.
function Walk.pause(trip: Trip, seconds: number, isOver: (() -> boolean)?): Problem?
	while seconds > 0.001 and not (isOver and isOver()) do
		local passed, problem = Walk.frame(trip)
		if problem then
			return problem
		end
		seconds -= passed
	end
	return nil
end

function Walk.halt(body: Body.Body)
	body.humanoid:MoveTo(body.root.Position)
end

-- Walks in a straight line. Like all that follow, it returns nil on arrival.
function Walk.straight(trip: Trip, to: Vector3): Problem?
	local body = trip.body
	local best = math.huge
	local stalled = 0
	local sinceOrder = math.huge
	while Ground.apart(body.root.Position, to) > ARRIVED do
		if sinceOrder > 4 then -- MoveTo expires after 8 s
			body.humanoid:MoveTo(to)
			sinceOrder = 0
		end
		local passed, problem = Walk.frame(trip)
		if problem then
			return problem
		end
		sinceOrder += passed
		stalled += passed
		local left = Ground.apart(trip.seenAt, to)
		if left < best - STALL_STUDS then
			best = left
			stalled = 0
		end
		if stalled > STALL_SECONDS then
			return "stuck"
		end
	end
	return nil
end

local function isOnGround(body: Body.Body): boolean
	return body.humanoid.FloorMaterial ~= Enum.Material.Air
end

function Walk.land(trip: Trip): Problem?
	return Walk.pause(trip, MAX_FALL_SECONDS, function()
		return isOnGround(trip.body)
	end)
end

-- Walks right to a point, by aiming past it. A jump has no stud to spare at either end.
local function past(trip: Trip, to: Vector3): Problem?
	local way = (to - trip.body.root.Position) * FLAT
	return if way.Magnitude > STALL_STUDS then Walk.straight(trip, to + way.Unit) else nil
end

local function exactly(trip: Trip, to: Vector3): Problem?
	local problem = past(trip, to)
	if problem and problem ~= "stuck" then
		return problem
	end
	problem = Walk.land(trip)
	local at = trip.body.root.Position
	return problem or if at.Y < to.Y or Ground.apart(at, to) > ARRIVED then "stuck" else nil
end

local function isJump(waypoint: PathWaypoint?): boolean
	return waypoint ~= nil and waypoint.Action == Enum.PathWaypointAction.Jump
end

function Walk.follow(trip: Trip, waypoints: { PathWaypoint }): Problem?
	local body = trip.body
	local hadFloor = Ground.under(body, body.root.Position, FLOOR_DEPTH) ~= nil
	for index, waypoint in waypoints do
		local problem: Problem?
		if hadFloor and not Ground.under(body, waypoint.Position + Vector3.yAxis * 2, FLOOR_DEPTH) then
			Walk.halt(body) -- the floor has gone since the search
			problem = "stuck"
		elseif isJump(waypoint) then
			Body.jump(body)
			problem = exactly(trip, waypoint.Position)
		elseif isJump(waypoints[index + 1]) then
			problem = exactly(trip, waypoint.Position)
		else
			problem = Walk.straight(trip, waypoint.Position)
		end
		if problem then
			return problem
		end
	end
	return nil
end

-- Makes a jump from near its take-off. Either platform may be moving.
function Walk.leap(trip: Trip, planned: Jumps.Jump): Problem?
	local body = trip.body
	local function now(): Jumps.Jump
		return Jumps.between(planned.from, planned.to, body.root.Position)
	end
	local problem = past(trip, now().takeOff)
	if problem and problem ~= "stuck" then
		return problem
	end
	local jump = now()
	-- Over a long gap it runs on to the very edge.
	if jump.gap > (Jumps.length(body, jump.rise) or 0) - 1 then
		body.humanoid:MoveTo(jump.landing)
		local edge = Ground.apart(jump.takeOff, jump.landing)
		problem = Walk.pause(trip, STALL_SECONDS, function()
			return Ground.apart(body.root.Position, jump.landing) < edge - STALL_STUDS
		end)
		if problem then
			return problem
		end
	end
	if jump.gap > 0.5 or jump.rise > 0.5 then
		Body.jump(body)
	end
	local offset = planned.to.CFrame:PointToObjectSpace(jump.landing)
	local frames = 0
	problem = Walk.pause(trip, 2 * MAX_FALL_SECONDS, function()
		local landing = planned.to.CFrame * offset
		body.humanoid:MoveTo(landing)
		frames += 1
		return frames > 3
			and isOnGround(body)
			and (jump.gap > 0.5 or Ground.apart(body.root.Position, landing) <= ARRIVED)
	end)
	local feet = Ground.feetOf(body)
	local landing = planned.to.CFrame * offset
	local hasLanded = math.abs(feet.Y - landing.Y) < 2.5 and Ground.apart(feet, landing) < 3.5
	return problem or if hasLanded then nil else "stuck"
end

return Walk
