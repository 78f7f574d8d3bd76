package parts

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

const maxVoxels = 4_194_304

func defineVoxels(c *engine.Catalog) {
	const limit = "a voxel is full or empty"
	c.Define("Terrain", engine.Model{Members: engine.Members{
		"ReadVoxels":  member.Limited(member.Method(readVoxels), limit),
		"WriteVoxels": member.Limited(member.Action(writeVoxels), limit),
	}})
}

// cell is a voxel's X, Y and Z in a voxelGrid, or a count of voxels along each.
type cell [3]int

// voxelGrid is the materials of a region of Terrain.
type voxelGrid struct {
	corner geometry.Vec
	size   cell
	// materials has Enum.Material's values, and zero for air.
	materials []int32
}

func gridArg(c engine.Call) *voxelGrid {
	region := voxelRegionArg(c)
	bounds := region.Bounds()
	g, count := &voxelGrid{corner: bounds.Min}, 1.0
	size := bounds.Size()
	for _, studs := range []float64{g.corner.X, g.corner.Y, g.corner.Z, size.X, size.Y, size.Z} {
		if math.Mod(studs, voxelSize) != 0 {
			c.World.Fail("Region has to be aligned to the grid (use Region3:ExpandToGrid)")
		}
	}
	for axis, studs := range []float64{size.X, size.Y, size.Z} {
		count *= studs / voxelSize
		g.size[axis] = int(min(studs/voxelSize, maxVoxels))
	}
	if count == 0 {
		c.World.Fail("Region cannot be empty")
	} else if count > maxVoxels {
		c.World.Fail("Region is too large")
	}
	g.materials = make([]int32, int(count))
	return g
}

func (g *voxelGrid) at(voxel cell) *int32 {
	return &g.materials[(voxel[0]*g.size[1]+voxel[1])*g.size[2]+voxel[2]]
}

// cellsFrom yields the voxels from one corner up to, but not including, another.
func cellsFrom(from, to cell) func(func(cell) bool) {
	return func(yield func(cell) bool) {
		for x := from[0]; x < to[0]; x++ {
			for y := from[1]; y < to[1]; y++ {
				for z := from[2]; z < to[2]; z++ {
					if !yield(cell{x, y, z}) {
						return
					}
				}
			}
		}
	}
}

func (g *voxelGrid) cornerOf(voxel cell) geometry.Vec {
	return g.corner.Add(geometry.Vec{X: float64(voxel[0]), Y: float64(voxel[1]), Z: float64(voxel[2])}.Scale(voxelSize))
}

func (g *voxelGrid) box(from, to cell) geometry.Bounds {
	return geometry.Bounds{Min: g.cornerOf(from), Max: g.cornerOf(to)}
}

// cornerNear returns the corner of a voxel nearest to a point, within the grid.
func (g *voxelGrid) cornerNear(point geometry.Vec, round func(float64) float64) (voxel cell) {
	offset := point.Sub(g.corner)
	for axis, studs := range []float64{offset.X, offset.Y, offset.Z} {
		voxel[axis] = int(min(max(round(studs/voxelSize), 0), float64(g.size[axis])))
	}
	return voxel
}

// readVoxels counts a voxel as full if any of a fill is in it, as Roblox gives such a voxel the fill's material.
func readVoxels(c engine.Call) vm.Result {
	const rounding = 0.01 // studs
	g := gridArg(c)
	for _, fill := range space.Of(c.Self.Side().Service("Workspace")).Within(g.box(cell{}, g.size), (*space.Part).IsTerrain) {
		c.Thread.Poll()
		bounds, material := fill.Shape.Bounds(), fill.Material().Value
		for voxel := range cellsFrom(g.cornerNear(bounds.Min, math.Floor), g.cornerNear(bounds.Max, math.Ceil)) {
			if box := g.box(voxel, cell{voxel[0] + 1, voxel[1] + 1, voxel[2] + 1}).Shape(); geometry.Overlap(&box, &fill.Shape, rounding) {
				*g.at(voxel) = material
			}
		}
	}
	c.World.VM.Reserve(2 * len(g.materials) * 16) // two arrays of values
	air := c.World.ToLuau(member.EnumItem("Material", "Air"))
	return c.Return(
		g.array(c.World, func(material int32) vm.Value {
			if material == 0 {
				return air
			}
			return c.World.ToLuau(materialOf(material))
		}),
		g.array(c.World, func(material int32) vm.Value { return vm.Number(float64(min(material, 1))) }),
	)
}

