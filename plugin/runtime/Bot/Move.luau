--!strict
-- Where the bot goes, and whether it got there.

local Body = require(script.Parent.Body)
local Ground = require(script.Parent.Ground)
local Input = require(script.Parent.Input)
local Obstacle = require(script.Parent.Obstacle)
local Route = require(script.Parent.Route)
local Things = require(script.Parent.Things)
local Walk = require(script.Parent.Walk)

local MIN_SECONDS, MAX_SECONDS = 30, 300
local NEAR_OBJECT = 4
-- A zone may be sunk in the floor that one stands on.
local NEAR_FEET = 1.5
local NEAR_POSITION = 2.5
-- A position may be given at the feet, the root or the head.
local NEAR_HEIGHT = 6
-- Pathfinding keeps 2 studs from obstacles.
local CLEARANCE = 3
local CLOSE = 1
local MAX_PAD_HEIGHT = 2
local MAX_CHASES = 5
local FLAT = Vector3.new(1, 0, 1)

export type Result = { reached: boolean, position: Body.Point, pathLength: number, cause: string?, reason: string? }

local REASONS: { [string]: string } = {
	noWay = "It is unreachable: no path leads there, so the character went as near as it could.",
	searchLimit = "The search reached its limit, so there may still be a way. Move to a place on the way first.",
	stuck = "The character is stuck. Something is in its way, or the game holds it or has set its WalkSpeed to 0.",
	seated = "The game seated the character on the way. Go by another place, or wait until it lets go.",
	died = "The character died on the way. Move again once it has respawned.",
	timeout = "The time ran out on the way. Move again, or give a longer timeout.",
	moved = "The game moved the character, as a portal or a checkpoint does.",
	short = "The path ended short of it. It is unreachable, as when too high, or it moved.",
}

local Move = {}

local function begin(body: Body.Body, goal: Vector3, timeout: number?): Walk.Trip
	local expected = (goal - body.root.Position).Magnitude / math.max(body.humanoid.WalkSpeed, 1)
	local seconds = math.min(timeout or math.max(MIN_SECONDS, 4 * expected), MAX_SECONDS)
	body.humanoid.Sit = false
	return {
		body = body,
		deadline = os.clock() + seconds,
		latest = os.clock() + if timeout then seconds else MAX_SECONDS,
		walked = 0,
		seenAt = body.root.Position,
	}
end

local function written(position: Vector3): string
	local at = Body.point(position)
	return `{at.x}, {at.y}, {at.z}`
end

local function finish(trip: Walk.Trip, goal: Vector3, problem: string?, isThere: (Vector3) -> boolean): Result
	local body = trip.body
	if problem and problem ~= "died" then
		Walk.halt(body)
	end
	-- The server answers a touch only a little later.
	trip.deadline = math.huge
	local late = Body.lives(body) and Walk.pause(trip, Input.SETTLE_SECONDS)
	if late == "moved" then
		problem = late
		Walk.halt(body)
	end
	if late or problem == "died" then
		Input.settle()
	end

	local position = body.root.Position
	local result: Result =
		{ reached = isThere(position), position = Body.point(position), pathLength = Body.round(trip.walked) }
	if result.reached then
		return result
	end
	local detail = if problem == "noWay" or problem == "stuck" then trip.obstacle else nil
	if problem == "moved" then
		local from = trip.movedFrom :: Vector3
		result.reached = isThere(from)
		detail = `It was at {written(from)}{if result.reached then ", and so had arrived" else ""}.`
	elseif problem == nil then
		detail = Obstacle.towards(body, goal).text
	end
	result.cause = problem or "noWay"
	result.reason = REASONS[problem or "short"] .. if detail then ` {detail}` else ""
	return result
end

local function isAt(goal: Vector3): (Vector3) -> boolean
	return function(position: Vector3): boolean
		return Ground.apart(position, goal) <= NEAR_POSITION and math.abs(position.Y - goal.Y) <= NEAR_HEIGHT
	end
end

function Move.toPosition(goal: Vector3, timeout: number?): Result
	local trip = begin(Body.living(), goal, timeout)
	local problem = Route.untilStreamedIn(trip, goal)
	if not problem then
		local floor = Ground.floorAt(trip.body, goal + Vector3.yAxis * MAX_PAD_HEIGHT, 2 * NEAR_HEIGHT)
		local way = Route.search(trip.body, floor)
		problem = Route.to(trip, floor, way, isAt(goal))
		if not problem and (way.isWhole or floor.Y < goal.Y + MAX_PAD_HEIGHT) then -- and so not off an edge
			problem = Walk.straight(trip, goal)
		end
	end
	return finish(trip, goal, problem, isAt(goal))
