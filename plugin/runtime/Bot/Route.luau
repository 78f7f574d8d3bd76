--!strict
-- Finds a way to a goal and takes it: by PathfindingService, else by longer jumps, else as near as it can.

local PathfindingService = game:GetService("PathfindingService")

local Body = require(script.Parent.Body)
local Ground = require(script.Parent.Ground)
local Jumps = require(script.Parent.Jumps)
local Obstacle = require(script.Parent.Obstacle)
local Walk = require(script.Parent.Walk)

local MAX_STALLS = 3
local MAX_MOVES_BY_THE_GAME = 2
local MAX_FAILED_JUMPS = 6
local MAX_DOORS = 2
local MAX_DEAD_ENDS = 6
-- How long a door gets to open, or a platform to come.
local WAIT_SECONDS = 2
local LOOK_SECONDS = 0.25
-- A goal that is too far for one search is approached in legs.
local LEG = 200
-- Streaming always sends a client what is within 64 studs.
local STREAMED_LEG = 48
-- A path keeps this far from the end of a floor.
local EDGE = 4
local FLAT = Vector3.new(1, 0, 1)

type Trip = Walk.Trip
type Problem = Walk.Problem
-- A way that is not whole ends as near to the goal as the search came. It has no waypoints if the engine gives none.
export type Way = { waypoints: { PathWaypoint }, isWhole: boolean, atLimit: boolean }

local Route = {}

function Route.search(body: Body.Body, goal: Vector3): Way
	local path = PathfindingService:CreatePath({
		AgentCanJump = Jumps.height(body) > 0,
		PathSettings = { SupportPartialPath = true },
	})
	local computed = pcall(path.ComputeAsync, path, body.root.Position, goal)
	return {
		waypoints = if computed then path:GetWaypoints() else {},
		isWhole = computed and path.Status == Enum.PathStatus.Success,
		atLimit = not computed or path.Status.Name == "ClosestOutOfRange",
	}
end

