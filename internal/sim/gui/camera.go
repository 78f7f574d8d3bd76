package gui

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// Viewport returns the size of a side's screen, without a phone's cutouts.
func Viewport(side *engine.Side) value.Vector2 { return device.Of(side).Viewport }

// fullScreen is what a camera draws on, and what its field of view spans.
func fullScreen(camera *engine.Instance) value.Vector2 {
	return device.Of(camera.Side()).Screen().Size()
}

const nearPlane = 0.1 // studs

func defineCamera(c *engine.Catalog) {
	toScreen := func(inset value.Vector2) engine.Behaviour {
		return member.Tuple(func(c engine.Call) []any {
			point, depth := project(c.Self, member.DataArg[value.Vector3](c, 1, "Vector3"))
			shows := depth > 0 && point.Max(value.Vector2{}).Min(Viewport(c.Self.Side())) == point
			return member.Results(value.Vector3{X: point.X - inset.X, Y: point.Y - inset.Y, Z: depth}, shows)
		})
	}
	toRay := func(inset value.Vector2) engine.Behaviour {
		return member.Query(func(c engine.Call) any {
			return CameraRay(c.Self, pointArg(c, 1).Add(inset), float32(c.OptNumber(3, 0)))
		})
	}
	c.Define("Camera", engine.Model{Members: engine.Members{
		"ViewportSize":         member.Computed(viewportSize),
		"NearPlaneZ":           member.Constant(float32(-nearPlane)),
		"FieldOfView":          {Set: func(i *engine.Instance, v any) { setFieldOfView(i, member.NumberIn(i, v)) }},
		"MaxAxisFieldOfView":   fieldOfViewAcross(func(screen value.Vector2) float32 { return max(screen.X, screen.Y) }),
		"DiagonalFieldOfView":  fieldOfViewAcross(value.Vector2.Magnitude),
		"GetRenderCFrame":      member.Query(func(c engine.Call) any { return c.Self.Get("CFrame") }),
		"WorldToViewportPoint": toScreen(value.Vector2{}),
		"WorldToScreenPoint":   toScreen(Inset),
		"ViewportPointToRay":   toRay(value.Vector2{}),
		"ScreenPointToRay":     toRay(Inset),
	}.With(member.Inert, "SetRoll", "SetCameraPanMode", "PanUnits", "ZoomToExtents")})
}

func viewportSize(camera *engine.Instance) any {
	if camera.Parent() == nil {
		return value.Vector2{X: 1, Y: 1}
	}
	return Viewport(camera.Side())
}

func setFieldOfView(camera *engine.Instance, degrees float64) {
	const narrowest, widest = 1, 120
	if camera.Store("FieldOfView", float32(min(max(degrees, narrowest), widest))) {
		camera.Changed("FieldOfView", "MaxAxisFieldOfView", "DiagonalFieldOfView")
	}
}

func halfTangent(degrees float64) float64 { return math.Tan(degrees * math.Pi / 360) }

// fieldOfViewAcross is the angle that a length of the screen spans.
func fieldOfViewAcross(length func(screen value.Vector2) float32) engine.Behaviour {
	ratio := func(camera *engine.Instance) float64 {
		screen := fullScreen(camera)
		return float64(length(screen)) / float64(screen.Y)
	}
	widen := func(degrees, by float64) float64 { return math.Atan(halfTangent(degrees)*by) * 360 / math.Pi }
	return engine.Behaviour{
		Get: func(i *engine.Instance) any {
			return float32(widen(member.NumberOf(i, "FieldOfView"), ratio(i)))
		},
		Set: func(i *engine.Instance, v any) {
			setFieldOfView(i, widen(member.NumberIn(i, v), 1/ratio(i)))
		},
	}
}

// focalLength is in pixels.
func focalLength(camera *engine.Instance) float32 {
	return float32(float64(fullScreen(camera).Y) / 2 / halfTangent(member.NumberOf(camera, "FieldOfView")))
}

// project returns where in the viewport a position is seen, and how far ahead it is.
func project(camera *engine.Instance, position value.Vector3) (point value.Vector2, depth float32) {
	seen := engine.Get[value.CFrame](camera, "CFrame").PointToObjectSpace(position)
	return value.Vector2{X: seen.X, Y: -seen.Y}.Scale(focalLength(camera) / -seen.Z).Add(Viewport(camera.Side()).Scale(0.5)), -seen.Z
}

// CameraRay returns the unit ray through a point of the viewport.
func CameraRay(camera *engine.Instance, point value.Vector2, depth float32) value.Ray {
	eye := engine.Get[value.CFrame](camera, "CFrame")
	slope := point.Sub(Viewport(camera.Side()).Scale(0.5)).Scale(1 / focalLength(camera))
	ahead := eye.VectorToWorldSpace(value.Vector3{X: slope.X, Y: -slope.Y, Z: -1})
	return value.Ray{Origin: eye.Position.Add(ahead.Scale(depth)), Direction: ahead.Unit()}
}
