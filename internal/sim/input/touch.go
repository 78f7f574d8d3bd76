package input

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineTouch(c *engine.Catalog) {
	gestures := []string{"TouchTap", "TouchLongPress", "TouchPan", "TouchPinch", "TouchRotate", "TouchSwipe"}
	hasTouch := member.Computed(func(i *engine.Instance) any { return device.Of(i.Side()).HasTouch() })
	c.Define("UserInputService", engine.Model{Members: engine.Members{"TouchEnabled": hasTouch}.
		With(member.Modelled, "TouchStarted", "TouchMoved", "TouchEnded", "TouchTapInWorld", "TouchDrag").With(member.Modelled, gestures...)})
	c.Define("GuiObject", engine.Model{Members: engine.Members{}.With(member.Modelled, gestures...)})
}

// finger is one that is on the screen.
type finger struct {
	// source is the VirtualInput that moves it.
	source *engine.Instance
	// input is its latest event. What took it when it went down has it until it lifts.
	input Event
	// at is in the viewport.
	at value.Vector2
	// receivers are the GUI objects that it went down on.
	receivers []*engine.Instance
	// scroller is the ScrollingFrame that it drags, or nil.
	scroller *engine.Instance
}

func (d *devices) fingerOf(source *engine.Instance) *finger {
	if at := slices.IndexFunc(d.gesture.fingers, func(f *finger) bool { return f.source == source }); at >= 0 {
		return d.gesture.fingers[at]
	}
	return nil
}

// beginTouch puts a finger down at the pointer.
func (d *devices) beginTouch(source *engine.Instance) {
	f := &finger{source: source, input: d.newInput(Touch, "Begin", noKey), at: d.pointer}
	under := d.under()
	f.receivers, f.input.Target = receivers(under, SinksClicks)
	if at := slices.IndexFunc(under, scrolls); at >= 0 && interactable(under[at]) {
		if target := f.input.Target; target == nil || target == under[at] || target.IsDescendantOf(under[at]) {
			f.scroller = under[at]
		}
	}
	f.input.Processed = d.buttonInGUI(f.input, "MouseButton1") || f.scroller != nil
	d.addFinger(f)
	d.dispatchTouch(f, "TouchStarted")
}

// moveFinger only moves the pointer if the finger is not down, since a touch screen has no hover.
func (d *devices) moveFinger(source *engine.Instance, to value.Vector2) {
	d.pointer = to
	f := d.fingerOf(source)
	if f == nil || f.at == to {
		return
	}
	delta := to.Sub(f.at)
	f.at = to
	f.input.State = "Change"
	f.input.Object.Set("Delta", value.Vector3{X: delta.X, Y: delta.Y})
	f.input.Object.Set("Position", d.position(0))
	f.input.Object.Set("UserInputState", member.EnumItem("UserInputState", "Change"))
	receiving, _ := receivers(d.under(), SinksClicks)
	for _, i := range receiving {
		member.Emit(i, "InputChanged", f.input.Object)
	}
	d.dispatchTouch(f, "TouchMoved")
	d.moveGesture()
	if f.scroller != nil && d.gesture.panning {
		switch member.ItemName(f.scroller, "ScrollingDirection") {
		case "X":
			delta.Y = 0
		case "Y":
			delta.X = 0
		}
		scroll(f.scroller, delta)
	}
}

func (d *devices) endTouch(source *engine.Instance) {
	f := d.fingerOf(source)
	if f == nil {
		return
	}
	f.input.State = "End"
	f.input.Tap = d.gesture.mayBecomeLongPress()
	f.input.Object.Set("UserInputState", member.EnumItem("UserInputState", "End"))
	still, _ := receivers(d.under(), SinksClicks)
	for _, i := range f.receivers {
		if !slices.Contains(still, i) {
			member.Emit(i, "InputEnded", f.input.Object)
		}
	}
	d.pressed[0] = f.input.Target
	if f.scroller != nil && d.gesture.panning {
		d.pressed[0] = nil // scrolling a list presses none of its buttons
	}
	d.buttonInGUI(f.input, "MouseButton1")
	if box := f.input.Target; f.input.Tap && box != nil && box.IsA("TextBox") && interactable(box) {
		d.focus(box)
	}
	d.dispatchTouch(f, "TouchEnded")
	d.removeFinger(f)
}

func (d *devices) dispatchTouch(f *finger, event string) {
	actionsOf(d.side).touchButton(f.input)
	processed := d.dispatch(f.input)
	if f.input.State == "Begin" {
		d.gesture.processed = d.gesture.processed || processed
	}
	member.Emit(d.service(), event, f.input.Object, processed)
}
