package parts

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineWorkspace(c *engine.Catalog) {
	c.Define("Workspace", engine.Model{Members: engine.Members{
		"Terrain":             member.Computed(func(i *engine.Instance) any { return i.Find(false, member.OfClass("Terrain")) }),
		"DistributedGameTime": member.Computed(func(i *engine.Instance) any { return i.Side().GameTime() }),
		"GetServerTimeNow":    member.Query(func(c engine.Call) any { return c.World.ReadUnix() }),

		"GetRealPhysicsFPS":        member.Answer(60),
		"GetPhysicsThrottling":     member.Answer(100),
		"PGSIsEnabled":             member.Answer(true),
		"FallenPartsDestroyHeight": member.Clamped("FallenPartsDestroyHeight", -50_000, 50_000),
	}})
	c.Define("Camera", engine.Model{Members: engine.Members{
		"GetPartsObscuringTarget": member.Query(partsObscuring),
		"CameraSubject": {Set: func(i *engine.Instance, v any) {
			if v != nil || i.Side().Role == engine.Edit {
				i.Set("CameraSubject", v)
			}
		}},
	}})
}

// SetUpWorkspace gives the Workspace its camera and its terrain.
func SetUpWorkspace(side *engine.Side) {
	workspace := side.Service("Workspace")
	workspace.Store("CurrentCamera", member.EnsureChild(workspace, "Camera"))
	member.EnsureChild(workspace, "Terrain").LockParent()
}
