package service

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func init() { register(defineSpatialQueries) }

// Roblox's limits on casts, in studs.
const (
	maxRayLength   = 15_000
	maxCastLength  = 1024
	maxCastSize    = 512
	maxCastRadius  = 256
	oldRegionParts = 20
)

func defineSpatialQueries(c *catalog) {
	ignoring := func(c call, n int) partFilter { return partFilter{exclude: optionalList(c.OptInstance(n))} }
	ignoringAll := func(c call, n int) partFilter { return partFilter{exclude: instancesArg(c, n)} }
	only := func(c call, n int) partFilter { return partFilter{includes: [][]*instance{instancesArg(c, n)}} }
	c.Define("WorldRoot", model{Members: members{
		"Raycast":               query(raycast),
		"Blockcast":             query(blockcast),
		"Spherecast":            query(spherecast),
		"Shapecast":             query(shapecast),
		"GetPartsInPart":        query(partsInPart),
		"GetPartBoundsInBox":    query(func(c call) any { return partBoundsIn(c, boxArg(c)) }),
		"GetPartBoundsInRadius": query(func(c call) any { return partBoundsIn(c, geometry.Sphere(vecArg(c, 1), c.Number(2))) }),

		"ArePartsTouchingOthers": query(arePartsTouchingOthers),

		"FindPartOnRay":                    findPartOnRay(ignoring, 4),
		"FindPartOnRayWithIgnoreList":      findPartOnRay(ignoringAll, 4),
		"FindPartOnRayWithWhitelist":       findPartOnRay(only, 3),
		"FindPartsInRegion3":               findPartsInRegion(ignoring),
		"FindPartsInRegion3WithIgnoreList": findPartsInRegion(ignoringAll),
		"FindPartsInRegion3WithWhiteList":  findPartsInRegion(only),
		"IsRegion3Empty":                   query(func(c call) any { return len(partsInRegion(c, ignoring(c, 2))) == 0 }),
		"IsRegion3EmptyWithIgnoreList":     query(func(c call) any { return len(partsInRegion(c, ignoringAll(c, 2))) == 0 }),
	}})
	c.Define("BasePart", model{Members: members{"GetClosestPointOnSurface": query(func(c call) any {
		shape := space.ShapeOf(c.Self)
		return shape.Closest(vecArg(c, 1)).Vector3()
	})}})
}

func optionalList(i *instance) []*instance {
	if i == nil {
		return nil
	}
	return []*instance{i}
}

// partFilter is which parts a query considers.
type partFilter struct {
	exclude []*instance
	// A part must be under something in each of these.
	includes               [][]*instance
	group                  string
	onlySolid, ignoreWater bool
	ignoreTerrain          bool
}

func filterOf(params *datatype.QueryFilter) partFilter {
	instances := func(values []vm.Value) []*instance {
		list := make([]*instance, len(values))
		for n, v := range values {
			list[n] = engine.InstanceOf(v)
		}
		return list
	}
	f := partFilter{exclude: instances(params.Exclude), group: params.CollisionGroup, onlySolid: params.RespectCanCollide}
	if params.Include != nil {
		f.includes = append(f.includes, instances(params.Include))
	}
	if params.Type.Value == enumItem("RaycastFilterType", "Include").Value {
		f.includes = append(f.includes, instances(params.Descendants))
	} else {
		f.exclude = append(f.exclude, instances(params.Descendants)...)
	}
	return f
}

func isUnderAny(i *instance, list []*instance) bool {
	for ; i != nil && len(list) > 0; i = i.Parent() {
		if slices.Contains(list, i) {
			return true
		}
	}
	return false
}

func (f partFilter) in(s *space.Space) func(*space.Part) bool {
	return func(p *space.Part) bool {
		if !p.Queries || f.onlySolid && !p.Collides || p.IsTerrain() && (f.ignoreTerrain || f.ignoreWater && !p.Collides) {
			return false
		}
		return s.Groups.Collide(cmp.Or(f.group, space.DefaultGroup), p.Group) && !isUnderAny(p.Instance, f.exclude) &&
			!slices.ContainsFunc(f.includes, func(list []*instance) bool { return !isUnderAny(p.Instance, list) })
	}
}

func raycastFilterArg(c call, n int) partFilter {
	if c.Arg(n).IsNil() {
		return partFilter{}
	}
	params := dataArg[*datatype.RaycastParams](c, n, "RaycastParams")
	f := filterOf(&params.QueryFilter)
	f.ignoreWater = params.IgnoreWater
	return f
}

