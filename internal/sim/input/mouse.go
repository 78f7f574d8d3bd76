package input

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func defineMouse(c *engine.Catalog) {
	c.Define("Player", engine.Model{Members: engine.Members{"GetMouse": member.Query(func(c engine.Call) any {
		if c.Self != players.LocalPlayer(c.Self.Side()) {
			return nil
		}
		return MouseOf(c.Self.Side())
	})}})
	c.Define("Mouse", engine.Model{Members: engine.Members{
		"X":         member.Computed(func(i *engine.Instance) any { return devicesOf(i.Side()).position(0).X }),
		"Y":         member.Computed(func(i *engine.Instance) any { return devicesOf(i.Side()).position(0).Y }),
		"ViewSizeX": member.Computed(func(i *engine.Instance) any { return gui.Viewport(i.Side()).X }),
		"ViewSizeY": member.Computed(func(i *engine.Instance) any { return gui.Viewport(i.Side()).Y }),
		"UnitRay":   member.Computed(func(i *engine.Instance) any { return MouseRay(i.Side()) }),
		"Origin": member.Computed(func(i *engine.Instance) any {
			ray := MouseRay(i.Side())
			return value.CFrameLookAlong(ray.Origin, ray.Direction, value.Vector3{Y: 1})
		}),
		"Icon":         member.StoredOr("Icon", ""),
		"TargetFilter": member.StoredOr("TargetFilter", nil),
		"Idle":         member.Inert,
	}.With(member.Modelled, "Button1Down", "Button1Up", "Button2Down", "Button2Up", "Move", "WheelForward", "WheelBackward", "KeyDown", "KeyUp")})
}

// MouseOf returns a client's PlayerMouse.
func MouseOf(client *engine.Side) *engine.Instance {
	d := devicesOf(client)
	if d.mouse == nil {
		d.mouse = client.New("PlayerMouse")
	}
	return d.mouse
}

// MouseRay returns the unit ray from a client's camera through its pointer.
func MouseRay(client *engine.Side) value.Ray {
	camera := engine.Get[*engine.Instance](client.Service("Workspace"), "CurrentCamera")
	if camera == nil {
		return value.Ray{Direction: value.Vector3{Z: -1}}
	}
	return gui.CameraRay(camera, devicesOf(client).pointer, 0)
}

func fireMouseEvents(client *engine.Side, input Event) {
	mouse := devicesOf(client).mouse
	edge := map[string]string{"Begin": "Down", "End": "Up"}[input.State]
	switch {
	case mouse == nil:
	case input.Kind == "MouseMovement", input.Kind == Touch && input.State == "Change":
		mouse.Fire("Move")
	case input.Processed:
	case input.Kind == "MouseWheel" && engine.Get[value.Vector3](input.Object, "Position").Z > 0:
		mouse.Fire("WheelForward")
	case input.Kind == "MouseWheel":
		mouse.Fire("WheelBackward")
	case input.Kind == "MouseButton1", input.Kind == Touch, input.Key == ActivateButton:
		mouse.Fire("Button1" + edge)
	case input.Kind == "MouseButton2":
		mouse.Fire("Button2" + edge)
	case input.Kind == Keyboard && keyCharacter(input.Key) != "":
		member.Emit(mouse, "Key"+edge, keyCharacter(input.Key))
	}
}

func defineMouseTarget(c *engine.Catalog) {
	under := func(mouse *engine.Instance) (geometry.Vec, space.Hit, bool) {
		return PointAt(mouse.Side(), MouseRay(mouse.Side()), engine.Get[*engine.Instance](mouse, "TargetFilter"))
	}
	c.Define("Mouse", engine.Model{Members: engine.Members{
		"Hit": member.Computed(func(i *engine.Instance) any {
			at, _, _ := under(i)
			return value.CFrameLookAlong(at.Vector3(), MouseRay(i.Side()).Direction, geometry.Up.Vector3())
		}),
		"Target": member.Computed(func(i *engine.Instance) any {
			if _, hit, found := under(i); found {
				return hit.Part.Instance
			}
			return nil
		}),
	}})
}

// pointerReach is how far the mouse sees.
const pointerReach = 1000

// PointAt returns what the mouse is over. It passes through the player's own character, and an instance that may be nil.
func PointAt(side *engine.Side, ray value.Ray, ignored *engine.Instance) (at geometry.Vec, hit space.Hit, found bool) {
	s := parts.SpaceOn(side)
	from := geometry.VecOf(ray.Origin)
	move := geometry.VecOf(ray.Direction).Unit().Scale(pointerReach)
	hit, found = s.Ray(from, move, parts.Filter{Exclude: []*engine.Instance{players.CharacterOf(players.LocalPlayer(side)), ignored}}.In(s))
	return from.Add(move.Scale(hit.Time)), hit, found
}
