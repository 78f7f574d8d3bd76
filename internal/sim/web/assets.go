package web

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// defineAssets makes every asset that would become instances fail to load, as one does that the game may not use.
func defineAssets(c *engine.Catalog) {
	failing := func(message string, check func(engine.Call)) engine.Behaviour {
		return member.AsInert(member.AsyncMethod(func(c engine.Call) member.Reply {
			check(c)
			return func() []any {
				c.World.Fail("%s", message)
				return nil
			}
		}), "fails, as for an asset that is out of reach")
	}
	loadModel := failing("Asset is not trusted for this place", func(c engine.Call) {
		member.IDArg(c, 1)
		member.OnlyOnServer(c, c.Self.ClassName()+" cannot be used to load assets from the client")
	})
	loadMesh := failing("Failed to load mesh asset", func(c engine.Call) { c.Required(1) })
	c.Define("InsertService", engine.Model{Members: engine.Members{"LoadAsset": loadModel, "LoadAssetVersion": loadModel, "CreateMeshPartAsync": loadMesh}})
	c.Define("AssetService", engine.Model{Members: engine.Members{"LoadAssetAsync": loadModel, "CreateMeshPartAsync": loadMesh}})
}
