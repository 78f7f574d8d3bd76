package players

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineSettings(c *engine.Catalog) {
	const least, most = "CameraMinZoomDistance", "CameraMaxZoomDistance"
	c.Define("Player", engine.Model{Members: engine.Members{least: zoomLimit(least, most, math.Min), most: zoomLimit(most, least, math.Max)}})
	c.Define("StarterPlayer", engine.Model{Members: engine.Members{"CharacterJumpPower": member.Clamped("CharacterJumpPower", 0, 1000)}})
}

// zoomLimit is a zoom distance that cannot pass the other one.
func zoomLimit(name, other string, limit func(a, b float64) float64) engine.Behaviour {
	return engine.Behaviour{Set: func(i *engine.Instance, v any) {
		if i.Get(other) != nil {
			v = float32(limit(member.NumberIn(i, v), member.NumberOf(i, other)))
		}
		i.Set(name, v)
	}}
}
