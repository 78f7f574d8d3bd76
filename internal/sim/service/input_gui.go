package service

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
)

func init() { register(defineGUIInput) }

func defineGUIInput(c *catalog) {
	c.Define("GuiObject", model{Members: members{
		"GuiState": computed(func(i *instance) any { return enumItem("GuiState", guiState(i)) }),
	}.With(modelled, "InputBegan", "InputChanged", "InputEnded", "MouseEnter", "MouseLeave", "MouseMoved", "MouseWheelBackward", "MouseWheelForward").
		With(inert, "DragBegin", "DragStopped", "TouchLongPress", "TouchPan", "TouchPinch", "TouchRotate", "TouchSwipe", "TouchTap")})
	c.Define("GuiButton", model{Members: members{}.With(modelled,
		"Activated", "SecondaryActivated", "MouseButton1Click", "MouseButton1Down", "MouseButton1Up",
		"MouseButton2Click", "MouseButton2Down", "MouseButton2Up",
	)})
	c.Define("UIDragDetector", model{Members: members{}.With(inert, "DragStart", "DragContinue", "DragEnd")})
}

// guiPointer is what the mouse is doing to the GUI.
type guiPointer struct {
	hovered []*instance
	// pressed holds what each of mouseButtons went down on.
	pressed [3]*instance
	clicks  int // before this one, in a double click
}

func interactable(i *instance) bool {
	for ; i != nil; i = i.Parent() {
		if i.IsA("GuiObject") && i.Get("Interactable") == false {
			return false
		}
	}
	return true
}

func guiState(i *instance) string {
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

func sinksAll(i *instance) bool { return i.Get("Active") == true || itemName(i, "InputSink") == "All" }

// SinksClicks reports whether a GuiObject keeps a click from what is under it.
func SinksClicks(i *engine.Instance) bool {
	return sinksAll(i) || i.IsA("GuiButton") || itemName(i, "InputSink") == "Activate"
}

// under returns the objects at the pointer, topmost first.
func (d *devices) under() []*instance {
	return append(layout.At(VisibleGUI(d.side), d.pointer.Sub(guiInset)), underOnSurfaces(d.side)...)
}

// reached returns the objects that hear an input, and the one that keeps it from going further down.
func reached(under []*instance, sinks func(*instance) bool) (hearing []*instance, sink *instance) {
	if at := slices.IndexFunc(under, sinks); at >= 0 {
		under, sink = under[:at+1], under[at]
	}
	return slices.DeleteFunc(slices.Clone(under), func(i *instance) bool { return !interactable(i) }), sink
}

// hover tells objects that the pointer has left or entered them, whatever is on top.
func (d *devices) hover(under []*instance) {
	before := d.hovered
	d.hovered = slices.DeleteFunc(slices.Clone(under), func(i *instance) bool { return !interactable(i) })
	announce := func(among, except []*instance, inputEvent, state, mouseEvent string) {
		for _, i := range among {
			if !slices.Contains(except, i) {
				emit(i, inputEvent, d.newInput("MouseMovement", state, noKey).object)
				emit(i, mouseEvent, d.pointer.X, d.pointer.Y)
			}
		}
	}
	announce(before, d.hovered, "InputEnded", "End", "MouseLeave")
	announce(d.hovered, before, "InputBegan", "Change", "MouseEnter")
}

func (d *devices) moveInGUI(input userInput) (processed bool) {
	under := d.under()
	d.hover(under)
	for _, i := range d.hovered {
		emit(i, "InputChanged", input.object)
		emit(i, "MouseMoved", d.pointer.X, d.pointer.Y)
	}
	return slices.ContainsFunc(under, sinksAll)
}

func (d *devices) buttonInGUI(input userInput) (processed bool) {
	hearing, sink := reached(d.under(), SinksClicks)
	index, down := slices.Index(mouseButtons, input.kind), input.state == "Begin"
	pressed := d.pressed[index]
	d.pressed[index] = nil
	if down {
		d.pressed[index] = sink
		if index == 0 && sink != d.focused {
			d.releaseFocus(false, input.object)
		}
	}
	for _, i := range hearing {
		emit(i, inputEvents[input.state], input.object)
	}
	if sink == nil || !sink.IsA("GuiButton") || !interactable(sink) || input.kind == "MouseButton3" {
		return sink != nil
	}
	if down {
		emit(sink, input.kind+"Down", d.pointer.X, d.pointer.Y)
	} else if emit(sink, input.kind+"Up", d.pointer.X, d.pointer.Y); pressed == sink {
		d.click(sink, input.kind, input.object)
	}
	return true
}

func (d *devices) click(button *instance, kind string, input *instance) {
	emit(button, kind+"Click")
	switch {
	case button.Get("Active") != true:
	case kind == "MouseButton1":
		emit(button, "Activated", input, d.clicks)
	default:
		emit(button, "SecondaryActivated", input)
	}
}

// wheelStep is the pixels that a ScrollingFrame moves for one notch.
const wheelStep = 120

func (d *devices) wheelInGUI(input userInput, steps float32) (processed bool) {
	event := map[bool]string{true: "MouseWheelForward", false: "MouseWheelBackward"}[steps > 0]
	under := d.under()
	hearing, scroller := reached(under, func(i *instance) bool { return i.IsA("ScrollingFrame") && i.Get("ScrollingEnabled") == true })
	for _, i := range hearing {
		emit(i, "InputChanged", input.object)
		emit(i, event, d.pointer.X, d.pointer.Y)
	}
	if scroller == nil || !interactable(scroller) {
		return slices.ContainsFunc(under, sinksAll)
	}
	box := layout.Of(scroller)
	room, by := box.Canvas.Sub(box.Size).Max(value.Vector2{}), value.Vector2{Y: steps * wheelStep}
	if room.Y == 0 || itemName(scroller, "ScrollingDirection") == "X" {
		by = value.Vector2{X: by.Y}
	}
	scroller.Set("CanvasPosition", engine.Get[value.Vector2](scroller, "CanvasPosition").Min(room).Sub(by).Min(room).Max(value.Vector2{}))
	return true
}

// keyInGUI gives a key to the focused TextBox, and Return to the selected button.
func (d *devices) keyInGUI(input userInput) (processed bool) {
	enters := input.key == "Return" || input.key == "KeypadEnter"
	if d.focused != nil {
		switch {
		case input.state != "Begin":
		case !enters:
			d.editText(input.key)
		case d.focused.Get("MultiLine") == true:
			d.typeText("\n")
		default:
			d.releaseFocus(true, input.object)
		}
		return true
	}
	selected := engine.Get[*instance](d.side.Service("GuiService"), "SelectedObject")
	if !enters || selected == nil || !selected.IsA("GuiButton") || !interactable(selected) ||
		!slices.ContainsFunc(VisibleGUI(d.side), func(box layout.Box) bool { return box.Instance == selected }) {
		return false
	}
	if input.state == "End" {
		d.click(selected, "MouseButton1", input.object)
	}
	return true
}
