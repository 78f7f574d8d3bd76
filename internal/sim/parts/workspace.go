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
	}})
}

// SetUpWorkspace gives the Workspace its camera and its terrain.
func SetUpWorkspace(side *engine.Side) {
	workspace := side.Service("Workspace")
	workspace.Store("CurrentCamera", member.EnsureChild(workspace, "Camera"))
	member.EnsureChild(workspace, "Terrain").LockParent()
}
