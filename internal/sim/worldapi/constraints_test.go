package worldapi_test

import (
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/sim/engine"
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
