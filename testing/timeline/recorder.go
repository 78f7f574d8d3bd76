package timeline

import (
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/target"
)

const (
	// MaxRecords is how many a timeline has. Of more, it keeps the last.
	MaxRecords = 100_000
	maxText    = 1000 // bytes
	// scenarioLane is the first lane of every timeline. It is empty in a playtest.
	scenarioLane = 0
)

// Recorder keeps what happens in one world. It is safe for concurrent use.
type Recorder struct {
	// isScenario reports whether a file's statements are steps.
	isScenario func(file string) bool

	mu sync.Mutex
	// listener is nil before Attach and after End, so that a Recorder keeps no world alive.
	listener   *listener
	entries    []entry
	firstError entry
	lastID     int
	test       int // the ID of the spec that is running
	seconds    float64
	lanes      []Lane
	laneOf     map[laneKey]int
	album      album
	// sources has each file's text as it ran.
	sources map[string]string
}

// entry is a record whose files and lines have not been found yet.
type entry struct {
	Record
	// from has the stack, and for a console line the message too. Entries share it. It may be nil.
	from *target.Log
	// at is set instead for a record whose file is known.
	at *Origin
}

type laneKey struct {
	kind LaneKind
	name string
}

// NewRecorder takes the files of a scenario and its helpers, or none for a playtest or specs.
func NewRecorder(scenarioFiles ...string) *Recorder {
	r := &Recorder{laneOf: map[laneKey]int{}, sources: map[string]string{}}
	r.isScenario = func(file string) bool { return slices.Contains(scenarioFiles, file) }
	r.lane(ScenarioLane, "scenario")
	return r
}

// Attach returns the value for target.Engine.Attach. The Recorder follows the first world that it is given.
func (r *Recorder) Attach() engine.Attach {
	isUsed := false
	return func(w *engine.World) func(engine.Log) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if isUsed {
			return nil
		}
		isUsed = true
		r.listener = listen(r, w)
		return r.listener.logged
	}
}

// End takes the last pictures, and lets go of the world, which must not be running.
func (r *Recorder) End() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if l := r.listener; l != nil {
		r.seconds = l.now()
		l.endSteps(0, r.seconds)
		l.takePictures(always)
	}
	r.listener = nil
}

// lane finds a lane, or adds it.
func (r *Recorder) lane(kind LaneKind, name string) int {
	key := laneKey{kind, name}
	at, isKnown := r.laneOf[key]
	if !isKnown {
		at = len(r.lanes)
		r.laneOf[key] = at
		r.lanes = append(r.lanes, Lane{Kind: kind, Name: clip(name)})
	}
	return at
}

func (r *Recorder) beginStay(lane, server int, time float64) {
	r.lanes[lane].Stays = append(r.lanes[lane].Stays, Stay{Server: server, Time: time})
}

func (r *Recorder) endStay(lane, server int, time float64) {
	stays := r.lanes[lane].Stays
	for n, stay := range slices.Backward(stays) {
		if stay.Server == server && stay.End == nil {
			stays[n].End = &time
			return
		}
	}
}

// keep returns the entry's ID.
func (r *Recorder) keep(e entry) int {
	if len(r.entries) == MaxRecords+MaxRecords/4 {
		r.entries = slices.Delete(r.entries, 0, MaxRecords/4)
	}
	r.lastID++
	e.ID = r.lastID
	e.Text = clip(e.Text)
	r.entries = append(r.entries, e)
	return e.ID
}

// entry returns one that nothing reads if the ID's has been dropped.
func (r *Recorder) entry(id int) *entry {
	if at := id - 1 - (r.lastID - len(r.entries)); at >= 0 {
		return &r.entries[at]
	}
	return &entry{}
}

func clip(text string) string {
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "..."
	}
	return text
}
