package parts

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

const voxelSize = 4

func defineTerrain(c *engine.Catalog) {
	fill := func(materialArg int, shape func(engine.Call) geometry.Shape) engine.Behaviour {
		return member.Action(func(c engine.Call) {
			fillTerrain(c, space.Fill{Shape: shape(c), Material: terrainMaterialArg(c, materialArg)})
		})
	}
	asBox := "as its box"
	c.Define("Terrain", engine.Model{Members: engine.Members{
		"FillBlock":  fill(3, boxArg),
		"FillRegion": fill(3, voxelRegionArg),
		"FillWedge": fill(3, func(c engine.Call) geometry.Shape {
			return geometry.NewShape(geometry.Wedge, member.DataArg[value.CFrame](c, 1, "CFrame"), member.DataArg[value.Vector3](c, 2, "Vector3"))
		}),
		"FillBall": member.Limited(fill(3, func(c engine.Call) geometry.Shape {
			return geometry.Around(VecArg(c, 1), geometry.Vec{}).Grown(math.Abs(c.Number(2))).Shape()
		}), asBox),
		"FillCylinder": member.Limited(fill(4, func(c engine.Call) geometry.Shape {
			height, width := float32(c.Number(2)), float32(2*c.Number(3))
			return geometry.NewShape(geometry.Block, member.DataArg[value.CFrame](c, 1, "CFrame"), value.Vector3{X: width, Y: height, Z: width})
		}), asBox),
		"ReplaceMaterial": member.Action(func(c engine.Call) {
			fillTerrain(c, space.Fill{Shape: voxelRegionArg(c), Only: terrainMaterialArg(c, 3).Name, Material: terrainMaterialArg(c, 4)})
		}),
		"Clear": member.Action(func(c engine.Call) {
			fillTerrain(c, space.Fill{Shape: geometry.Everywhere.Shape(), Material: member.EnumItem("Material", "Air")})
		}),
		"WorldToCell":       member.Query(func(c engine.Call) any { return VecArg(c, 1).Scale(1.0 / voxelSize).Vector3().Floor() }),
		"CellCornerToWorld": member.Query(func(c engine.Call) any { return cellPoint(c, 0) }),
		"CellCenterToWorld": member.Query(func(c engine.Call) any { return cellPoint(c, 0.5) }),
		"SetMaterialColor":  member.Inert,
	}})
}

func cellPoint(c engine.Call, within float64) value.Vector3 {
	return geometry.Vec{X: c.Number(1) + within, Y: c.Number(2) + within, Z: c.Number(3) + within}.Scale(voxelSize).Vector3()
}

func terrainMaterialArg(c engine.Call, n int) value.EnumItem {
	return member.EnumItem("Material", member.ItemArg(c, n, "Material", ""))
}

func voxelRegionArg(c engine.Call) geometry.Shape {
	if c.Number(2) != voxelSize {
		c.World.Fail("Resolution has to be %d", voxelSize)
	}
	return regionArg(c)
}

func fillTerrain(c engine.Call, fill space.Fill) {
	space.FillTerrain(c.Self.Side().Service("Workspace"), fill)
}
