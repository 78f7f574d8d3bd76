local PathfindingService = game:GetService("PathfindingService")
local Shared = game:GetService("ReplicatedStorage").Shared
local Check, Stage = require(Shared.Check), require(Shared.Stage)
local block, V = Stage.block, Vector3.new

local START, GOAL = V(0, 3, 0), V(40, 0, 0)

local function compute(agent, goal)
	local path = PathfindingService:CreatePath(agent)
	path:ComputeAsync(START, goal or GOAL)
	return path
end

-- Walks a path in the usual way, and tells whether that led to the goal.
local function leadsTo(goal)
	local humanoid, root = Stage.walker(V())
	for _, waypoint in compute(nil, goal):GetWaypoints() do
		humanoid.Jump = waypoint.Action == Enum.PathWaypointAction.Jump
		humanoid:MoveTo(waypoint.Position)
		assert(humanoid.MoveToFinished:Wait(), `stuck at {root.Position}`)
	end
	return (root.Position - V(0, 3, 0) - goal).Magnitude < 2
end

local function wallWithDoor(width)
	for _, side in { -1, 1 } do
		block("Wall", V(20, 10, side * (30 + width / 2) + 10), V(2, 20, 60))
	end
	block("Wall", V(20, 10, -55), V(2, 20, 20))
end

return function()
	beforeEach(Stage.set)
	afterEach(Stage.clear)

	it("goes straight over open ground, with evenly spaced waypoints", function()
		local path = compute()
		local waypoints = path:GetWaypoints()
		expect(path.Status).to.equal(Enum.PathStatus.Success)
		expect(#waypoints).to.equal(11)
		expect(Stage.rounded(waypoints[2].Position)).to.equal("4 0 0")
		expect(#compute({ WaypointSpacing = math.huge }):GetWaypoints()).to.equal(2)
	end)

	it("goes through a door that the agent fits", function()
		wallWithDoor(6)
		expect(leadsTo(GOAL)).to.equal(true)
		local path = compute({ AgentRadius = 6 })
		expect(path.Status).to.equal(Enum.PathStatus.NoPath)
		expect(#path:GetWaypoints()).to.equal(0)
	end)

	it("climbs stairs to an upper floor", function()
		for step = 1, 12 do
			block("Stair", V(10 + 1.5 * step, step / 2, 20), V(1.5, step, 8))
		end
		block("Deck", V(38.75, 11.5, 5), V(20, 1, 40))
		expect(compute({ AgentCanJump = false }, V(40, 12, 0)).Status).to.equal(Enum.PathStatus.Success)
		expect(leadsTo(V(40, 12, 0))).to.equal(true)
	end)

	it("jumps on to a ledge and over a gap, if it may", function()
		block("Ledge", V(15, 2.5, 0), V(10, 5, 10))
		block("Higher", V(34, 9.5, 0), V(22, 1, 10))
		local goal = V(40, 10, 0)
		expect(compute({ AgentCanJump = false }, goal).Status).to.equal(Enum.PathStatus.NoPath)
		expect(leadsTo(goal)).to.equal(true)
	end)

	it("honours costs and modifiers", function()
		local lava = block("Lava", V(20, 0, 0), V(12, 0.2, 120))
		lava.Material = Enum.Material.CrackedLava
		expect(compute({ Costs = { CrackedLava = math.huge } }).Status).to.equal(Enum.PathStatus.NoPath)
		lava.Size = V(12, 0.2, 20)
		for _, waypoint in compute({ Costs = { CrackedLava = 50 } }):GetWaypoints() do
			expect(waypoint.Label).never.to.equal("CrackedLava")
		end
		local door = block("Door", V(30, 10, 0), V(1, 20, 120))
		expect(compute().Status).to.equal(Enum.PathStatus.NoPath)
		Check.make("PathfindingModifier", "Open", door).PassThrough = true
		expect(compute().Status).to.equal(Enum.PathStatus.Success)
	end)

	it("gives a path to the nearest point, if asked", function()
		block("Wall", V(20, 10, 0), V(2, 20, 120))
		local path = compute({ PathSettings = { SupportPartialPath = true } })
		local waypoints = path:GetWaypoints()
		expect(path.Status).to.equal(Enum.PathStatus.ClosestNoPath)
		expect((waypoints[#waypoints].Position - V(17, 0, 0)).Magnitude < 2).to.equal(true)
	end)

	it("finds a far door across open ground", function()
		block("Plain", V(0, 499.5, 0), V(2000, 1, 2000))
		block("Wall", V(20, 510, -100), V(2, 20, 1800))
		local path = PathfindingService:CreatePath()
		path:ComputeAsync(V(0, 503, 0), V(40, 500, 0))
		expect(path.Status).to.equal(Enum.PathStatus.Success)
		local length, waypoints = 0, path:GetWaypoints()
		for index = 2, #waypoints do
			length += (waypoints[index].Position - waypoints[index - 1].Position).Magnitude
		end
		expect(length).to.be.near(1750, 150)
	end)

	it("takes a link", function()
		local wall = block("Wall", V(20, 10, 0), V(2, 20, 120))
		local link = Check.make("PathfindingLink", "Link", wall)
		link.Attachment0, link.Attachment1 = Check.make("Attachment", "A", wall), Check.make("Attachment", "B", wall)
		link.Attachment0.WorldPosition, link.Attachment1.WorldPosition, link.Label = V(10, 0, 9), V(30, 0, 9), "Lift"
		local labels = {}
		for _, waypoint in compute():GetWaypoints() do
			labels[waypoint.Label] = waypoint.Action
		end
		expect(labels.Lift).to.equal(Enum.PathWaypointAction.Custom)
	end)

	it("says when it is blocked", function()
		local path = compute()
		local blocked = Check.record(path.Blocked)
		block("Rubble", V(22, 5, 0), V(2, 10, 10))
		task.wait(1)
		expect(blocked()).to.equal("7")
	end)
end
