--!strict
-- Plans a way from the top of one part to the next, by what this character can jump.
-- PathfindingService knows only short jumps, and those of a default character.

local Body = require(script.Parent.Body)
local Ground = require(script.Parent.Ground)
local Things = require(script.Parent.Things)

local MAX_PLATFORMS = 200
local MAX_DROP = 32
local MAX_LENGTH = 100
-- How far past an edge the character's middle can be while it still stands.
local OVERHANG = 0.4
-- How far from the edge it tries to land.
local INSET = 1.5
-- Legs make up this much of a jump's height.
local LEGS = 0.8
local HEADROOM = 4.5
-- The detour, in studs, that is worth one jump less.
local JUMP_COST = 4
local FLAT = Vector3.new(1, 0, 1)

export type Jump = { from: BasePart, to: BasePart, takeOff: Vector3, landing: Vector3, gap: number, rise: number }
-- The jumps lead to `last`, which is the goal's own platform if `isWhole`.
export type Plan = { jumps: { Jump }, last: Vector3, isWhole: boolean, atLimit: boolean }
-- The jumps that were tried and could not be made, by the parts that they are from and to.
export type Failed = { [BasePart]: { [BasePart]: boolean } }
type Node = { part: BasePart, at: Vector3, spent: number, estimate: number, jump: Jump?, before: Node? }

local Jumps = {}

local function speedOf(body: Body.Body): number
	local humanoid = body.humanoid
	if not humanoid:GetStateEnabled(Enum.HumanoidStateType.Jumping) then
		return 0
	end
	return if humanoid.UseJumpPower then humanoid.JumpPower else math.sqrt(2 * workspace.Gravity * humanoid.JumpHeight)
end

function Jumps.height(body: Body.Body): number
	return math.min(speedOf(body) ^ 2 / (2 * math.max(workspace.Gravity, 1)), MAX_LENGTH)
end

-- Returns how far a jump carries to a floor that is higher by `rise`, or nil if that is too high.
function Jumps.length(body: Body.Body, rise: number): number?
	local speed = speedOf(body)
	local gravity = math.max(workspace.Gravity, 1)
	local square = speed ^ 2 - 2 * gravity * (rise - LEGS)
	if square < 0 then
		return nil
	end
	return math.min(body.humanoid.WalkSpeed * (speed + math.sqrt(square)) / gravity, MAX_LENGTH)
end

-- Returns the point of a part's top that is nearest to another, and some way in from its edges.
local function onTop(part: BasePart, near: Vector3, inset: number): Vector3
	local frame = part.CFrame
	local half = part.Size / 2
	local up = frame:VectorToObjectSpace(Vector3.yAxis)
	local steep = up:Abs()
	local axis = if steep.Y >= math.max(steep.X, steep.Z)
		then Vector3.yAxis
		elseif steep.X >= steep.Z then Vector3.xAxis
		else Vector3.zAxis
	local across = (half - Vector3.one * inset):Max(Vector3.zero) * (Vector3.one - axis)
	local point = frame:PointToObjectSpace(near):Min(across):Max(-across)
	local shape = if part:IsA("Part") then part.Shape else nil
	local isRound = shape == Enum.PartType.Ball or shape == Enum.PartType.Cylinder and axis == Vector3.xAxis
	local radius = math.max(across.X, across.Y, across.Z) * if shape == Enum.PartType.Ball then 0.3 else 1
	if isRound and point.Magnitude > radius then
		point = point.Unit * radius
	end
	return frame * (point + axis * half * up:Sign())
end

-- Returns the shortest jump between two parts, as they are now, for a character that stands at a point.
function Jumps.between(from: BasePart, to: BasePart, at: Vector3): Jump
	local edge = onTop(to, at, INSET)
	local takeOff = onTop(from, edge, 0)
	edge = onTop(to, takeOff, 0)
	takeOff = onTop(from, edge, 0)
	local landing = onTop(to, takeOff, INSET)
	local gap = Ground.apart(takeOff, edge)
	local rise = edge.Y - takeOff.Y
	local way = (landing - takeOff) * FLAT
	if way.Magnitude < 0.1 then
		way = (to.Position - takeOff) * FLAT + Vector3.xAxis * 0.01
	end
	if rise < 0 and Ground.apart(onTop(from, landing, 0), landing) < 0.1 then -- it lies on the other, as a pad does
		takeOff = onTop(from, takeOff + way.Unit * from.Size.Magnitude, 0)
		landing = onTop(to, takeOff + way.Unit * 3, INSET)
	elseif rise > LEGS and gap < 2 then -- back from its side, or from under it
		takeOff = onTop(from, edge - way.Unit * 2, 0)
	elseif rise < -LEGS and gap < 2 then -- clear of the side that it leaves
		landing = onTop(to, takeOff + way.Unit * 3, INSET)
	end
	return { from = from, to = to, takeOff = takeOff, landing = landing, gap = gap, rise = rise }
