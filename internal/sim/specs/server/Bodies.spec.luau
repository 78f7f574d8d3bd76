local PhysicsService = game:GetService("PhysicsService")
local RunService = game:GetService("RunService")
local Shared = game:GetService("ReplicatedStorage").Shared
local Check, Stage = require(Shared.Check), require(Shared.Stage)
local block, record, rounded, V = Stage.block, Check.record, Stage.rounded, Vector3.new

local GRAVITY = 196.2

local function loose(name, position, size, class)
	local part = block(name, position, size or Vector3.one, class)
	part.Anchored = false
	part:SetNetworkOwner(nil)
	return part
end

local function ball(position)
	local part = loose("Ball", position)
	part.Shape = Enum.PartType.Ball
	return part
end

-- The weights leave the other surface no say.
local function surface(friction, elasticity)
	return PhysicalProperties.new(1, friction, elasticity, 100, 100)
end

local function weld(first, second)
	local joint = Instance.new("WeldConstraint")
	joint.Part0, joint.Part1, joint.Parent = first, second, first
	return joint
end

-- Runs physics for about some time, and returns for how long it ran.
local function simulate(seconds)
	local elapsed = 0
	while elapsed < seconds do
		elapsed += RunService.PostSimulation:Wait()
	end
	return elapsed
end

