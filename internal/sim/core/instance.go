package core

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineInstance(c *engine.Catalog) {
	c.Define("Object", engine.Model{Members: engine.Members{
		"ClassName":                member.Computed(func(i *engine.Instance) any { return i.ClassName() }),
		"IsA":                      member.Query(func(c engine.Call) any { return c.Self.IsA(c.Text(1)) }),
		"Changed":                  member.Modelled,
		"GetPropertyChangedSignal": member.Query(propertySignal),
	}})
	c.Define("Instance", engine.Model{Members: engine.Members{
		"Name": {
			Get: func(i *engine.Instance) any { return i.Name() },
			Set: func(i *engine.Instance, v any) { i.SetName(cutName(v.(string))) },
		},
		"Parent": {
			Get: func(i *engine.Instance) any { return i.Parent() },
			Set: func(i *engine.Instance, v any) {
				parent, _ := v.(*engine.Instance)
				i.SetParent(parent)
			},
		},

		"FindFirstChild":            member.Query(findFirstChild),
		"FindFirstChildOfClass":     member.Query(func(c engine.Call) any { return c.Self.Find(false, member.OfClass(c.Text(1))) }),
		"FindFirstChildWhichIsA":    member.Query(func(c engine.Call) any { return c.Self.Find(c.Arg(2).Truthy(), member.WhichIsA(c.Text(1))) }),
		"FindFirstAncestor":         member.Query(func(c engine.Call) any { return member.Ancestor(c.Self, member.Named(c.Text(1))) }),
		"FindFirstAncestorOfClass":  member.Query(func(c engine.Call) any { return member.Ancestor(c.Self, member.OfClass(c.Text(1))) }),
		"FindFirstAncestorWhichIsA": member.Query(func(c engine.Call) any { return member.Ancestor(c.Self, member.WhichIsA(c.Text(1))) }),
		"FindFirstDescendant":       member.Action(func(c engine.Call) { c.World.Fail("FindFirstDescendant is not enabled") }),
		"GetActor":                  member.Query(func(c engine.Call) any { return c.Self.Actor() }),
		"GetChildren":               member.Query(func(c engine.Call) any { return c.World.List(c.Self.Children()) }),
		"GetDescendants":            member.Query(func(c engine.Call) any { return c.World.List(c.Self.Descendants()) }),
		"GetFullName":               member.Query(func(c engine.Call) any { return c.Self.FullName() }),
		"IsAncestorOf":              member.Query(isAncestorOf),
		"IsDescendantOf":            member.Query(func(c engine.Call) any { return c.Self.IsDescendantOf(c.OptInstance(1)) }),
		"WaitForChild":              member.Method(waitForChild),

		"Clone":            member.Query(clone),
		"Destroy":          member.Action(func(c engine.Call) { c.Self.Destroy() }),
		"Remove":           member.Action(func(c engine.Call) { remove(c.Self) }),
		"ClearAllChildren": member.Action(clearAllChildren),

		"IsPropertyModified":     member.Limited(member.Query(func(c engine.Call) any { return c.Self.IsPropertyModified(c.Thread, c.Text(1)) }), "unsupported where the default is unknown or computed"),
		"ResetPropertyToDefault": member.Limited(member.Action(resetProperty), "unsupported where the default is unknown or computed, as for a part's Position"),
	}.With(member.Modelled, "AncestryChanged", "ChildAdded", "ChildRemoved", "DescendantAdded", "DescendantRemoving", "Destroying")})
}

// cutName keeps as much of a name as Roblox does.
func cutName(name string) string {
	const maxCharacters = 100
	count := 0
	for at := range name {
		count++
		if count > maxCharacters {
			return name[:at]
		}
	}
	return name
}

func propertySignal(c engine.Call) any {
	signal := c.Self.PropertySignal(c.Text(1))
	if signal == nil {
		c.World.Fail("%s is not a valid property name.", c.Text(1))
	}
	return signal.Value()
}

func resetProperty(c engine.Call) { c.Self.ResetProperty(c.Thread, c.Text(1)) }

func findFirstChild(c engine.Call) any {
	if c.Arg(2).Truthy() {
		return c.Self.Find(true, member.Named(c.Text(1)))
	}
	return c.Self.Child(c.Text(1))
}

func isAncestorOf(c engine.Call) any {
	other := c.OptInstance(1)
	return other != nil && other.IsDescendantOf(c.Self)
}

func waitForChild(c engine.Call) vm.Result {
	if c.Arg(2).IsNil() {
		return c.Self.WaitForChild(c.Thread, c.Text(1), nil)
	}
	if !(c.Number(2) > 0) {
		c.World.Fail("WaitForChild called with an invalid timeout, must be greater than 0")
	}
	return c.Self.WaitForChild(c.Thread, c.Text(1), new(engine.TicksOf(c.Number(2))))
}

func clone(c engine.Call) any {
	if c.Self.Class().Service || c.Self == c.Self.Side().Game {
		c.World.Fail("%s cannot be cloned", c.Self.Name())
	}
	return c.Self.Clone()
}

func remove(i *engine.Instance) {
	i.SetParent(nil)
	for _, child := range slices.Clone(i.Children()) {
		remove(child)
	}
}

// clearAllChildren leaves what cannot be removed, such as Terrain.
func clearAllChildren(c engine.Call) {
	for _, child := range slices.Clone(c.Self.Children()) {
		if child.Parent() == c.Self && !child.Locked() {
			child.Destroy()
		}
	}
}
