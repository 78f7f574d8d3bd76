package input

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// An input goes to the GUI, then to ContextActionService, and then to the default
// controls (see SetUpDevices). The first to take it hides it from the rest.
// UserInputService gets every input, with whether it was taken.

// Event is one thing that the player did.
type Event struct {
	// Kind, State and Key are names of items of UserInputType, UserInputState and KeyCode.
	Kind, State, Key string
	// Object is the InputObject. A key, a button or a finger keeps the same one until it is released.
	Object *engine.Instance
	// Target is the GUI object that a finger went down on and that took it, or nil.
	Target *engine.Instance
	// Tap is set when a finger lifts from where it went down, and soon after.
	Tap bool
	// Processed means that the GUI or a bound action took it.
	Processed bool
}

// Point returns the X and Y of the InputObject's Position.
func (e Event) Point() value.Vector2 {
	at := engine.Get[value.Vector3](e.Object, "Position")
	return value.Vector2{X: at.X, Y: at.Y}
}

// devices is what a client has for input, and the state of its UserInputService.
type devices struct {
	side     *engine.Side
	device   device.Kind
	queue    []func()
	task     engine.Sleeper
	controls func(*engine.Side, Event)
	// held is the InputObjects of the keys and buttons that are down, oldest first.
	held     []*engine.Instance
	pointer  value.Vector2 // in the viewport
	lastKind string
	// preferred is the name of an item of Enum.PreferredInput.
	preferred string

	delta      value.Vector2
	deltaFrame int64

	mouse   *engine.Instance // made when a script asks for it
	focused *engine.Instance // a TextBox
	guiPointer
	gamepad gamepad
	gesture gesture
}

var firstInputKinds = map[device.Kind]string{device.Desktop: "MouseMovement", device.Phone: Touch, device.Tablet: Touch, device.Console: Gamepad}

func preferredInputOf(kind string) string {
	switch kind {
	case Touch:
		return "Touch"
	case Gamepad:
		return "Gamepad"
	}
	return "KeyboardAndMouse"
}

func devicesOf(side *engine.Side) *devices {
	d := engine.StateOf[devices](side.Service("UserInputService"))
	if d.side == nil {
		d.side = side
		d.device = device.Of(side).Kind
		d.pointer = gui.Viewport(side).Scale(0.5)
		d.lastKind = firstInputKinds[d.device]
		d.preferred = preferredInputOf(d.lastKind)
		d.gamepad.connected = d.device == device.Console
	}
	return d
}

func (d *devices) Trace(m *vm.Marker) {
	const queuedSize = 128
	m.Count(len(d.queue) * queuedSize)
	vm.MarkEach(m, slices.Concat(d.held, d.hovered, []*engine.Instance{d.mouse, d.focused}))
	d.gamepad.trace(m)
	d.gesture.trace(m)
}

func (d *devices) service() *engine.Instance { return d.side.Service("UserInputService") }

// later does something at the start of the next frame, where Roblox handles input.
func (d *devices) later(handle func()) {
	d.queue = append(d.queue, handle)
	d.task.Wake()
}

func (d *devices) handleQueue(float64) {
	due := d.queue
	d.queue = nil
	for _, handle := range due {
		d.side.Guard(func(*vm.Thread) { handle() })
		d.side.World.Drain()
	}
	if d.gesture.mayBecomeLongPress() {
		d.side.Guard(func(*vm.Thread) { d.checkLongPress() })
	}
}

func (d *devices) busy() bool { return len(d.queue) > 0 || d.gesture.mayBecomeLongPress() }

func (d *devices) heldInput(kind, key string) *engine.Instance {
	for _, object := range d.held {
		if member.ItemName(object, "UserInputType") == kind && member.ItemName(object, "KeyCode") == key {
			return object
		}
	}
	return nil
}

func (d *devices) keyIsDown(key string) bool { return d.heldInput(Keyboard, key) != nil }

// Kinds of Event.
const (
	Keyboard = "Keyboard"
	Touch    = "Touch"
	Gamepad  = "Gamepad1"
)

const noKey = "None"

func (d *devices) position(z float32) value.Vector3 {
	return value.Vector3{X: d.pointer.X - gui.Inset.X, Y: d.pointer.Y - gui.Inset.Y, Z: z}
}

func (d *devices) newInput(kind, state, key string) Event {
	return Event{Kind: kind, State: state, Key: key, Object: member.NewRecord(d.side, "InputObject", "UserInputType", member.EnumItem("UserInputType", kind),
		"UserInputState", member.EnumItem("UserInputState", state), "KeyCode", member.EnumItem("KeyCode", key), "Position", d.position(0), "Delta", value.Vector3{})}
}

// press handles a key or a button going down or up. Both have the same InputObject.
func (d *devices) press(kind, key string, down bool) {
	input := d.newInput(kind, "Begin", key)
	object := d.heldInput(kind, input.Key)
	if down == (object != nil) {
		return
	}
	if down {
		d.held = append(d.held, input.Object)
	} else {
		d.held = slices.DeleteFunc(d.held, func(other *engine.Instance) bool { return other == object })
		input.State, input.Object = "End", object
	}
	if kind == Gamepad {
		input.Object.Set("Position", buttonPosition(down))
	} else {
		input.Object.Set("Position", d.position(0))
	}
	input.Object.Set("UserInputState", member.EnumItem("UserInputState", input.State))
	switch kind {
	case Keyboard:
		input.Processed = d.keyInGUI(input)
	case Gamepad:
		input.Processed = d.gamepadInGUI(input)
	default:
		input.Processed = d.buttonInGUI(input, kind)
	}
	d.dispatch(input)
}

func (d *devices) move(to, delta value.Vector2) {
	if frame := d.side.World.Frames(); frame != d.deltaFrame {
		d.delta = value.Vector2{}
		d.deltaFrame = frame
	}
	d.pointer = to
	d.delta = d.delta.Add(delta)
	input := d.newInput("MouseMovement", "Change", noKey)
	input.Object.Store("Delta", value.Vector3{X: delta.X, Y: delta.Y})
	input.Processed = d.moveInGUI(input)
	d.dispatch(input)
}

func (d *devices) turnWheel(steps float32) (processed bool) {
	input := d.newInput("MouseWheel", "Change", noKey)
	input.Object.Store("Position", d.position(steps))
	input.Processed = d.wheelInGUI(input, steps)
	return d.dispatch(input)
}

// inputEvents is by UserInputState, for UserInputService and GuiObject alike.
var inputEvents = map[string]string{"Begin": "InputBegan", "Change": "InputChanged", "End": "InputEnded"}

func (d *devices) noteKind(kind string) {
	if kind == d.lastKind {
		return
	}
	d.lastKind = kind
	if preferred := preferredInputOf(kind); preferred != d.preferred {
		d.preferred = preferred
		d.service().Changed("PreferredInput")
	}
	member.Emit(d.service(), "LastInputTypeChanged", member.EnumItem("UserInputType", kind))
}

func (d *devices) dispatch(input Event) (processed bool) {
	d.noteKind(input.Kind)
	input.Processed = input.Processed || offerToActions(d.side, input)
	d.controls(d.side, input)
	updateInputActions(d.side, input)
	fireMouseEvents(d.side, input)
	member.Emit(d.service(), inputEvents[input.State], input.Object, input.Processed)
	return input.Processed
}
