package worldapi_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/plugin"
)

// yard has a floor, and helpers to build on it.
const yard = `
local V = Vector3.new
local function make(class, parent, properties)
	local instance = Instance.new(class)
	for name, value in properties do instance[name] = value end
	instance.Parent = parent
	return instance
end
local function attach(part, at)
	local attachment = make("Attachment", part, {})
	attachment.WorldCFrame = at or part.CFrame
	return attachment
end
make("Part", workspace, {Anchored = true, Size = V(2000, 2, 2000), Position = V(0, -1, 0)})
`

// garage builds a car that faces -Z, whose addWheel is given the hub and returns a function that takes the seat's controls.
const garage = yard + `
local car = make("Model", workspace, {Name = "Car"})
local chassis = make("Part", car, {Size = V(5, 1, 10), Position = V(0, 1.5, -20), Material = "Metal"})
local seat = make("VehicleSeat", car, {Name = "Seat", Size = V(2, 1, 2), Position = V(0, 2.5, -20)})
make("WeldConstraint", seat, {Part0 = chassis, Part1 = seat})
local UPWARDS = CFrame.Angles(0, 0, math.pi / 2)
local function build(addWheel)
	for _, corner in {V(-4, 0, -4), V(4, 0, -4), V(-4, 0, 4), V(4, 0, 4)} do
		local hub = chassis.CFrame + corner
		local wheel = make("Part", car, {Shape = "Cylinder", Size = V(1, 3, 3), CFrame = hub,
			CustomPhysicalProperties = PhysicalProperties.new(0.7, 1.5, 0, 10, 10)})
		local control = addWheel(wheel, hub, corner.Z < 0)
		seat.Changed:Connect(function() control(seat.ThrottleFloat, seat.SteerFloat) end)
	end
end
`

var cars = map[string]string{
	"hinges": `build(function(wheel, hub, steers)
		if steers then
			local knuckle = make("Part", car, {Size = V(0.5, 0.5, 0.5), CFrame = hub, CanCollide = false})
			local servo = make("HingeConstraint", knuckle, {Attachment0 = attach(chassis, hub * UPWARDS), Attachment1 = attach(knuckle, hub * UPWARDS),
				ActuatorType = "Servo", AngularSpeed = 4, ServoMaxTorque = 1e6})
			make("HingeConstraint", wheel, {Attachment0 = attach(knuckle, hub), Attachment1 = attach(wheel)})
			return function(_, steer) servo.TargetAngle = -25 * steer end
		end
		local motor = make("HingeConstraint", wheel, {Attachment0 = attach(chassis, hub), Attachment1 = attach(wheel), ActuatorType = "Motor", MotorMaxTorque = 2e4})
		return function(throttle) motor.AngularVelocity = -20 * throttle end
	end)`,
	"suspension": `build(function(wheel, hub, steers)
		local top, axle = attach(chassis, (hub + V(0, 2, 0)) * UPWARDS:Inverse()), attach(wheel)
		local strut = make("CylindricalConstraint", wheel, {Attachment0 = top, Attachment1 = axle, InclinationAngle = 90,
			AngularActuatorType = if steers then "None" else "Motor", MotorMaxTorque = 2e4})
		make("SpringConstraint", wheel, {Attachment0 = top, Attachment1 = axle, FreeLength = 2.5, Stiffness = 40000, Damping = 2000})
		return function(throttle, steer)
			strut.AngularVelocity = -20 * throttle
			top.Orientation = V(0, if steers then -25 * steer else 0, -90)
		end
	end)`,
}

func expectPlay(t *testing.T, body, want string) {
	t.Helper()
	var lines []string
	hear := func(line engine.Log) { lines = append(lines, line.Message) }
	outcome, err := worldapi.Play(t.Context(), worldapi.Script{
		Place: node("DataModel", "Game"), Source: "return function(world) " + body + "\nend", Chunk: "S", Timeout: time.Minute,
		Runtime: plugin.LiveRuntime(), Say: hear, Note: hear, Options: engine.Options{Log: hear},
	})
	if outcome.Failure != nil {
		lines = append(lines, outcome.Failure.Message)
	}
	if got := strings.Join(lines, "|"); err != nil || got != want {
		t.Errorf("got %s (%v)\nwant %s", got, err, want)
	}
}