end

local function isInReach(body: Body.Body, jump: Jump): boolean
	local length = Jumps.length(body, jump.rise)
	return length ~= nil and jump.gap <= length + 2 * OVERHANG and jump.rise >= -MAX_DROP
end

local function isClear(body: Body.Body, jump: Jump): boolean
	local top = math.max(jump.takeOff.Y, jump.landing.Y) + HEADROOM
	local over = Vector3.new(jump.takeOff.X, top, jump.takeOff.Z)
	local above = Vector3.new(jump.landing.X, top, jump.landing.Z)
	local function isOpen(a: Vector3, b: Vector3): boolean
		return not (Ground.cast(body, a, b - a) or Ground.cast(body, b, a - b))
	end
	local waist = Vector3.yAxis * HEADROOM / 2
	return isOpen(jump.takeOff + waist, over) and isOpen(over, above) and isOpen(above, jump.landing + waist)
end

-- Returns the solid parts that are within some studs of a part's top.
function Jumps.around(body: Body.Body, part: BasePart, across: number, up: number): { BasePart }
	local extent = Things.extentOf(part)
	local params = OverlapParams.new()
	params.FilterDescendantsInstances = { body.model }
	params.RespectCanCollide = true
	local middle = part.Position + Vector3.yAxis * (extent.Y + up - MAX_DROP) / 2
	local size = Vector3.new(extent.X + 2 * across, up + MAX_DROP, extent.Z + 2 * across)
	local found = {}
	for _, other in workspace:GetPartBoundsInBox(CFrame.new(middle), size, params) do
		if other ~= part and not Ground.isOfCharacter(other) then
			table.insert(found, other)
		end
	end
	return found
end

-- The list has its best node last.
local function enqueue(open: { Node }, node: Node)
	local low = 1
	local high = #open + 1
	while low < high do
		local middle = (low + high) // 2
		if open[middle].estimate > node.estimate then
			low = middle + 1
		else
			high = middle
		end
	end
	table.insert(open, low, node)
end

-- Returns the jumps to a goal, or to the platform that is nearest to it. It knows nothing of walls on a platform.
function Jumps.plan(body: Body.Body, goal: Vector3, failed: Failed): Plan
	local feet = Ground.feetOf(body)
	local plan: Plan = { jumps = {}, last = feet, isWhole = false, atLimit = false }
	local start = Ground.under(body, body.root.Position, 2 * HEADROOM)
	if not start or start.Instance:IsA("Terrain") then
		return plan
	end
	local across = (Jumps.length(body, -MAX_DROP) or 0) + 2 * OVERHANG
	local up = Jumps.height(body) + LEGS
	local open: { Node } = { { part = start.Instance, at = feet, spent = 0, estimate = 0 } }
	local done = {}
	local count = 0
	local best: Node? = nil
	while #open > 0 and not plan.isWhole and not plan.atLimit do
		local node = table.remove(open) :: Node
		if done[node.part] or node.jump and not isClear(body, node.jump) then
			continue
		end
		done[node.part] = true
		count += 1
		local nearest = onTop(node.part, goal, 0)
		if best == nil or (nearest - goal).Magnitude < (plan.last - goal).Magnitude - OVERHANG then
			best = node
			plan.last = nearest
			plan.isWhole = (nearest - goal).Magnitude < 1
		end
		plan.atLimit = count == MAX_PLATFORMS
		local refused = failed[node.part] or {}
		for _, part in if plan.isWhole then {} else Jumps.around(body, node.part, across, up) do
			local jump = not done[part] and not refused[part] and Jumps.between(node.part, part, node.at)
			if jump and isInReach(body, jump) then
				-- A long jump is the likeliest to fail, so two short ones are better.
				local spent = node.spent + (jump.landing - node.at).Magnitude + JUMP_COST + jump.gap ^ 2 / 2
				local estimate = spent + 3 * (jump.landing - goal).Magnitude
				enqueue(
					open,
					{ part = part, at = jump.landing, spent = spent, estimate = estimate, jump = jump, before = node }
				)
			end
		end
	end
	while best and best.jump do
		table.insert(plan.jumps, 1, best.jump)
		best = best.before
	end
	return plan
end

return Jumps
