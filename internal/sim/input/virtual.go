package input

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineVirtualInput(c *engine.Catalog) {
	send := func(run func(engine.Call, *devices)) engine.Behaviour {
		return member.Action(func(c engine.Call) {
			if side := c.Self.Side(); side.Role == engine.Client {
				run(c, devicesOf(side))
			}
		})
	}
	c.Define("UserInputService", engine.Model{Members: engine.Members{"CreateVirtualInput": member.Query(func(c engine.Call) any { return c.Self.Side().New("VirtualInput") })}})
	c.Define("VirtualInput", engine.Model{Members: engine.Members{
		"SendKey":           member.Limited(send(sendKey), "a gamepad's KeyCode comes from Gamepad1"),
		"SendMouseButton":   member.Limited(send(sendMouseButton), "a finger on a touch screen, and the gamepad's cursor on a console"),
		"SendMousePosition": send(sendPosition),
		"SendPointerAction": send(sendPointerAction),
		"SendMouseDelta": send(func(c engine.Call, d *devices) {
			d.needKeyboard("mouse")
			delta := member.DataArg[value.Vector2](c, 1, "Vector2")
			if behavior := member.ItemName(d.service(), "MouseBehavior"); behavior == "" || behavior == "Default" {
				c.World.Fail("SendMouseDelta: the cursor is not locked")
			}
			d.later(func() { d.move(d.pointer, delta) })
		}),
		"SendTextInput": send(func(c engine.Call, d *devices) {
			text := c.Text(1)
			d.later(func() { d.typeText(text) })
		}),
	}})
}

var (
	reservedKeys  = []string{"Escape", "Tab", "F9", "ButtonStart"}
	repeatingKeys = []string{"Backspace", "Delete", "Left", "Right", "Up", "Down"}
	mouseButtons  = []string{"MouseButton1", "MouseButton2", "MouseButton3"}
)

// needKeyboard raises on a device that has no keyboard, and so no mouse.
func (d *devices) needKeyboard(lacking string) {
	instead := "Tap the screen"
	if d.device == device.Console {
		instead = "Press a gamepad's button, such as ButtonA,"
	}
	if !d.device.HasKeyboard() {
		d.side.World.Fail("A %s has no %s. %s instead.", strings.ToLower(d.device.String()), lacking, instead)
	}
}

func sendKey(c engine.Call, d *devices) {
	down := c.Required(1).Truthy()
	key := member.ItemArg(c, 2, "KeyCode", "")
	repeated := c.Arg(3).Truthy()
	if !isGamepadKey(key) {
		d.needKeyboard("keyboard")
	}
	switch {
	case slices.Contains(reservedKeys, key):
		c.World.Fail("SendKey: %s is permanently bound to a core action", key)
	case repeated && !slices.Contains(repeatingKeys, key):
		c.World.Fail("SendKey: isRepeatedKey is only for keys that edit text, not %s", key)
	case repeated:
		d.later(func() { d.editText(key) })
	case isGamepadKey(key):
		d.later(func() { d.pressGamepad(key, down) })
	default:
		d.later(func() { d.press(Keyboard, key, down) })
	}
}

// sendPosition moves the pointer to the first argument, unless it is there. Each VirtualInput is one finger.
func sendPosition(c engine.Call, d *devices) {
	to := member.DataArg[value.Vector2](c, 1, "Vector2")
	if to.X >= 0 && to.X < layout.TopBarButtonsWidth && to.Y >= 0 && to.Y < layout.TopBarHeight {
		c.World.Fail("The position (%g, %g) is over CoreGui", to.X, to.Y)
	}
	d.later(func() {
		switch {
		case d.device.HasTouch():
			d.moveFinger(c.Self, to)
		case d.device == device.Console:
			d.pointer = to
			d.hover(d.under())
		case to != d.pointer:
			d.move(to, value.Vector2{})
		default:
			d.hover(d.under()) // the GUI may have changed under it
		}
	})
}

// virtualButtons is the state of a VirtualInput: whether it has each of mouseButtons down.
type virtualButtons [3]bool

func sendMouseButton(c engine.Call, d *devices) {
	kind := member.ItemArg(c, 2, "UserInputType", "")
	down := c.Required(3).Truthy()
	clicks := member.IntOr(c, 4, 0)
	button := slices.Index(mouseButtons, kind)
	buttons := engine.StateOf[virtualButtons](c.Self)
	if button > 0 {
		d.needKeyboard("mouse")
	}
	if button < 0 {
		c.World.Fail("SendMouseButton: the button must be MouseButton1, MouseButton2 or MouseButton3")
	} else if buttons[button] == down {
		c.World.Fail("SendMouseButton: %s is already in that state", kind)
	}
	sendPosition(c, d)
	buttons[button] = down
	d.later(func() {
		d.clicks = clicks
		switch {
		case d.device.HasTouch() && down:
			d.beginTouch(c.Self)
		case d.device.HasTouch():
			d.endTouch(c.Self)
		case d.device == device.Console:
			d.pressCursor(down)
		default:
			d.press(kind, noKey, down)
		}
	})
}

func sendPointerAction(c engine.Call, d *devices) {
	d.needKeyboard("mouse")
	fields := member.TableArg(c, 2, "Dictionary")
	wheel, _ := fields.GetField("Wheel").ToNumber()
	pinch, _ := fields.GetField("Pinch").ToNumber()
	given, _ := c.World.Types.FromLuau(fields.GetField("Pan"))
	pan, _ := given.(value.Vector2)
	if wheel == 0 && pinch == 0 && pan == (value.Vector2{}) {
		return
	}
	sendPosition(c, d)
	d.later(func() {
		processed := wheel != 0 && d.turnWheel(float32(wheel))
		member.Emit(d.service(), "PointerAction", wheel, pan, pinch, processed)
	})
}
