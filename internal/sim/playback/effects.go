package playback

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// defineEffects lists what is only seen or heard.
func defineEffects(c *engine.Catalog) {
	c.Define("SoundService", engine.Model{Members: engine.Members{}.With(member.Inert, "PlayLocalSound", "SetListener")})
	c.Define("AudioPlayer", engine.Model{Members: engine.Members{"IsReady": member.Constant(true)}.With(member.Inert, "Play", "Stop", "Ended", "Looped")})
	c.Define("VideoFrame", engine.Model{Members: engine.Members{"IsLoaded": member.Constant(true)}.With(member.Inert, "Play", "Pause", "Played", "Paused", "Ended", "DidLoop", "Loaded")})
	c.Define("HapticEffect", engine.Model{Members: engine.Members{}.With(member.Inert, "Play", "Stop", "SetWaveformKeys", "Ended")})
	c.Define("MeshPart", engine.Model{Members: engine.Members{"MeshId": member.StoredOr("MeshId", ""), "MeshContent": member.StoredOr("MeshContent", value.Content{})}})
	c.Define("Dialog", engine.Model{Members: engine.Members{"DialogChoiceSelected": member.Inert}})
	c.Define("ParticleEmitter", engine.Model{Members: engine.Members{}.With(member.Inert, "Emit", "Clear")})
	c.Define("Trail", engine.Model{Members: engine.Members{}.With(member.Inert, "Clear")})
	c.Define("Beam", engine.Model{Members: engine.Members{}.With(member.Inert, "SetTextureOffset")})
	c.Define("ReplicatedFirst", engine.Model{Members: engine.Members{}.With(member.Inert, "RemoveDefaultLoadingScreen")})
}