local function endOf(body: Body.Body, way: Way): Vector3
	return if way.waypoints[1] then way.waypoints[#way.waypoints].Position else Ground.feetOf(body)
end

local function follow(trip: Trip, way: Way): Problem?
	local length = 0
	for index = 2, #way.waypoints do
		length += (way.waypoints[index].Position - way.waypoints[index - 1].Position).Magnitude
	end
	local needed = os.clock() + 2 * length / math.max(trip.body.humanoid.WalkSpeed, 1)
	trip.deadline = math.max(trip.deadline, math.min(needed, trip.latest))
	return Walk.follow(trip, way.waypoints)
end

-- Returns a way that ends a good part of a leg nearer to a goal.
local function searchTowards(body: Body.Body, goal: Vector3, leg: number): Way?
	local direction = (goal - body.root.Position).Unit
	local left = Ground.apart(body.root.Position, goal)
	for _, degrees in { 0, 25, -25, 50, -50 } do
		local ahead = body.root.Position + CFrame.Angles(0, math.rad(degrees), 0) * (direction * leg)
		local way = Route.search(body, Ground.floorAt(body, ahead + Vector3.yAxis * leg / 4, leg))
		if way.isWhole and Ground.apart(endOf(body, way), goal) < left - EDGE then
			return way
		end
	end
	return nil
end

-- Walks to a point on the platform that the character is on.
local function across(trip: Trip, to: Vector3): Problem?
	local body = trip.body
	local way = (to - body.root.Position) * FLAT
	if way.Magnitude < 2 * EDGE and not Ground.cast(body, body.root.Position, way) then
		return nil
	end
	local found = Route.search(body, to - way.Unit)
	return if found.isWhole then follow(trip, found) else "stuck"
end

local function takeJumps(trip: Trip, plan: Jumps.Plan, failed: Jumps.Failed): Problem?
	for _, jump in plan.jumps do
		local problem = across(trip, jump.takeOff) or Walk.leap(trip, jump)
		if problem == "stuck" then
			failed[jump.from] = failed[jump.from] or {}
			failed[jump.from][jump.to] = true
		end
		if problem then
			return problem
		end
	end
	return nil
end

-- Goes up to a wall, as one does to a door, and waits. It returns whether anything changed.
local function waitAt(trip: Trip, goal: Vector3): (boolean, Problem?)
	local body = trip.body
	local before = Obstacle.towards(body, goal)
	local problem = if before.wall then Walk.straight(trip, before.wall) else nil
	if problem and problem ~= "stuck" then
		return false, problem
	end
	Walk.halt(body)
	for _ = 1, WAIT_SECONDS / LOOK_SECONDS do
		if Obstacle.towards(body, goal).text ~= before.text then
			return true, nil
		end
		problem = Walk.pause(trip, LOOK_SECONDS)
		if problem then
			break
		end
	end
	return false, problem
end

-- Visits the nearest doors that have not been tried, until one opens.
local function tryDoors(trip: Trip, tried: { BasePart }): (boolean, Problem?)
	local body = trip.body
	for _, door in Obstacle.doorsNear(body.root.Position) do
		if #tried == MAX_DOORS then
			break
		elseif table.find(tried, door) then
			continue
		end
		table.insert(tried, door)
		local was = door.CFrame
		local function isOpen(): boolean
			return not (door.CanCollide and door.Parent) or (door.Position - was.Position).Magnitude > 2
		end
		local problem = follow(trip, Route.search(body, was.Position - Vector3.yAxis * (door.Size.Y / 2 - 1)))
		if not problem and not isOpen() then
			problem = select(2, waitAt(trip, was.Position))
		end
		if isOpen() or problem and problem ~= "stuck" then
			return isOpen(), if problem == "stuck" then nil else problem
		end
	end
	return false, nil
end

-- What a trip has met so far.
type History = {
	failed: Jumps.Failed,
	doors: { BasePart },
	failedJumps: number,
	deadEnds: number,
	moves: number,
	stalls: number,
	stalledAt: Vector3,
}

-- Takes a way that does not reach the goal, or better jumps. It returns nil if it is worth searching again.
local function goNear(trip: Trip, goal: Vector3, way: Way, history: History): Problem?
	local body = trip.body
	local offset = goal - body.root.Position
	local left = (endOf(body, way) - goal).Magnitude
	local leg = not way.waypoints[1] and offset.Magnitude > 2 * LEG and searchTowards(body, goal, LEG)
	if leg then
		return follow(trip, leg)
	end
	local plan = Jumps.plan(body, goal, history.failed)
	local isNearer = plan.isWhole or (plan.last - goal).Magnitude < left - EDGE
	if plan.jumps[1] and isNearer and history.failedJumps < MAX_FAILED_JUMPS then
		local from = body.root.Position
		local problem = takeJumps(trip, plan, history.failed)
		local isInVain = problem == "stuck" or (body.root.Position - from).Magnitude < 1
		history.failedJumps += if isInVain then 1 else 0
		return if problem == "stuck" then Walk.land(trip) else problem
	end

	local problem = follow(trip, way)
	if problem then
		return problem
	elseif way.atLimit then
		return if left < offset.Magnitude - LEG then nil else "searchLimit"
	end
	Walk.halt(body)
	trip.obstacle = Obstacle.towards(body, goal).text
	history.deadEnds += 1
	if history.deadEnds > MAX_DEAD_ENDS then
		return "noWay"
	end
	local hasChanged
	hasChanged, problem = waitAt(trip, goal)
	if not hasChanged and not problem then
		local nearest = body.root.Position
		hasChanged, problem = tryDoors(trip, history.doors)
		if not hasChanged and not problem and Ground.apart(nearest, body.root.Position) > EDGE then
			follow(trip, Route.search(body, nearest))
		end
	end
	return problem or if hasChanged then nil elseif plan.atLimit and not plan.isWhole then "searchLimit" else "noWay"
end

-- Goes to a goal, beginning with a way that was found for it. `isThere` may accept a place short of the goal.
function Route.to(trip: Trip, goal: Vector3, way: Way, isThere: (Vector3) -> boolean): Problem?
	local body = trip.body
	local history: History = {
		failed = {},
		doors = {},
		failedJumps = 0,
		deadEnds = 0,
		moves = 0,
		stalls = 0,
		stalledAt = body.root.Position,
	}
	while true do
		local arrives = way.isWhole or isThere(endOf(body, way) + body.root.Position - Ground.feetOf(body))
		local problem = if arrives then follow(trip, way) else goNear(trip, goal, way, history)
		if problem == "stuck" then
			history.stalls = if Ground.apart(history.stalledAt, body.root.Position) < 4 then history.stalls + 1 else 1
			history.stalledAt = body.root.Position
			if history.stalls == MAX_STALLS then
				trip.obstacle = Obstacle.ahead(body)
				return if body.humanoid.Sit then "seated" else problem
			end
			Body.jump(body)
		elseif problem == "moved" then
			Walk.halt(body)
			history.moves += 1
			if history.moves > MAX_MOVES_BY_THE_GAME or isThere(trip.movedFrom :: Vector3) then
				return problem
			end
			Walk.land(trip)
		elseif problem or arrives then
			return problem
		end
		local _, stopped = Walk.frame(trip)
		if stopped and stopped ~= "moved" then
			return stopped
		end
		way = Route.search(body, goal)
		if problem == "moved" and not way.isWhole and not Jumps.plan(body, goal, history.failed).isWhole then
			return problem
		end
	end
end

-- With streaming on, a far place may have no floor yet, or be at the edge of what has come.
local function mayBeMissing(body: Body.Body, goal: Vector3): boolean
	local offset = goal - body.root.Position
	if not workspace.StreamingEnabled or (offset * FLAT).Magnitude <= STREAMED_LEG then
		return false
	end
	local function hasFloor(point: Vector3): boolean
		return Ground.cast(body, point + Vector3.yAxis, Vector3.yAxis * -LEG) ~= nil
	end
	local isFloored = hasFloor(goal) and hasFloor(goal + (offset * FLAT).Unit * EDGE)
	return not isFloored and not Route.search(body, goal).isWhole
end

-- Walks towards a goal in short legs, until it has streamed in or no leg is left.
function Route.untilStreamedIn(trip: Trip, goal: Vector3): Problem?
	local body = trip.body
	while mayBeMissing(body, goal) do
		local way = searchTowards(body, goal, STREAMED_LEG)
		local problem = if way then follow(trip, way) else "stuck"
		if problem == "stuck" or problem == "moved" then
			break
		elseif problem then
			return problem
		elseif os.clock() > trip.deadline then
			return "timeout"
		end
	end
	return nil
end

return Route
