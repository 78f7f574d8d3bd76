package playback

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// Clip is what the simulator knows of an animation asset: its timing, and no poses.
type Clip struct {
	Length float64
	Looped bool
	Events []Event

	priority value.EnumItem // zero unless a KeyframeSequence gave it
}

// Event is a marker or a keyframe of an animation.
type Event struct {
	Time        float64
	Name, Value string
	IsKeyframe  bool
}

// clips is the state of a world: its animations, by assetKey.
type clips map[string]*Clip

func (all *clips) Trace(m *vm.Marker) {
	for _, clip := range *all {
		m.Count(clip.size())
	}
}

func (clip *Clip) size() int {
	return int(unsafe.Sizeof(*clip)) + len(clip.Events)*int(unsafe.Sizeof(Event{}))
}

var assetURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:rbxassetid://|https?://.*[?&]id=)(\d+)`) })

// assetKey is the same for every way to write one asset's id.
func assetKey(id string) string {
	if match := assetURL().FindStringSubmatch(id); match != nil {
		return match[1]
	}
	return id
}

// SetClip gives an animation asset its timing. A track that is playing keeps the old one until it plays again.
func SetClip(w *engine.World, id string, clip Clip) {
	slices.SortStableFunc(clip.Events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	w.VM.Charge(clip.size())
	engine.Put(engine.WorldState[clips](w), assetKey(id), &clip)
}

func findClip(w *engine.World, id string) *Clip { return (*engine.WorldState[clips](w))[assetKey(id)] }

func defineClips(c *engine.Catalog) {
	register := member.Query(registerSequence)
	registerActive := member.Limited(register, "later changes to the sequence do not count")
	c.Define("KeyframeSequenceProvider", engine.Model{Members: engine.Members{"RegisterKeyframeSequence": register, "RegisterActiveKeyframeSequence": registerActive}})
	c.Define("AnimationClipProvider", engine.Model{Members: engine.Members{"RegisterAnimationClip": register, "RegisterActiveAnimationClip": registerActive}})

	add := member.Action(func(c engine.Call) { c.Instance(1).SetParent(c.Self) })
	remove := member.Action(func(c engine.Call) { c.Instance(1).SetParent(nil) })
	list := func(class string) engine.Behaviour {
		return member.Query(func(c engine.Call) any { return c.World.List(member.ChildrenOfClass(c.Self, class)) })
	}
	c.Define("KeyframeSequence", engine.Model{Members: engine.Members{"AddKeyframe": add, "RemoveKeyframe": remove, "GetKeyframes": list("Keyframe")}})
	c.Define("Keyframe", engine.Model{Members: engine.Members{
		"AddPose": add, "RemovePose": remove, "GetPoses": list("PoseBase"),
		"AddMarker": add, "RemoveMarker": remove, "GetMarkers": list("KeyframeMarker"),
	}})
	c.Define("Pose", engine.Model{Members: engine.Members{"AddSubPose": add, "RemoveSubPose": remove, "GetSubPoses": list("Instance")}})
}

// registerSequence returns an id that looks like Roblox's hash.
func registerSequence(c engine.Call) any {
	sequence := member.ClassArg(c, 1, "AnimationClip")
	if !sequence.IsA("KeyframeSequence") {
		c.World.Unsupported("Registering a " + sequence.ClassName())
	}
	clip := Clip{Looped: engine.Get[bool](sequence, "Loop"), priority: engine.Get[value.EnumItem](sequence, "Priority")}
	for _, keyframe := range member.ChildrenOfClass(sequence, "Keyframe") {
		at := member.NumberOf(keyframe, "Time")
		if !(at > 0) {
			at = 0
		}
		clip.Length = max(clip.Length, at)
		clip.Events = append(clip.Events, Event{Time: at, Name: keyframe.Name(), IsKeyframe: true})
		for _, marker := range member.ChildrenOfClass(keyframe, "KeyframeMarker") {
			clip.Events = append(clip.Events, Event{Time: at, Name: marker.Name(), Value: engine.Get[string](marker, "Value")})
		}
	}
	id := fmt.Sprintf("%x", md5.Sum(fmt.Append(nil, len(*engine.WorldState[clips](c.World)))))
	SetClip(c.World, id, clip)
	return id
}
