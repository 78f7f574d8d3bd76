local Lighting = game:GetService("Lighting")
local Stats = game:GetService("Stats")
local Check = require(game:GetService("ReplicatedStorage").Shared.Check)
local Stage = require(game:GetService("ReplicatedStorage").Shared.Stage)

return function()
	local function expectNear(got, wanted)
		expect((got - wanted).Magnitude).to.be.near(0, 0.001)
	end

	it("keeps properties within their ranges", function()
		for _, case in
			{
				{ "Sound", "Volume", 50, 10 },
				{ "Sound", "Volume", -1, 0 },
				{ "SoundGroup", "Volume", 50, 10 },
				{ "Fire", "Size", 1, 2 },
				{ "Fire", "Heat", 50, 25 },
				{ "Trail", "Lifetime", 50, 20 },
				{ "Beam", "LightInfluence", 2, 1 },
			}
		do
			local class, property, given, kept = table.unpack(case)
			local instance = Instance.new(class)
			instance[property] = given
			expect(instance[property]).to.equal(kept)
		end
	end)

	it("cuts a name at 100 characters", function()
		expect(#Check.make("Folder", string.rep("x", 150)).Name).to.equal(100)
	end)

	it("keeps a camera's subject when it is set to nil", function()
		local camera, part = Instance.new("Camera"), Instance.new("Part")
		camera.CameraSubject = part
		camera.CameraSubject = nil
		expect(camera.CameraSubject).to.equal(part)
	end)

	it("finds the parts between a camera and a point", function()
		Stage.set()
		local ignored = Stage.block("Ignored", Vector3.new(0, 5, -5), Vector3.one)
		Stage.block("Between", Vector3.new(0, 5, -10), Vector3.one)
		Stage.block("Beyond", Vector3.new(0, 5, -30), Vector3.one)
		local camera = Check.make("Camera", "Eye", ignored.Parent)
		camera.CFrame = CFrame.new(0, 5, 0)
		expect(Check.names(camera:GetPartsObscuringTarget({ Vector3.new(0, 5, -20) }, { ignored }))).to.equal("Between")
		Stage.clear()
	end)

	it("shows one colour in its old and new properties", function()
		local label, colors = Instance.new("TextLabel"), Instance.new("BodyColors")
		label.TextColor = BrickColor.Red()
		colors.HeadColor = BrickColor.Red()
		expect(label.TextColor3).to.equal(BrickColor.Red().Color)
		expect(colors.HeadColor3).to.equal(BrickColor.Red().Color)
		label.BackgroundColor3 = BrickColor.Blue().Color
		expect(label.BackgroundColor).to.equal(BrickColor.Blue())
	end)

	it("resets a union to white", function()
		local union = Instance.new("UnionOperation")
		union.Color = Color3.new(1, 0, 0)
		union:ResetPropertyToDefault("BrickColor")
		expect(union.BrickColor.Name).to.equal("Institutional white")
	end)

	it("says whether a property is modified", function()
		local frame = Instance.new("Frame")
		frame.Visible = false
		expect(frame:IsPropertyModified("Visible")).to.equal(true)
		expect(frame:IsPropertyModified("Name")).to.equal(false)
		expect(frame:IsPropertyModified("Rotation")).to.equal(false)
	end)

	it("wraps text that is scaled, and fades text with its background", function()
		local label = Instance.new("TextLabel")
		label.TextScaled = true
		label.Transparency = 0.5
		expect(label.TextWrapped).to.equal(true)
		expect(label.BackgroundTransparency).to.equal(0.5)
		expect(label.TextTransparency).to.equal(0.5)
	end)

	it("gives fixed sizes to what has no parent", function()
		expect(Instance.new("ScreenGui").AbsoluteSize).to.equal(Vector2.new(800, 600))
		expect(Instance.new("Camera").ViewportSize).to.equal(Vector2.one)
		expect(Instance.new("TextLabel").TextBounds).to.equal(Vector2.zero)
	end)

	describe("a PrimaryPart outside its model", function()
		it("is cleared by the next step, unless it has moved in", function()
			local kept, cleared = Check.make("Model", "Kept", workspace), Check.make("Model", "Cleared", workspace)
			local part = Instance.new("Part")
			part.Anchored = true
			kept.PrimaryPart = part
			cleared.PrimaryPart = part
			expect(cleared.PrimaryPart).to.equal(part)
			part.Parent = kept
			task.wait(0.1)
			expect(kept.PrimaryPart).to.equal(part)
			expect(cleared.PrimaryPart).to.equal(nil)
			part:Destroy()
			task.wait(0.1)
			expect(kept.PrimaryPart).to.equal(nil)
			kept:Destroy()
			cleared:Destroy()
		end)
	end)

	it("puts the sun and the moon where the time and the latitude say", function()
		local clockTime, latitude = Lighting.ClockTime, Lighting.GeographicLatitude
		Lighting.GeographicLatitude = 23.5
		Lighting.ClockTime = 6
		expectNear(Lighting:GetSunDirection(), Vector3.xAxis)
		Lighting.GeographicLatitude = 53.5
		Lighting.ClockTime = 12
		expectNear(Lighting:GetSunDirection(), Vector3.new(0, 0.866, 0.5))
		expectNear(Lighting:GetMoonDirection(), Vector3.new(0, -0.866, 0.5))
		local changes = Check.record(Lighting.LightingChanged)
		Lighting.GeographicLatitude = latitude
		expect(changes()).to.equal("false")
		Lighting.ClockTime = clockTime
	end)

	it("counts memory and instances", function()
		local before = Stats:GetMemoryUsageMbForTag(Enum.DeveloperMemoryTag.LuaHeap)
		local held = buffer.create(8 * 2 ^ 20)
		expect(Stats:GetMemoryUsageMbForTag(Enum.DeveloperMemoryTag.LuaHeap) > before).to.equal(true)
		expect(Stats:GetTotalMemoryUsageMb() * 2 ^ 20 > buffer.len(held)).to.equal(true)
		expect(Stats.InstanceCount > #workspace:GetDescendants()).to.equal(true)
	end)

	it("gives a new MeshPart a mesh of no size", function()
		expect(Instance.new("MeshPart").MeshSize).to.equal(Vector3.zero)
	end)

	it("adds up the transforms of bones", function()
		local upper = Check.make("Bone", "Upper", Instance.new("Part"))
		local lower = Check.make("Bone", "Lower", upper)
		upper.Transform = CFrame.Angles(0, 0, math.pi / 2)
		lower.Position = Vector3.xAxis
		expectNear(lower.TransformedCFrame.Position, Vector3.xAxis)
		expectNear(lower.TransformedWorldCFrame.Position, Vector3.yAxis)
	end)

	it("shows a tool's grip as three axes", function()
		local tool = Instance.new("Tool")
		tool.GripForward = Vector3.new(-1, 0, 0)
		tool.GripRight = Vector3.new(0, 1, 0)
		tool.GripUp = Vector3.new(0, 0, -1)
		expectNear(tool.Grip.RightVector, tool.GripRight)
		expectNear(tool.Grip.UpVector, Vector3.new(0, 0, -1))
		expectNear(tool.GripRight:Cross(tool.GripUp), tool.GripForward)
	end)

	it("names a character's limbs", function()
		Stage.set()
		local humanoid = Stage.walker(Vector3.zero)
		expect(humanoid:GetLimb(humanoid.Parent["Left Leg"])).to.equal(Enum.Limb.LeftLeg)
		expect(Check.calling(humanoid, "GetLimb", Instance.new("Part"))).to.throw()
		Stage.clear()
	end)

	it("reads back the voxels that were written, and rays hit them", function()
		local region = Region3.new(Vector3.new(400, 0, 0), Vector3.new(408, 8, 4))
		local rock, sand, air = Enum.Material.Rock, Enum.Material.Sand, Enum.Material.Air
		local terrain = workspace.Terrain
		terrain:WriteVoxels(
			region,
			4,
			{ { { rock }, { rock } }, { { sand }, { air } } },
			{ { { 1 }, { 1 } }, { { 1 }, { 0 } } }
		)
		local materials, occupancy = terrain:ReadVoxels(region, 4)
		expect(materials.Size).to.equal(Vector3.new(2, 2, 1))
		expect(materials[1][2][1]).to.equal(rock)
		expect(materials[2][1][1]).to.equal(sand)
		expect(materials[2][2][1]).to.equal(air)
		expect(occupancy[2][1][1] - occupancy[2][2][1]).to.equal(1)
		task.wait(0.1)
		expect(workspace:Raycast(Vector3.new(402, 50, 2), Vector3.new(0, -60, 0)).Material).to.equal(rock)
		expect(Check.calling(terrain, "ReadVoxels", Region3.new(Vector3.one, Vector3.one * 5), 4)).to.throw()
		expect(Check.calling(terrain, "WriteVoxels", region, 4, {}, {})).to.throw()
		terrain:Clear()
	end)
end
