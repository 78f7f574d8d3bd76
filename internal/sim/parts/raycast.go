package parts

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// Roblox's limits on casts, in studs.
const (
	maxRayLength   = 15_000
	maxCastLength  = 1024
	maxCastSize    = 512
	maxCastRadius  = 256
	oldRegionParts = 20
)

func defineSpatialQueries(c *engine.Catalog) {
	ignoring := func(c engine.Call, n int) Filter { return Filter{Exclude: []*engine.Instance{c.OptInstance(n)}} }
	ignoringAll := func(c engine.Call, n int) Filter { return Filter{Exclude: instancesArg(c, n)} }
	only := func(c engine.Call, n int) Filter { return Filter{includes: [][]*engine.Instance{instancesArg(c, n)}} }
	c.Define("WorldRoot", engine.Model{Members: engine.Members{
		"Raycast":               member.Query(raycast),
		"Blockcast":             member.Query(blockcast),
		"Spherecast":            member.Query(spherecast),
		"Shapecast":             member.Query(shapecast),
		"GetPartsInPart":        member.Query(partsInPart),
		"GetPartBoundsInBox":    member.Query(func(c engine.Call) any { return partBoundsIn(c, boxArg(c)) }),
		"GetPartBoundsInRadius": member.Query(func(c engine.Call) any { return partBoundsIn(c, geometry.Sphere(VecArg(c, 1), c.Number(2))) }),

		"ArePartsTouchingOthers": member.Query(arePartsTouchingOthers),

		"FindPartOnRay":                    findPartOnRay(ignoring, 4),
		"FindPartOnRayWithIgnoreList":      findPartOnRay(ignoringAll, 4),
		"FindPartOnRayWithWhitelist":       findPartOnRay(only, 3),
		"FindPartsInRegion3":               findPartsInRegion(ignoring),
		"FindPartsInRegion3WithIgnoreList": findPartsInRegion(ignoringAll),
		"FindPartsInRegion3WithWhiteList":  findPartsInRegion(only),
		"IsRegion3Empty":                   member.Query(func(c engine.Call) any { return len(partsInRegion(c, ignoring(c, 2))) == 0 }),
		"IsRegion3EmptyWithIgnoreList":     member.Query(func(c engine.Call) any { return len(partsInRegion(c, ignoringAll(c, 2))) == 0 }),
	}})
	c.Define("BasePart", engine.Model{Members: engine.Members{"GetClosestPointOnSurface": member.Query(func(c engine.Call) any {
		shape := space.ShapeOf(c.Self)
		return shape.Closest(VecArg(c, 1)).Vector3()
	})}})
}

// Filter is which parts a query considers.
type Filter struct {
	Exclude []*engine.Instance
	// A part must be under something in each of these.
	includes               [][]*engine.Instance
	group                  string
	onlySolid, ignoreWater bool
	ignoreTerrain          bool
}

func filterOf(params *datatype.QueryFilter) Filter {
	instances := func(values []vm.Value) []*engine.Instance {
		list := make([]*engine.Instance, len(values))
		for n, v := range values {
			list[n] = engine.InstanceOf(v)
		}
		return list
	}
	f := Filter{Exclude: instances(params.Exclude), group: params.CollisionGroup, onlySolid: params.RespectCanCollide}
	if params.Include != nil {
		f.includes = append(f.includes, instances(params.Include))
	}
	if params.Type.Value == member.EnumItem("RaycastFilterType", "Include").Value {
		f.includes = append(f.includes, instances(params.Descendants))
	} else {
		f.Exclude = append(f.Exclude, instances(params.Descendants)...)
	}
	return f
}

func isUnderAny(i *engine.Instance, list []*engine.Instance) bool {
	for ; i != nil && len(list) > 0; i = i.Parent() {
		if slices.Contains(list, i) {
			return true
		}
	}
	return false
}

