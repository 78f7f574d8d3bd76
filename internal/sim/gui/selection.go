package gui

import (
	"cmp"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// The selection is the GUI object that a gamepad's buttons act on.

func defineSelection(c *engine.Catalog) {
	c.Define("GuiService", engine.Model{Members: engine.Members{
		"SelectedObject": {Get: member.StoredOr("SelectedObject", nil).Get, Set: func(service *engine.Instance, v any) {
			object, _ := v.(*engine.Instance)
			Select(service.Side(), object)
		}},
		"Select": member.Action(func(c engine.Call) { SelectFirst(c.Instance(1)) }),
	}})
	c.Define("GuiBase2d", engine.Model{Members: engine.Members{"SelectionChanged": member.Modelled}})
	c.Define("GuiObject", engine.Model{Members: engine.Members{}.With(member.Modelled, "SelectionGained", "SelectionLost")})
}

func selectedObject(side *engine.Side) *engine.Instance {
	return engine.Get[*engine.Instance](side.Service("GuiService"), "SelectedObject")
}

// Selected returns the selected object if it is on the screen, and otherwise nil.
func Selected(client *engine.Side) *engine.Instance {
	selected := selectedObject(client)
	if selected == nil || !slices.ContainsFunc(VisibleGUI(client), func(box layout.Box) bool { return box.Instance == selected }) {
		return nil
	}
	return selected
}

// Select selects an object, or with nil none.
func Select(side *engine.Side, selected *engine.Instance) {
	old := selectedObject(side)
	if selected == old {
		return
	}
	side.Service("GuiService").Set("SelectedObject", selected)
	if old != nil {
		old.Fire("SelectionLost")
	}
	if selected != nil {
		selected.Fire("SelectionGained")
	}
	var told []*engine.Instance
	for _, from := range []*engine.Instance{old, selected} {
		for i := from; i != nil; i = i.Parent() {
			if i.IsA("GuiBase2d") && !slices.Contains(told, i) {
				told = append(told, i)
			}
		}
	}
	for _, i := range told {
		member.Emit(i, "SelectionChanged", i == selected, old, selected)
	}
}

// selectable returns the boxes of the selectable objects on the screen that are under an instance.
func selectable(under *engine.Instance) []layout.Box {
	return slices.DeleteFunc(VisibleGUI(under.Side()), func(box layout.Box) bool {
		return box.Instance.Get("Selectable") != true || !box.Instance.IsDescendantOf(under)
	})
}

// SelectFirst selects the object under an instance that has the lowest SelectionOrder, and of those the top left one.
func SelectFirst(under *engine.Instance) {
	boxes := selectable(under)
	if len(boxes) == 0 {
		return
	}
	first := slices.MinFunc(boxes, func(a, b layout.Box) int {
		return cmp.Or(
			cmp.Compare(member.NumberOf(a.Instance, "SelectionOrder"), member.NumberOf(b.Instance, "SelectionOrder")),
			cmp.Compare(a.Rect.Min.Y, b.Rect.Min.Y),
			cmp.Compare(a.Rect.Min.X, b.Rect.Min.X),
		)
	})
	Select(under.Side(), first.Instance)
}

var selectionDirections = map[string]value.Vector2{"Up": {Y: -1}, "Down": {Y: 1}, "Left": {X: -1}, "Right": {X: 1}}

// NextSelection returns what the selection moves to from an object in a direction, such as "Up", or nil.
func NextSelection(from *engine.Instance, direction string) *engine.Instance {
	if next := engine.Get[*engine.Instance](from, "NextSelection"+direction); next != nil {
		if next.Get("Selectable") != true {
			return nil
		}
		return next
	}
	for group := from.Parent(); group != nil; group = group.Parent() {
		isGroup := group.IsA("GuiBase2d") && group.Get("SelectionGroup") == true
		if !isGroup && !group.IsA("PlayerGui") {
			continue
		}
		next := nearestTowards(from, selectionDirections[direction], selectable(group))
		if next != nil || !isGroup || member.ItemName(group, "SelectionBehavior"+direction) == "Stop" {
			return next
		}
	}
	return nil
}

// nearestTowards prefers an object that is straight ahead to a nearer one at the side.
func nearestTowards(from *engine.Instance, direction value.Vector2, among []layout.Box) (nearest *engine.Instance) {
	middle := func(r value.Rect) value.Vector2 { return r.Min.Lerp(r.Max, 0.5) }
	start := middle(layout.Of(from).Rect)
	least := float32(math.MaxFloat32)
	for _, box := range among {
		offset := middle(box.Rect).Sub(start)
		ahead, aside := offset.Dot(direction), offset.Cross(direction)
		distance := ahead + float32(2*max(aside, -aside))
		if ahead > 0 && distance < least && !from.IsDescendantOf(box.Instance) {
			nearest, least = box.Instance, distance
		}
	}
	return nearest
}
