package playback

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/number"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// easingIn holds each style's curve in the direction In. The others follow from it.
var easingIn = map[string]func(float64) float64{
	"Linear":      func(t float64) float64 { return t },
	"Sine":        func(t float64) float64 { return 1 - number.Cos(t*math.Pi/2) },
	"Quad":        func(t float64) float64 { return t * t },
	"Cubic":       func(t float64) float64 { return t * t * t },
	"Quart":       func(t float64) float64 { return t * t * t * t },
	"Quint":       func(t float64) float64 { return t * t * t * t * t },
	"Exponential": func(t float64) float64 { return number.Power(2, 10*(t-1)) },
	"Circular":    func(t float64) float64 { return 1 - math.Sqrt(1-float64(t*t)) },
	"Back": func(t float64) float64 {
		const overshoot = 1.70158 // a tenth of the way
		return t * t * (float64((overshoot+1)*t) - overshoot)
	},
	"Elastic": func(t float64) float64 {
		const period = 0.3
		return number.Power(2, 10*(t-1)) * number.Cos((t-1)*2*math.Pi/period)
	},
	"Bounce": func(t float64) float64 {
		// Each arc is half as long as the next, and so a quarter as high.
		const span = 2.75
		x := float64(t * span)
		start := 0.0
		for width := 0.25; ; width *= 2 {
			if x <= start+width {
				fromMiddle := x - start - float64(width/2)
				return float64(width*width/4) - float64(fromMiddle*fromMiddle)
			}
			start += width
		}
	},
}

func ease(alpha float64, style, direction string) float64 {
	in := easingIn[style]
	switch {
	case !(alpha > 0):
		return 0
	case alpha >= 1:
		return 1
	case direction == "In":
		return in(alpha)
	case direction == "Out":
		return 1 - in(1-alpha)
	case alpha < 0.5:
		return in(2*alpha) / 2
	}
	return 1 - float64(in(2-2*alpha)/2)
}

// interpolate returns a value between two of one type, or nil for a type that cannot be tweened.
func interpolate(from, to any, alpha float64) any {
	mix := func(a, b float64) float64 { return a + float64((b-a)*alpha) }
	switch narrow := float32(alpha); from := from.(type) {
	case float64:
		return mix(from, to.(float64))
	case float32:
		return float32(mix(float64(from), float64(to.(float32))))
	case int32:
		return value.ToInt32(math.Round(mix(float64(from), float64(to.(int32)))))
	case int64:
		return value.ToInt64(math.Round(mix(float64(from), float64(to.(int64)))))
	case bool, value.EnumItem:
		if alpha < 0.5 {
			return from
		}
		return to
	case value.CFrame:
		return from.Lerp(to.(value.CFrame), narrow)
	case value.Color3:
		return from.Lerp(to.(value.Color3), narrow)
	case value.UDim:
		return from.Lerp(to.(value.UDim), narrow)
	case value.UDim2:
		return from.Lerp(to.(value.UDim2), narrow)
	case value.Vector2:
		return from.Lerp(to.(value.Vector2), narrow)
	case value.Vector3:
		return from.Lerp(to.(value.Vector3), narrow)
	case value.Rect:
		return value.Rect{Min: from.Min.Lerp(to.(value.Rect).Min, narrow), Max: from.Max.Lerp(to.(value.Rect).Max, narrow)}
	case value.Vector2int16:
		to := to.(value.Vector2int16)
		return value.Vector2int16{X: value.ToInt16(mix(float64(from.X), float64(to.X))), Y: value.ToInt16(mix(float64(from.Y), float64(to.Y)))}
	}
	return nil
}

// smoothDamp is one exact step of a critically damped spring.
func smoothDamp(c engine.Call) []any {
	axes := func(n int) value.Vector3 {
		v, _ := c.World.Types.FromLuau(c.Required(n))
		if c.World.VM.TypeName(c.Arg(n)) != c.World.VM.TypeName(c.Arg(1)) {
			c.World.Fail("SmoothDamp needs current, target and velocity to have one type")
		}
		switch v := v.(type) {
		case float64:
			return value.Vector3{X: float32(v)}
		case value.Vector2:
			return value.Vector3{X: v.X, Y: v.Y}
		case value.Vector3:
			return v
		case value.CFrame:
			c.World.Unsupported("TweenService.SmoothDamp of a CFrame")
		}
		c.World.Fail("SmoothDamp takes a number, a Vector2, a Vector3 or a CFrame")
		return value.Vector3{}
	}
	current, target, velocity := axes(1), axes(2), axes(3)
	smoothTime := max(c.Number(4), 1e-4)
	dt := c.OptNumber(6, 1.0/60)
	offset := current.Sub(target)
	if reach := float32(c.OptNumber(5, math.Inf(1)) * smoothTime); offset.Magnitude() > reach {
		offset = offset.Unit().Scale(reach)
	}
	omega := 2 / smoothTime
	decay := float32(math.Exp(-omega * dt))
	drift := velocity.Add(offset.Scale(float32(omega))).Scale(float32(dt))
	position := current.Sub(offset).Add(offset.Add(drift).Scale(decay))
	speed := velocity.Sub(drift.Scale(float32(omega))).Scale(decay)
	switch c.World.VM.TypeName(c.Arg(1)) {
	case "number":
		return member.Results(position.X, speed.X)
	case "Vector2":
		return member.Results(value.Vector2{X: position.X, Y: position.Y}, value.Vector2{X: speed.X, Y: speed.Y})
	}
	return member.Results(position, speed)
}