func materialOf(number int32) value.EnumItem {
	item, _ := api.ItemOf("Material", int(number))
	return item
}

// array returns nested arrays by X, Y and Z, with their Size.
func (g *voxelGrid) array(w *engine.World, convert func(material int32) vm.Value) vm.Value {
	planes := w.VM.NewTable(g.size[0], 1)
	planes.SetField("Size", w.ToLuau(value.Vector3{X: float32(g.size[0]), Y: float32(g.size[1]), Z: float32(g.size[2])}))
	for x := range g.size[0] {
		rows := w.VM.NewTable(g.size[1], 0)
		planes.Append(rows.Value())
		for y := range g.size[1] {
			row := w.VM.NewTable(g.size[2], 0)
			rows.Append(row.Value())
			for z := range g.size[2] {
				row.Append(convert(*g.at(cell{x, y, z})))
			}
		}
	}
	return planes.Value()
}

// voxelIn returns an item of an argument that is nested arrays of a grid's size.
func (g *voxelGrid) voxelIn(c engine.Call, n int, voxel cell) vm.Value {
	item := c.Required(n)
	for axis, index := range voxel {
		list := item.AsTable()
		if list == nil || list.Len() != g.size[axis] {
			c.FailArgument(n, "Argument %d must be nested arrays of %d by %d by %d voxels", n, g.size[0], g.size[1], g.size[2])
		}
		item = list.GetInt(index + 1)
	}
	return item
}

func writeVoxels(c engine.Call) {
	g := gridArg(c)
	for voxel := range cellsFrom(cell{}, g.size) {
		material, isMaterial := c.World.Types.Coerce(g.voxelIn(c, 3, voxel), api.Type{Kind: api.EnumType, Name: "Material"})
		occupancy, isNumber := g.voxelIn(c, 4, voxel).AsNumber()
		if !isMaterial || !isNumber {
			c.World.Fail("Each voxel needs an Enum.Material and a number as its occupancy")
		}
		if item := material.(value.EnumItem); occupancy >= 0.5 && item.Name != "Air" {
			*g.at(voxel) = item.Value
		}
	}
	fillTerrain(c, space.Fill{Shape: g.box(cell{}, g.size).Shape(), Material: member.EnumItem("Material", "Air")})
	for from := range cellsFrom(cell{}, g.size) {
		if material := *g.at(from); material != 0 {
			c.Thread.Poll()
			fillTerrain(c, space.Fill{Shape: g.box(from, g.takeBox(from)).Shape(), Material: materialOf(material)})
		}
	}
}

// takeBox grows a box of one material from a voxel, empties it, and returns its far corner.
func (g *voxelGrid) takeBox(from cell) cell {
	material, to := *g.at(from), cell{from[0] + 1, from[1] + 1, from[2] + 1}
	canGrow := func(axis int) bool {
		layer, layerEnd := from, to
		layer[axis] = to[axis]
		layerEnd[axis]++
		for voxel := range cellsFrom(layer, layerEnd) {
			if *g.at(voxel) != material {
				return false
			}
		}
		return true
	}
	for axis := range to {
		for to[axis] < g.size[axis] && canGrow(axis) {
			to[axis]++
		}
	}
	for voxel := range cellsFrom(from, to) {
		*g.at(voxel) = 0
	}
	return to
}
