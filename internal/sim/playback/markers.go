package playback

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

const knownClipsOnly = "needs a KeyframeSequence or world:SetAnimation"

func defineMarkers(c *engine.Catalog) {
	c.Define("AnimationTrack", engine.Model{Members: engine.Members{
		"GetMarkerReachedSignal": member.Limited(member.Query(markerSignal), knownClipsOnly),
		"GetTimeOfKeyframe":      member.Limited(member.Query(timeOfKeyframe), knownClipsOnly),
		"KeyframeReached":        {Limit: knownClipsOnly, Listen: func(i *engine.Instance, _ bool) { trackOf(i).listenFor("AnimationTrack.KeyframeReached") }},
	}})
}

// markerSignals is the state of an AnimationTrack.
type markerSignals struct{ member.NamedSignals }

func markerSignal(c engine.Call) any {
	t := trackOf(c.Self)
	signal := engine.StateOf[markerSignals](c.Self).Ensure(c.Text(1), c.Self.NewSignal)
	signal.OnListen = func(bool) { t.listenFor("AnimationTrack.GetMarkerReachedSignal") }
	return signal.Value()
}

func (t *track) listenFor(event string) {
	t.listen()
	if !slices.Contains(t.listenedFor, event) {
		t.listenedFor = append(t.listenedFor, event)
	}
	t.noteMissingEvents()
}

// noteMissingEvents names what scripts listen for in a playing animation that the simulator does not have.
func (t *track) noteMissingEvents() {
	if t.playing && t.clip == nil {
		for _, event := range t.listenedFor {
			t.owner.World().NoteInert(event)
		}
	}
}

func (t *track) fireEvent(event Event) {
	switch {
	case !event.IsKeyframe:
		engine.StateOf[markerSignals](t.owner).Find(event.Name).Fire(vm.String(event.Value))
	case event.Name != "Keyframe":
		t.owner.Fire("KeyframeReached", vm.String(event.Name))
	}
}

func timeOfKeyframe(c engine.Call) any {
	t, name := trackOf(c.Self), c.Text(1)
	t.loadClip()
	if t.clip == nil {
		c.World.Refuse("AnimationTrack.GetTimeOfKeyframe is not simulated for an asset that the simulator does not have.",
			"Give its Keyframes to world:SetAnimation, or run this in Studio, with --on studio.")
	}
	at := slices.IndexFunc(t.events, func(event Event) bool { return event.IsKeyframe && event.Name == name })
	if at < 0 {
		c.World.Fail("Could not find a keyframe by that name!")
	}
	return t.events[at].Time
}
