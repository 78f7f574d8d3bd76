package layout

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// node is a GuiBase2d that is being laid out. Until computeBoxes its lengths are
// local: those of its parent's inside, with no UIScale of an ancestor applied.
type node struct {
	Box
	visible  bool
	children []*node
	// groups has one for the node's own children, and one for each Folder's.
	groups                       []*group
	padding, aspect, limit, flex *engine.Instance
	uiScale                      float64 // its own UIScale

	position, size vec // size is before zoom
	// pinned means that a UITableLayout has placed it, as a cell of its parent.
	pinned bool
}

func (t *tree) newNode(i *engine.Instance) *node {
	n := &node{Box: Box{Instance: i}, uiScale: 1, visible: i.IsA("GuiObject") && i.Get("Visible") == true}
	t.boxes[i] = n
	t.addChildren(n, i)
	return n
}

func (t *tree) addChildren(n *node, holder *engine.Instance) {
	g := &group{}
	n.groups = append(n.groups, g)
	children := holder.Children()
	if t.folds {
		g.fold, children = foldChildren(holder)
	}
	for _, child := range children {
		switch {
		case child.IsA("GuiObject"):
			member := t.newNode(child)
			n.children = append(n.children, member)
			g.members = append(g.members, member)
		case child.IsA("Folder"):
			t.addChildren(n, child)
		case child.IsA("UIGridStyleLayout") && g.layout == nil:
			g.layout, t.arrangements[child] = child, g
		case holder == n.Instance:
			n.addModifier(child)
		}
	}
}

func (n *node) addModifier(by *engine.Instance) {
	switch by.ClassName() {
	case "UIPadding":
		n.padding = cmp.Or(n.padding, by)
	case "UIAspectRatioConstraint":
		n.aspect = cmp.Or(n.aspect, by)
	case "UISizeConstraint":
		n.limit = cmp.Or(n.limit, by)
	case "UIFlexItem":
		n.flex = cmp.Or(n.flex, by)
	case "UIScale":
		n.uiScale = number(by, "Scale")
	}
}

// outer is the room that the node takes in its parent.
func (n *node) outer() vec { return n.size.times(n.uiScale) }

// extent is the size of a parent that would hold the node.
func (n *node) extent() vec { return n.position.add(n.outer()).atLeast(n.outer()) }

// measure gives the node the size that it wants in an area.
func (n *node) measure(area vec) {
	i, basis := n.Instance, area
	if i == nil {
		return // it takes the place of folded rows, and has their size
	}
	switch item(i, "SizeConstraint") {
	case "RelativeXX":
		basis[vertical] = area[horizontal]
	case "RelativeYY":
		basis[horizontal] = area[vertical]
	}
	n.size = n.constrain(resolve(engine.Get[value.UDim2](i, "Size"), basis), area)
	automatic := axes(i, "AutomaticSize")
	if automatic == [2]bool{} {
		return
	}
	wanted := n.arrange(n.size)
	if IsText(i) {
		before, after := n.margins(n.size)
		room := n.size
		if automatic[horizontal] {
			room[horizontal] = max(room[horizontal], area[horizontal])
		}
		wanted = wanted.atLeast(textOf(i).measure(room.sub(before).sub(after)).add(before).add(after))
	}
	n.size = n.bound(grow(n.size, wanted, automatic))
}

func grow(size, wanted vec, along [2]bool) vec {
	for axis, grows := range along {
		if grows {
			size[axis] = max(size[axis], wanted[axis])
		}
	}
	return size
}

func (n *node) bound(size vec) vec {
	if n.limit == nil {
		return size
	}
	return size.atMost(vecOf(engine.Get[value.Vector2](n.limit, "MaxSize"))).atLeast(vecOf(engine.Get[value.Vector2](n.limit, "MinSize")))
}

func (n *node) constrain(size, area vec) vec {
	size = n.bound(size)
	if n.aspect == nil || number(n.aspect, "AspectRatio") <= 0 {
		return size
	}
	ratio := number(n.aspect, "AspectRatio")
	room := size
	width := size[horizontal]
	if item(n.aspect, "AspectType") == "ScaleWithParentSize" {
		room = area
		if item(n.aspect, "DominantAxis") == "Height" {
			width = size[vertical] * ratio
		}
	}
	width = min(width, room[horizontal], room[vertical]*ratio)
	return vec{width, width / ratio}
}

func (n *node) placeFreely(area vec) {
	if !n.pinned {
		n.measure(area)
		anchor := vecOf(engine.Get[value.Vector2](n.Instance, "AnchorPoint"))
		n.position = resolve(engine.Get[value.UDim2](n.Instance, "Position"), area).sub(anchor.mul(n.outer()))
	}
}