func (f Filter) In(s *space.Space) func(*space.Part) bool {
	return func(p *space.Part) bool {
		if !p.Queries || f.onlySolid && !p.Collides || p.IsTerrain() && (f.ignoreTerrain || f.ignoreWater && !p.Collides) {
			return false
		}
		return s.Groups.Collide(cmp.Or(f.group, space.DefaultGroup), p.Group) && !isUnderAny(p.Instance, f.Exclude) &&
			!slices.ContainsFunc(f.includes, func(list []*engine.Instance) bool { return !isUnderAny(p.Instance, list) })
	}
}

func raycastFilterArg(c engine.Call, n int) Filter {
	if c.Arg(n).IsNil() {
		return Filter{}
	}
	params := member.DataArg[*datatype.RaycastParams](c, n, "RaycastParams")
	f := filterOf(&params.QueryFilter)
	f.ignoreWater = params.IgnoreWater
	return f
}

// cast returns a RaycastResult, or nil.
func cast(c engine.Call, shape geometry.Shape, move geometry.Vec, wanted func(*space.Part) bool) any {
	hit, found := space.Of(c.Self).Cast(&shape, move, wanted)
	if !found {
		return nil
	}
	shape.Centre = shape.Centre.Add(move.Scale(hit.Time))
	if shape.Half != (geometry.Vec{}) {
		shape.Centre = geometry.Contact(&shape, &hit.Part.Shape)
	}
	return &datatype.RaycastResult{
		Instance: hit.Part.Instance.Value(), Position: shape.Centre.Vector3(), Normal: hit.Normal.Vector3(),
		Material: hit.Part.Material(), Distance: float32(move.Length() * hit.Time),
	}
}

func shortened(ray geometry.Vec) geometry.Vec {
	if ray.Length() > maxRayLength {
		return ray.Unit().Scale(maxRayLength)
	}
	return ray
}

func raycast(c engine.Call) any {
	return cast(c, geometry.Point(VecArg(c, 1)), shortened(VecArg(c, 2)), raycastFilterArg(c, 3).In(space.Of(c.Self)))
}

func boxArg(c engine.Call) geometry.Shape {
	return geometry.NewShape(geometry.Block, member.DataArg[value.CFrame](c, 1, "CFrame"), member.DataArg[value.Vector3](c, 2, "Vector3"))
}

// castShape takes the direction from argument n, and the parameters from the next.
func castShape(c engine.Call, shape geometry.Shape, n int, except *engine.Instance) any {
	move := VecArg(c, n)
	wanted := raycastFilterArg(c, n+1).In(space.Of(c.Self))
	if !(move.Length() <= maxCastLength) {
		c.World.Fail("Attempt to shapecast with distance %g. The maximum distance is %d.", move.Length(), maxCastLength)
	}
	return cast(c, shape, move, func(p *space.Part) bool { return p.Instance != except && wanted(p) })
}

func blockcast(c engine.Call) any {
	box := boxArg(c)
	if size := 2 * max(box.Half.X, box.Half.Y, box.Half.Z); !(size <= maxCastSize) {
		c.World.Fail("Attempt to blockcast with size %g. The maximum size is %d.", size, maxCastSize)
	}
	return castShape(c, box, 3, nil)
}

func spherecast(c engine.Call) any {
	radius := c.Number(2)
	if !(radius >= 0 && radius <= maxCastRadius) {
		c.World.Fail("Attempt to spherecast with radius %g. The radius must be from 0 to %d.", radius, maxCastRadius)
	}
	return castShape(c, geometry.Sphere(VecArg(c, 1), radius), 3, nil)
}

func shapecast(c engine.Call) any {
	part := member.ClassArg(c, 1, "BasePart")
	if part.IsA("Terrain") {
		c.World.Fail("Attempt to shapecast with Terrain")
	}
	return castShape(c, space.ShapeOf(part), 2, part)
}

