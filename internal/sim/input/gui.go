package input

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineGUIInput(c *engine.Catalog) {
	c.Define("GuiObject", engine.Model{Members: engine.Members{
		"GuiState": member.Computed(func(i *engine.Instance) any { return member.EnumItem("GuiState", guiState(i)) }),
	}.With(member.Modelled, "InputBegan", "InputChanged", "InputEnded", "MouseEnter", "MouseLeave", "MouseMoved", "MouseWheelBackward", "MouseWheelForward").
		With(member.Inert, "DragBegin", "DragStopped")})
	c.Define("GuiButton", engine.Model{Members: engine.Members{}.With(member.Modelled,
		"Activated", "SecondaryActivated", "MouseButton1Click", "MouseButton1Down", "MouseButton1Up",
		"MouseButton2Click", "MouseButton2Down", "MouseButton2Up",
	)})
	c.Define("UIDragDetector", engine.Model{Members: engine.Members{}.With(member.Inert, "DragStart", "DragContinue", "DragEnd")})
}

// guiPointer is what the mouse is doing to the GUI.
type guiPointer struct {
	hovered []*engine.Instance
	// pressed holds what each of mouseButtons went down on.
	pressed [3]*engine.Instance
	clicks  int // before this one, in a double click
}

func interactable(i *engine.Instance) bool {
	for ; i != nil; i = i.Parent() {
		if i.IsA("GuiObject") && i.Get("Interactable") == false {
			return false
		}
	}
	return true
}

func guiState(i *engine.Instance) string {
	switch d := devicesOf(i.Side()); {
	case !interactable(i):
		return "NonInteractable"
	case d.pressed[0] == i:
		return "Press"
	case slices.Contains(d.hovered, i):
		return "Hover"
	}
	return "Idle"
}

func sinksAll(i *engine.Instance) bool {
	return i.Get("Active") == true || member.ItemName(i, "InputSink") == "All"
}

// SinksClicks reports whether a GuiObject keeps a click from what is under it.
func SinksClicks(i *engine.Instance) bool {
	return sinksAll(i) || i.IsA("GuiButton") || member.ItemName(i, "InputSink") == "Activate"
}

// under returns the objects at the pointer, topmost first.
func (d *devices) under() []*engine.Instance {
	return append(layout.At(gui.VisibleGUI(d.side), d.pointer.Sub(gui.Inset)), underOnSurfaces(d.side)...)
}

// receivers returns the objects that get an input, and the one that keeps it from going further down.
func receivers(under []*engine.Instance, sinks func(*engine.Instance) bool) (receiving []*engine.Instance, sink *engine.Instance) {
	if at := slices.IndexFunc(under, sinks); at >= 0 {
		under = under[:at+1]
		sink = under[at]
	}
	return slices.DeleteFunc(slices.Clone(under), func(i *engine.Instance) bool { return !interactable(i) }), sink
}

// hover fires the events of the objects that the pointer has left or entered, whatever is on top.
func (d *devices) hover(under []*engine.Instance) {
	before := d.hovered
	d.hovered = slices.DeleteFunc(slices.Clone(under), func(i *engine.Instance) bool { return !interactable(i) })
	announce := func(among, except []*engine.Instance, inputEvent, state, mouseEvent string) {
		for _, i := range among {
			if !slices.Contains(except, i) {
				member.Emit(i, inputEvent, d.newInput("MouseMovement", state, noKey).Object)
				member.Emit(i, mouseEvent, d.pointer.X, d.pointer.Y)
			}
		}
	}
	announce(before, d.hovered, "InputEnded", "End", "MouseLeave")
	announce(d.hovered, before, "InputBegan", "Change", "MouseEnter")
}

func (d *devices) moveInGUI(input Event) (processed bool) {
	under := d.under()
	d.hover(under)
	for _, i := range d.hovered {
		member.Emit(i, "InputChanged", input.Object)
		member.Emit(i, "MouseMoved", d.pointer.X, d.pointer.Y)
	}
	return slices.ContainsFunc(under, sinksAll)
}

