--!strict
-- Where the bot goes, and whether it got there.

local Body = require(script.Parent.Body)
local Input = require(script.Parent.Input)
local Things = require(script.Parent.Things)
local Walk = require(script.Parent.Walk)

local MIN_SECONDS, MAX_SECONDS = 30, 300
local NEAR_OBJECT = 4
local NEAR_POSITION = 2.5
-- A position may be given at the feet, the root or the head.
local NEAR_HEIGHT = 6
-- Pathfinding keeps 2 studs from obstacles.
local CLEARANCE = 3
local CLOSE = 1
local MAX_PAD_HEIGHT = 2
local MAX_CHASES = 5
local FLAT = Vector3.new(1, 0, 1)

export type Result = { reached: boolean, position: Body.Point, pathLength: number, reason: string? }

local REASONS: { [string]: string } = {
	unreachable = "It is unreachable: no path leads there. Open what shuts it off, or choose another place.",
	blocked = "It became unreachable on the way: no path leads there any more.",
	stuck = "The character is stuck. Something is in its way, or the game holds it or has set its WalkSpeed to 0.",
	seated = "The game seated the character on the way. Go by another place, or wait until it lets go.",
	died = "The character died on the way. Move again once it has respawned.",
	timeout = "The time ran out on the way. Move again, or give a longer timeout.",
	short = "The path ended short of it. It is unreachable, as when too high, or it moved, or the game moved the character.",
}

local Move = {}

local function begin(body: Body.Body, goal: Vector3, timeout: number?): Walk.Trip
	local expected = (goal - body.root.Position).Magnitude / math.max(body.humanoid.WalkSpeed, 1)
	local seconds = math.min(timeout or math.max(MIN_SECONDS, 4 * expected), MAX_SECONDS)
	body.humanoid.Sit = false
	return { body = body, deadline = os.clock() + seconds, walked = 0 }
end

local function finish(trip: Walk.Trip, problem: string?, isThere: (Vector3) -> boolean): Result
	local body = trip.body
	if problem and problem ~= "died" then
		body.humanoid:MoveTo(body.root.Position)
	end
	Input.settle()
	local reached = isThere(body.root.Position)
	return {
		reached = reached,
		position = Body.point(body.root.Position),
		pathLength = Body.round(trip.walked),
		reason = if reached then nil else REASONS[problem or "short"],
	}
end

local function isAt(goal: Vector3): (Vector3) -> boolean
	return function(position: Vector3): boolean
		return Walk.apart(position, goal) <= NEAR_POSITION and math.abs(position.Y - goal.Y) <= NEAR_HEIGHT
	end
end

local function toFirstOf(trip: Walk.Trip, spots: { Vector3 }): string?
	-- A search that fails is slow, so none is made for a spot next to an unreachable one.
	local unreachable = {}
	local function isShutOff(spot: Vector3): boolean
		for _, other in unreachable do
			if Walk.adjoin(trip.body, spot, other) then
				return true
			end
		end
		return false
	end
	for _, spot in spots do
		if not isShutOff(spot) then
			local path, whole = Walk.plan(trip.body, spot)
			if path then
				return Walk.along(trip, spot, path, whole)
			end
		end
		table.insert(unreachable, spot)
	end
	return "unreachable"
end

function Move.toPosition(goal: Vector3, timeout: number?): Result
	local trip = begin(Body.living(), goal, timeout)
	local problem = Walk.untilStreamedIn(trip, goal)
	if problem then
		return finish(trip, problem, isAt(goal))
	end
	local floor = Walk.floorAt(trip.body, goal + Vector3.yAxis * MAX_PAD_HEIGHT, 2 * NEAR_HEIGHT)
	return finish(trip, toFirstOf(trip, { floor }) or Walk.straight(trip, goal), isAt(goal))
end

function Move.straightTo(goal: Vector3, timeout: number?): Result
	local trip = begin(Body.living(), goal, timeout)
	return finish(trip, Walk.straight(trip, goal), isAt(goal))
end

local function promptIsPastItsEdge(object: any): boolean
	local prompt = object:IsA("BasePart") and object:FindFirstChildOfClass("ProximityPrompt")
	local extent = Things.extentOf(object)
	return prompt and math.min(extent.X, extent.Z) / 2 + CLEARANCE > prompt.MaxActivationDistance or false
end

-- Whether a player would step onto or into a thing, as onto a pad or a coin, and not stop beside it.
local function isEntered(object: any): boolean
	if Things.isWhole(object) and not object:IsA("Tool") then
		return false
	elseif Things.extentOf(object).Y <= MAX_PAD_HEIGHT or promptIsPastItsEdge(object) then
		return true
	end
	for _, part in if object:IsA("BasePart") then { object } else object:GetDescendants() do
		if part:IsA("BasePart") and part.CanCollide then
			return false
		end
	end
	return true
end

-- Returns the places to stand for an object, best first: on it, then by its sides and corners.
local function spotsFor(body: Body.Body, object: PVInstance): { Vector3 }
	local frame, size = Things.boxOf(object)
	local middle = frame.Position
	local around = {}
	for step = 0, 7 do
		local outward = (frame.Rotation * CFrame.Angles(0, step * math.pi / 4, 0)).LookVector * FLAT
		if outward.Magnitude > 0.1 then
			local edge = Things.nearestPoint(object, middle + outward.Unit * size.Magnitude)
			table.insert(around, Walk.floorAt(body, edge + outward.Unit * CLEARANCE, size.Y / 2 + NEAR_HEIGHT))
		end
	end
	-- Being near its middle counts for more than a short walk, since that is where its prompt is.
	local function cost(spot: Vector3): number
		return 20 * Walk.apart(spot, middle) + Walk.apart(spot, body.root.Position)
	end
	table.sort(around, function(a: Vector3, b: Vector3): boolean
		return cost(a) < cost(b)
	end)
	local top = Things.nearestPoint(object, middle + Vector3.yAxis * size.Magnitude)
	local on = Walk.floorAt(body, top + Vector3.yAxis, size.Y + NEAR_HEIGHT)
	table.insert(around, if isEntered(object) then 1 else #around + 1, on)
	return around
end

function Move.toObject(name: any, timeout: number?): Result
	local body = Body.living()
	local object = Things.named(body, name)
	local trip = begin(body, Things.boxOf(object).Position, timeout)
	local function isThere(position: Vector3): boolean
		return (Things.nearestPoint(object, position) - position).Magnitude <= NEAR_OBJECT
	end

	local problem
	for _ = 1, MAX_CHASES do
		local was = Things.boxOf(object).Position
		problem = toFirstOf(trip, spotsFor(body, object))
		if problem or (Things.boxOf(object).Position - was).Magnitude < CLEARANCE then
			break
		end
	end
	if not problem then
		local edge = Things.nearestPoint(object, body.root.Position)
		local back = (body.root.Position - edge) * FLAT
		if isEntered(object) then
			Walk.straight(trip, Things.boxOf(object).Position)
		elseif back.Magnitude > CLOSE then
			Walk.straight(trip, edge + back.Unit * CLOSE)
		end
		if Body.lives(body) then
			body.humanoid:MoveTo(body.root.Position)
		end
	end
	return finish(trip, problem, isThere)
end

function Move.stop()
	local body = Body.any()
	body.humanoid:MoveTo(body.root.Position)
end

return Move
