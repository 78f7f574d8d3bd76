package playback

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

const (
	maxVolume   = 10
	unheard     = "the sound's state and events follow"
	soundLength = "every sound lasts one second"
)

func defineSound(c *engine.Catalog) {
	c.Define("SoundGroup", engine.Model{Members: engine.Members{"Volume": member.Clamped("Volume", 0, maxVolume)}})
	isPlaying := func(i *engine.Instance) bool { return i.Get("Playing") == true }
	control := func(event string, run func(*sound)) engine.Behaviour {
		return member.Action(func(c engine.Call) {
			s := soundOf(c.Self)
			run(s)
			s.fireEvent(event)
		})
	}
	c.Define("Sound", engine.Model{Members: playheadMembers(engine.Members{
		"Play":             member.AsInert(control("Played", func(s *sound) { s.seek(s.startPosition); s.setPlaying(true) }), unheard),
		"Resume":           member.AsInert(control("Resumed", func(s *sound) { s.setPlaying(true) }), unheard),
		"Pause":            control("Paused", func(s *sound) { s.setPlaying(false) }),
		"Stop":             control("Stopped", (*sound).rewind),
		"Playing":          {Set: setSoundPlaying},
		"IsPlaying":        member.Computed(func(i *engine.Instance) any { return isPlaying(i) }),
		"IsPaused":         member.Computed(func(i *engine.Instance) any { return !isPlaying(i) }),
		"IsLoaded":         member.Constant(true),
		"Loaded":           member.Limited(member.Modelled, "sounds have loaded from the start"),
		"TimeLength":       member.Limited(member.Constant(unknownLength), soundLength),
		"PlaybackLoudness": member.Limited(member.Constant(0), "nothing is heard"),
		"TimePosition": {
			Get: func(i *engine.Instance) any { return soundOf(i).now() },
			Set: func(i *engine.Instance, v any) {
				s := soundOf(i)
				s.startPosition = v.(float64)
				s.seek(s.startPosition)
				i.Changed("TimePosition")
			},
		},
		"Volume": member.Clamped("Volume", 0, maxVolume),
		"PlaybackSpeed": {Set: func(i *engine.Instance, v any) {
			s := soundOf(i)
			s.change(func() { s.speed = max(float64(v.(float32)), 0) })
			i.Set("PlaybackSpeed", v)
		}},
	}, func(i *engine.Instance) *playhead { return &soundOf(i).playhead }).With(member.Modelled, "Played", "Paused", "Resumed", "Stopped", "Ended")})
}

type sound struct {
	playhead
	startPosition float64 // where Play starts
}

func soundOf(i *engine.Instance) *sound {
	s := engine.StateOf[sound](i)
	if s.owner == nil {
		s.owner = i
		s.loopProperty = "Looped"
		s.length = unknownLength
		s.since = i.World().Now()
		s.speed = float64(engine.Get[float32](i, "PlaybackSpeed"))
		s.ended = func() {
			s.rewind()
			s.fireEvent("Ended")
		}
		s.looped = func() { member.Emit(i, "DidLoop", i.Get("SoundId"), s.laps) }
		s.change(func() { s.playing = i.Get("Playing") == true })
	}
	return s
}

func (s *sound) fireEvent(event string) { member.Emit(s.owner, event, s.owner.Get("SoundId")) }

func (s *sound) seek(position float64) {
	s.change(func() { s.place(position) })
}

func (s *sound) setPlaying(playing bool) {
	s.change(func() { s.playing = playing })
	if s.owner.Store("Playing", playing) {
		s.owner.Changed("Playing", "IsPlaying", "IsPaused")
	}
}

func (s *sound) rewind() {
	s.change(func() { s.playing, s.position = false, 0 })
	s.startPosition, s.laps = 0, 0
	s.setPlaying(false)
}

// setSoundPlaying is also called when a sound ends on the server, in the frame in which it ends here.
func setSoundPlaying(i *engine.Instance, v any) {
	if s := soundOf(i); v == false && s.isAtEnd() {
		s.ended()
	} else {
		s.setPlaying(v == true)
	}
}
