// Package layout works out where GUI objects are, and draws nothing.
//
// A tree is laid out when something asks about it, and is kept until it changes,
// so a GUI that nobody measures or clicks costs nothing. Laying one out visits each
// object once, and once more for each ancestor with an AutomaticSize. A read of
// a size alone skips the older rows of a long list: see fold.go.
//
// Positions are those of AbsolutePosition: the origin is under the top bar.
package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Roblox's top bar, in pixels.
const (
	TopBarHeight = 58
	// TopBarButtonsWidth is how much of the top bar Roblox's own buttons take.
	TopBarButtonsWidth = 164
)

// Box is where a GuiBase2d is.
type Box struct {
	Instance *engine.Instance
	// Rect is before rotation, which is about its centre.
	Rect value.Rect
	Sizes
	Rotation float32 // in degrees
	// Clip is the area that its ancestors let show.
	Clip value.Rect
	// Scale is the product of the UIScales on it and above it.
	Scale float32
}

// Sizes is how large a GuiBase2d is.
type Sizes struct {
	// Size is the rectangle's, without the rounding that subtracting its corners would bring.
	Size value.Vector2
	// Canvas and Window are the sizes of a ScrollingFrame's.
	Canvas, Window value.Vector2
}

// Arrangement is what a UIGridStyleLayout has done.
type Arrangement struct {
	Content, CellSize, CellCount value.Vector2
}

// layouts is the state of an instance at the top of a GUI. A tree is nil until it is needed.
type layouts struct {
	area  value.Rect
	moves int
	// sizes leaves out folded children, so its positions are wrong.
	whole, sizes *tree
}

// tree is a GUI that has been laid out.
type tree struct {
	root         *node
	folds        bool
	boxes        map[*engine.Instance]*node
	arrangements map[*engine.Instance]*group
}

func newTree(folds bool) *tree {
	return &tree{folds: folds, boxes: map[*engine.Instance]*node{}, arrangements: map[*engine.Instance]*group{}}
}

// moveCount is the state of a world. It goes up when any part of any GUI gets a new parent.
type moveCount struct{ count int }

// Moved must be called when a GuiBase2d or a UIBase, or an ancestor, has a new parent.
func Moved(i *engine.Instance) {
	engine.WorldState[moveCount](i.World()).count++
	unfold(i)
}

// Changed must be called when a property of a GuiBase2d or a UIBase has a new value.
func Changed(i *engine.Instance) {
	unfold(i)
	if parent := i.Parent(); parent != nil && parent.IsA("UIGridLayout") && i.IsA("UIBase") {
		i = parent // a constraint on its cells
	}
	if state := engine.FindState[layouts](rootOf(i)); state != nil {
		*state = layouts{}
	}
}

// rootOf returns the GuiBase2d whose layout decides an instance's, or else the instance.
func rootOf(i *engine.Instance) *engine.Instance {
	root := i
	for above := i.Parent(); above != nil && !root.IsA("LayerCollector"); above = above.Parent() {
		if above.IsA("GuiBase2d") {
			root = above
		} else if !above.IsA("Folder") {
			break
		}
	}
	return root
}

// layoutsOf drops the trees that are out of date.
func layoutsOf(root *engine.Instance) *layouts {
	state := engine.StateOf[layouts](root)
	area := areaOf(root)
	moves := engine.WorldState[moveCount](root.World()).count
	if state.area != area || state.moves != moves {
		*state = layouts{area: area, moves: moves}
	}
	return state
}

func treeOf(i *engine.Instance) *tree {
	root := rootOf(i)
	state := layoutsOf(root)
	if state.whole == nil {
		state.whole = layOut(root, state.area, false)
	}
	return state.whole
}