func TestTheBotDrivesACarRoundACorner(t *testing.T) {
	for name, wheels := range cars {
		t.Run(name, func(t *testing.T) {
			expectPlay(t, garage+wheels+`
				-- The road runs along -Z and turns right. A wall stands inside the corner, and another beyond it.
				make("Part", workspace, {Anchored = true, Size = V(200, 8, 50), Position = V(112, 4, -45)})
				make("Part", workspace, {Anchored = true, Size = V(400, 8, 2), Position = V(0, 4, -125)})
				local finish = make("Part", workspace, {Anchored = true, CanCollide = false, Size = V(2, 8, 54), Position = V(70, 4, -97)})
				local finished = false
				finish.Touched:Connect(function(part) finished = finished or part == chassis end)

				local mina, client = world:AddPlayer("Mina")
				client.Bot:MoveTo(seat.Position)
				world:WaitUntil(function() return seat.Occupant end)
				world:Step(0.5)
				world.Log(seat:GetNetworkOwner(), seat.Throttle)
				client.Bot:Drive(1, 0, 2)
				world.Log(math.round(chassis.Position.X) + 0, chassis.Position.Z < -65)
				for _ = 1, 30 do
					if chassis.CFrame.LookVector.X > 0.97 then break end
					client.Bot:Drive(0.5, 1, 0.25)
				end
				client.Bot:Drive(1, 0, 3)
				world:Step(2)
				world.Log(finished, chassis.AssemblyLinearVelocity.Magnitude < 1, seat.ThrottleFloat)
				world.Log((mina.Character.HumanoidRootPart.Position - seat.Position).Magnitude < 3)`,
				"Players.Mina 0|0 true|true true 0|true")
		})
	}
}

func TestASeatsControlsReachTheServerAndEndWithTheDriver(t *testing.T) {
	expectPlay(t, yard+`
		local seat = make("VehicleSeat", workspace, {Anchored = true, Position = V(0, 0.5, -10)})
		local mina, client = world:AddPlayer("Mina")
		world.Log(select(2, world:Try(client.Bot.Drive, client.Bot, 1)))
		seat:Sit(mina.Character.Humanoid)
		world:Step(0.5)
		world.Log(select(2, world:Try(client.Bot.Drive, client.Bot, 2)))
		seat:GetPropertyChangedSignal("Steer"):Connect(function() world.Log(seat.Throttle, seat.Steer, seat.SteerFloat) end)
		client.Bot:Drive(-1, 1, 0.5)
		world:Step(0.5)
		task.delay(0.5, function() seat.SeatWeld:Destroy() end)
		client.Bot:Drive(1, -0.75, 1)`,
		"Bot:Drive: Mina is not in a VehicleSeat. Walk on to one first, with MoveTo.|"+
			`Bot:Drive: The argument "throttle" must be a number from -1 to 1: 1 is forwards.|`+
			"-1 1 1|0 0 0|1 -1 -0.75|0 0 0")
}

func TestMoversActOnAPlayerFromEitherSide(t *testing.T) {
	expectPlay(t, yard+`
		local mina, client = world:AddPlayer("Mina")
		world:Step(1)
		local root = mina.Character.HumanoidRootPart
		local knock = make("BodyVelocity", root, {Velocity = V(60, 0, 0), MaxForce = V(1e6, 0, 1e6)})
		world:Step(0.5)
		knock:Destroy()
		world:Step(1)
		world.Log(root.Position.X > 28, root.Position.X < 50)
		client.Eval([[
			local root = game.Players.LocalPlayer.Character.HumanoidRootPart
			local dash = Instance.new("LinearVelocity", root)
			dash.Attachment0, dash.MaxForce, dash.VectorVelocity = Instance.new("Attachment", root), math.huge, Vector3.new(0, 20, 0)]])
		world:Step(1)
		world.Log(math.abs(root.Position.Y - 22) < 2)`,
		"true true|true")
}

func TestAPetFollowsAPlayerWhoeverOwnsIt(t *testing.T) {
	for _, owner := range []string{"nil", "mina"} {
		expectPlay(t, yard+`
			local mina, client = world:AddPlayer("Mina")
			world:Step(1)
			local root = mina.Character.HumanoidRootPart
			local pet = make("Part", workspace, {Size = V(1, 1, 1), CanCollide = false, Position = V(3, 5, 0)})
			local goal = make("Attachment", root, {Position = V(0, 4, 0)})
			make("AlignPosition", pet, {Attachment0 = attach(pet), Attachment1 = goal})
			pet:SetNetworkOwner(`+owner+`)
			world:Step(3)
			client.Bot:MoveTo(V(40, 3, 0))
			world:Step(2)
			world.Log(root.Position.X > 35, (pet.Position - goal.WorldPosition).Magnitude < 0.1)`,
			"true true")
	}
}

func TestAHingeHoldsAsItsOwnerChanges(t *testing.T) {
	expectPlay(t, yard+`
		local mina = world:AddPlayer("Mina")
		local base = make("Part", workspace, {Size = V(8, 1, 8), Position = V(100, 0.5, 0)})
		local fan = make("Part", workspace, {Size = V(1, 4, 1), Position = V(100, 6, 0)})
		make("HingeConstraint", fan, {Attachment0 = attach(base, fan.CFrame), Attachment1 = attach(fan), ActuatorType = "Motor", AngularVelocity = 3, MotorMaxTorque = 100})
		for n = 1, 3 do
			base:SetNetworkOwner(if n == 2 then mina else nil)
			world:Step(1)
			world.Log(fan:GetNetworkOwner(), math.round(fan.Position.Y * 10) / 10, math.round(fan.AssemblyAngularVelocity.X))
		end`,
		"nil 6 3|Players.Mina 6 3|nil 6 3")
}