func (n *node) margins(size vec) (before, after vec) {
	if n.padding == nil {
		return before, after
	}
	side := func(name string, axis int) float64 {
		return length(engine.Get[value.UDim](n.padding, name), size[axis])
	}
	return vec{side("PaddingLeft", horizontal), side("PaddingTop", vertical)}, vec{side("PaddingRight", horizontal), side("PaddingBottom", vertical)}
}

// arrange sizes and places the node's children for a size of its own, and returns the size that would hold them.
func (n *node) arrange(size vec) vec {
	before, after := n.margins(size)
	var extent vec
	for _, g := range n.groups {
		extent = extent.atLeast(g.arrange(size.sub(before).sub(after)))
	}
	return extent.add(before).add(after)
}

// transform takes a parent's local lengths to the screen's.
type transform struct {
	origin vec
	scale  float64
	// centre is the parent's before any rotation, and pivot where rotations have taken it.
	centre, pivot vec
	rotation      float64
	clip          value.Rect
}

// computeBoxes works out the boxes of the node and all under it. The area is its parent's inside.
func (n *node) computeBoxes(parent transform, area vec) {
	i := n.Instance
	inner := transform{scale: parent.scale * n.uiScale, rotation: parent.rotation, clip: parent.clip}
	size := n.size.times(inner.scale)
	corner := parent.origin.add(n.position.times(parent.scale))
	isObject := i.IsA("GuiObject")
	if !isObject && n.uiScale > 0 {
		size = n.size
		n.size = n.size.times(1 / n.uiScale) // a collector keeps its area, and scales what is in it
	}
	inner.centre = corner.add(size.times(0.5))
	inner.pivot = inner.centre.turned(parent.centre, parent.rotation).add(parent.pivot.sub(parent.centre))
	if isObject {
		inner.rotation += number(i, "Rotation")
	}
	shown := corner.add(inner.pivot.sub(inner.centre))
	n.Rect = value.Rect{Min: shown.vector2(), Max: shown.add(size).vector2()}
	n.Size = size.vector2()
	n.Rotation = float32(inner.rotation)
	n.Clip = parent.clip
	n.Scale = float32(inner.scale)

	inside := n.size
	scrolls := i.IsA("ScrollingFrame")
	if scrolls {
		var scrolled vec
		inside, scrolled = n.scroll(area, inner.scale)
		corner = corner.sub(scrolled)
	}
	if isObject && inner.rotation == 0 && (i.Get("ClipsDescendants") == true || i.IsA("CanvasGroup")) {
		inner.clip = intersect(inner.clip, n.Rect)
	}
	n.arrange(inside)
	before, after := n.margins(inside)
	inner.origin = corner.add(before.times(inner.scale))
	for _, g := range n.groups {
		g.Content = g.content.times(inner.scale).vector2()
		g.CellSize = g.cell.times(inner.scale).vector2()
	}
	for _, child := range n.children {
		child.computeBoxes(inner, inside.sub(before).sub(after))
	}
}

// scroll returns the size in which a ScrollingFrame's children are laid out, and how far they have moved on the screen.
func (n *node) scroll(parentArea vec, scale float64) (inside, scrolled vec) {
	i := n.Instance
	asked := resolve(engine.Get[value.UDim2](i, "CanvasSize"), parentArea)
	canvas := asked.atLeast(n.size)
	if automatic := axes(i, "AutomaticCanvasSize"); automatic != [2]bool{} {
		asked = grow(asked, n.arrange(canvas), automatic)
		canvas = asked.atLeast(n.size)
	}
	window := n.size
	least := n.size
	direction := item(i, "ScrollingDirection")
	for axis, bar := range [2]struct{ inset, without string }{{"HorizontalScrollBarInset", "Y"}, {"VerticalScrollBarInset", "X"}} {
		shows := canvas[axis] > n.size[axis] && direction != bar.without
		thickness := float64(whole(i, "ScrollBarThickness"))
		if shows {
			window[1-axis] -= thickness
		}
		if inset := item(i, bar.inset); inset == "Always" || inset == "ScrollBar" && shows {
			least[1-axis] -= thickness
		}
	}
	inside = asked.atLeast(least)
	n.Canvas = inside.times(scale).vector2()
	n.Window = window.times(scale).vector2()
	return inside, vecOf(engine.Get[value.Vector2](i, "CanvasPosition")).atMost(inside.sub(least).times(scale)).atLeast(vec{})
}
