package service

import (
	"cmp"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// What Roblox's own scripts do with a player's input once the game's GUI and actions have passed it on.

func init() {
	register(definePointing)
	onInput(obeyInput)
}

func definePointing(c *catalog) {
	under := func(mouse *instance) (geometry.Vec, space.Hit, bool) {
		return pointAt(mouse.Side(), mouseRay(mouse.Side()), engine.Get[*instance](mouse, "TargetFilter"))
	}
	c.Define("Mouse", model{Members: members{
		"Hit": computed(func(i *instance) any {
			at, _, _ := under(i)
			return value.CFrameLookAlong(at.Vector3(), mouseRay(i.Side()).Direction, geometry.Up.Vector3())
		}),
		"Target": computed(func(i *instance) any {
			if _, hit, found := under(i); found {
				return hit.Part.Instance
			}
			return nil
		}),
	}})
	c.Define("ClickDetector", model{Members: members{}.With(modelled, "MouseClick", "RightMouseClick", "MouseHoverEnter", "MouseHoverLeave")})
}

// controls is the state of a client's Player.
type controls struct {
	keys    []string // that are down
	hovered *instance
	// disabled is set through the PlayerModule.
	disabled bool
}

func (c *controls) Trace(m *vm.Marker) { m.Mark(c.hovered.Value()) }

var walkingKeys = map[string]geometry.Vec{
	"W": {Z: -1}, "Up": {Z: -1}, "S": {Z: 1}, "Down": {Z: 1}, "A": {X: -1}, "D": {X: 1},
}

var hotbarKeys = []string{"One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Zero"}

func obeyInput(client *engine.Side, input userInput) {
	switch down := input.state == "Begin"; {
	case LocalPlayer(client) == nil, input.processed && input.state != "End":
	case input.kind == keyboard:
		pressWorldKey(client, input.key, down)
	case input.kind == "MouseMovement":
		hoverWorld(client, mouseRay(client))
	case input.state != "Change" && !input.processed:
		clickWorld(client, mouseRay(client), input.kind, down)
	}
}

// The default camera looks at a point this far above the root part, from this far away.
const cameraHeight, cameraDistance = 1.5, 12.5

// leadCamera is the camera script's share of a frame. No player is there to turn the camera.
func (h *humanoid) leadCamera() {
	camera := engine.Get[*instance](simulationOf(h.self.Side()).workspace, "CurrentCamera")
	if camera == nil {
		return
	}
	if !h.hadCamera {
		h.hadCamera = true
		camera.Set("CameraSubject", h.self)
		if itemName(camera, "CameraType") == "Fixed" {
			camera.Set("CameraType", enumItem("CameraType", "Custom"))
		}
	}
	if h.root != nil && camera.Get("CameraSubject") == h.self && itemName(camera, "CameraType") == "Custom" {
		focus, eye := h.root.CFrame().Position.Add(value.Vector3{Y: cameraHeight}), cframeOf(camera)
		eye.Position = focus.Sub(eye.LookVector().Scale(cameraDistance))
		camera.Set("Focus", value.CFrameAt(focus))
		camera.Set("CFrame", eye)
	}
}

// pressWorldKey takes a key by its name in Enum.KeyCode.
func pressWorldKey(side *engine.Side, key string, down bool) {
	player := LocalPlayer(side)
	state := engine.StateOf[controls](player)
	if slices.Contains(state.keys, key) == down {
		return
	}
	state.keys = listed(state.keys, key, down)
	promptsOn(side).pressKey(key, down)
	h := humanoidIn(characterOf(player))
	if h == nil {
		return
	}
	h.wake()
	switch held := h.self.Parent().Find(false, whichIsA("Tool")); {
	case !down:
	case key == "Backspace" && held != nil && engine.Get[bool](held, "CanBeDropped"):
		held.SetParent(side.Service("Workspace"))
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

// hotbar returns a player's tools in the order in which the client first saw them.
func hotbar(player *instance) []*instance {
	tools := slices.Clone(characterOf(player).Children())
	if backpack := backpackOf(player); backpack != nil {
		tools = append(tools, backpack.Children()...)
	}
	tools = slices.DeleteFunc(tools, func(i *instance) bool { return !i.IsA("Tool") })
	slices.SortStableFunc(tools, func(a, b *instance) int {
		return cmp.Compare(engine.StateOf[holding](a).serial, engine.StateOf[holding](b).serial)
	})
	return tools
}

// moveVector is where the keys that are down would walk, relative to the camera.
func (c *controls) moveVector() (sum geometry.Vec) {
	if !c.disabled {
		for _, key := range c.keys {
			sum = sum.Add(walkingKeys[key])
		}
	}
	return sum
}

// obeyKeys is the control script's share of a frame.
func (h *humanoid) obeyKeys() {
	state := engine.StateOf[controls](h.player())
	if slices.Contains(state.keys, "Space") {
		h.jumping = true
		h.wake()
	}
	if direction := state.moveVector(); direction != (geometry.Vec{}) {
		h.giveUp()
		h.direction = fromCamera(h.self.Side(), direction.Unit())
	}
}

func (p *prompts) pressKey(key string, down bool) {
	for _, hold := range slices.Clone(p.holds) {
		if !down && itemName(hold.prompt, "KeyboardKeyCode") == key {
			p.release(hold.prompt)
		}
	}
	for _, prompt := range p.showing() {
		if down && itemName(prompt, "KeyboardKeyCode") == key {
			p.press(prompt)
		}
	}
}

// pointerReach is how far the mouse sees.
const pointerReach = 1000

// pointAt returns what the mouse is over. It passes through the player's own character, and an instance that may be nil.
func pointAt(side *engine.Side, ray value.Ray, ignored *instance) (at geometry.Vec, hit space.Hit, found bool) {
	s, from, move := spaceOn(side), geometry.VecOf(ray.Origin), geometry.VecOf(ray.Direction).Unit().Scale(pointerReach)
	hit, found = s.Ray(from, move, partFilter{exclude: []*instance{characterOf(LocalPlayer(side)), ignored}}.in(s))
	return from.Add(move.Scale(hit.Time)), hit, found
}

// detectorAt returns the ClickDetector that a ray finds within its reach of the character, or nil.
func detectorAt(side *engine.Side, ray value.Ray) *instance {
	at, hit, found := pointAt(side, ray, nil)
	root := localRoot(side)
	if !found || root == nil {
		return nil
	}
	for holder := hit.Part.Instance; !holder.IsA("Workspace"); holder = holder.Parent() {
		if detector := holder.Find(false, whichIsA("ClickDetector")); detector != nil {
			if at.Sub(centreOf(root)).Length() > numberOf(detector, "MaxActivationDistance") {
				return nil
			}
			return detector
		}
	}
	return nil
}

func tellDetector(detector *instance, event string) {
	if detector != nil {
		actOnBothSides(detector, func(detector, player *instance) { emit(detector, event, player) })
	}
}

// hoverWorld takes the ray under the mouse.
func hoverWorld(side *engine.Side, ray value.Ray) {
	state := engine.StateOf[controls](LocalPlayer(side))
	was := state.hovered
	state.hovered = detectorAt(side, ray)
	if state.hovered != was {
		now := state.hovered
		tellDetector(was, "MouseHoverLeave")
		tellDetector(now, "MouseHoverEnter")
	}
}

// clickWorld takes a button by its name in Enum.UserInputType. With a tool in hand, a click is the tool's.
func clickWorld(side *engine.Side, ray value.Ray, button string, down bool) {
	player := LocalPlayer(side)
	if character := characterOf(player); character != nil {
		if tool := character.Find(false, whichIsA("Tool")); tool != nil {
			if button == "MouseButton1" && !engine.Get[bool](tool, "ManualActivationOnly") {
				useTool(tool, map[bool]string{true: "Activated", false: "Deactivated"}[down])
			}
			return
		}
	}
	hoverWorld(side, ray)
	event := map[string]string{"MouseButton1": "MouseClick", "MouseButton2": "RightMouseClick"}[button]
	if event != "" && down {
		tellDetector(engine.StateOf[controls](player).hovered, event)
	}
}