return function()
	beforeEach(Stage.set)
	afterEach(Stage.clear)

	describe("a loose part", function()
		it("falls freely", function()
			local part = loose("Stone", V(0, 150, 0))
			local t = simulate(1)
			expect(150 - part.Position.Y).to.be.near(GRAVITY * t * t / 2, 1)
			expect(part.AssemblyLinearVelocity.Y).to.be.near(-GRAVITY * t, 1)
		end)

		it("is thrown along a parabola", function()
			local part = loose("Stone", V(0, 10, 0))
			part.AssemblyLinearVelocity = V(30, 80, 0)
			local t = simulate(0.5)
			expect(part.Position.X).to.be.near(30 * t, 0.2)
			expect(part.Position.Y).to.be.near(10 + 80 * t - GRAVITY * t * t / 2, 0.5)
		end)

		it("slides as far as friction allows", function()
			local part = loose("Puck", V(-30, 0.5, 0), V(4, 1, 4))
			part.CustomPhysicalProperties = surface(0.2, 0)
			part.AssemblyLinearVelocity = V(50, 0, 0)
			simulate(2)
			expect(part.Position.X + 30).to.be.near(50 ^ 2 / (2 * 0.2 * GRAVITY), 1)
		end)

		it("bounces as high as its elasticity allows", function()
			local part = ball(V(0, 40.5, 0))
			part.CustomPhysicalProperties = surface(0.3, 0.7)
			repeat
				simulate(0.001)
			until part.AssemblyLinearVelocity.Y > 0
			repeat
				simulate(0.001)
			until part.AssemblyLinearVelocity.Y <= 0
			expect(part.Position.Y - 0.5).to.be.near(40 * 0.7 ^ 2, 1)
		end)

		it("moves between PreSimulation and PostSimulation, and fires no Changed", function()
			local part = loose("Stone", V(0, 50, 0))
			local changes = record(part:GetPropertyChangedSignal("Position"))
			RunService.PreSimulation:Wait()
			local before = part.Position.Y
			RunService.PostSimulation:Wait()
			expect(part.Position.Y < before).to.equal(true)
			expect(changes()).to.equal("")
		end)

		it("rests in a stack, and falls when its support goes", function()
			local shelf = block("Shelf", V(0, 9.5, 0), V(6, 1, 6))
			loose("Lower", V(0, 11, 0), V(2, 2, 2))
			local upper = loose("Upper", V(0, 13.5, 0), V(2, 2, 2))
			simulate(3)
			expect(rounded(upper.Position)).to.equal("0 13 0")
			expect(upper.AssemblyLinearVelocity).to.equal(Vector3.zero)
			shelf.CanCollide = false
			simulate(2)
			expect(upper.Position.Y < 3.1).to.equal(true)
		end)

		it("is lifted by an anchored part that a script moves", function()
			local lift = block("Lift", V(0, 0.5, 0), V(6, 1, 6))
			local crate = loose("Crate", V(0, 2, 0), V(2, 2, 2))
			simulate(1)
			game:GetService("TweenService"):Create(lift, TweenInfo.new(2), { Position = V(0, 6.5, 0) }):Play()
			simulate(3)
			expect(rounded(crate.Position)).to.equal("0 8 0")
		end)

		it("rides a conveyor", function()
			local belt = block("Belt", V(0, 0.5, 0), V(100, 1, 4))
			local ore = loose("Ore", V(0, 1.5, 0))
			simulate(1)
			belt.Velocity = V(10, 0, 0)
			simulate(1)
			expect(ore.AssemblyLinearVelocity.X).to.be.near(10, 0.1)
			expect(belt.AssemblyLinearVelocity).to.equal(V(10, 0, 0))
			expect(belt.Position).to.equal(V(0, 0.5, 0))
		end)

		it("is destroyed far below, with the model that it leaves empty", function()
			local part = loose("Stone", V(200, -480, 0))
			local model = Check.make("Model", "Debris", part.Parent)
			part.Parent = model
			simulate(1)
			expect(part.Parent).to.equal(nil)
			expect(model.Parent).to.equal(nil)
		end)

		it("passes through what a group or a NoCollisionConstraint exempts", function()
			PhysicsService:RegisterCollisionGroup("Ghosts")
			PhysicsService:CollisionGroupSetCollidable("Ghosts", "Ghosts", false)
			local shelf = block("Shelf", V(0, 9.5, 0), V(20, 1, 6))
			local solid, ghost, exempt = loose("A", V(-5, 11, 0)), loose("B", V(0, 11, 0)), loose("C", V(5, 11, 0))
			shelf.CollisionGroup, ghost.CollisionGroup = "Ghosts", "Ghosts"
			local exemption = Check.make("NoCollisionConstraint", "Exemption", exempt)
			exemption.Part0, exemption.Part1 = exempt, shelf
			simulate(2)
			PhysicsService:UnregisterCollisionGroup("Ghosts")
			expect(solid.Position.Y).to.be.near(10.5, 0.1)
			expect(ghost.Position.Y).to.be.near(0.5, 0.1)
			expect(exempt.Position.Y).to.be.near(0.5, 0.1)
			expect(Check.names(shelf:GetNoCollisionConstraints())).to.equal("Exemption")
		end)

		it("is thrown by an explosion", function()
			local part = loose("Brick", V(3, 0.5, 0), V(4, 1, 2))
			local explosion = Instance.new("Explosion")
			explosion.Position, explosion.BlastRadius, explosion.Parent = Vector3.zero, 8, part.Parent
			simulate(0.3)
			expect(part.Position.X > 8).to.equal(true)
		end)

		it("floats in water if it is less dense", function()
			workspace.Terrain:FillBlock(CFrame.new(0, 8, 0), V(32, 16, 32), Enum.Material.Water)
			local wood, metal = loose("Wood", V(-4, 8, 0), V(4, 1, 4)), loose("Metal", V(4, 8, 0), V(4, 1, 4))
			wood.Material, metal.Material = Enum.Material.Wood, Enum.Material.Metal
			simulate(6)
			local floated, sank = wood.Position.Y, metal.Position.Y
			workspace.Terrain:Clear()
			expect(floated).to.be.near(16, 2)
			expect(sank).to.be.near(0.5, 0.1)
		end)
	end)

	describe("an assembly", function()
		it("has the mass of its shapes, but for those that are massless", function()
			local wheel = loose("Wheel", V(0, 20, 0), V(1, 4, 4))
			wheel.Shape, wheel.CustomPhysicalProperties = Enum.PartType.Cylinder, surface(0, 0)
			local weight = loose("Weight", V(10, 20, 0), V(2, 2, 2))
			weight.CustomPhysicalProperties = surface(0, 0)
			weld(wheel, weight)
			expect(wheel.AssemblyMass).to.be.near(4 * math.pi + 8, 0.01)
			expect(weight.AssemblyCenterOfMass.X).to.be.near(80 / (4 * math.pi + 8), 0.01)
			wheel.Massless = true
			expect(wheel.AssemblyRootPart).to.equal(weight)
			expect(wheel.AssemblyMass).to.be.near(8, 0.01)
		end)

		it("takes impulses by its mass and inertia", function()
			local part = loose("Cube", V(0, 100, 0), V(2, 2, 2))
			part.CustomPhysicalProperties = surface(0, 0)
			part:ApplyImpulseAtPosition(V(0, 0, 16), V(-1, 100, 0))
			simulate(0.001)
			expect(part.AssemblyLinearVelocity.Z).to.be.near(16 / 8, 0.01)
			expect(part.AssemblyAngularVelocity.Y).to.be.near(16 / (8 * 8 / 12), 0.01)
			expect(part:GetVelocityAtPosition(part.Position + V(-1, 0, 0)).Z).to.be.near(5, 0.01)
			expect(part:AngularAccelerationToTorque(V(3, 0, 0)).X).to.be.near(16, 0.01)
		end)

		it("keeps a velocity that it was given before it had a parent", function()
			local template = Instance.new("Part")
			template.Position, template.AssemblyLinearVelocity = V(0, 100, 0), V(40, 0, 0)
			local part = template:Clone()
			part.Parent = block("Holder", V(50, 0, 50), Vector3.one)
			local t = simulate(0.5)
			expect(part.Position.X).to.be.near(40 * t, 1)
		end)

		it("hangs from an anchored part until the weld goes, and its pieces fly on", function()
			local hook = block("Hook", V(0, 100, 0), Vector3.one)
			local first, second = loose("First", V(0, 98, 0)), loose("Second", V(0, 96, 0))
			local rope, joint = weld(hook, first), weld(first, second)
			simulate(0.5)
			expect(second.Position).to.equal(V(0, 96, 0))
			rope:Destroy()
			local t = simulate(0.3)
			joint:Destroy()
			t += simulate(0.3)
			expect(first.AssemblyLinearVelocity.Y).to.be.near(-GRAVITY * t, 1)
			expect(second.AssemblyLinearVelocity.Y).to.be.near(-GRAVITY * t, 1)
		end)
	end)

	describe("Touched", function()
		it("fires for a fast ball that bounces off a thin wall", function()
			local wall = block("Wall", V(30, 20, 0), V(1, 20, 20))
			local began, ended = record(wall.Touched), record(wall.TouchEnded)
			local part = ball(V(0, 20, 0))
			part.AssemblyLinearVelocity = V(500, 0, 0)
			simulate(0.2)
			expect(part.Position.X < 30).to.equal(true)
			expect(`{began()}, {ended()}`).to.equal("Ball, Ball")
		end)

		it("fires for a fast part that passes through", function()
			local began = record(block("Wall", V(30, 20, 0), V(1, 20, 20)).Touched)
			local part = ball(V(0, 20, 0))
			part.CanCollide, part.AssemblyLinearVelocity = false, V(500, 0, 0)
			simulate(0.2)
			expect(part.Position.X > 30).to.equal(true)
			expect(began()).to.equal("Ball")
		end)

		it("does not fire for a part that a script moves on to one that sleeps", function()
			local zone = block("Zone", V(20, 2, 0), V(4, 2, 4))
			zone.CanCollide = false
			local began = record(zone.Touched)
			loose("Crate", V(0, 1, 0), V(2, 2, 2))
			simulate(3)
			zone.CFrame = CFrame.new(0, 2, 0)
			simulate(0.1)
			expect(began()).to.equal("")
		end)
	end)

	describe("a character", function()
		local function walk(humanoid, to)
			humanoid:MoveTo(to)
			return humanoid.MoveToFinished:Wait()
		end

		it("is launched by a velocity, and walks on", function()
			local humanoid, root = Stage.walker(V())
			root.AssemblyLinearVelocity = V(60, 100, 0)
			local t = simulate(0.5)
			expect(root.Position.Y - 3).to.be.near(100 * t - GRAVITY * t * t / 2, 2)
			simulate(1.5)
			expect(root.Position.X > 5).to.equal(true)
			expect(walk(humanoid, V())).to.equal(true)
		end)

		it("is carried by a conveyor", function()
			block("Belt", V(0, 0.5, 0), V(100, 1, 8)).AssemblyLinearVelocity = V(10, 0, 0)
			local _, root = Stage.walker(V(0, 1, 0))
			local from = root.Position.X
			local t = simulate(1)
			expect(root.Position.X - from).to.be.near(10 * t, 1)
		end)

		it("rides a loose platform", function()
			local sled = loose("Sled", V(-30, 0.5, 0), V(12, 1, 12))
			sled.CustomPhysicalProperties = PhysicalProperties.new(100, 0, 0, 100, 100)
			local _, root = Stage.walker(V(-30, 1, 0))
			sled.AssemblyLinearVelocity = V(15, 0, 0)
			simulate(2)
			expect(sled.Position.X > -10).to.equal(true)
			expect(root.Position.X).to.be.near(sled.Position.X, 1)
		end)

		it("pushes a light part, and not a heavy one", function()
			local light, heavy = loose("Light", V(5, 1.5, 0), V(3, 3, 3)), loose("Heavy", V(10, 5, 30), V(10, 10, 10))
			heavy.Material = Enum.Material.Metal
			Stage.walker(V()):Move(V(1, 0, 0))
			Stage.walker(V(0, 0, 30)):Move(V(1, 0, 0))
			simulate(1.5)
			expect(light.Position.X > 12).to.equal(true)
			expect(heavy.Position.X).to.be.near(10, 0.1)
		end)

		it("does not walk through another", function()
			local humanoid, root = Stage.walker(V())
			local _, other = Stage.walker(V(6, 0, 0))
			local nearest = math.huge
			humanoid:MoveTo(V(14, 0, 0))
			for _ = 1, 90 do
				simulate(0.001)
				nearest = math.min(nearest, (root.Position - other.Position).Magnitude)
			end
			expect(nearest > 0.8).to.equal(true)
		end)

		it("climbs a truss", function()
			block("Tower", V(16, 10, 0), V(20, 20, 20))
			block("Ladder", V(5, 10, 0), V(2, 20, 2), "TrussPart")
			local humanoid, root = Stage.walker(V())
			humanoid:MoveTo(V(15, 20, 0))
			simulate(1)
			expect(humanoid:GetState()).to.equal(Enum.HumanoidStateType.Climbing)
			expect(root.AssemblyLinearVelocity.Y).to.be.near(0.7 * 16, 0.5)
			expect(humanoid.MoveToFinished:Wait()).to.equal(true)
			expect(root.Position.Y).to.be.near(23, 0.2)
		end)

		it("swims", function()
			workspace.Terrain:FillBlock(CFrame.new(0, 8, 0), V(64, 16, 32), Enum.Material.Water)
			local humanoid, root = Stage.walker(V(-24, 10, 0))
			humanoid:Move(V(1, 0, 0))
			simulate(2)
			local state, speed, height = humanoid:GetState(), root.AssemblyLinearVelocity.X, root.Position.Y
			workspace.Terrain:Clear()
			expect(state).to.equal(Enum.HumanoidStateType.Swimming)
			expect(speed).to.be.near(0.875 * 16, 0.5)
			expect(height).to.be.near(15, 2)
		end)

		it("tumbles under PlatformStand, and stands up afterwards", function()
			local humanoid, root = Stage.walker(V())
			humanoid.PlatformStand = true
			root.AssemblyLinearVelocity, root.AssemblyAngularVelocity = V(20, 0, 0), V(8, 0, 0)
			simulate(3)
			expect(root.Position.Y < 1.5 and root.CFrame.UpVector.Y < 0.5).to.equal(true)
			humanoid.PlatformStand = false
			simulate(2)
			expect(root.Position.Y).to.be.near(3, 0.2)
			expect(root.CFrame.UpVector.Y).to.be.near(1, 0.01)
		end)

		it("slides down a slope that is steeper than its MaxSlopeAngle, which is at most 89", function()
			block("Slope", V(0, 10, 0), V(20, 20, 20), "WedgePart")
			local humanoid, root = Stage.walker(V(0, 11, 0))
			humanoid.MaxSlopeAngle = 200
			expect(humanoid.MaxSlopeAngle).to.equal(89)
			humanoid.MaxSlopeAngle = 30
			simulate(3)
			expect(root.Position.Y < 5).to.equal(true)
		end)
	end)
end
