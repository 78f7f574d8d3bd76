package input

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// ActivateButton uses a tool or a ClickDetector, as the left mouse button does.
const ActivateButton = "ButtonR2"

var gamepadKeys = []string{
	"ButtonX", "ButtonY", "ButtonA", "ButtonB", "ButtonR1", "ButtonL1", "ButtonR2", "ButtonL2", "ButtonR3", "ButtonL3",
	"ButtonStart", "ButtonSelect", "DPadLeft", "DPadRight", "DPadUp", "DPadDown", "Thumbstick1", "Thumbstick2",
}

var thumbstickDirections = map[string]value.Vector2{"Up": {Y: 1}, "Down": {Y: -1}, "Left": {X: -1}, "Right": {X: 1}}

// thumbstickOf splits a key such as Thumbstick1Up. For any other key it returns empty texts.
func thumbstickOf(key string) (stick, direction string) {
	const length = len("Thumbstick1")
	if !strings.HasPrefix(key, "Thumbstick") || len(key) == length {
		return "", ""
	}
	return key[:length], key[length:]
}

func isGamepadKey(key string) bool {
	return slices.Contains(gamepadKeys, key) || strings.HasPrefix(key, "Thumbstick")
}

// gamepad is Gamepad1. A console starts with it, and on other devices it connects at its first press.
type gamepad struct {
	connected, skipsNavigation bool
	// tilted holds the keys, such as Thumbstick1Up, that are down.
	tilted []string
	// cursorButton is the button that is down for the cursor, and cursorOnGUI whether the GUI has it.
	cursorButton string
	cursorOnGUI  bool
	// pressed is the selected object that ButtonA went down on.
	pressed *engine.Instance
}

func (g *gamepad) trace(m *vm.Marker) { m.Mark(g.pressed.Value()) }

func (g *gamepad) tilt(stick string) (sum value.Vector2) {
	for _, key := range g.tilted {
		if its, direction := thumbstickOf(key); its == stick {
			sum = sum.Add(thumbstickDirections[direction])
		}
	}
	if sum.Magnitude() > 1 {
		return sum.Unit()
	}
	return sum
}

func (d *devices) gamepadKeyIsDown(key string) bool {
	return d.heldInput(Gamepad, key) != nil || slices.Contains(d.gamepad.tilted, key)
}

func buttonPosition(down bool) value.Vector3 {
	if down {
		return value.Vector3{Z: 1}
	}
	return value.Vector3{}
}

func defineGamepad(c *engine.Catalog) {
	// ask gives a method whether its first argument is the gamepad, and that is connected.
	ask := func(get func(c engine.Call, d *devices, connected bool) any) engine.Behaviour {
		return member.Query(func(c engine.Call) any {
			d := devicesOf(c.Self.Side())
			return get(c, d, member.ItemArg(c, 1, "UserInputType", "") == Gamepad && d.gamepad.connected)
		})
	}
	eachKey := func(convert func(*devices, string) any) engine.Behaviour {
		return ask(func(c engine.Call, d *devices, connected bool) any {
			if !connected {
				return c.World.List(nil)
			}
			return member.ArrayOf(c.World, gamepadKeys, func(key string) any { return convert(d, key) })
		})
	}
	listIf := func(listed func(*gamepad) bool) engine.Behaviour {
		return member.Query(func(c engine.Call) any {
			if g := &devicesOf(c.Self.Side()).gamepad; !g.connected || !listed(g) {
				return c.World.List(nil)
			}
			return member.List(c.World, []value.EnumItem{member.EnumItem("UserInputType", Gamepad)})
		})
	}
	c.Define("UserInputService", engine.Model{Members: engine.Members{
		"GamepadEnabled":      member.Computed(func(i *engine.Instance) any { return devicesOf(i.Side()).gamepad.connected }),
		"GetGamepadConnected": ask(func(_ engine.Call, _ *devices, connected bool) any { return connected }),
		"IsNavigationGamepad": ask(func(_ engine.Call, d *devices, connected bool) any { return connected && !d.gamepad.skipsNavigation }),
		"GamepadSupports": ask(func(c engine.Call, _ *devices, connected bool) any {
			return slices.Contains(gamepadKeys, member.ItemArg(c, 2, "KeyCode", "")) && connected
		}),
		"IsGamepadButtonDown": ask(func(c engine.Call, d *devices, connected bool) any {
			return d.gamepadKeyIsDown(member.ItemArg(c, 2, "KeyCode", "")) && connected
		}),
		"SetNavigationGamepad": member.Action(func(c engine.Call) {
			if member.ItemArg(c, 1, "UserInputType", "") == Gamepad {
				devicesOf(c.Self.Side()).gamepad.skipsNavigation = !c.Required(2).Truthy()
			}
		}),
		"GetConnectedGamepads":        listIf(func(*gamepad) bool { return true }),
		"GetNavigationGamepads":       listIf(func(g *gamepad) bool { return !g.skipsNavigation }),
		"GetSupportedGamepadKeyCodes": eachKey(func(_ *devices, key string) any { return member.EnumItem("KeyCode", key) }),
		"GetGamepadState":             eachKey(func(d *devices, key string) any { return d.gamepadState(key).Object }),
		"GamepadConnected":            member.Modelled,
		"GamepadDisconnected":         member.Limited(member.Modelled, "a gamepad stays connected"),
	}})
}