// overlapping answers a query whose OverlapParams are argument n.
func overlapping(c engine.Call, n int, find func(s *space.Space, depth float64, wanted func(*space.Part) bool) []*space.Part) any {
	s := space.Of(c.Self)
	f := Filter{}
	limit := 0
	depth := 0.0
	if !c.Arg(n).IsNil() {
		params := member.DataArg[*datatype.OverlapParams](c, n, "OverlapParams")
		f = filterOf(&params.QueryFilter)
		limit = int(params.MaxParts)
		depth = float64(params.Tolerance)
	}
	f.ignoreTerrain = true
	return partList(c.World, firstParts(find(s, depth, f.In(s)), limit))
}

func firstParts(parts []*space.Part, limit int) []*space.Part {
	if limit > 0 && limit < len(parts) {
		return parts[:limit]
	}
	return parts
}

func partsInPart(c engine.Call) any {
	part := member.ClassArg(c, 1, "BasePart")
	shape := space.ShapeOf(part)
	return overlapping(c, 2, func(s *space.Space, depth float64, wanted func(*space.Part) bool) []*space.Part {
		return s.Overlapping(&shape, max(depth, space.Adjacent), func(p *space.Part) bool { return p.Instance != part && wanted(p) })
	})
}

func boxesMeeting(s *space.Space, shape geometry.Shape, depth float64, wanted func(*space.Part) bool) []*space.Part {
	if !shape.Finite() {
		return nil
	}
	return s.Within(shape.Bounds(), func(p *space.Part) bool {
		box := p.Shape.Box()
		return geometry.Overlap(&shape, &box, depth) && wanted(p)
	})
}

func partBoundsIn(c engine.Call, shape geometry.Shape) any {
	return overlapping(c, 3, func(s *space.Space, depth float64, wanted func(*space.Part) bool) []*space.Part {
		return boxesMeeting(s, shape, depth, wanted)
	})
}

func arePartsTouchingOthers(c engine.Call) any {
	parts := partsArg(c, 1)
	depth := c.OptNumber(2, space.Adjacent)
	return slices.ContainsFunc(parts, func(part *engine.Instance) bool {
		shape := space.ShapeOf(part)
		return len(space.Of(c.Self).Overlapping(&shape, depth, func(p *space.Part) bool { return !slices.Contains(parts, p.Instance) })) > 0
	})
}

func findPartOnRay(filterArg func(engine.Call, int) Filter, waterArg int) engine.Behaviour {
	return member.Method(func(c engine.Call) vm.Result {
		ray := member.DataArg[value.Ray](c, 1, "Ray")
		f := filterArg(c, 2)
		f.ignoreWater = c.Arg(waterArg).Truthy()
		found := cast(c, geometry.Point(geometry.VecOf(ray.Origin)), shortened(geometry.VecOf(ray.Direction)), f.In(space.Of(c.Self)))
		if hit, ok := found.(*datatype.RaycastResult); ok {
			return c.Return(member.LuauValues(c.World, hit.Instance, hit.Position, hit.Normal, hit.Material)...)
		}
		return c.Return(member.LuauValues(c.World, nil, ray.Origin.Add(ray.Direction), value.Vector3{}, member.EnumItem("Material", "Air"))...)
	})
}

func regionArg(c engine.Call) geometry.Shape {
	region := member.DataArg[value.Region3](c, 1, "Region3")
	return geometry.NewShape(geometry.Block, region.CFrame(), region.Size())
}

func partsInRegion(c engine.Call, f Filter) []*space.Part {
	f.ignoreTerrain = true
	return boxesMeeting(space.Of(c.Self), regionArg(c), 0, f.In(space.Of(c.Self)))
}

func findPartsInRegion(filterArg func(engine.Call, int) Filter) engine.Behaviour {
	return member.Query(func(c engine.Call) any {
		return partList(c.World, firstParts(partsInRegion(c, filterArg(c, 2)), member.IntOr(c, 3, oldRegionParts)))
	})
}