func TestBadNumbersInAConstraintStayContained(t *testing.T) {
	var settings strings.Builder
	for _, name := range []string{
		"LinearVelocity", "AngularVelocity", "AlignPosition", "AlignOrientation", "VectorForce", "Torque", "LineForce",
		"BodyVelocity", "BodyAngularVelocity", "BodyPosition", "BodyGyro", "BodyForce", "BodyThrust", "RocketPropulsion",
		"HingeConstraint", "PrismaticConstraint", "CylindricalConstraint", "BallSocketConstraint", "UniversalConstraint",
		"RopeConstraint", "RodConstraint", "SpringConstraint", "TorsionSpringConstraint",
	} {
		fmt.Fprintf(&settings, "{%q", name)
		for _, m := range api.Class(name).Members() {
			if m.Kind == api.Property && !m.ReadOnly && m.Class != "Instance" && m.Class != "Constraint" && !strings.HasSuffix(m.Name, "Xml") {
				fmt.Fprintf(&settings, ", %q", m.Name)
			}
		}
		settings.WriteString("},")
	}
	expectPlay(t, yard+`
		local random = Random.new(1)
		local function pick(list) return list[random:NextInteger(1, #list)] end
		local function bad() return pick({0 / 0, math.huge, -math.huge, 3e38, -1, 0, 1e-30, 5, 1e5}) end
		local makers = {
			number = bad,
			boolean = function() return pick({true, false}) end,
			Vector2 = function() return Vector2.new(bad(), bad()) end,
			Vector3 = function() return V(bad(), bad(), bad()) end,
			CFrame = function() return CFrame.new(0, 0, 0, bad(), bad(), 0, 0, bad(), 0, 0, 0, 1) end,
			EnumItem = function(old) return pick(old.EnumType:GetEnumItems()) end,
		}
		for _, class in {`+settings.String()+`} do
			for _ = 1, 20 do
				local first = make("Part", workspace, {Position = V(0, 0.5, 0), Anchored = pick({true, false})})
				local second = make("Part", workspace, {Position = V(0, 2, 1)})
				local subject = make(class[1], second, {})
				if subject:IsA("Constraint") then
					subject.Attachment0, subject.Attachment1 = attach(second), attach(first, pick({first.CFrame, second.CFrame}))
				elseif class[1] == "RocketPropulsion" then
					subject:Fire()
				end
				for n = 2, #class do
					local maker = makers[typeof(subject[class[n]])]
					if maker then subject[class[n]] = maker(subject[class[n]]) end
				end
				world:Step(0.1)
				for _, part in {first, second} do
					local sum = part.Position + part.CFrame.LookVector + part.AssemblyLinearVelocity + part.AssemblyAngularVelocity
					assert(sum.Magnitude < 1e7, class[1] .. " gave " .. tostring(sum))
					part:Destroy()
				end
			end
		end
		world.Log("done")`, "done")
}

func TestAConstraintThatIsLeftOutIsNamed(t *testing.T) {
	w := simtest.New(t, engine.Options{})
	w.Run(w.Open(engine.Server), yard+`
		local first, second = make("Part", workspace, {Anchored = true}), make("Part", workspace, {})
		for _, class in {"AnimationConstraint", "HingeConstraint"} do
			make(class, first, {Attachment0 = attach(first), Attachment1 = attach(second)})
		end
		make("Rotate", first, {Part0 = first, Part1 = make("Part", workspace, {})})`)
	w.Play(0.1)
	if got := fmt.Sprint(w.NotSimulated()); !strings.Contains(got, "AnimationConstraint") || !strings.Contains(got, "Rotate") || strings.Contains(got, "Hinge") {
		t.Errorf("the run names %s", got)
	}
}

func TestARagdollFallsInOnePieceAndComesToRest(t *testing.T) {
	expectPlay(t, yard+`
		local mina = world:AddPlayer("Mina")
		world:Step(1)
		local doll = mina.Character
		doll.Archivable = true
		doll = doll:Clone()
		doll.Humanoid:Destroy()
		doll:PivotTo(CFrame.new(50, 8, 0) * CFrame.Angles(1, 0, 1))
		doll.Parent = workspace
		local sockets = {}
		for _, joint in doll:GetDescendants() do
			if joint:IsA("Motor6D") and joint.Part0.Name ~= "HumanoidRootPart" then
				joint.Part1.CanCollide, joint.Enabled = true, false
				table.insert(sockets, make("BallSocketConstraint", joint.Parent, {LimitsEnabled = true, TwistLimitsEnabled = true, MaxFrictionTorque = 5,
					Attachment0 = make("Attachment", joint.Part0, {CFrame = joint.C0}), Attachment1 = make("Attachment", joint.Part1, {CFrame = joint.C1})}))
			end
		end
		world:Step(5)
		local widest = 0
		for _, socket in sockets do
			widest = math.max(widest, (socket.Attachment0.WorldPosition - socket.Attachment1.WorldPosition).Magnitude)
		end
		world.Log(#sockets >= 5, widest < 0.05, doll.Head.Position.Y < 2, doll.Head.AssemblyLinearVelocity)`,
		"true true true Vector3(0, 0, 0)")
}
