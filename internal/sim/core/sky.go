package core

import (
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/number"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

const earthTilt = 23.5 // degrees

func defineSky(c *engine.Catalog) {
	c.Define("Lighting", engine.Model{
		Members: engine.Members{
			"GetSunDirection":  member.Query(func(c engine.Call) any { return skyDirection(c.Self, 0) }),
			"GetMoonDirection": member.Query(func(c engine.Call) any { return skyDirection(c.Self, secondsPerDay/2) }),
			"GetMoonPhase":     member.Answer(0.75),
			"LightingChanged":  member.Limited(member.Modelled, "fires for Lighting's properties, and not for a Sky"),
		},
		Stored: fireLightingChanged,
	})
}

// skyDirection returns where the sun will be so many seconds from now. It rises at +X.
func skyDirection(lighting *engine.Instance, later float64) value.Vector3 {
	turn := (timeOfDay(lighting) + later) * (2 * math.Pi / secondsPerDay)
	slant := (member.NumberOf(lighting, "GeographicLatitude") - earthTilt) * (math.Pi / 180)
	return value.Vector3{
		X: float32(number.Cos(slant) * number.Sin(turn)),
		Y: float32(number.Cos(slant) * -number.Cos(turn)),
		Z: float32(number.Sin(slant)),
	}
}

func fireLightingChanged(lighting *engine.Instance, property string) {
	if lighting.Watched() && !slices.Contains([]string{"GlobalShadows", "FogColor", "FogStart", "FogEnd"}, property) {
		lighting.World().Later(func() { lighting.Fire("LightingChanged", vm.False) }, lighting.Value())
	}
}
