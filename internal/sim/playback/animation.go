package playback

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineAnimation(c *engine.Catalog) {
	c.DefineEach([]string{"Animator", "Humanoid", "AnimationController"}, engine.Model{Members: engine.Members{
		"LoadAnimation":             member.Limited(member.Query(loadAnimation), "a client does not get a track that began before it had the Animator"),
		"GetPlayingAnimationTracks": member.Query(playingTracks),
		"AnimationPlayed":           member.Modelled,
	}})
	c.Define("Animator", engine.Model{Members: engine.Members{"GetTrackByAnimationId": member.Query(trackByAnimationID), "EvaluationThrottled": member.Constant(false)}})

	reading := func(get func(*track) any) engine.Behaviour {
		return member.Computed(func(i *engine.Instance) any { return get(trackOf(i)) })
	}
	members := playheadMembers(member.WithStored(engine.Members{
		"Play": member.AsInert(member.Action(playTrack), "no joint moves; the track's state and events follow"),
		"Stop": member.Action(func(c engine.Call) {
			fade := c.OptNumber(1, defaultFade)
			if t := trackOf(c.Self); t.playing {
				t.everywhere(false, func(t *track) { t.stop(fade) })
			}
		}),
		"AdjustSpeed": member.Action(func(c engine.Call) {
			speed := c.OptNumber(1, 1)
			trackOf(c.Self).everywhere(false, func(t *track) { t.change(func() { t.speed = speed }) })
		}),
		"AdjustWeight": member.Action(func(c engine.Call) {
			weight, fade := c.OptNumber(1, 1), c.OptNumber(2, defaultFade)
			trackOf(c.Self).everywhere(false, func(t *track) { t.fadeTo(weight, fade) })
		}),
		"IsPlaying":     reading(func(t *track) any { return t.playing }),
		"Speed":         reading(func(t *track) any { return t.speed }),
		"WeightCurrent": reading(func(t *track) any { return t.weight() }),
		"WeightTarget":  reading(func(t *track) any { return t.weightTo }),
		"Length":        member.Limited(reading(trackLength), "one second, unless a KeyframeSequence or world:SetAnimation gives it"),
		"Priority":      member.StoredOr("Priority", member.EnumItem("AnimationPriority", "Action")),
		"TimePosition": {
			Get: func(i *engine.Instance) any { return trackOf(i).now() },
			Set: func(i *engine.Instance, v any) {
				position, _ := i.World().ToLuau(v).AsNumber()
				trackOf(i).everywhere(false, func(t *track) {
					if t.playing {
						t.change(func() { t.place(position) })
					}
				})
			},
		},
	}, "Animation"), func(i *engine.Instance) *playhead { return &trackOf(i).playhead }).With(member.Modelled, "Stopped", "Ended")
	members["Looped"] = engine.Behaviour{Get: members["Looped"].Get, Set: func(i *engine.Instance, v any) {
		trackOf(i).everywhere(false, func(t *track) { t.setLooping(v) })
	}}
	c.Define("AnimationTrack", engine.Model{Members: members})
}

const (
	defaultFade = 0.1 // seconds
	maxTracks   = 256 // for one animator
)

// track is the state of an AnimationTrack.
type track struct {
	playhead
	id                   int // shared with its copies on other sides
	animator             *engine.Instance
	assetID              string
	clip                 *Clip    // nil for an asset that the simulator does not have
	listenedFor          []string // the members through which scripts listen for its events
	weightFrom, weightTo float64
	fadeStart, fadeEnd   engine.Ticks
	fadeOut              *engine.Timer // nil unless it has stopped and not yet ended
}

// loadedTracks is the state of an Animator.
type loadedTracks []*engine.Instance

func (tracks *loadedTracks) Trace(m *vm.Marker) { vm.MarkEach(m, *tracks) }

func trackOf(i *engine.Instance) *track {
	t := engine.StateOf[track](i)
	if t.owner == nil {
		t.owner = i
		t.animator = i
		t.loopProperty = "Looped"
		t.length = unknownLength
		t.speed = 1
		t.weightTo = 1
		t.ended = func() { t.stop(defaultFade) }
		t.looped = func() { i.Fire("DidLoop") }
		t.reached = t.fireEvent
	}
	return t
}

func loadAnimation(c engine.Call) any {
	animation := c.OptInstance(1)
	animator := c.Self
	if animation == nil || !animation.IsA("Animation") {
		c.World.Fail("LoadAnimation requires an Animation object")
	} else if !animator.InGame() {
		c.World.Fail("Cannot load the AnimationClipProvider Service.")
	}
	if !animator.IsA("Animator") {
		animator = member.EnsureChild(animator, "Animator")
	}
	return newTrack(animator, animation, newTrackID(c.World)).owner
}