// gamepadState returns how a button or a thumbstick is now.
func (d *devices) gamepadState(key string) Event {
	if held := d.heldInput(Gamepad, key); held != nil {
		return Event{Kind: Gamepad, State: "Begin", Key: key, Object: held}
	}
	state := "End"
	if strings.HasPrefix(key, "Thumbstick") {
		state = "Change"
	}
	input := d.newInput(Gamepad, state, key)
	tilt := d.gamepad.tilt(key)
	input.Object.Store("Position", value.Vector3{X: tilt.X, Y: tilt.Y})
	return input
}

func (d *devices) pressGamepad(key string, down bool) {
	if !d.gamepad.connected {
		d.gamepad.connected = true
		d.service().Changed("GamepadEnabled")
		member.Emit(d.service(), "GamepadConnected", member.EnumItem("UserInputType", Gamepad))
	}
	stick, direction := thumbstickOf(key)
	if stick == "" {
		d.press(Gamepad, key, down)
		return
	}
	before := d.gamepad.tilt(stick)
	d.gamepad.tilted = member.SetListed(d.gamepad.tilted, key, down)
	input := d.gamepadState(stick)
	delta := input.Point().Sub(before)
	input.Object.Store("Delta", value.Vector3{X: delta.X, Y: delta.Y})
	if selected := d.navigated(); selected != nil && stick == "Thumbstick1" && down {
		input.Processed = true
		d.moveSelection(selected, direction)
	}
	d.dispatch(input)
}

// pressCursor clicks as a console's player does: with ButtonA on the GUI at the cursor, and otherwise in the world.
func (d *devices) pressCursor(down bool) {
	g := &d.gamepad
	if down {
		g.cursorOnGUI = slices.ContainsFunc(d.under(), SinksClicks)
		g.cursorButton = ActivateButton
		if g.cursorOnGUI {
			g.cursorButton = "ButtonA"
		}
	}
	d.pressGamepad(g.cursorButton, down)
	g.cursorOnGUI = g.cursorOnGUI && down
}

func (d *devices) navigates() bool {
	return !d.gamepad.skipsNavigation && d.side.Service("GuiService").Get("GuiNavigationEnabled") != false
}

// navigated returns the selected object while the gamepad steers the GUI, and otherwise nil.
func (d *devices) navigated() *engine.Instance {
	if !d.navigates() {
		return nil
	}
	return gui.Selected(d.side)
}

func (d *devices) gamepadInGUI(input Event) (processed bool) {
	if input.Key == "ButtonA" && d.gamepad.cursorOnGUI {
		return d.buttonInGUI(input, "MouseButton1")
	}
	selected := d.navigated()
	down := input.State == "Begin"
	switch {
	case input.Key == "ButtonSelect":
		return down && d.toggleSelection(selected)
	case selected == nil:
		return false
	case strings.HasPrefix(input.Key, "DPad"):
		if down {
			d.moveSelection(selected, strings.TrimPrefix(input.Key, "DPad"))
		}
	case input.Key == "ButtonA":
		d.pressSelected(selected, input)
	case input.Key == "ButtonR3" && selected.IsA("GuiButton"):
		if !down && interactable(selected) && selected.Get("Active") == true {
			member.Emit(selected, "SecondaryActivated", input.Object)
		}
	default:
		return false
	}
	return true
}

func (d *devices) toggleSelection(selected *engine.Instance) (processed bool) {
	if !d.navigates() || d.side.Service("GuiService").Get("AutoSelectGuiEnabled") == false {
		return false
	}
	if selected != nil {
		gui.Select(d.side, nil)
	} else {
		gui.SelectFirst(players.LocalPlayer(d.side))
	}
	return true
}

func (d *devices) moveSelection(from *engine.Instance, direction string) {
	next := gui.NextSelection(from, direction)
	scroller := member.Ancestor(from, scrolls)
	if scroller != nil && (next == nil || !next.IsDescendantOf(scroller)) {
		// A list's next row may be out of sight, so scroll by one row and look again.
		towards := thumbstickDirections[direction]
		scroll(scroller, value.Vector2{X: -towards.X, Y: towards.Y}.Mul(layout.Of(from).Size))
		next = gui.NextSelection(from, direction)
	}
	if next != nil {
		gui.Select(d.side, next)
	}
}

func (d *devices) pressSelected(selected *engine.Instance, input Event) {
	wasPressed := d.gamepad.pressed == selected
	d.gamepad.pressed = nil
	if !interactable(selected) {
		return
	}
	member.Emit(selected, inputEvents[input.State], input.Object)
	area := layout.Of(selected).Rect
	at := area.Min.Lerp(area.Max, 0.5).Add(gui.Inset)
	switch isButton := selected.IsA("GuiButton"); {
	case input.State == "Begin":
		d.gamepad.pressed = selected
		if isButton {
			member.Emit(selected, "MouseButton1Down", at.X, at.Y)
		}
	case !wasPressed:
	case isButton:
		member.Emit(selected, "MouseButton1Up", at.X, at.Y)
		d.click(selected, "MouseButton1", input.Object)
	case selected.IsA("TextBox"):
		d.focus(selected)
	}
}