// sizesOf is treeOf for a caller that reads only the sizes of one instance.
func sizesOf(i *engine.Instance) *tree {
	root := rootOf(i)
	state := layoutsOf(root)
	if state.whole != nil {
		return state.whole
	}
	if state.sizes == nil {
		state.sizes = layOut(root, state.area, true)
		if !state.sizes.foldsAreExact() {
			return treeOf(i)
		}
	}
	if state.sizes.boxes[i] == nil && state.sizes.arrangements[i] == nil {
		unfold(i) // since it may well be read after the next change too
		return treeOf(i)
	}
	return state.sizes
}

func layOut(root *engine.Instance, area value.Rect, folds bool) *tree {
	t := newTree(folds)
	t.root = t.newNode(root)
	t.root.size, t.root.position = vecOf(area.Size()), vecOf(area.Min)
	if root.IsA("GuiObject") {
		t.root.placeFreely(vec{})
	}
	everywhere := value.Vector2{X: math.MaxFloat32, Y: math.MaxFloat32}
	t.root.computeBoxes(transform{scale: 1, clip: value.Rect{Min: everywhere.Neg(), Max: everywhere}}, t.root.size)
	return t
}

// Of returns where a GuiBase2d is, whether or not it shows.
func Of(i *engine.Instance) Box { return treeOf(i).boxes[i].Box }

// SizesOf is Of for the sizes alone, which cost far less in a long list that keeps growing.
func SizesOf(i *engine.Instance) Sizes { return sizesOf(i).boxes[i].Sizes }

// ArrangementOf returns what a layout has done. One that controls nothing has done nothing.
func ArrangementOf(layout *engine.Instance) Arrangement {
	if found := sizesOf(layout).arrangements[layout]; found != nil {
		return found.Arrangement
	}
	return Arrangement{}
}

// Items returns the visible objects that a layout controls, in its order.
func Items(layout *engine.Instance) []*engine.Instance {
	if found := treeOf(layout).arrangements[layout]; found != nil {
		return found.items
	}
	return nil
}

// InsetArea returns the part of a side's screen that an item of Enum.ScreenInsets leaves.
func InsetArea(side *engine.Side, insets string) value.Rect {
	own := device.Of(side)
	area := value.Rect{Max: own.Viewport}
	if insets == "None" {
		area = own.Screen()
	}
	area.Min.Y -= TopBarHeight
	area.Max.Y -= TopBarHeight
	switch insets {
	case "CoreUISafeInsets":
		area.Min.Y = 0
	case "TopbarSafeInsets":
		area.Min.X, area.Max.Y = TopBarButtonsWidth, 0
	}
	return area
}

func areaOf(root *engine.Instance) value.Rect {
	switch {
	case root.IsA("ScreenGui") && !root.InGame():
		return value.Rect{Max: value.Vector2{X: 800, Y: 600}} // its size until it is first drawn
	case root.IsA("ScreenGui"):
		return InsetArea(root.Side(), Insets(root))
	case root.IsA("BillboardGui"):
		return value.Rect{Max: resolve(engine.Get[value.UDim2](root, "Size"), vec{billboardStud, billboardStud}).vector2()}
	case root.IsA("SurfaceGui"):
		if part := Adornee(root); part != nil && item(root, "SizingMode") == "PixelsPerStud" {
			size := engine.Get[value.Vector3](part, "Size")
			face := map[string]value.Vector2{
				"Front": {X: size.X, Y: size.Y}, "Back": {X: size.X, Y: size.Y}, "Left": {X: size.Z, Y: size.Y},
				"Right": {X: size.Z, Y: size.Y}, "Top": {X: size.Z, Y: size.X}, "Bottom": {X: size.Z, Y: size.X},
			}[item(root, "Face")]
			return value.Rect{Max: face.Scale(engine.Get[float32](root, "PixelsPerStud"))}
		}
		return value.Rect{Max: engine.Get[value.Vector2](root, "CanvasSize")}
	}
	return value.Rect{}
}

// billboardStud is the pixels in a stud of a BillboardGui, as the default camera sees it from about ten studs.
const billboardStud = 50