// buttonInGUI handles an input that acts as one of mouseButtons, at the pointer.
func (d *devices) buttonInGUI(input Event, button string) (processed bool) {
	receiving, sink := receivers(d.under(), SinksClicks)
	index := slices.Index(mouseButtons, button)
	down := input.State == "Begin"
	pressed := d.pressed[index]
	d.pressed[index] = nil
	if down {
		d.pressed[index] = sink
		if index == 0 && sink != d.focused {
			d.releaseFocus(false, input.Object)
		}
	}
	for _, i := range receiving {
		member.Emit(i, inputEvents[input.State], input.Object)
	}
	if sink == nil || !sink.IsA("GuiButton") || !interactable(sink) || button == "MouseButton3" {
		return sink != nil
	}
	if down {
		member.Emit(sink, button+"Down", d.pointer.X, d.pointer.Y)
		return true
	}
	member.Emit(sink, button+"Up", d.pointer.X, d.pointer.Y)
	if pressed == sink {
		d.click(sink, button, input.Object)
	}
	return true
}

func (d *devices) click(button *engine.Instance, kind string, input *engine.Instance) {
	member.Emit(button, kind+"Click")
	switch {
	case button.Get("Active") != true:
	case kind == "MouseButton1":
		member.Emit(button, "Activated", input, d.clicks)
	default:
		member.Emit(button, "SecondaryActivated", input)
	}
}

// wheelStep is the pixels that a ScrollingFrame moves for one notch.
const wheelStep = 120

func (d *devices) wheelInGUI(input Event, steps float32) (processed bool) {
	event := "MouseWheelBackward"
	if steps > 0 {
		event = "MouseWheelForward"
	}
	under := d.under()
	receiving, scroller := receivers(under, scrolls)
	for _, i := range receiving {
		member.Emit(i, "InputChanged", input.Object)
		member.Emit(i, event, d.pointer.X, d.pointer.Y)
	}
	if scroller == nil || !interactable(scroller) {
		return slices.ContainsFunc(under, sinksAll)
	}
	by := value.Vector2{Y: steps * wheelStep}
	if scrollRoom(scroller).Y == 0 || member.ItemName(scroller, "ScrollingDirection") == "X" {
		by = value.Vector2{X: by.Y}
	}
	scroll(scroller, by)
	return true
}

func scrolls(i *engine.Instance) bool {
	return i.IsA("ScrollingFrame") && i.Get("ScrollingEnabled") == true
}

// scrollRoom is a ScrollingFrame's largest CanvasPosition.
func scrollRoom(scroller *engine.Instance) value.Vector2 {
	box := layout.Of(scroller)
	return box.Canvas.Sub(box.Size).Max(value.Vector2{})
}

// scroll moves what a ScrollingFrame shows by some pixels.
func scroll(scroller *engine.Instance, by value.Vector2) {
	room := scrollRoom(scroller)
	scroller.Set("CanvasPosition", engine.Get[value.Vector2](scroller, "CanvasPosition").Min(room).Sub(by).Min(room).Max(value.Vector2{}))
}

// keyInGUI gives a key to the focused TextBox, and Return to the selected button.
func (d *devices) keyInGUI(input Event) (processed bool) {
	enters := input.Key == "Return" || input.Key == "KeypadEnter"
	if d.focused != nil {
		switch {
		case input.State != "Begin":
		case !enters:
			d.editText(input.Key)
		case d.focused.Get("MultiLine") == true:
			d.typeText("\n")
		default:
			d.releaseFocus(true, input.Object)
		}
		return true
	}
	if !enters {
		return false
	}
	selected := gui.Selected(d.side)
	if selected == nil || !selected.IsA("GuiButton") || !interactable(selected) {
		return false
	}
	if input.State == "End" {
		d.click(selected, "MouseButton1", input.Object)
	}
	return true
}
