package playback

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineAudioPlayer(c *engine.Catalog) {
	control := func(playing bool) engine.Behaviour {
		return member.Action(func(c engine.Call) {
			if !c.Arg(1).IsNil() {
				c.World.Unsupported("Playing or stopping an AudioPlayer at a given time")
			}
			audioOf(c.Self).setPlaying(playing)
		})
	}
	c.Define("AudioPlayer", engine.Model{Members: engine.Members{
		"Play":       member.AsInert(control(true), unheard),
		"Stop":       control(false),
		"IsPlaying":  {Get: member.StoredOr("IsPlaying", false).Get, Set: followServersAudio},
		"IsReady":    member.Constant(true),
		"TimeLength": member.Limited(member.Constant(unknownLength), soundLength),
		"TimePosition": {
			Get: func(i *engine.Instance) any { return audioOf(i).now() },
			Set: func(i *engine.Instance, v any) {
				a := audioOf(i)
				a.change(func() { a.place(member.NumberIn(i, v)) })
				i.Changed("TimePosition")
			},
		},
		"PlaybackSpeed": {Set: func(i *engine.Instance, v any) {
			a := audioOf(i)
			a.change(func() { a.speed = max(member.NumberIn(i, v), 0) })
			i.Set("PlaybackSpeed", v)
		}},
		"Looping": {Set: func(i *engine.Instance, v any) { audioOf(i).setLooping(v) }},
		"Looped":  {Listen: func(i *engine.Instance, _ bool) { audioOf(i).listen() }},
		"Ended":   member.Modelled,
	}})
}

// audio is the state of an AudioPlayer.
type audio struct{ playhead }

func audioOf(i *engine.Instance) *audio {
	a := engine.StateOf[audio](i)
	if a.owner == nil {
		a.owner = i
		a.loopProperty = "Looping"
		a.length = unknownLength
		a.speed = member.NumberOf(i, "PlaybackSpeed")
		a.looped = func() { i.Fire("Looped") }
		a.ended = func() {
			a.change(func() { a.place(0) })
			a.setPlaying(false)
			i.Fire("Ended")
		}
	}
	return a
}

func (a *audio) setPlaying(playing bool) {
	a.change(func() { a.playing = playing })
	a.owner.Set("IsPlaying", playing)
}

// followServersAudio is also called when the audio ends on the server, in the frame in which it ends here.
func followServersAudio(i *engine.Instance, v any) {
	if a := audioOf(i); v == false && a.isAtEnd() {
		a.ended()
	} else {
		a.setPlaying(v == true)
	}
}
