package input

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineInputService(c *engine.Catalog) {
	ask := func(get func(engine.Call, *devices) any) engine.Behaviour {
		return member.Query(func(c engine.Call) any { return get(c, devicesOf(c.Self.Side())) })
	}
	pressed := func(keys bool) engine.Behaviour {
		return ask(func(c engine.Call, d *devices) any {
			return c.World.List(slices.DeleteFunc(slices.Clone(d.held), func(i *engine.Instance) bool { return (member.ItemName(i, "UserInputType") == Keyboard) != keys }))
		})
	}
	c.Define("UserInputService", engine.Model{Members: engine.Members{
		"IsKeyDown": ask(func(c engine.Call, d *devices) any { return d.keyIsDown(member.ItemArg(c, 1, "KeyCode", "")) }),
		"IsMouseButtonPressed": ask(func(c engine.Call, d *devices) any {
			return d.heldInput(member.ItemArg(c, 1, "UserInputType", ""), noKey) != nil
		}),
		"GetKeysPressed":         pressed(true),
		"GetMouseButtonsPressed": pressed(false),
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
		"PreferredInput":        member.Constant(member.EnumItem("PreferredInput", "KeyboardAndMouse")),
		"MouseBehavior":         member.StoredOr("MouseBehavior", member.EnumItem("MouseBehavior", "Default")),
		"MouseDeltaSensitivity": member.StoredOr("MouseDeltaSensitivity", 1),
		"MouseIconEnabled":      member.StoredOr("MouseIconEnabled", true),
		"MouseIcon":             member.StoredOr("MouseIcon", ""),
	}.With(member.Computed(func(i *engine.Instance) any { return i.Side().Role != engine.Server }), "KeyboardEnabled", "MouseEnabled").
		With(member.Constant(false), "TouchEnabled", "GamepadEnabled", "VREnabled", "AccelerometerEnabled", "GyroscopeEnabled", "OnScreenKeyboardVisible").
		With(member.Constant(value.Vector2{}), "OnScreenKeyboardPosition", "OnScreenKeyboardSize").
		With(member.Answer(false), "GetGamepadConnected", "GamepadSupports", "IsGamepadButtonDown", "IsNavigationGamepad").
		With(member.Query(func(c engine.Call) any { return c.World.List(nil) }), "GetConnectedGamepads", "GetNavigationGamepads", "GetGamepadState", "GetSupportedGamepadKeyCodes").
		With(member.Modelled, "InputBegan", "InputChanged", "InputEnded", "LastInputTypeChanged", "PointerAction", "TextBoxFocused", "TextBoxFocusReleased").
		With(member.Limited(member.Modelled, "once for each press"), "JumpRequest").
		With(member.Inert, "GamepadConnected", "GamepadDisconnected", "SetNavigationGamepad", "WindowFocused", "WindowFocusReleased",
			"DeviceAccelerationChanged", "DeviceGravityChanged", "DeviceRotationChanged", "TouchStarted", "TouchMoved", "TouchEnded",
			"TouchTap", "TouchTapInWorld", "TouchDrag", "TouchLongPress", "TouchPan", "TouchPinch", "TouchRotate", "TouchSwipe")})
	c.Define("InputObject", engine.Model{Members: engine.Members{"IsModifierKeyDown": ask(func(c engine.Call, d *devices) any {
		key := strings.Replace(member.ItemArg(c, 1, "ModifierKey", ""), "Ctrl", "Control", 1)
		return d.keyIsDown("Left"+key) || d.keyIsDown("Right"+key)
	})}})
}

// SetUpDevices gives a client its keyboard and mouse. The default controls get each input after the GUI and the bound actions, and may raise.
func SetUpDevices(side *engine.Side, controls func(*engine.Side, Event)) {
	if side.Role == engine.Client {
		d := devicesOf(side)
		d.controls = controls
		d.task = side.EachFrameOnceWoken(engine.Receive, engine.FrameTask{Busy: func() bool { return len(d.queue) > 0 }, Run: d.handleQueue})
	}
}

// keyCharacter returns the character that a key prints, or nothing. Those keys are numbered as in ASCII.
func keyCharacter(key string) string {
	if code := member.EnumItem("KeyCode", key).Value; code >= ' ' && code <= '~' {
		return string(code)
	}
	return ""
}
