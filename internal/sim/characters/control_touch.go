package characters

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/input"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// thumbstickRadius is how many pixels a finger moves to push the thumbstick all the way.
const thumbstickRadius = 20

func defineTouchControls(c *engine.Catalog) {
	const property = "TouchControlsEnabled"
	c.Define("GuiService", engine.Model{Members: engine.Members{property: {
		Get: member.StoredOr(property, true).Get,
		Set: func(service *engine.Instance, v any) {
			service.Set(property, v)
			if player := players.LocalPlayer(service.Side()); player != nil {
				engine.StateOf[controls](player).showTouchControls(service.Side())
			}
		},
	}}})
}

// touchControls is Roblox's TouchGui, which games look for by name. Without a touch screen it is all nil.
type touchControls struct {
	gui, stickArea, jumpButton *engine.Instance
	// stickFinger is the InputObject of the finger that steers, which went down at stickCentre.
	stickFinger *engine.Instance
	stickCentre value.Vector2
}

func (c *controls) addTouchControls(player *engine.Instance) {
	own := device.Of(player.Side())
	if !own.HasTouch() {
		return
	}
	stickPosition, stickSize := input.Scale(0, 1.0/3), input.Scale(0.4, 2.0/3)
	if own.IsPortrait() {
		stickPosition, stickSize = input.Scale(0, 0.6), input.Scale(1, 0.4)
	}
	const smallScreen = 500
	jumpPosition, jumpSize := input.Offset(-170, -210), input.Offset(120, 120)
	if min(own.Viewport.X, own.Viewport.Y) <= smallScreen {
		jumpPosition, jumpSize = input.Offset(-95, -90), input.Offset(70, 70)
	}
	jumpPosition.X.Scale, jumpPosition.Y.Scale = 1, 1

	t := &c.touch
	t.gui = input.NewScreenGUI(player, "TouchGui")
	frame := input.NewGUI(t.gui, "Frame", "TouchControlFrame", "Size", input.Scale(1, 1))
	t.stickArea = input.NewGUI(frame, "Frame", "DynamicThumbstickFrame", "Position", stickPosition, "Size", stickSize)
	t.jumpButton = input.NewGUI(frame, "ImageButton", "JumpButton", "Position", jumpPosition, "Size", jumpSize)
	c.showTouchControls(player.Side())
}

func (c *controls) showTouchControls(side *engine.Side) {
	if c.touch.gui != nil {
		c.touch.gui.Set("Enabled", !c.disabled && side.Service("GuiService").Get("TouchControlsEnabled") != false)
	}
}

// handleTouch jumps, steers, or clicks where the player taps.
func handleTouch(side *engine.Side, event input.Event) {
	player := players.LocalPlayer(side)
	t := &engine.StateOf[controls](player).touch
	switch {
	case event.Target != nil && event.Target == t.jumpButton:
		pressWorldKey(side, touchJumpKey, event.State != "End")
	case event.Object == t.stickFinger && event.State == "End":
		t.stickFinger = nil
		setTilt(player, value.Vector2{})
	case event.Object == t.stickFinger:
		moved := event.Point().Sub(t.stickCentre)
		setTilt(player, value.Vector2{X: moved.X, Y: -moved.Y}.Scale(1/max(moved.Magnitude(), thumbstickRadius)))
	case event.State == "Begin" && !event.Processed && slices.Contains(layout.At(gui.VisibleGUI(side), event.Point()), t.stickArea):
		t.stickFinger, t.stickCentre = event.Object, event.Point()
	}
	if event.Tap && !event.Processed {
		ray := input.MouseRay(side)
		clickWorld(side, ray, "MouseButton1", true)
		clickWorld(side, ray, "MouseButton1", false)
	}
}