// Insets returns the name of a ScreenGui's ScreenInsets. An old file has only IgnoreGuiInset.
func Insets(screen *engine.Instance) string {
	insets := item(screen, "ScreenInsets")
	if insets == "CoreUISafeInsets" && screen.Get("IgnoreGuiInset") == true {
		return "DeviceSafeInsets"
	}
	return insets
}

// Adornee returns the part that a SurfaceGui is on, or nil.
func Adornee(gui *engine.Instance) *engine.Instance {
	if part := cmp.Or(engine.Get[*engine.Instance](gui, "Adornee"), gui.Parent()); part != nil && part.IsA("BasePart") {
		return part
	}
	return nil
}

// Visible returns the GuiObjects that show on the screen from under a container such as PlayerGui, in drawing order.
func Visible(container *engine.Instance) (boxes []Box) {
	screens := slices.DeleteFunc(container.Descendants(), func(i *engine.Instance) bool { return !i.IsA("ScreenGui") || i.Get("Enabled") != true })
	slices.SortStableFunc(screens, func(a, b *engine.Instance) int {
		return cmp.Compare(whole(a, "DisplayOrder"), whole(b, "DisplayOrder"))
	})
	for _, screen := range screens {
		for _, box := range Drawn(screen) {
			box.Clip = intersect(box.Clip, InsetArea(container.Side(), "None"))
			if box.shows() {
				boxes = append(boxes, box)
			}
		}
	}
	return boxes
}

// Drawn returns the objects of one LayerCollector that are Visible under Visible ancestors, in drawing order.
func Drawn(collector *engine.Instance) (boxes []Box) {
	byZIndex := func(a, b Box) int { return cmp.Compare(whole(a.Instance, "ZIndex"), whole(b.Instance, "ZIndex")) }
	global := item(collector, "ZIndexBehavior") == "Global"
	var draw func(parent *node)
	draw = func(parent *node) {
		children := slices.Clone(parent.children)
		if !global {
			slices.SortStableFunc(children, func(a, b *node) int { return byZIndex(a.Box, b.Box) })
		}
		for _, child := range children {
			if child.visible {
				boxes = append(boxes, child.Box)
				draw(child)
			}
		}
	}
	draw(treeOf(collector).root)
	if global {
		slices.SortStableFunc(boxes, byZIndex)
	}
	return boxes
}

// At returns the objects among boxes in drawing order that hold a point, topmost first.
func At(boxes []Box, point value.Vector2) (objects []*engine.Instance) {
	for _, box := range slices.Backward(boxes) {
		centre := vecOf(box.Rect.Min.Lerp(box.Rect.Max, 0.5))
		if holds(box.Clip, point) && holds(box.Rect, vecOf(point).turned(centre, -float64(box.Rotation)).vector2()) {
			objects = append(objects, box.Instance)
		}
	}
	return objects
}

// shows reports whether any of the box is within its clip. A rotated one is taken as the square that it could sweep.
func (b Box) shows() bool {
	reach := b.Rect
	if b.Rotation != 0 {
		centre := b.Rect.Min.Lerp(b.Rect.Max, 0.5)
		radius := float32(b.Rect.Size().Magnitude() / 2)
		half := value.Vector2{X: radius, Y: radius}
		reach = value.Rect{Min: centre.Sub(half), Max: centre.Add(half)}
	}
	size := intersect(value.RectBetween(reach.Min, reach.Max), b.Clip).Size()
	return size.X > 0 && size.Y > 0
}

func intersect(a, b value.Rect) value.Rect {
	low := a.Min.Max(b.Min)
	return value.Rect{Min: low, Max: a.Max.Min(b.Max).Max(low)}
}

func holds(r value.Rect, p value.Vector2) bool {
	r = value.RectBetween(r.Min, r.Max)
	return r.Min.X <= p.X && p.X < r.Max.X && r.Min.Y <= p.Y && p.Y < r.Max.Y
}
