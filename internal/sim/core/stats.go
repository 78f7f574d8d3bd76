package core

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineStats(c *engine.Catalog) {
	const simulatedMemory = "the simulator's count of Luau values and instances, for all sides together"
	members := engine.Members{
		"MemoryTrackingEnabled":  member.Constant(true),
		"GetTotalMemoryUsageMb":  member.Limited(member.Query(func(c engine.Call) any { return megabytesInUse(c.World) }), simulatedMemory),
		"GetMemoryUsageMbForTag": member.Limited(member.Query(memoryForTag), "LuaHeap is the total, and other tags are inert"),
		"InstanceCount":          member.Limited(member.Computed(func(i *engine.Instance) any { return 1 + len(i.Side().Game.Descendants()) }), "counts only what is in the game"),
		"PrimitivesCount":        member.Computed(countParts),
		"FrameTime":              member.Constant(engine.Frame.Seconds()),
	}
	for _, name := range []string{
		"HeartbeatTime", "HeartbeatTimeMs", "PhysicsStepTime", "PhysicsStepTimeMs", "RenderCPUFrameTime", "RenderGPUFrameTime",
		"DataReceiveKbps", "DataSendKbps", "PhysicsReceiveKbps", "PhysicsSendKbps", "ContactsCount", "MovingPrimitivesCount",
		"SceneDrawcallCount", "SceneTriangleCount", "ShadowsDrawcallCount", "ShadowsTriangleCount",
		"UI2DDrawcallCount", "UI2DTriangleCount", "UI3DDrawcallCount", "UI3DTriangleCount",
	} {
		members[name] = member.Unmeasured("Stats."+name, 0)
	}
	c.Define("Stats", engine.Model{Members: members})
}

func megabytesInUse(w *engine.World) float64 { return float64(w.VM.MemoryInUse()) / (1 << 20) }

func memoryForTag(c engine.Call) any {
	if member.ItemArg(c, 1, "DeveloperMemoryTag", "") == "LuaHeap" {
		return megabytesInUse(c.World)
	}
	c.World.NoteInert("Stats.GetMemoryUsageMbForTag")
	return 0
}

func countParts(stats *engine.Instance) any {
	count := 0
	for _, i := range stats.Side().Service("Workspace").Descendants() {
		if i.IsA("BasePart") {
			count++
		}
	}
	return count
}
