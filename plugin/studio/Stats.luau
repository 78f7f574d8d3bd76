--!strict
-- Reads the Stats service. Which members answer depends on the DataModel and on Studio's version.

local Types = require(script.Parent.Types)

local PROPERTIES = {
	"HeartbeatTime",
	"PhysicsStepTime",
	"FrameTime",
	"RenderCPUFrameTime",
	"RenderGPUFrameTime",
	"InstanceCount",
	"PrimitivesCount",
	"MovingPrimitivesCount",
	"ContactsCount",
	"DataSendKbps",
	"DataReceiveKbps",
	"PhysicsSendKbps",
	"PhysicsReceiveKbps",
	"SceneDrawcallCount",
	"SceneTriangleCount",
}

return function(app: Types.App)
	app.handle("stats.read", function()
		local stats: any = game:GetService("Stats")
		local values = {}
		local function read(name: string, get: () -> number)
			local ok, value = pcall(get)
			values[name] = if ok and math.abs(value) < math.huge then value else nil
		end
		for _, name in PROPERTIES do
			read(name, function()
				return stats[name]
			end)
		end
		read("TotalMemoryUsageMb", function()
			return stats:GetTotalMemoryUsageMb()
		end)
		return values
	end)
end
