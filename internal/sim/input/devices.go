package input

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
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
	object           *engine.Instance
	// Processed means that the GUI or a bound action took it.
	Processed bool
}

// devices is a client's keyboard and mouse, and the state of its UserInputService.
type devices struct {
	side     *engine.Side
	queue    []func()
	task     engine.Sleeper
	controls func(*engine.Side, Event)
	// held is the InputObjects of the keys and buttons that are down, oldest first.
	held     []*engine.Instance
	pointer  value.Vector2 // in the viewport
	lastKind string

	delta      value.Vector2
	deltaFrame int64

	mouse   *engine.Instance // made when a script asks for it
	focused *engine.Instance // a TextBox
	guiPointer
}

func devicesOf(side *engine.Side) *devices {
	d := engine.StateOf[devices](side.Service("UserInputService"))
	if d.side == nil {
		d.side = side
		d.pointer = gui.Viewport.Scale(0.5)
		d.lastKind = "MouseMovement"
	}
	return d
}

func (d *devices) Trace(m *vm.Marker) {
	const queuedSize = 128
	m.Count(len(d.queue) * queuedSize)
	vm.MarkEach(m, slices.Concat(d.held, d.hovered, []*engine.Instance{d.mouse, d.focused}))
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
}

func (d *devices) heldInput(kind, key string) *engine.Instance {
	for _, object := range d.held {
		if member.ItemName(object, "UserInputType") == kind && member.ItemName(object, "KeyCode") == key {
			return object
		}
	}
	return nil
}

func (d *devices) keyIsDown(key string) bool { return d.heldInput(Keyboard, key) != nil }

const (
	Keyboard = "Keyboard"
	noKey    = "None"
)

func (d *devices) position(z float32) value.Vector3 {
	return value.Vector3{X: d.pointer.X - gui.Inset.X, Y: d.pointer.Y - gui.Inset.Y, Z: z}
}

func (d *devices) newInput(kind, state, key string) Event {
	return Event{Kind: kind, State: state, Key: key, object: member.NewRecord(d.side, "InputObject", "UserInputType", member.EnumItem("UserInputType", kind),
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
		d.held = append(d.held, input.object)
	} else {
		d.held = slices.DeleteFunc(d.held, func(other *engine.Instance) bool { return other == object })
		input.State, input.object = "End", object
		object.Set("Position", d.position(0))
		object.Set("UserInputState", member.EnumItem("UserInputState", "End"))
	}
	if kind == Keyboard {
		input.Processed = d.keyInGUI(input)
	} else {
		input.Processed = d.buttonInGUI(input)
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
	input.object.Store("Delta", value.Vector3{X: delta.X, Y: delta.Y})
	input.Processed = d.moveInGUI(input)
	d.dispatch(input)
}

func (d *devices) turnWheel(steps float32) (processed bool) {
	input := d.newInput("MouseWheel", "Change", noKey)
	input.object.Store("Position", d.position(steps))
	input.Processed = d.wheelInGUI(input, steps)
	return d.dispatch(input)
}

// inputEvents is by UserInputState, for UserInputService and GuiObject alike.
var inputEvents = map[string]string{"Begin": "InputBegan", "Change": "InputChanged", "End": "InputEnded"}

func (d *devices) dispatch(input Event) (processed bool) {
	if input.Kind != d.lastKind {
		d.lastKind = input.Kind
		member.Emit(d.service(), "LastInputTypeChanged", member.EnumItem("UserInputType", input.Kind))
	}
	input.Processed = input.Processed || offerToActions(d.side, input)
	d.controls(d.side, input)
	updateInputActions(d.side, input)
	requestJump(d.side, input)
	fireMouseEvents(d.side, input)
	member.Emit(d.service(), inputEvents[input.State], input.object, input.Processed)
	return input.Processed
}
