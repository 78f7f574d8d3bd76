package run

import (
	"strings"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/locate"
)

const (
	// maxHeldLines is how many lines wait for the counts of those before them.
	maxHeldLines = 10_000
	// maxTallied bounds the memory of a game whose every error differs.
	maxTallied = 50_000
)

// tally passes each error and warning on once, with its count. A count is known only at the
// end, so lines are held from the first fault on. Once they cannot be, because someone is
// watching or there are too many, a fault's later repeats follow at the end as one more line.
type tally struct {
	locate func(target.Log) event.Log
	send   func(event.Log)
	// anyOrder lets other lines pass the errors and warnings that are held.
	anyOrder bool

	// byText spares a repeat from being located.
	byText    map[lineKey]seenLine
	byPlace   map[faultKey]*tallied
	faults    []*tallied
	held      []*tallied
	streaming bool
}

type lineKey struct {
	level                  event.Level
	side                   event.Side
	kind                   target.Kind
	server                 int
	player, message, stack string
}

type faultKey struct {
	level                 event.Level
	side                  event.Side
	player, message, file string
	line, server          int
}

type seenLine struct {
	log   event.Log
	entry *tallied
}

type tallied struct {
	log      event.Log
	unsent   int
	lastTime float64
}

func newTally(locate func(target.Log) event.Log, send func(event.Log)) *tally {
	return &tally{locate: locate, send: send, byText: map[lineKey]seenLine{}, byPlace: map[faultKey]*tallied{}}
}

// add returns the line located.
func (t *tally) add(line target.Log) event.Log {
	if line.Level != event.LevelError && line.Level != event.LevelWarn {
		log := t.locate(line)
		t.queue(&tallied{log: log, unsent: 1}, len(t.held) > 0 && !t.anyOrder)
		return log
	}

	text := lineKey{line.Level, line.Side, line.Kind, max(line.Server, 1), line.Player, line.Message, line.Stack.Key()}
	seen, isRepeat := t.byText[text]
	if !isRepeat {
		log := t.locate(line)
		key := faultKey{log.Level, log.Side, log.Player, log.Message, log.File, log.Line, max(log.Server, 1)}
		known := t.byPlace[key]
		seen = seenLine{log, known}
		if known == nil {
			seen.entry = &tallied{log: log, unsent: 1}
			t.queue(seen.entry, true)
		}
		if len(t.byText) < maxTallied {
			t.byText[text] = seen
			t.byPlace[key] = seen.entry
			if known == nil {
				t.faults = append(t.faults, seen.entry)
			}
		}
		// A module's error comes again from each script that required it, though it happened once.
		if known == nil || strings.Contains(line.Message, locate.RequireFailed) {
			return log
		}
	}
	seen.entry.unsent++
	seen.entry.lastTime = line.Time
	seen.log.Time = line.Time
	return seen.log
}

func (t *tally) queue(entry *tallied, mayWait bool) {
	if !mayWait || t.streaming {
		t.pass(entry)
		return
	}
	t.held = append(t.held, entry)
	if len(t.held) == maxHeldLines {
		t.stream()
	}
}

func (t *tally) pass(entry *tallied) {
	log := entry.log
	if entry.unsent > 1 {
		log.Count = entry.unsent
	}
	entry.unsent = 0
	t.send(log)
}

// stream sends what is held, and holds no more.
func (t *tally) stream() {
	for _, entry := range t.held {
		t.pass(entry)
	}
	t.held = nil
	t.streaming = true
}

// flush sends all that is left.
func (t *tally) flush() {
	t.stream()
	for _, entry := range t.faults {
		if entry.unsent > 0 {
			entry.log.Time = entry.lastTime
			t.pass(entry)
		}
	}
}
