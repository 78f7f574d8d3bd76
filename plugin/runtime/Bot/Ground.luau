--!strict
-- What is under and in front of the character.

local Body = require(script.Parent.Body)

local FLAT = Vector3.new(1, 0, 1)
local MAX_CHARACTERS_IN_THE_WAY = 4

local Ground = {}

function Ground.apart(a: Vector3, b: Vector3): number
	return ((a - b) * FLAT).Magnitude
end

function Ground.isOfCharacter(part: BasePart): boolean
	return not part.Anchored and part.Parent ~= nil and part.Parent:FindFirstChildOfClass("Humanoid") ~= nil
end

-- Returns the first solid thing along a ray, other than characters.
function Ground.cast(body: Body.Body, from: Vector3, way: Vector3): RaycastResult?
	local params = RaycastParams.new()
	params.FilterDescendantsInstances = { body.model }
	params.RespectCanCollide = true
	params.CollisionGroup = body.root.CollisionGroup
	for _ = 1, MAX_CHARACTERS_IN_THE_WAY do
		local hit = workspace:Raycast(from, way, params)
		if not (hit and Ground.isOfCharacter(hit.Instance)) then
			return hit
		end
		params:AddToFilter(hit.Instance.Parent)
	end
	return workspace:Raycast(from, way, params)
end

-- Returns the floor under a point, or the point itself if there is none near.
function Ground.floorAt(body: Body.Body, point: Vector3, depth: number): Vector3
	local hit = Ground.cast(body, point, Vector3.yAxis * -depth)
	return if hit then hit.Position else point
end

local SOLES = { Vector3.zero, Vector3.new(1, 0, 1), Vector3.new(-1, 0, 1), Vector3.new(1, 0, -1), -FLAT }

-- Returns what would hold up a character that stands at a point, perhaps by one foot.
function Ground.under(body: Body.Body, point: Vector3, depth: number): RaycastResult?
	for _, offset in SOLES do
		local hit = Ground.cast(body, point + offset * 0.7, Vector3.yAxis * -depth)
		if hit then
			return hit
		end
	end
	return nil
end

function Ground.feetOf(body: Body.Body): Vector3
	local legs = body.humanoid.HipHeight + if body.humanoid.RigType == Enum.HumanoidRigType.R6 then 2 else 0
	return body.root.Position - Vector3.yAxis * (legs + body.root.Size.Y / 2)
end

return Ground
