package players

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// defineZoomLimits keeps a player's least zoom distance from passing the greatest.
func defineZoomLimits(c *engine.Catalog) {
	const least, most = "CameraMinZoomDistance", "CameraMaxZoomDistance"
	limited := func(name, other string, limit func(a, b float64) float64) engine.Behaviour {
		return engine.Behaviour{Set: func(i *engine.Instance, v any) {
			if i.Get(other) != nil {
				v = float32(limit(member.NumberIn(i, v), member.NumberOf(i, other)))
			}
			i.Set(name, v)
		}}
	}
	c.Define("Player", engine.Model{Members: engine.Members{least: limited(least, most, math.Min), most: limited(most, least, math.Max)}})
}
