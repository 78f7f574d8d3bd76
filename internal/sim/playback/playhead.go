package playback

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// assetLength is how many seconds every sound and animation lasts, since the simulator has no assets.
const assetLength = 1.0

const assetLengthLimit = "every asset lasts one second"

// playhead is a position in a sound or an animation. It costs nothing between events.
type playhead struct {
	owner    *engine.Instance
	position float64 // at the time since
	since    engine.Ticks
	speed    float64
	playing  bool
	timer    *engine.Timer
	// looped and ended are called when it reaches an end.
	looped, ended func()
}

func (p *playhead) loops() bool { return p.owner.Get("Looped") == true }

func (p *playhead) now() float64 {
	if !p.playing {
		return p.position
	}
	position := p.position + float64(p.speed*(p.owner.World().Now()-p.since).Seconds())
	if p.loops() {
		return position - assetLength*math.Floor(position/assetLength)
	}
	return min(max(position, 0), assetLength)
}

// change brings the position up to date, lets edit alter anything, and schedules the next end.
func (p *playhead) change(edit func()) {
	w := p.owner.World()
	p.position = p.now()
	p.since = w.Now()
	edit()
	if p.timer != nil {
		p.timer.Cancel()
	}
	// A loop that nobody listens to must not keep the world from going idle.
	if !p.playing || !(math.Abs(p.speed) > 0) || p.loops() && !p.owner.Watched() {
		return
	}
	left := assetLength - p.position
	if p.speed < 0 {
		left = p.position
	}
	p.timer = w.After(engine.TicksOf(left/math.Abs(p.speed)), p.reachEnd, p.owner.Value())
}

func (p *playhead) reachEnd() {
	if !p.loops() {
		p.ended()
		return
	}
	p.change(func() {
		if p.speed < 0 && p.position == 0 {
			p.position = assetLength
		}
	})
	p.looped()
}

// playheadMembers adds what sounds and animation tracks share.
func playheadMembers(m engine.Members, of func(*engine.Instance) *playhead) engine.Members {
	m["DidLoop"] = engine.Behaviour{Listen: func(i *engine.Instance, _ bool) { of(i).change(func() {}) }}
	m["Looped"] = engine.Behaviour{Get: member.StoredOr("Looped", false).Get, Set: func(i *engine.Instance, v any) {
		changed := false
		of(i).change(func() { changed = i.Store("Looped", v) })
		if changed {
			i.Changed("Looped")
		}
	}}
	return m
}