func newTrack(animator, animation *engine.Instance, id int) *track {
	loaded := member.NewRecord(animator.Side(), "AnimationTrack", "Animation", animation)
	loaded.SetName(animation.Name())
	t := trackOf(loaded)
	t.id, t.animator = id, animator
	t.assetID = engine.Get[string](animation, "AnimationId")
	t.loadClip()

	// Roblox lets go of tracks that scripts have dropped. Here the oldest idle one goes.
	tracks := engine.StateOf[loadedTracks](animator)
	if idle := slices.IndexFunc(*tracks, func(i *engine.Instance) bool { return !trackOf(i).active() }); len(*tracks) >= maxTracks && idle >= 0 {
		*tracks = slices.Delete(*tracks, idle, idle+1)
	}
	*tracks = append(*tracks, loaded)
	return t
}

// loadClip takes the asset's timing, unless the track is playing. A scenario may have given it since the track was made.
func (t *track) loadClip() {
	clip := findClip(t.owner.World(), t.assetID)
	if clip == t.clip || t.playing {
		return
	}
	t.clip = clip
	t.length = clip.Length
	t.events = clip.Events
	if clip.Looped {
		t.owner.Store("Looped", true)
	}
	if clip.priority.Name != "" {
		t.owner.Store("Priority", clip.priority)
	}
}

func trackLength(t *track) any {
	t.loadClip()
	return t.length
}

func playingTracks(c engine.Call) any {
	animator := c.Self
	if !animator.IsA("Animator") {
		animator = animator.Find(false, member.OfClass("Animator"))
		if animator == nil {
			return c.World.List(nil)
		}
	}
	tracks := slices.Clone(*engine.StateOf[loadedTracks](animator))
	return c.World.List(slices.DeleteFunc(tracks, func(i *engine.Instance) bool { return !trackOf(i).active() }))
}

func trackByAnimationID(c engine.Call) any {
	id := assetKey(c.Text(1))
	for _, each := range *engine.StateOf[loadedTracks](c.Self) {
		if assetKey(trackOf(each).assetID) == id {
			return each
		}
	}
	return nil
}

func (t *track) active() bool { return t.playing || t.fadeOut != nil }

func (t *track) weight() float64 {
	switch now := t.owner.World().Now(); {
	case !t.active():
		return 0
	case now >= t.fadeEnd:
		return t.weightTo
	default:
		return t.weightFrom + (t.weightTo-t.weightFrom)*float64(now-t.fadeStart)/float64(t.fadeEnd-t.fadeStart)
	}
}

func (t *track) fadeTo(weight, seconds float64) {
	now := t.owner.World().Now()
	t.weightFrom = t.weight()
	t.weightTo = weight
	t.fadeStart = now
	t.fadeEnd = now + engine.TicksOf(seconds)
}

func playTrack(c engine.Call) {
	fade := c.OptNumber(1, defaultFade)
	weight := c.OptNumber(2, 1)
	speed := c.OptNumber(3, 1)
	trackOf(c.Self).everywhere(true, func(t *track) { t.play(fade, weight, speed) })
}

func (t *track) play(fade, weight, speed float64) {
	t.fadeTo(weight, fade)
	if t.fadeOut != nil {
		t.fadeOut.Cancel()
		t.fadeOut = nil
	}
	t.change(func() {
		t.playing = false
		t.loadClip()
		t.playing = true
		t.speed = speed
		t.place(t.progress(0))
	})
	t.noteMissingEvents()
	if tracks := engine.StateOf[loadedTracks](t.animator); !slices.Contains(*tracks, t.owner) {
		*tracks = append(*tracks, t.owner)
	}
	t.owner.Changed("IsPlaying")
	t.animator.Fire("AnimationPlayed", t.owner.Value())
	if holder := t.animator.Parent(); holder != nil {
		holder.Fire("AnimationPlayed", t.owner.Value())
	}
}

func (t *track) stop(fade float64) {
	if !t.playing {
		return
	}
	t.fadeTo(0, fade)
	t.change(func() { t.playing = false })
	t.fadeOut = t.owner.World().After(engine.TicksOf(fade), func() {
		t.fadeOut, t.position = nil, 0
		t.owner.Fire("Ended")
	}, t.owner.Value())
	t.owner.Changed("IsPlaying")
	t.owner.Fire("Stopped")
}
