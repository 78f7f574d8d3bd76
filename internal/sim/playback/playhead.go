package playback

import (
	"math"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// unknownLength is how many seconds a sound or an animation lasts when the simulator does not have it.
const unknownLength = 1.0

// timeTolerance is how many seconds short of a time a playhead counts as having reached it.
const timeTolerance = 1e-6

// playhead is a position in a sound or an animation. It costs nothing between events.
type playhead struct {
	owner        *engine.Instance
	loopProperty string
	length       float64
	position     float64 // at the time since
	since        engine.Ticks
	speed        float64
	playing      bool
	laps         int
	// events is in order of time.
	events []Event
	// justPlaced is set until it has moved from where it was put, so that an event at that very time fires.
	justPlaced bool
	// hasListener is set once a script listens for a loop or an event.
	hasListener bool
	// passed is the calls of looped and reached that the next update makes.
	passed []func()
	timer  *engine.Timer

	looped, ended func()
	reached       func(Event)
}

func (p *playhead) loops() bool { return p.owner.Get(p.loopProperty) == true }

// progress converts between a position and how far that is from the start, which is the last moment when playing backwards.
func (p *playhead) progress(position float64) float64 {
	if p.speed < 0 {
		return p.length - position
	}
	return position
}

// advance returns the present progress, and how many laps have ended since the last change.
func (p *playhead) advance() (progress, laps float64) {
	progress = p.progress(p.position) + float64(math.Abs(p.speed)*(p.owner.World().Now()-p.since).Seconds())
	if math.IsNaN(progress) {
		return p.progress(p.position), 0
	}
	if p.loops() && p.length > 0 && !math.IsInf(progress, 0) {
		laps = math.Floor((progress + timeTolerance) / p.length)
		progress -= float64(laps * p.length)
	}
	return min(max(progress, 0), p.length), laps
}

func (p *playhead) now() float64 {
	if !p.playing || p.since == p.owner.World().Now() {
		return p.position
	}
	progress, _ := p.advance()
	return p.progress(progress)
}

// place puts the playhead at a position. It is for the edit of a change.
func (p *playhead) place(position float64) {
	if !math.IsNaN(position) {
		p.position = min(max(position, 0), p.length)
		p.justPlaced = true
	}
}

// behind returns the progress up to which events have been passed.
func (p *playhead) behind() float64 {
	if p.justPlaced {
		return p.progress(p.position) - timeTolerance
	}
	return p.progress(p.position) + timeTolerance
}

// catchUp brings the position up to date, and keeps what it passed for the next update.
func (p *playhead) catchUp() {
	if now := p.owner.World().Now(); p.playing && now > p.since && p.speed != 0 {
		progress, laps := p.advance()
		from := p.behind()
		p.laps += int(min(laps, math.MaxInt32))
		if p.hasListener && laps > 0 {
			p.pass(from, math.Inf(1))
			p.passed = append(p.passed, p.looped)
			from = math.Inf(-1)
		}
		if p.hasListener {
			p.pass(from, progress+timeTolerance)
		}
		p.position = p.progress(progress)
		p.justPlaced = false
	}
	p.since = p.owner.World().Now()
}

func (p *playhead) pass(from, to float64) {
	for n := range p.events {
		if p.speed < 0 {
			n = len(p.events) - 1 - n
		}
		if event := p.events[n]; from < p.progress(event.Time) && p.progress(event.Time) <= to {
			p.passed = append(p.passed, func() { p.reached(event) })
		}
	}
}

// change brings the position up to date, lets edit alter anything, and schedules the next update.
func (p *playhead) change(edit func()) {
	p.catchUp()
	edit()
	if p.timer != nil {
		p.timer.Cancel()
	}
	if delay, needed := p.untilUpdate(); needed {
		p.timer = p.owner.World().After(delay, p.update, p.owner.Value())
	}
}

func (p *playhead) untilUpdate() (delay engine.Ticks, needed bool) {
	if len(p.passed) > 0 {
		return 0, true
	}
	// A loop that nobody listens to must not keep the world from going idle.
	if !p.playing || !(math.Abs(p.speed) > 0) || p.loops() && (!p.hasListener || p.length == 0) {
		return 0, false
	}
	next := p.length
	for _, event := range p.events {
		if at := p.progress(event.Time); p.hasListener && at > p.behind() {
			next = min(next, at)
		}
	}
	return engine.TicksOf((next - p.progress(p.position)) / math.Abs(p.speed)), true
}

func (p *playhead) update() {
	var passed []func()
	p.change(func() { passed, p.passed = p.passed, nil })
	for _, fire := range passed {
		fire()
	}
	if p.playing && p.speed != 0 && !p.loops() && !p.justPlaced && p.progress(p.position)+timeTolerance >= p.length {
		p.ended()
	}
}

func (p *playhead) isAtEnd() bool { return p.playing && p.now() >= p.length }

func (p *playhead) setLooping(v any) {
	changed := false
	p.change(func() { changed = p.owner.Store(p.loopProperty, v) })
	if changed {
		p.owner.Changed(p.loopProperty)
	}
}

func (p *playhead) listen() { p.change(func() { p.hasListener = true }) }

// playheadMembers adds what sounds and animation tracks share.
func playheadMembers(m engine.Members, of func(*engine.Instance) *playhead) engine.Members {
	m["DidLoop"] = engine.Behaviour{Listen: func(i *engine.Instance, _ bool) { of(i).listen() }}
	m["Looped"] = engine.Behaviour{Get: member.StoredOr("Looped", false).Get, Set: func(i *engine.Instance, v any) { of(i).setLooping(v) }}
	return m
}
