--!strict
-- The parts and models of the workspace, by name and by place.

local Players = game:GetService("Players")

local Body = require(script.Parent.Body)

local MAX_SUGGESTIONS = 12

export type Thing = { instance: PVInstance, position: Vector3, distance: number }

local Things = {}

-- Returns the box of a part or a model.
function Things.boxOf(instance: any): (CFrame, Vector3)
	if instance:IsA("BasePart") then
		return instance.CFrame, instance.Size
	end
	return instance:GetBoundingBox()
end

-- Returns how far a thing reaches along the world's axes. A round pad is a cylinder on its side.
function Things.extentOf(instance: PVInstance): Vector3
	local frame, size = Things.boxOf(instance)
	return frame.XVector:Abs() * size.X + frame.YVector:Abs() * size.Y + frame.ZVector:Abs() * size.Z
end

-- Returns the point of an instance's box that is nearest to another.
function Things.nearestPoint(instance: PVInstance, to: Vector3): Vector3
	local frame, size = Things.boxOf(instance)
	return frame * frame:PointToObjectSpace(to):Min(size / 2):Max(-size / 2)
end

local function positionOf(instance: any): Vector3?
	if instance:IsA("BasePart") then
		return if instance:IsA("Terrain") then nil else instance.Position
	elseif instance:IsA("Model") and instance:FindFirstChildWhichIsA("BasePart", true) then
		local root = instance:FindFirstChild("HumanoidRootPart")
		return if root and root:IsA("BasePart") then root.Position else instance:GetBoundingBox().Position
	end
	return nil
end

function Things.isWhole(instance: Instance): boolean
	return instance:IsA("Tool") or instance:FindFirstChildOfClass("Humanoid") ~= nil
end

-- Returns the things that pass a test, nearest first. Characters and tools are opened only if `deep`.
function Things.select(body: Body.Body, deep: boolean, passes: (Instance) -> boolean): { Thing }
	local found: { Thing } = {}
	local order = {}
	local function visit(parent: Instance)
		for _, child in parent:GetChildren() do
			if child == body.model then
				continue
			end
			local position = if passes(child) then positionOf(child) else nil
			if position then
				local distance = (position - body.root.Position).Magnitude
				table.insert(found, { instance = child :: PVInstance, position = position, distance = distance })
				order[child] = #found
			end
			if deep or not Things.isWhole(child) then
				visit(child)
			end
		end
	end
	visit(workspace)
	table.sort(found, function(a: Thing, b: Thing): boolean
		return if a.distance == b.distance then order[a.instance] < order[b.instance] else a.distance < b.distance
	end)
	return found
end

-- Whether a name, or a dotted tail of a full name, matches an instance.
function Things.isCalled(instance: Instance, name: string): boolean
	return string.sub(name, -#instance.Name) == instance.Name
		and string.sub(`.game.{instance:GetFullName()}`, -#name - 1) == `.{name}`
end

function Things.mentions(instance: Instance, query: string): boolean
	return string.find(string.lower(instance.Name), string.lower(query), 1, true) ~= nil
end

function Things.listed(names: { string }): string
	if #names == 0 then
		return "none"
	end
	return table.concat(names, ", ", 1, math.min(#names, MAX_SUGGESTIONS))
		.. if #names > MAX_SUGGESTIONS then ", ..." else ""
end

-- mcp/bot.go looks for this text.
local function streamingNote(): string
	local streams = workspace.StreamingEnabled and Players.LocalPlayer ~= nil
	return if streams then " Streaming is on, so far parts may not have reached this client." else ""
end

-- Whether an instance is in this side's game. A scenario may give one of another side.
function Things.isOwn(instance: Instance): boolean
	local at: Instance? = instance
	while at and at ~= game do
		at = at.Parent
	end
	return at ~= nil
end

-- Returns the nearest thing of a name. A scenario may give the instance itself, of any side.
function Things.named(body: Body.Body, wanted: any): PVInstance
	if typeof(wanted) == "Instance" and Things.isOwn(wanted) and positionOf(wanted) then
		return wanted :: any
	end
	local name = if typeof(wanted) == "Instance" then wanted:GetFullName() else tostring(wanted)
	local function exactly(instance: Instance): boolean
		return Things.isCalled(instance, name)
	end
	local function inAnyCase(instance: Instance): boolean
		return string.lower(instance.Name) == string.lower(name)
	end
	local matches = Things.select(body, true, exactly)
	local thing = matches[1] or Things.select(body, true, inAnyCase)[1]
	-- Of several with another side's instance's name, its own copy is in the same place.
	local place = if typeof(wanted) == "Instance" then positionOf(wanted) else nil
	for _, match in if place then matches else {} do
		thing = if (match.position - place).Magnitude < (thing.position - place).Magnitude then match else thing
	end
	if thing then
		return thing.instance
	end
	local names = {}
	for _, other in Things.select(body, false, Things.exists) do
		if #names <= MAX_SUGGESTIONS and not table.find(names, other.instance.Name) then
			table.insert(names, other.instance.Name)
		end
	end
	local missing = `The workspace has no part or model named "{name}". The nearest are: {Things.listed(names)}.`
	error(missing .. streamingNote(), 0)
end

function Things.exists(_: Instance): boolean
	return true
end

return Things
