--!strict
-- Walks the character along paths. It does not trust the engine's reports:
-- a step counts only once the character is seen to be there.

local PathfindingService = game:GetService("PathfindingService")

local Body = require(script.Parent.Body)

-- A humanoid stops within about a stud of where it is sent.
local ARRIVED = 1.25
local STALL_SECONDS = 0.75
local STALL_STUDS = 0.25
local MAX_STALLS = 3
local MAX_FALL_SECONDS = 2
-- The world changes, so a long path is worked out again on the way.
local WAYPOINTS_PER_PLAN = 50
-- A goal that is too far for one search is approached in legs.
local LEG = 200
-- Streaming always sends a client what is within 64 studs.
local STREAMED_LEG = 48
-- A path keeps this far from the end of a floor.
local EDGE = 4
local FLAT = Vector3.new(1, 0, 1)

export type Trip = { body: Body.Body, deadline: number, walked: number }

local Walk = {}

function Walk.apart(a: Vector3, b: Vector3): number
	return ((a - b) * FLAT).Magnitude
end

local function cast(body: Body.Body, from: Vector3, way: Vector3): RaycastResult?
	local params = RaycastParams.new()
	params.FilterDescendantsInstances = { body.model }
	params.RespectCanCollide = true
	return workspace:Raycast(from, way, params)
end

-- Returns the floor under a point, or the point itself if there is none near.
function Walk.floorAt(body: Body.Body, point: Vector3, depth: number): Vector3
	local hit = cast(body, point, Vector3.yAxis * -depth)
	return if hit then hit.Position else point
end

local function search(start: Vector3, goal: Vector3): Path?
	local path = PathfindingService:CreatePath()
	local computed = pcall(path.ComputeAsync, path, start, goal)
	return if computed and path.Status == Enum.PathStatus.Success then path else nil
end

local function searchTowards(body: Body.Body, direction: Vector3, leg: number): Path?
	for _, degrees in { 0, 25, -25, 50, -50 } do
		local ahead = body.root.Position + CFrame.Angles(0, math.rad(degrees), 0) * (direction * leg)
		local path = search(body.root.Position, Walk.floorAt(body, ahead + Vector3.yAxis * leg / 4, leg))
		if path then
			return path
		end
	end
	return nil
end

-- Returns a path to the goal, or to a point on the way to a far one, and which of the two.
function Walk.plan(body: Body.Body, goal: Vector3): (Path?, boolean)
	local path = search(body.root.Position, goal)
	local offset = goal - body.root.Position
	if path or offset.Magnitude < 2 * LEG then
		return path, true
	end
	return searchTowards(body, offset.Unit, LEG), false
end

-- Whether two places are in plain sight of each other, with a path between them.
function Walk.adjoin(body: Body.Body, a: Vector3, b: Vector3): boolean
	return cast(body, a + Vector3.yAxis * 2, b - a) == nil and search(a, b) ~= nil
end

-- Walks in a straight line. It returns nil on arrival, and else "stuck", "died" or "timeout".
function Walk.straight(trip: Trip, to: Vector3): string?
	local body = trip.body
	local best = math.huge
	local stalled = 0
	local sinceOrder = math.huge
	while Walk.apart(body.root.Position, to) > ARRIVED do
		if sinceOrder > 4 then -- MoveTo expires after 8 s
			body.humanoid:MoveTo(to)
			sinceOrder = 0
		end
		local before = body.root.Position
		local passed = task.wait()
		if not Body.lives(body) then
			return "died"
		end
		trip.walked += math.min((body.root.Position - before).Magnitude, 2 * body.humanoid.WalkSpeed * passed)
		sinceOrder += passed
		stalled += passed
		local left = Walk.apart(body.root.Position, to)
		if left < best - STALL_STUDS then
			best = left
			stalled = 0
		end
		if os.clock() > trip.deadline then
			return "timeout"
		elseif stalled > STALL_SECONDS then
			return "stuck"
		end
	end
	return nil
