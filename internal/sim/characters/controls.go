package characters

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/input"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// What Roblox's own scripts do with a player's input once the game's GUI and actions have passed it on.

// controls is the state of a client's Player.
type controls struct {
	keys    []string // that are down
	hovered *engine.Instance
	// disabled is set through the PlayerModule.
	disabled bool
	// tilt is how far the left thumbstick, or the one on the screen, is pushed. Y is forwards.
	tilt  value.Vector2
	touch touchControls
}

func (c *controls) Trace(m *vm.Marker) {
	vm.MarkEach(m, []*engine.Instance{c.hovered, c.touch.gui, c.touch.stickArea, c.touch.jumpButton, c.touch.stickFinger})
}

var walkingKeys = map[string]geometry.Vec{
	"W": {Z: -1}, "Up": {Z: -1}, "S": {Z: 1}, "Down": {Z: 1}, "A": {X: -1}, "D": {X: 1},
}

// touchJumpKey stands for the jump button on a touch screen.
const touchJumpKey = "JumpButton"

var jumpKeys = []string{"Space", "ButtonA", touchJumpKey}

var hotbarKeys = []string{"One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Zero"}

// HandleInput is what the default controls do with an input.
func HandleInput(client *engine.Side, event input.Event) {
	switch down := event.State == "Begin"; {
	case players.LocalPlayer(client) == nil:
	case event.Kind == input.Touch:
		handleTouch(client, event)
	case event.Key == "Thumbstick1":
		tiltThumbstick(client, event)
	case event.Processed && event.State != "End", event.Key == "Thumbstick2":
	case event.Key == input.ActivateButton:
		clickWorld(client, input.MouseRay(client), "MouseButton1", down)
	case event.Kind == input.Keyboard, event.Kind == input.Gamepad:
		pressWorldKey(client, event.Key, down)
	case event.Kind == "MouseMovement":
		hoverWorld(client, input.MouseRay(client))
	case event.State != "Change" && !event.Processed:
		clickWorld(client, input.MouseRay(client), event.Kind, down)
	}
}

// The default camera looks at a point this far above the root part, from this far away.
const cameraHeight, cameraDistance = 1.5, 12.5

// updateCamera is what Roblox's camera script does in each frame. No player is there to turn the camera.
func (h *humanoid) updateCamera() {
	camera := engine.Get[*engine.Instance](crowdOf(h.self.Side()).workspace, "CurrentCamera")
	if camera == nil {
		return
	}
	if !h.hadCamera {
		h.hadCamera = true
		camera.Set("CameraSubject", h.self)
		if member.ItemName(camera, "CameraType") == "Fixed" {
			camera.Set("CameraType", member.EnumItem("CameraType", "Custom"))
		}
	}
	if h.root != nil && camera.Get("CameraSubject") == h.self && member.ItemName(camera, "CameraType") == "Custom" {
		focus := h.root.CFrame().Position.Add(value.Vector3{Y: cameraHeight})
		eye := parts.CFrameOf(camera)
		eye.Position = focus.Sub(eye.LookVector().Scale(cameraDistance))
		camera.Set("Focus", value.CFrameAt(focus))
		camera.Set("CFrame", eye)
	}
}

// pressWorldKey takes a key by its name in Enum.KeyCode.
func pressWorldKey(side *engine.Side, key string, down bool) {
	player := players.LocalPlayer(side)
	state := engine.StateOf[controls](player)
	if slices.Contains(state.keys, key) == down {
		return
	}
	state.keys = member.SetListed(state.keys, key, down)
	promptsOn(side).pressKey(key, down)
	if down && slices.Contains(jumpKeys, key) && players.CharacterOf(player) != nil {
		side.Service("UserInputService").Fire("JumpRequest")
	}
	h := humanoidIn(players.CharacterOf(player))
	if h == nil {
		return
	}
	h.wake()
	switch held := h.self.Parent().Find(false, member.WhichIsA("Tool")); {
	case !down:
	case key == "Backspace" && held != nil && engine.Get[bool](held, "CanBeDropped"):
		held.SetParent(side.Service("Workspace"))
	case key == "ButtonR1":
		h.equipNext(hotbar(player), held)
	case key == "ButtonL1":
		tools := hotbar(player)
		slices.Reverse(tools)
		h.equipNext(tools, held)
	case slices.Contains(hotbarKeys, key):
		if tools := hotbar(player); slices.Index(hotbarKeys, key) < len(tools) {
			if tool := tools[slices.Index(hotbarKeys, key)]; tool == held {
				h.unequipAllBut(nil)
			} else {
				h.equip(tool)
			}
		}
	}
}

