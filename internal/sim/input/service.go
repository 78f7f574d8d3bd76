package input

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineInputService(c *engine.Catalog) {
	ask := func(get func(engine.Call, *devices) any) engine.Behaviour {
		return member.Query(func(c engine.Call) any { return get(c, devicesOf(c.Self.Side())) })
	}
	pressed := func(kinds ...string) engine.Behaviour {
		return ask(func(c engine.Call, d *devices) any {
			return c.World.List(slices.DeleteFunc(slices.Clone(d.held), func(i *engine.Instance) bool { return !slices.Contains(kinds, member.ItemName(i, "UserInputType")) }))
		})
	}
	c.Define("UserInputService", engine.Model{Members: engine.Members{
		"IsKeyDown": ask(func(c engine.Call, d *devices) any { return d.keyIsDown(member.ItemArg(c, 1, "KeyCode", "")) }),
		"IsMouseButtonPressed": ask(func(c engine.Call, d *devices) any {
			return d.heldInput(member.ItemArg(c, 1, "UserInputType", ""), noKey) != nil
		}),
		"GetKeysPressed":         pressed(Keyboard),
		"GetMouseButtonsPressed": pressed(mouseButtons...),
		"GetMouseLocation":       ask(func(_ engine.Call, d *devices) any { return d.pointer }),
		"GetFocusedTextBox":      ask(func(_ engine.Call, d *devices) any { return d.focused }),
		"GetLastInputType":       ask(func(_ engine.Call, d *devices) any { return member.EnumItem("UserInputType", d.lastKind) }),
		"GetMouseDelta": ask(func(c engine.Call, d *devices) any {
			if d.deltaFrame != c.World.Frames() {
				return value.Vector2{}
			}
			return d.delta
		}),
		"GetStringForKeyCode":   member.Limited(member.Query(func(c engine.Call) any { return strings.ToUpper(keyCharacter(member.ItemArg(c, 1, "KeyCode", ""))) }), "a QWERTY keyboard's printing keys"),
		"GetImageForKeyCode":    member.AsInert(member.Answer(""), "gives no image"),
		"PreferredInput":        member.Computed(func(i *engine.Instance) any { return member.EnumItem("PreferredInput", devicesOf(i.Side()).preferred) }),
		"MouseBehavior":         member.StoredOr("MouseBehavior", member.EnumItem("MouseBehavior", "Default")),
		"MouseDeltaSensitivity": member.StoredOr("MouseDeltaSensitivity", 1),
		"MouseIconEnabled":      member.StoredOr("MouseIconEnabled", true),
		"MouseIcon":             member.StoredOr("MouseIcon", ""),
	}.With(member.Computed(func(i *engine.Instance) any {
		return i.Side().Role != engine.Server && device.Of(i.Side()).HasKeyboard()
	}), "KeyboardEnabled", "MouseEnabled").
		With(member.Constant(false), "VREnabled", "AccelerometerEnabled", "GyroscopeEnabled", "OnScreenKeyboardVisible").
		With(member.Constant(value.Vector2{}), "OnScreenKeyboardPosition", "OnScreenKeyboardSize").
		With(member.Modelled, "InputBegan", "InputChanged", "InputEnded", "LastInputTypeChanged", "PointerAction", "TextBoxFocused", "TextBoxFocusReleased").
		With(member.Limited(member.Modelled, "once for each press"), "JumpRequest").
		With(member.Inert, "WindowFocused", "WindowFocusReleased",
			"DeviceAccelerationChanged", "DeviceGravityChanged", "DeviceRotationChanged")})
	c.Define("InputObject", engine.Model{Members: engine.Members{"IsModifierKeyDown": ask(func(c engine.Call, d *devices) any {
		key := strings.Replace(member.ItemArg(c, 1, "ModifierKey", ""), "Ctrl", "Control", 1)
		return d.keyIsDown("Left"+key) || d.keyIsDown("Right"+key)
	})}})
}

// SetUpDevices gives a client its input. The default controls get each input after the GUI and the bound actions, and may raise.
func SetUpDevices(side *engine.Side, controls func(*engine.Side, Event)) {
	if side.Role == engine.Client {
		d := engine.StateOf[devices](side.Service("UserInputService")) // not devicesOf, since the side has no device yet
		d.controls = controls
		d.task = side.EachFrameOnceWoken(engine.Receive, engine.FrameTask{Busy: d.busy, Run: d.handleQueue})
	}
}

// Preferred returns the name of a client's PreferredInput.
func Preferred(client *engine.Side) string { return devicesOf(client).preferred }

// keyCharacter returns the character that a key prints, or nothing. Those keys are numbered as in ASCII.
func keyCharacter(key string) string {
	if code := member.EnumItem("KeyCode", key).Value; code >= ' ' && code <= '~' {
		return string(code)
	}
	return ""
}
