--!strict
-- What keeps the character from going any nearer to its goal.

local Body = require(script.Parent.Body)
local Ground = require(script.Parent.Ground)
local Jumps = require(script.Parent.Jumps)

local LOOK_AHEAD = 8
local MAX_GAP = 60
local MAX_DROP = 32
local DOOR_RADIUS = 80
local FLAT = Vector3.new(1, 0, 1)

-- `wall` is the point at which a part blocks the way.
export type Obstacle = { text: string, wall: Vector3? }

local Obstacle = {}

local function studs(length: number): string
	return `{math.round(length * 10) / 10} studs`
end

local function gapAhead(body: Body.Body, feet: Vector3, way: Vector3): string?
	local height = Jumps.height(body)
	local began: number? = nil
	for ahead = 0, math.min(way.Magnitude + 1, MAX_GAP), 0.5 do
		local over = feet + way.Unit * ahead + Vector3.yAxis * 2 * height
		local floor = Ground.cast(body, over, Vector3.yAxis * -(2 * height + MAX_DROP))
		if floor and began then
			local length = Jumps.length(body, floor.Position.Y - feet.Y)
			local ability = if length then `it jumps {studs(length)} far` else `it jumps only {studs(height)} high`
			return `There is a gap of {studs(ahead - began)} before {floor.Instance:GetFullName()}, and {ability}.`
		elseif not floor then
			began = began or ahead
		elseif ahead > LOOK_AHEAD then
			break
		end
	end
	return if began then "The floor ends, with nothing in reach beyond it." else nil
end

function Obstacle.towards(body: Body.Body, goal: Vector3): Obstacle
	local feet = Ground.feetOf(body)
	local way = (goal - feet) * FLAT
	local rise = goal.Y - feet.Y
	local isOverhead = rise > Jumps.height(body) + 2 and way.Magnitude < LOOK_AHEAD / 2
	if way.Magnitude > 0.5 and not isOverhead then
		for _, height in { 3, 4.5, 2.2 } do
			local hit = Ground.cast(body, feet + Vector3.yAxis * height, way.Unit * math.min(way.Magnitude, LOOK_AHEAD))
			if hit then
				return { text = `{hit.Instance:GetFullName()} is in the way.`, wall = hit.Position }
			end
		end
		local gap = gapAhead(body, feet, way)
		if gap then
			return { text = gap }
		end
	end
	if rise > Jumps.height(body) then
		return { text = `It is {studs(rise)} up, and the character jumps {studs(Jumps.height(body))} high.` }
	end
	local floor = rise < -2 and Ground.under(body, body.root.Position, LOOK_AHEAD)
	return {
		text = if floor
			then `It is {studs(-rise)} down, under {floor.Instance:GetFullName()}.`
			else `It is {studs((goal - feet).Magnitude)} away, with no room to stand there.`,
	}
end

-- Names the wall that the character faces, if there is one.
function Obstacle.ahead(body: Body.Body): string?
	local found = Obstacle.towards(body, body.root.Position + body.root.CFrame.LookVector * 3)
	return if found.wall then found.text else nil
end

local function isDoor(instance: Instance?): boolean
	local name = if instance then string.lower(instance.Name) else ""
	return string.find(name, "door") ~= nil or string.find(name, "gate") ~= nil
end

-- Returns the closed doors around a point, nearest first. A player knows them by sight, and the bot by name.
function Obstacle.doorsNear(point: Vector3): { BasePart }
	local params = OverlapParams.new()
	params.RespectCanCollide = true
	local doors = {}
	for _, part in workspace:GetPartBoundsInRadius(point, DOOR_RADIUS, params) do
		if part.Size.Y >= 4 and (isDoor(part) or isDoor(part.Parent)) then
			table.insert(doors, part)
		end
	end
	table.sort(doors, function(a: BasePart, b: BasePart): boolean
		return (a.Position - point).Magnitude < (b.Position - point).Magnitude
	end)
	return doors
end

return Obstacle