// equipNext takes the tool after the one in hand, and after the last takes none.
func (h *humanoid) equipNext(tools []*engine.Instance, held *engine.Instance) {
	if next := slices.Index(tools, held) + 1; next < len(tools) {
		h.equip(tools[next])
	} else {
		h.unequipAllBut(nil)
	}
}

func tiltThumbstick(side *engine.Side, event input.Event) {
	var tilt value.Vector2
	if !event.Processed {
		tilt = event.Point()
	}
	setTilt(players.LocalPlayer(side), tilt)
}

func setTilt(player *engine.Instance, tilt value.Vector2) {
	engine.StateOf[controls](player).tilt = tilt
	if h := humanoidIn(players.CharacterOf(player)); h != nil {
		h.wake()
	}
}

// hotbar returns a player's tools in the order in which the client first saw them.
func hotbar(player *engine.Instance) []*engine.Instance {
	tools := slices.Clone(players.CharacterOf(player).Children())
	if backpack := backpackOf(player); backpack != nil {
		tools = append(tools, backpack.Children()...)
	}
	tools = slices.DeleteFunc(tools, func(i *engine.Instance) bool { return !i.IsA("Tool") })
	slices.SortStableFunc(tools, func(a, b *engine.Instance) int {
		return cmp.Compare(engine.StateOf[toolState](a).serial, engine.StateOf[toolState](b).serial)
	})
	return tools
}

// moveVector is where the keys that are down and the thumbstick would walk, relative to the camera.
func (c *controls) moveVector() (sum geometry.Vec) {
	if !c.disabled {
		sum = geometry.Vec{X: float64(c.tilt.X), Z: float64(0 - c.tilt.Y)}
		for _, key := range c.keys {
			sum = sum.Add(walkingKeys[key])
		}
	}
	return sum
}

// applyKeys is what Roblox's control script does in each frame.
func (h *humanoid) applyKeys() {
	state := engine.StateOf[controls](h.player())
	if slices.ContainsFunc(state.keys, func(key string) bool { return slices.Contains(jumpKeys, key) }) {
		h.jumping = true
		h.wake()
	}
	if direction := state.moveVector(); direction != (geometry.Vec{}) {
		h.interruptMoveTo()
		h.direction = fromCamera(h.self.Side(), direction.Unit())
	}
}

// clickWorld takes a button by its name in Enum.UserInputType. With a tool in hand, a click is the tool's.
func clickWorld(side *engine.Side, ray value.Ray, button string, down bool) {
	player := players.LocalPlayer(side)
	if character := players.CharacterOf(player); character != nil {
		if tool := character.Find(false, member.WhichIsA("Tool")); tool != nil {
			if button == "MouseButton1" && !engine.Get[bool](tool, "ManualActivationOnly") {
				event := "Deactivated"
				if down {
					event = "Activated"
				}
				useTool(tool, event)
			}
			return
		}
	}
	hoverWorld(side, ray)
	event := map[string]string{"MouseButton1": "MouseClick", "MouseButton2": "RightMouseClick"}[button]
	if event != "" && down {
		fireDetector(engine.StateOf[controls](player).hovered, event)
	}
}

// SetUpControls gives a client what Roblox's default scripts would.
func SetUpControls(side *engine.Side) {
	if side.Role == engine.Client {
		jump := engine.StateOf[ownJump](side.Game)
		jump.task = side.EachFrameOnceWoken(engine.PreRender, engine.FrameTask{Busy: jump.busy, Run: jump.overwrite})
		players.SetDefaultScripts(side, addPlayerModule)
	}
}
