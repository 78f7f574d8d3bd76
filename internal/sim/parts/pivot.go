package parts

import (
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func definePivots(c *engine.Catalog) {
	c.Define("PVInstance", engine.Model{Members: engine.Members{
		"GetPivot": member.Query(func(c engine.Call) any { return PivotOf(c.Self) }),
		"PivotTo":  member.Action(func(c engine.Call) { PivotTo(c.Self, member.DataArg[value.CFrame](c, 1, "CFrame")) }),
	}})
	c.Define("BasePart", engine.Model{Members: engine.Members{
		"ExtentsCFrame": member.Computed(func(i *engine.Instance) any { return CFrameOf(i) }),
		"ExtentsSize":   member.Computed(func(i *engine.Instance) any { return SizeOf(i) }),
	}})
	extentsSize := member.Query(func(c engine.Call) any {
		_, size := boundingBox(c.Self, PivotOf(c.Self))
		return size
	})
	c.Define("Model", engine.Model{Members: engine.Members{
		"PrimaryPart":    {Get: getPrimaryPart, Set: setPrimaryPart},
		"WorldPivot":     member.Computed(func(i *engine.Instance) any { return worldPivot(i) }),
		"GetExtentsSize": extentsSize,
		"GetModelCFrame": member.Query(func(c engine.Call) any {
			centre, _ := boundingBox(c.Self, PivotOf(c.Self))
			return centre
		}),
		"GetModelSize": extentsSize,
		"GetBoundingBox": member.Method(func(c engine.Call) vm.Result {
			centre, size := boundingBox(c.Self, PivotOf(c.Self))
			return c.Return(member.LuauValues(c.World, centre, size)...)
		}),
		"GetPrimaryPartCFrame": member.Query(func(c engine.Call) any { return CFrameOf(neededPrimaryPart(c, "GetPrimaryPartCFrame")) }),
		"SetPrimaryPartCFrame": member.Action(func(c engine.Call) {
			offset := engine.Get[value.CFrame](neededPrimaryPart(c, "SetPrimaryPartCFrame"), "PivotOffset")
			PivotTo(c.Self, member.DataArg[value.CFrame](c, 1, "CFrame").Mul(offset))
		}),
		"TranslateBy": member.Action(func(c engine.Call) { translate(c.Self, VecArg(c, 1)) }),
		"MoveTo":      member.Limited(member.Action(moveModelTo), "it keeps its rotation"),
		"GetScale":    member.Query(func(c engine.Call) any { return c.Self.Get("Scale") }),
		"ScaleTo":     member.Limited(member.Action(scaleTo), "parts, joints, attachments and hip height"),
	}})
	c.Define("WorldRoot", engine.Model{Members: engine.Members{"BulkMoveTo": member.Action(bulkMoveTo)}})
}

func primaryPart(model *engine.Instance) *engine.Instance {
	if part := engine.Get[*engine.Instance](model, "PrimaryPart"); part != nil && part.IsDescendantOf(model) {
		return part
	}
	return nil
}

func neededPrimaryPart(c engine.Call, method string) *engine.Instance {
	part := primaryPart(c.Self)
	if part == nil {
		c.World.Fail("Model:%s() failed because no PrimaryPart has been set, or the PrimaryPart no longer exists. Please set Model.PrimaryPart before using this.", method)
	}
	return part
}

func PivotOf(i *engine.Instance) value.CFrame {
	switch {
	case i.IsA("BasePart"):
		return CFrameOf(i).Mul(engine.Get[value.CFrame](i, "PivotOffset"))
	case !i.IsA("Model"): // a camera
		return CFrameOf(i)
	}
	if part := primaryPart(i); part != nil {
		return PivotOf(part)
	}
	return worldPivot(i)
}

func worldPivot(model *engine.Instance) value.CFrame {
	if pivot, set := model.Get("WorldPivot").(value.CFrame); set {
		return pivot
	}
	centre, _ := boundingBox(model, value.IdentityCFrame)
	return centre
}

// boundingBox returns the least box, turned as a frame is, that holds the parts of a model.
func boundingBox(model *engine.Instance, frame value.CFrame) (centre value.CFrame, size value.Vector3) {
	var box geometry.Bounds
	for n, part := range In(model) {
		shape := geometry.NewShape(geometry.Block, frame.ToObjectSpace(CFrameOf(part)), SizeOf(part))
		if n == 0 {
			box = shape.Bounds()
		}
		box = box.Union(shape.Bounds())
	}
	return frame.Mul(value.CFrameAt(box.Centre().Vector3())), box.Size().Vector3()
}

// pivotCache is the state of what a pivot has moved. Its offset is used again
// while neither has moved otherwise, so that rounding does not pile up.
type pivotCache struct{ pivot, offset, at value.CFrame }

func carriedBy(from, to value.CFrame, i *engine.Instance, at value.CFrame) value.CFrame {
	state := engine.StateOf[pivotCache](i)
	if state.pivot != from || state.at != at {
		state.offset = from.ToObjectSpace(at)
	}
	state.pivot = to
	state.at = to.Mul(state.offset)
	return state.at
}

func PivotTo(i *engine.Instance, to value.CFrame) {
	lead := i
	if i.IsA("Model") {
		lead = primaryPart(i)
	} else if !i.IsA("BasePart") {
		i.Assign("CFrame", to)
		return
	}
	from := PivotOf(i)
	parts := In(i)
	for _, each := range append(i.Descendants(), i) {
		if each == i && lead == nil {
			each.Store("WorldPivot", to)
		} else if each.IsA("Model") && each.Get("WorldPivot") != nil {
			each.Store("WorldPivot", carriedBy(from, to, each, worldPivot(each)))
		}
	}
	var moved []*engine.Instance
	for _, part := range parts {
		before := CFrameOf(part)
		at := carriedBy(from, to, part, CFrameOf(part))
		if part == lead {
			at = to.Mul(engine.Get[value.CFrame](part, "PivotOffset").Inverse())
		}
		space.PartOf(part).Put(at)
		if at != before && part.Watched() {
			moved = append(moved, part)
		}
	}
	bringJoinedParts(i, parts)
	for _, part := range moved {
		part.Changed("CFrame")
	}
}

// bringJoinedParts moves what is welded to the parts of a model from outside it.
func bringJoinedParts(model *engine.Instance, parts []*engine.Instance) {
	inside := func(p *space.Part) bool { return p.Instance == model || p.Instance.IsDescendantOf(model) }
	for _, part := range parts {
		p := space.PartOf(part)
		for _, joint := range p.Joints() {
			if other := joint.Other(p); other != nil && !inside(other) {
				p.Follow(inside)
			}
		}
	}
}

func translate(model *engine.Instance, by geometry.Vec) {
	PivotTo(model, PivotOf(model).Translate(by.Vector3()))
}

// moveModelTo moves a model, and then up until nothing is in its way.
func moveModelTo(c engine.Call) {
	model := c.Self
	from := geometry.VecOf(PivotOf(model).Position)
	if part := primaryPart(model); part != nil {
		from = CentreOf(part)
	}
	by := VecArg(c, 1).Sub(from)
	if root := space.RootOf(model); root != nil {
		centre, size := boundingBox(model, value.IdentityCFrame)
		box := geometry.Around(geometry.VecOf(centre.Position).Add(by), geometry.VecOf(size).Scale(0.5))
		by.Y += space.Of(root).Clearance(box, func(p *space.Part) bool { return p.Collides && !p.Instance.IsDescendantOf(model) })
	}
	translate(model, by)
}

func scaleTo(c engine.Call) {
	scale := float32(c.Number(1))
	if !(scale > 0) || math.IsInf(float64(scale), 0) {
		c.World.Fail("Model:ScaleTo() requires a positive scale factor")
	}
	pivot := PivotOf(c.Self)
	factor := scale / engine.Get[float32](c.Self, "Scale")
	about := func(centre value.Vector3, at value.CFrame) value.CFrame {
		return value.CFrame{Position: centre.Add(at.Position.Sub(centre).Scale(factor)), Rotation: at.Rotation}
	}
	stretch := func(i *engine.Instance, properties ...string) {
		for _, name := range properties {
			i.Set(name, about(value.Vector3{}, engine.Get[value.CFrame](i, name)))
		}
	}
	// A joint pulls on its parts as it changes, so they are put in place afterwards.
	parts := In(c.Self)
	places := make([]value.CFrame, len(parts))
	for n, part := range parts {
		places[n] = about(pivot.Position, CFrameOf(part))
	}
	c.Self.Store("Scale", scale)
	for _, each := range c.Self.Descendants() {
		switch {
		case each.IsA("BasePart"):
			setPartSize(each, SizeOf(each).Scale(factor))
			stretch(each, "PivotOffset")
		case each.IsA("JointInstance"):
			stretch(each, "C0", "C1")
		case each.IsA("Attachment"):
			stretch(each, "CFrame")
		case each.IsA("Humanoid"):
			each.Set("HipHeight", engine.Get[float32](each, "HipHeight")*factor)
		case each.IsA("Model"):
			each.Store("Scale", engine.Get[float32](each, "Scale")*factor)
			each.Store("WorldPivot", about(pivot.Position, worldPivot(each)))
		}
	}
	for n, part := range parts {
		space.PartOf(part).Put(places[n])
	}
	for n, part := range parts {
		space.PartOf(part).MoveAlone(places[n])
	}
}

func bulkMoveTo(c engine.Call) {
	parts := partsArg(c, 1)
	places := member.TableArg(c, 2, "Array")
	allEvents := member.ItemArg(c, 3, "BulkMoveMode", "FireAllEvents") == "FireAllEvents"
	if len(parts) != places.Len() {
		c.World.Fail("partList and cframeList must have the same length")
	}
	for n, part := range parts {
		to, ok := c.World.Types.Coerce(places.GetInt(n+1), api.Type{Kind: api.DataType, Name: "CFrame"})
		if !ok {
			c.World.Fail("cframeList must only contain CFrames")
		}
		if allEvents {
			moveWithAssembly(part, to.(value.CFrame))
		} else {
			space.PartOf(part).Move(to.(value.CFrame))
			part.Changed("CFrame")
		}
	}
}

func instancesArg(c engine.Call, n int) []*engine.Instance {
	var instances []*engine.Instance
	for at, list := 1, member.TableArg(c, n, "Objects"); at <= list.Len(); at++ {
		if i := engine.InstanceOf(list.GetInt(at)); i != nil {
			instances = append(instances, i)
		} else if !list.GetInt(at).IsNil() {
			c.FailArgument(n, "Unable to cast value to Object")
		}
	}
	return instances
}

func partsArg(c engine.Call, n int) []*engine.Instance {
	parts := instancesArg(c, n)
	if slices.ContainsFunc(parts, func(i *engine.Instance) bool { return !i.IsA("BasePart") }) {
		c.World.Fail("partList must only contain BaseParts")
	}
	return parts
}