end

function Move.straightTo(goal: Vector3, timeout: number?): Result
	local trip = begin(Body.living(), goal, timeout)
	local problem = Walk.straight(trip, goal)
	trip.obstacle = Obstacle.ahead(trip.body)
	return finish(trip, goal, problem, isAt(goal))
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

-- Returns the places to stand for an object, best first, and the one of them that is on it.
local function spotsFor(body: Body.Body, object: PVInstance): ({ Vector3 }, Vector3)
	local frame, size = Things.boxOf(object)
	local middle = frame.Position
	local around = {}
	for step = 0, 7 do
		local outward = (frame.Rotation * CFrame.Angles(0, step * math.pi / 4, 0)).LookVector * FLAT
		if outward.Magnitude > 0.1 then
			local edge = Things.nearestPoint(object, middle + outward.Unit * size.Magnitude)
			table.insert(around, Ground.floorAt(body, edge + outward.Unit * CLEARANCE, size.Y / 2 + NEAR_HEIGHT))
		end
	end
	-- Being near its middle counts for more than a short walk, since that is where its prompt is.
	local function cost(spot: Vector3): number
		return 20 * Ground.apart(spot, middle) + Ground.apart(spot, body.root.Position)
	end
	table.sort(around, function(a: Vector3, b: Vector3): boolean
		return cost(a) < cost(b)
	end)
	local top = Things.nearestPoint(object, middle + Vector3.yAxis * size.Magnitude)
	local on = Ground.floorAt(body, top + Vector3.yAxis, size.Y + NEAR_HEIGHT)
	table.insert(around, if isEntered(object) then 1 else #around + 1, on)
	return around, on
end

local function toFirstOf(trip: Walk.Trip, object: PVInstance, isThere: (Vector3) -> boolean): string?
	local spots, on = spotsFor(trip.body, object)
	for _, spot in spots do
		local way = Route.search(trip.body, spot)
		if way.isWhole or spot == on and way.waypoints[1] then
			return Route.to(trip, spot, way, isThere)
		elseif way.waypoints[1] then
			break -- a search that fails is slow, and one for the object itself also finds its nearest side
		end
	end
	-- The middle of its base, so that the nearest place is beside it and not on a roof.
	local base = Things.boxOf(object).Position - Vector3.yAxis * (Things.extentOf(object).Y / 2)
	local stands = Ground.under(trip.body, spots[1] + Vector3.yAxis, 2) ~= nil
	local goal = if stands and not isEntered(object)
		then Vector3.new(base.X, math.max(base.Y, spots[1].Y), base.Z)
		else on
	return Route.to(trip, goal, Route.search(trip.body, goal), isThere)
end

function Move.toObject(name: any, timeout: number?): Result
	local body = Body.living()
	local object = Things.named(body, name)
	local trip = begin(body, Things.boxOf(object).Position, timeout)
	local function isThere(position: Vector3): boolean
		local feet = position + Ground.feetOf(body) - body.root.Position
		return (Things.nearestPoint(object, position) - position).Magnitude <= NEAR_OBJECT
			or (Things.nearestPoint(object, feet) - feet).Magnitude <= NEAR_FEET
	end

	local problem
	for _ = 1, MAX_CHASES do
		local was = Things.boxOf(object).Position
		problem = toFirstOf(trip, object, isThere)
		if problem or (Things.boxOf(object).Position - was).Magnitude < CLEARANCE then
			break
		end
	end
	if not problem then
		local edge = Things.nearestPoint(object, body.root.Position)
		local back = (body.root.Position - edge) * FLAT
		local last = if isEntered(object)
			then Things.boxOf(object).Position
			elseif back.Magnitude > CLOSE then edge + back.Unit * CLOSE
			else nil
		if
			last
			and isEntered(object)
			and math.min(Things.extentOf(object).X, Things.extentOf(object).Z) < 2 * CLOSE
		then
			last += ((last - body.root.Position) * FLAT + Vector3.xAxis * 0.001).Unit * CLOSE -- or it would stop short of it
		end
		local isSafe = last
			and (
				Ground.under(body, Vector3.new(last.X, body.root.Position.Y, last.Z), 4 * NEAR_HEIGHT)
				or not Ground.under(body, body.root.Position, NEAR_HEIGHT)
			)
		local ended = last and isSafe and Walk.straight(trip, last)
		problem = if ended == "moved" or ended == "died" then ended else nil
		if Body.lives(body) then
			Walk.halt(body)
		end
	end
	return finish(trip, Things.boxOf(object).Position, problem, isThere)
end

function Move.stop()
	Walk.halt(Body.any())
end

return Move