// cast returns a RaycastResult, or nil.
func cast(c call, shape geometry.Shape, move geometry.Vec, wanted func(*space.Part) bool) any {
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

func raycast(c call) any {
	return cast(c, geometry.Point(vecArg(c, 1)), shortened(vecArg(c, 2)), raycastFilterArg(c, 3).in(space.Of(c.Self)))
}

func boxArg(c call) geometry.Shape {
	return geometry.NewShape(geometry.Block, dataArg[value.CFrame](c, 1, "CFrame"), dataArg[value.Vector3](c, 2, "Vector3"))
}

// castShape takes the direction from argument n, and the parameters from the next.
func castShape(c call, shape geometry.Shape, n int, except *instance) any {
	move, wanted := vecArg(c, n), raycastFilterArg(c, n+1).in(space.Of(c.Self))
	if !(move.Length() <= maxCastLength) {
		c.World.Fail("Attempt to shapecast with distance %g. The maximum distance is %d.", move.Length(), maxCastLength)
	}
	return cast(c, shape, move, func(p *space.Part) bool { return p.Instance != except && wanted(p) })
}

func blockcast(c call) any {
	box := boxArg(c)
	if size := 2 * max(box.Half.X, box.Half.Y, box.Half.Z); !(size <= maxCastSize) {
		c.World.Fail("Attempt to blockcast with size %g. The maximum size is %d.", size, maxCastSize)
	}
	return castShape(c, box, 3, nil)
}

func spherecast(c call) any {
	radius := c.Number(2)
	if !(radius >= 0 && radius <= maxCastRadius) {
		c.World.Fail("Attempt to spherecast with radius %g. The radius must be from 0 to %d.", radius, maxCastRadius)
	}
	return castShape(c, geometry.Sphere(vecArg(c, 1), radius), 3, nil)
}

func shapecast(c call) any {
	part := classArg(c, 1, "BasePart")
	if part.IsA("Terrain") {
		c.World.Fail("Attempt to shapecast with Terrain")
	}
	return castShape(c, space.ShapeOf(part), 2, part)
}

// overlapping answers a query whose OverlapParams are argument n.
func overlapping(c call, n int, find func(s *space.Space, depth float64, wanted func(*space.Part) bool) []*space.Part) any {
	s, f, limit, depth := space.Of(c.Self), partFilter{}, 0, 0.0
	if !c.Arg(n).IsNil() {
		params := dataArg[*datatype.OverlapParams](c, n, "OverlapParams")
		f, limit, depth = filterOf(&params.QueryFilter), int(params.MaxParts), float64(params.Tolerance)
	}
	f.ignoreTerrain = true
	return partList(c.World, firstParts(find(s, depth, f.in(s)), limit))
}

func firstParts(parts []*space.Part, limit int) []*space.Part {
	if limit > 0 && limit < len(parts) {
		return parts[:limit]
	}
	return parts
}

func partsInPart(c call) any {
	part := classArg(c, 1, "BasePart")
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

func partBoundsIn(c call, shape geometry.Shape) any {
	return overlapping(c, 3, func(s *space.Space, depth float64, wanted func(*space.Part) bool) []*space.Part {
		return boxesMeeting(s, shape, depth, wanted)
	})
}

func arePartsTouchingOthers(c call) any {
	parts, depth := partsArg(c, 1), c.OptNumber(2, space.Adjacent)
	return slices.ContainsFunc(parts, func(part *instance) bool {
		shape := space.ShapeOf(part)
		return len(space.Of(c.Self).Overlapping(&shape, depth, func(p *space.Part) bool { return !slices.Contains(parts, p.Instance) })) > 0
	})
}

func findPartOnRay(filterArg func(call, int) partFilter, waterArg int) behaviour {
	return method(func(c call) vm.Result {
		ray, f := dataArg[value.Ray](c, 1, "Ray"), filterArg(c, 2)
		f.ignoreWater = c.Arg(waterArg).Truthy()
		found := cast(c, geometry.Point(geometry.VecOf(ray.Origin)), shortened(geometry.VecOf(ray.Direction)), f.in(space.Of(c.Self)))
		if hit, ok := found.(*datatype.RaycastResult); ok {
			return c.Return(luauValues(c.World, hit.Instance, hit.Position, hit.Normal, hit.Material)...)
		}
		return c.Return(luauValues(c.World, nil, ray.Origin.Add(ray.Direction), value.Vector3{}, enumItem("Material", "Air"))...)
	})
}

func regionArg(c call) geometry.Shape {
	region := dataArg[value.Region3](c, 1, "Region3")
	return geometry.NewShape(geometry.Block, region.CFrame(), region.Size())
}

func partsInRegion(c call, f partFilter) []*space.Part {
	f.ignoreTerrain = true
	return boxesMeeting(space.Of(c.Self), regionArg(c), 0, f.in(space.Of(c.Self)))
}

func findPartsInRegion(filterArg func(call, int) partFilter) behaviour {
	return query(func(c call) any {
		return partList(c.World, firstParts(partsInRegion(c, filterArg(c, 2)), intOr(c, 3, oldRegionParts)))
	})
}
