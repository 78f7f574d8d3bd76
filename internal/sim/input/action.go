package input

import (
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineInputActions(c *engine.Catalog) {
	c.Define("InputAction", engine.Model{
		Created: func(i *engine.Instance) {
			all := engine.SideState[inputActions](i.Side())
			*all = append(*all, i)
		},
		Members: engine.Members{
			"GetState": member.Query(func(c engine.Call) any { return actionState(c.Self) }),
			"Fire":     member.Action(fireInputAction),
			"Enabled":  switchesActions(func(i *engine.Instance) []*engine.Instance { return []*engine.Instance{i} }),
		}.With(member.Limited(member.Modelled, "from keys, mouse buttons, the gamepad and GUI buttons, on the client"), "Pressed", "Released", "StateChanged"),
	})
	c.Define("InputContext", engine.Model{Members: engine.Members{"Enabled": switchesActions((*engine.Instance).Descendants)}})
}

// inputActions is the state of a side: every InputAction, so that a key need not search the place.
type inputActions []*engine.Instance

// inputActionState is the state of an InputAction.
type inputActionState struct{ value any }

func defaultState(action *engine.Instance) any {
	switch member.ItemName(action, "Type") {
	case "Direction1D":
		return 0.0
	case "Direction2D", "ViewportPosition":
		return value.Vector2{}
	case "Direction3D":
		return value.Vector3{}
	}
	return false
}

func actionState(action *engine.Instance) any {
	if state := engine.StateOf[inputActionState](action).value; state != nil {
		return state
	}
	return defaultState(action)
}

func setActionState(action *engine.Instance, state any) {
	if state == actionState(action) {
		return
	}
	engine.StateOf[inputActionState](action).value = state
	if pressed, isBool := state.(bool); isBool {
		event := "Released"
		if pressed {
			event = "Pressed"
		}
		action.Fire(event)
	}
	member.Emit(action, "StateChanged", state)
}

func switchesActions(affected func(*engine.Instance) []*engine.Instance) engine.Behaviour {
	return engine.Behaviour{Set: func(i *engine.Instance, v any) {
		i.Set("Enabled", v)
		for _, each := range affected(i) {
			if v == false && each.IsA("InputAction") {
				setActionState(each, defaultState(each))
			}
		}
	}}
}

// actionContext returns how an action ranks among those that are bound to one key.
func actionContext(action *engine.Instance) (enabled bool, priority float64, sinks bool) {
	enabled = action.Get("Enabled") == true
	for above := action.Parent(); above != nil; above = above.Parent() {
		if above.IsA("InputContext") {
			return enabled && above.Get("Enabled") == true, member.NumberOf(above, "Priority"), above.Get("Sink") == true
		}
	}
	return enabled, 0, false
}

func fireInputAction(c engine.Call) {
	state, _ := c.World.Types.FromLuau(c.Required(1))
	if wanted := c.World.VM.TypeName(c.World.ToLuau(defaultState(c.Self))); c.World.VM.TypeName(c.Arg(1)) != wanted {
		c.World.Fail("The state of a %s action must be a %s", member.ItemName(c.Self, "Type"), wanted)
	}
	if enabled, _, _ := actionContext(c.Self); enabled {
		setActionState(c.Self, state)
	}
}

// buttonKeys holds the KeyCode of each mouse button.
var buttonKeys = map[string]string{"MouseButton1": "MouseLeftButton", "MouseButton2": "MouseRightButton", "MouseButton3": "MouseMiddleButton"}

var bindingDirections = []struct {
	property string
	towards  value.Vector3
}{
	{"Up", value.Vector3{Y: 1}}, {"Down", value.Vector3{Y: -1}}, {"Left", value.Vector3{X: -1}},
	{"Right", value.Vector3{X: 1}}, {"Forward", value.Vector3{Z: -1}}, {"Backward", value.Vector3{Z: 1}},
}

func updateInputActions(client *engine.Side, input Event) {
	if input.State == "Change" && input.Kind != Gamepad {
		return
	}
	all := engine.SideState[inputActions](client)
	d := devicesOf(client)
	*all = slices.DeleteFunc(*all, (*engine.Instance).Destroyed)
	var hearing []*engine.Instance
	floor := math.Inf(-1)
	for _, action := range *all {
		enabled, priority, sinks := actionContext(action)
		if !enabled || !action.InGame() {
			continue
		}
		for _, binding := range member.ChildrenOfClass(action, "InputBinding") {
			if d.usesInput(binding, input) {
				hearing = append(hearing, binding)
				if sinks && input.State == "Begin" {
					floor = max(floor, priority)
				}
			}
		}
	}
	for _, binding := range hearing {
		if action := binding.Parent(); action != nil && action.IsA("InputAction") {
			if _, priority, _ := actionContext(action); priority >= floor {
				setActionState(action, d.bindingState(binding))
			}
		}
	}
}

func (d *devices) usesInput(binding *engine.Instance, input Event) bool {
	key := input.Key
	if key == noKey {
		key = buttonKeys[input.Kind]
	}
	clicks := input.Kind == "MouseButton1" || input.Kind == Touch || input.Key == "ButtonA"
	if button := engine.Get[*engine.Instance](binding, "UIButton"); button != nil && clicks && (d.pressed[0] == button || input.State == "End") {
		return true
	}
	isKey := func(property string) bool {
		bound := member.ItemName(binding, property)
		stick, _ := thumbstickOf(bound)
		return key != "" && (bound == key || stick == key)
	}
	named := isKey("KeyCode")
	for _, direction := range bindingDirections {
		named = named || isKey(direction.property)
	}
	return named && (!input.Processed || input.State == "End")
}

func (d *devices) bindingState(binding *engine.Instance) any {
	down := func(property string) bool {
		key := member.ItemName(binding, property)
		return d.keyIsDown(key) || d.gamepadKeyIsDown(key) || slices.ContainsFunc(mouseButtons, func(kind string) bool { return buttonKeys[kind] == key && d.heldInput(kind, noKey) != nil })
	}
	rest := defaultState(binding.Parent())
	for _, modifier := range []string{"PrimaryModifier", "SecondaryModifier"} {
		if key := member.ItemName(binding, modifier); key != "" && key != noKey && !down(modifier) {
			return rest
		}
	}
	tilt := d.gamepad.tilt(member.ItemName(binding, "KeyCode"))
	sum := value.Vector3{X: tilt.X, Y: tilt.Y}
	for _, direction := range bindingDirections {
		if down(direction.property) {
			sum = sum.Add(direction.towards)
		}
	}
	if sum.Magnitude() > 1 && binding.Get("ClampMagnitudeToOne") != false {
		sum = sum.Unit()
	}
	scale := float32(member.NumberOf(binding, "Scale"))
	switch sum = sum.Scale(scale); rest.(type) {
	case float64:
		if down("KeyCode") {
			return float64(scale)
		}
		return float64(sum.Y)
	case value.Vector2:
		return value.Vector2{X: sum.X, Y: sum.Y}.Mul(engine.Get[value.Vector2](binding, "Vector2Scale"))
	case value.Vector3:
		by := engine.Get[value.Vector3](binding, "Vector3Scale")
		return value.Vector3{X: sum.X * by.X, Y: sum.Y * by.Y, Z: sum.Z * by.Z}
	}
	button := engine.Get[*engine.Instance](binding, "UIButton")
	return down("KeyCode") || button != nil && d.pressed[0] == button
}