end

local function land(body: Body.Body)
	local waited = 0
	while body.humanoid.FloorMaterial == Enum.Material.Air and waited < MAX_FALL_SECONDS do
		waited += task.wait()
	end
end

-- As straight, but right to the point, by aiming past it. A jump has no stud to spare at either end.
local function exactly(trip: Trip, to: Vector3): string?
	local way = (to - trip.body.root.Position) * FLAT
	local problem = way.Magnitude > STALL_STUDS and Walk.straight(trip, to + way.Unit)
	land(trip.body)
	local isBelow = trip.body.root.Position.Y < to.Y
	return if isBelow or Walk.apart(trip.body.root.Position, to) > ARRIVED then problem or "stuck" else nil
end

local function isJump(waypoint: PathWaypoint?): boolean
	return waypoint ~= nil and waypoint.Action == Enum.PathWaypointAction.Jump
end

-- As straight, and "replan" when the path should be worked out again.
local function follow(trip: Trip, path: Path): string?
	local blockedAt = 0
	local watch = path.Blocked:Connect(function(index: number)
		blockedAt = math.max(blockedAt, index)
	end)
	local waypoints = path:GetWaypoints()
	local problem = nil
	for index, waypoint in waypoints do
		if blockedAt >= index or index > WAYPOINTS_PER_PLAN then
			problem = "replan"
		elseif isJump(waypoint) then
			Body.jump(trip.body)
			problem = exactly(trip, waypoint.Position)
		elseif isJump(waypoints[index + 1]) then
			problem = exactly(trip, waypoint.Position)
		else
			problem = Walk.straight(trip, waypoint.Position)
		end
		if problem then
			break
		end
	end
	watch:Disconnect()
	return problem
end

-- Walks to a goal by a plan that was made for it. It returns as straight does, or "seated" or "blocked".
function Walk.along(trip: Trip, goal: Vector3, first: Path, whole: boolean): string?
	local path: Path? = first
	local stalls = 0
	local stalledAt = trip.body.root.Position
	while path do
		local problem = follow(trip, path)
		if problem == "stuck" then
			stalls = if Walk.apart(stalledAt, trip.body.root.Position) < 4 then stalls + 1 else 1
			stalledAt = trip.body.root.Position
			if stalls == MAX_STALLS then
				return if trip.body.humanoid.Sit then "seated" else problem
			end
			Body.jump(trip.body)
		elseif problem ~= "replan" and (problem or whole) then
			return problem
		end
		task.wait()
		if os.clock() > trip.deadline then
			return "timeout"
		end
		path, whole = Walk.plan(trip.body, goal)
	end
	return "blocked"
end

-- With streaming on, a far place may have no floor yet, or be at the edge of what has come.
local function mayBeMissing(body: Body.Body, goal: Vector3): boolean
	local offset = goal - body.root.Position
	if not workspace.StreamingEnabled or (offset * FLAT).Magnitude <= STREAMED_LEG then
		return false
	end
	local function hasFloor(point: Vector3): boolean
		return cast(body, point + Vector3.yAxis, Vector3.yAxis * -LEG) ~= nil
	end
	local isFloored = hasFloor(goal) and hasFloor(goal + (offset * FLAT).Unit * EDGE)
	return not isFloored and search(body.root.Position, goal) == nil
end

-- Walks towards a goal in short legs, until it has streamed in or no leg is left. It returns as straight does.
function Walk.untilStreamedIn(trip: Trip, goal: Vector3): string?
	local body = trip.body
	while mayBeMissing(body, goal) do
		local path = searchTowards(body, (goal - body.root.Position).Unit, STREAMED_LEG)
		local problem = if path then follow(trip, path) else "stuck"
		if problem == "stuck" then
			break
		elseif problem and problem ~= "replan" then
			return problem
		elseif os.clock() > trip.deadline then
			return "timeout"
		end
	end
	return nil
end

return Walk
