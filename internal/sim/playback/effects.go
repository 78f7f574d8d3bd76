package playback

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// defineEffects lists what is only seen or heard.
func defineEffects(c *engine.Catalog) {
	c.Define("SoundService", engine.Model{Members: engine.Members{}.With(member.Inert, "PlayLocalSound", "SetListener")})
	c.Define("VideoFrame", engine.Model{Members: engine.Members{"IsLoaded": member.Constant(true)}.With(member.Inert, "Play", "Pause", "Played", "Paused", "Ended", "DidLoop", "Loaded")})
	c.Define("HapticEffect", engine.Model{Members: engine.Members{}.With(member.Inert, "Play", "Stop", "SetWaveformKeys", "Ended")})
	c.Define("MeshPart", engine.Model{Members: engine.Members{"MeshId": member.StoredOr("MeshId", ""), "MeshContent": member.StoredOr("MeshContent", value.Content{})}})
	c.Define("Dialog", engine.Model{Members: engine.Members{"DialogChoiceSelected": member.Inert}})
	c.Define("ParticleEmitter", engine.Model{Members: engine.Members{}.With(member.Inert, "Emit", "Clear")})
	c.Define("Trail", engine.Model{Members: engine.Members{
		"Clear":          member.Inert,
		"Lifetime":       member.Clamped("Lifetime", 0.01, 20),
		"LightInfluence": member.Clamped("LightInfluence", 0, 1),
	}})
	c.Define("Beam", engine.Model{Members: engine.Members{"SetTextureOffset": member.Inert, "LightInfluence": member.Clamped("LightInfluence", 0, 1)}})
	c.Define("Fire", engine.Model{Members: engine.Members{"Heat": member.Clamped("Heat", -25, 25), "Size": member.Clamped("Size", 2, 30)}})
	c.Define("Sparkles", engine.Model{Members: engine.Members{"Color": {
		Get: func(i *engine.Instance) any { return i.Get("SparkleColor") },
		Set: func(i *engine.Instance, v any) { i.Set("SparkleColor", v) },
	}}})
	c.Define("ReplicatedFirst", engine.Model{Members: engine.Members{}.With(member.Inert, "RemoveDefaultLoadingScreen")})
}
