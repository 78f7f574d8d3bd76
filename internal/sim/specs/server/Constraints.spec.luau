local Shared = game:GetService("ReplicatedStorage").Shared
local Check, Stage = require(Shared.Check), require(Shared.Stage)

return function()
	local GRAVITY = 196.2
	local HUGE = Vector3.one * math.huge
	local HIGH = Vector3.new(0, 50, 0)
	-- An attachment turned so has its axis along Z, or upwards.
	local ALONG_Z = CFrame.Angles(0, -math.pi / 2, 0)
	local UPWARDS = CFrame.Angles(0, 0, math.pi / 2)

	beforeEach(Stage.set)
	afterEach(Stage.clear)

	local function loose(position, size)
		local part = Stage.block("Loose", position, size or Vector3.new(2, 2, 2))
		part.Anchored = false
		return part
	end

	local function post(position)
		local part = Stage.block("Post", position, Vector3.one)
		part.CanCollide = false
		return part
	end

	local function attach(part, at)
		local attachment = Check.make("Attachment", "Attachment", part)
		attachment.WorldCFrame = at or part.CFrame
		return attachment
	end

	local function add(class, part, properties)
		local instance = Instance.new(class)
		if instance:IsA("Constraint") then
			instance.Attachment0 = properties.Attachment0 or attach(part)
		end
		for name, value in properties do
			instance[name] = value
		end
		instance.Parent = part
		return instance
	end

	-- Joins two parts at one place, or else at their middles.
	local function join(class, first, second, at, properties)
		properties.Attachment0, properties.Attachment1 = attach(first, at), attach(second, at)
		return add(class, second, properties)
	end

	local function hover(part)
		add("BodyForce", part, { Force = Vector3.yAxis * part:GetMass() * GRAVITY })
	end

	local function expectNear(got, wanted, tolerance)
		if (got - wanted).Magnitude > tolerance then
			error(`expected {wanted} within {tolerance}, got {got}`, 2)
		end
	end

	-- Returns the time of one swing of a measure through zero, taken over three.
	local function period(measure)
		local crossings, now, last = {}, 0, measure()
		while #crossings < 4 and now < 10 do
			local step = game:GetService("RunService").Heartbeat:Wait()
			local value = measure()
			if last < 0 and value >= 0 then
				table.insert(crossings, now + step * last / (last - value))
			end
			now, last = now + step, value
		end
		return (crossings[4] - crossings[1]) / 3
	end

	describe("a pendulum", function()
		local LENGTH, ANGLE = 10, 0.2
		for _, class in { "RodConstraint", "RopeConstraint", "HingeConstraint", "BallSocketConstraint" } do
			it(`has its period on a {class}`, function()
				local bob = loose(HIGH + Vector3.new(math.sin(ANGLE), -math.cos(ANGLE), 0) * LENGTH, Vector3.one)
				if class == "RodConstraint" or class == "RopeConstraint" then
					join(class, post(HIGH), bob, nil, { Length = LENGTH })
				else
					join(class, post(HIGH), bob, CFrame.new(HIGH) * ALONG_Z, {})
				end
				local measured = period(function()
					return bob.Position.X
				end)
				expect(measured).to.be.near(2 * math.pi * math.sqrt(LENGTH / GRAVITY), 0.015)
			end)
		end
	end)

	describe("a spring", function()
		it("has its period", function()
			local weight = loose(HIGH - Vector3.yAxis * 10)
			local spring = join("SpringConstraint", post(HIGH), weight, nil, { FreeLength = 10, Stiffness = 500 })
			local sag = weight:GetMass() * GRAVITY / 500
			local measured = period(function()
				return spring.CurrentLength - 10 - sag
			end)
			expect(measured).to.be.near(2 * math.pi * math.sqrt(weight:GetMass() / 500), 0.01)
		end)

		it("settles where its force is the weight, or at its limit", function()
			local weight = loose(HIGH - Vector3.yAxis * 10)
			local properties = { FreeLength = 10, Stiffness = 500, Damping = 100 }
			local spring = join("SpringConstraint", post(HIGH), weight, nil, properties)
			task.wait(1.5)
			expect(spring.CurrentLength).to.be.near(10 + weight:GetMass() * GRAVITY / 500, 0.05)
			spring.MaxLength, spring.LimitsEnabled = 11, true
			task.wait(0.3)
			expect(spring.CurrentLength).to.be.near(11, 0.05)
		end)

		it("that twists brings a door back", function()
			local frame, door, at = post(HIGH), loose(HIGH), CFrame.new(HIGH) * UPWARDS
			local hinge = join("HingeConstraint", frame, door, at, {})
			local spring = join("TorsionSpringConstraint", frame, door, at, { Stiffness = 200, Damping = 40 })
			door.CFrame *= CFrame.Angles(0, 1, 0)
			expect(spring.CurrentAngle).to.be.near(math.deg(1), 0.1)
			task.wait(1.5)
			expect(hinge.CurrentAngle).to.be.near(0, 2)
		end)
	end)

	describe("a hinge", function()
		it("with a motor gains the speed that its torque gives, up to its own", function()
			local wheel = loose(HIGH)
			local inertia = wheel:GetMass() * (2 ^ 2 + 2 ^ 2) / 12
			local properties = { ActuatorType = "Motor", AngularVelocity = 8, MotorMaxTorque = 10 * inertia }
			join("HingeConstraint", post(HIGH), wheel, nil, properties)
			local elapsed = task.wait(0.5)
			expect(wheel.AssemblyAngularVelocity.X).to.be.near(10 * elapsed, 0.4)
			task.wait(0.5)
			expectNear(wheel.AssemblyAngularVelocity, Vector3.xAxis * 8, 0.05)
		end)

		it("with a servo goes to its target, within its limits", function()
			local properties = { ActuatorType = "Servo", AngularSpeed = 4, ServoMaxTorque = 1e5, TargetAngle = 90 }
			local hinge = join("HingeConstraint", post(HIGH), loose(HIGH), nil, properties)
			task.wait(1.5)
			expect(hinge.CurrentAngle).to.be.near(90, 0.5)
			hinge.TargetAngle = -30
			task.wait(1)
			expect(hinge.CurrentAngle).to.be.near(-30, 0.5)
			hinge.LimitsEnabled, hinge.TargetAngle = true, 80
			task.wait(1)
			expect(hinge.CurrentAngle).to.be.near(45, 0.5)
		end)

		it("lets go when it is disabled, and is active only while it has both ends", function()
			local part = loose(HIGH)
			local hinge = join("HingeConstraint", post(HIGH), part, nil, {})
			task.wait(1)
			expect(hinge.Active).to.equal(true)
			expect(hinge.Attachment1:GetConstraints()[1]).to.equal(hinge)
			expectNear(part.Position, HIGH, 0.05)
			hinge.Enabled = false
			task.wait(0.3)
			expect(part.Position.Y < 45).to.equal(true)
			hinge.Enabled, hinge.Attachment0 = true, nil
			expect(hinge.Active).to.equal(false)
		end)

		it("keeps its own two parts from colliding", function()
			local wheel = loose(HIGH)
			local properties = { ActuatorType = "Motor", AngularVelocity = 2, MotorMaxTorque = 100 }
			join("HingeConstraint", Stage.block("Housing", HIGH, Vector3.one * 3), wheel, nil, properties)
			task.wait(0.5)
			expectNear(wheel.AssemblyAngularVelocity, Vector3.xAxis * 2, 0.05)
		end)

		it("follows an anchored part that is moved, and holds through a weld and a resize", function()
			local anchor, part = post(HIGH), loose(HIGH)
			join("HingeConstraint", anchor, part, nil, {})
			task.wait(1)
			anchor.Position += Vector3.xAxis * 3
			task.wait(1)
			expectNear(part.Position, anchor.Position, 0.05)
			add("WeldConstraint", part, { Part0 = part, Part1 = loose(part.Position, Vector3.one * 3) })
			part.Size = Vector3.one
			task.wait(0.5)
			expectNear(part.Position, anchor.Position, 0.05)
		end)
	end)

	describe("a slide", function()
		it("lifts with a servo, and drops to its limit without one", function()
			local properties = { ActuatorType = "Servo", Speed = 10, ServoMaxForce = 1e5, TargetPosition = 5 }
			local lift = loose(HIGH)
			local slide = join("PrismaticConstraint", post(HIGH), lift, CFrame.new(HIGH) * UPWARDS, properties)
			task.wait(1)
			expectNear(lift.Position, HIGH + Vector3.yAxis * 5, 0.05)
			slide.ActuatorType, slide.LimitsEnabled, slide.LowerLimit = "None", true, -2
			task.wait(0.6)
			expect(slide.CurrentPosition).to.be.near(-2, 0.05)
		end)

		it("that is cylindrical turns about its inclined axis as it goes", function()
			local wheel = loose(HIGH)
			local slide = join("CylindricalConstraint", post(HIGH), wheel, CFrame.new(HIGH) * UPWARDS, {
				InclinationAngle = -90,
				ActuatorType = "Motor",
				Velocity = 3,
				MotorMaxForce = 1e5,
				AngularActuatorType = "Motor",
				AngularVelocity = 5,
				MotorMaxTorque = 1e5,
			})
			slide.Attachment1.CFrame = CFrame.identity
			task.wait(0.5)
			expectNear(slide.WorldRotationAxis, Vector3.xAxis, 0.001)
			expectNear(wheel.AssemblyLinearVelocity, Vector3.yAxis * 3, 0.05)
			expectNear(wheel.AssemblyAngularVelocity, Vector3.xAxis * 5, 0.05)
		end)

		it("on a plane stays in it", function()
			local part = loose(HIGH)
			join("PlaneConstraint", post(HIGH), part, CFrame.new(HIGH) * UPWARDS, {})
			part.AssemblyLinearVelocity = Vector3.new(4, 9, 0)
			task.wait(0.5)
			expectNear(part.AssemblyLinearVelocity, Vector3.xAxis * 4, 0.05)
		end)
	end)

	it("a ball socket stops at its cone and at its twist", function()
		local arm = loose(HIGH + Vector3.xAxis * 3)
		local properties = { LimitsEnabled = true, UpperAngle = 30, TwistLimitsEnabled = true }
		local socket = join("BallSocketConstraint", post(HIGH), arm, CFrame.new(HIGH), properties)
		task.wait(1)
		expect(math.deg(math.asin(-arm.CFrame.RightVector.Y))).to.be.near(30, 1)
		socket.UpperAngle = 0
		add("Torque", arm, { Torque = Vector3.xAxis * 200 })
		task.wait(1)
		expect(arm.Orientation.X).to.be.near(45, 1)
	end)

	it("a universal joint lets nothing turn about its axis", function()
		local shaft = loose(HIGH - Vector3.yAxis * 3)
		local joint = join("UniversalConstraint", post(HIGH), shaft, CFrame.new(HIGH) * UPWARDS, {})
		joint.Attachment1.CFrame *= CFrame.Angles(math.pi / 2, 0, 0)
		shaft.AssemblyAngularVelocity = Vector3.yAxis * 5
		task.wait(0.3)
		expect(shaft.AssemblyAngularVelocity.Y).to.be.near(0, 0.05)
	end)

	it("a winch reels in only what it has the force for", function()
		local weight = loose(HIGH - Vector3.yAxis * 10)
		local properties = { Length = 10, WinchEnabled = true, WinchTarget = 4, WinchSpeed = 10, WinchForce = 100 }
		local rope = join("RopeConstraint", post(HIGH), weight, nil, properties)
		task.wait(0.5)
		expect(rope.CurrentDistance > 9.9).to.equal(true)
		rope.WinchForce = 1e5
		task.wait(1.5)
		expect(rope.CurrentDistance).to.be.near(4, 0.1)
	end)

	describe("a mover", function()
		it("keeps a velocity along a vector, a line or a plane", function()
			local part = loose(HIGH)
			local mover = add("LinearVelocity", part, { VectorVelocity = Vector3.new(3, 4, 5), MaxForce = math.huge })
			task.wait(0.2)
			expectNear(part.AssemblyLinearVelocity, Vector3.new(3, 4, 5), 0.05)
			mover.VelocityConstraintMode, mover.LineDirection, mover.LineVelocity = "Line", Vector3.yAxis, -1
			task.wait(0.2)
			expectNear(part.AssemblyLinearVelocity, Vector3.new(3, -1, 5), 0.05)
			mover.VelocityConstraintMode, mover.PlaneVelocity = "Plane", Vector2.new(7, 2)
			task.wait(0.2)
			expectNear(part.AssemblyLinearVelocity, Vector3.new(7, 2, 5), 0.05)
		end)

		it("that is too weak for the weight does not lift it", function()
			local part = loose(Vector3.yAxis, Vector3.one * 2)
			add(
				"LinearVelocity",
				part,
				{ VectorVelocity = Vector3.yAxis * 9, MaxForce = part:GetMass() * GRAVITY * 0.9 }
			)
			task.wait(0.5)
			expect(part.Position.Y).to.be.near(1, 0.05)
		end)

		it("accelerates by its force, in the axes of its attachment", function()
			local part = loose(HIGH)
			part.CFrame *= ALONG_Z
			hover(part)
			add("VectorForce", part, { Force = Vector3.xAxis * 10 * part:GetMass() })
			local elapsed = task.wait(0.5)
			expectNear(part.AssemblyLinearVelocity, Vector3.zAxis * 10 * elapsed, 0.4)
		end)

		it("pulls along a line, and pulls back if it is told to", function()
			local part, other = loose(HIGH), loose(HIGH + Vector3.xAxis * 20)
			join("LineForce", part, other, nil, { Magnitude = 10 * part:GetMass(), ReactionForceEnabled = true })
			local elapsed = task.wait(0.5)
			expect(part.AssemblyLinearVelocity.X).to.be.near(10 * elapsed, 0.4)
			expect(other.AssemblyLinearVelocity.X).to.be.near(-10 * elapsed, 0.4)
		end)

		it("keeps a spin", function()
			local new, old = loose(HIGH), loose(HIGH + Vector3.xAxis * 9)
			add("AngularVelocity", new, { AngularVelocity = Vector3.yAxis * 3, MaxTorque = 1e5 })
			add("BodyAngularVelocity", old, {})
			task.wait(0.3)
			expectNear(new.AssemblyAngularVelocity, Vector3.yAxis * 3, 0.05)
			expectNear(old.AssemblyAngularVelocity, Vector3.yAxis * 2, 0.05)
		end)

		it("brings a part to a goal, and again when the goal moves", function()
			local part, goal = loose(Vector3.yAxis), post(Vector3.new(10, 10, 0))
			goal.CFrame *= CFrame.Angles(1, 2, 0)
			join("AlignPosition", part, goal, nil, { Responsiveness = 30, MaxForce = 1e6 })
			join("AlignOrientation", part, goal, nil, { Responsiveness = 30 })
			task.wait(1.5)
			expectNear(part.Position, goal.Position, 0.05)
			expectNear(part.CFrame.LookVector, goal.CFrame.LookVector, 0.02)
			goal.Position += Vector3.zAxis * 5
			task.wait(1)
			expectNear(part.Position, goal.Position, 0.05)
		end)

		it("with one attachment keeps to its speed limit, and points at a place", function()
			local part = loose(HIGH)
			add(
				"AlignPosition",
				part,
				{ Mode = "OneAttachment", Position = HIGH + Vector3.xAxis * 40, MaxVelocity = 5 }
			)
			local properties = { Mode = "OneAttachment", AlignType = "PrimaryAxisLookAt", RigidityEnabled = true }
			add("AlignOrientation", part, properties).LookAtPosition = HIGH + Vector3.zAxis * 1000
			task.wait(0.5)
			expectNear(part.AssemblyLinearVelocity, Vector3.xAxis * 5, 0.05)
			expectNear(part.CFrame.RightVector, Vector3.zAxis, 0.02)
		end)

		it("dashes a character, and lifts it", function()
			local _, root = Stage.walker(Vector3.zero)
			local mover = add("BodyVelocity", root, { Velocity = Vector3.xAxis * 40, MaxForce = HUGE })
			local elapsed = task.wait(0.5)
			expect(root.Position.X).to.be.near(40 * elapsed, 2)
			mover:Destroy()
			add(
				"AlignPosition",
				root,
				{ Mode = "OneAttachment", Position = Vector3.yAxis * 20, RigidityEnabled = true }
			)
			task.wait(2)
			expectNear(root.Position, Vector3.yAxis * 20, 0.2)
		end)
	end)

	describe("a body mover", function()
		it("acts only along the axes that have a force", function()
			local part = loose(HIGH)
			add("BodyVelocity", part, { Velocity = Vector3.new(5, 5, 5), MaxForce = Vector3.new(1e5, 0, 0) })
			local elapsed = task.wait(0.3)
			expectNear(part.AssemblyLinearVelocity, Vector3.new(5, -GRAVITY * elapsed, 0), 4)
		end)

		it("reaches a position, and says so once", function()
			local part = loose(Vector3.yAxis)
			local mover = add("BodyPosition", part, { Position = Vector3.new(5, 9, 0), MaxForce = HUGE })
			local reached = Check.record(mover.ReachedTarget)
			task.wait(2)
			expectNear(part.Position, mover.Position, 0.1)
			expect(reached()).to.equal("fired")
		end)

		it("keeps a part upright, and leaves it free to turn", function()
			local part = loose(HIGH)
			part.CFrame *= CFrame.Angles(0, 3, 0) * CFrame.Angles(1, 0, 0)
			hover(part)
			add("BodyGyro", part, {})
			task.wait(1.5)
			expectNear(part.CFrame.UpVector, Vector3.yAxis, 0.02)
			expect(part.CFrame.LookVector.Z > 0.9).to.equal(true)
		end)

		it("turns a part with a thrust that is off its centre", function()
			local part = loose(HIGH)
			add("BodyThrust", part, { Force = Vector3.zAxis * 10, Location = Vector3.xAxis })
			task.wait(0.3)
			expect(part.AssemblyAngularVelocity.Y < -0.5).to.equal(true)
		end)

		it("that is a rocket waits to be fired, and then flies at its target", function()
			local part, target = loose(Vector3.yAxis), post(Vector3.new(40, 20, 0))
			local rocket = add("RocketPropulsion", part, { Target = target })
			local reached = Check.record(rocket.ReachedTarget)
			task.wait(0.3)
			expectNear(part.Position, Vector3.yAxis, 0.05)
			rocket:Fire()
			task.wait(1)
			expectNear(part.CFrame.LookVector, (target.Position - part.Position).Unit, 0.2)
			task.wait(1.5)
			expect(reached()).to.equal("fired")
		end)
	end)
end
