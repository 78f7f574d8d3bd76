package playtest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/cond"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

const (
	// firstCursor is before every event. Zero has a meaning of its own in a Query.
	firstCursor = 1
	// maxMessage is in bytes.
	maxMessage = 8 << 10
	// keptPlaytests is how many are known by their id.
	keptPlaytests = 8
)

// console is the bounded history of all studios. Prints are kept apart from the
// rest, so that a flood of them pushes out no error.
type console struct {
	dir      string
	endWaits context.CancelFunc

	mu           *cond.Mutex
	cursor       int64
	prints, rest history
	playtests    []*Playtest // oldest first
	files        map[*Playtest]*logFile
}

func newConsole(dir string) *console {
	open, endWaits := context.WithCancel(context.Background())
	return &console{
		dir: dir, endWaits: endWaits, mu: cond.New(open.Done()), cursor: firstCursor, files: map[*Playtest]*logFile{},
		prints: history{maxEvents: 10_000, maxBytes: 8 << 20}, rest: history{maxEvents: 2000, maxBytes: 4 << 20},
	}
}

// history is events in order, of which the oldest are dropped.
type history struct {
	maxEvents, maxBytes int
	events              []Event
	bytes               int
}

func (h *history) add(e Event) {
	h.events = append(h.events, e)
	h.bytes += len(e.Line.Message)
	for len(h.events) > h.maxEvents || h.bytes > h.maxBytes {
		h.bytes -= len(h.events[0].Line.Message)
		h.events[0] = Event{}
		h.events = h.events[1:]
	}
}

func (h *history) after(cursor int64) []Event {
	at, _ := slices.BinarySearchFunc(h.events, cursor+1, func(e Event, wanted int64) int { return cmp.Compare(e.cursor, wanted) })
	return h.events[at:]
}

// record runs in an Update.
func (c *console) record(e Event) {
	c.cursor++
	e.cursor = c.cursor
	if e.Line.Level == event.LevelPrint || e.Line.Level == event.LevelInfo {
		c.prints.add(e)
	} else {
		c.rest.add(e)
	}
}

func (c *console) after(cursor int64) []Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	events := slices.Concat(c.prints.after(cursor), c.rest.after(cursor))
	slices.SortFunc(events, func(a, b Event) int { return cmp.Compare(a.cursor, b.cursor) })
	return events
}

// page reads the events of a studio that belong to one log. With no cursor it begins at a playtest, or with none at the oldest.
func (c *console) page(source target.Source, query Query, start *Playtest, belongs func(Event) bool) Page {
	page := Page{Source: source, Cursor: max(query.Cursor, firstCursor)}
	if start != nil && query.Cursor <= 0 {
		page.Cursor = start.cursor
	}
	c.mu.Lock()
	if page.Cursor > c.cursor { // from an earlier process
		page.Cursor = firstCursor
	}
	c.mu.Unlock()

	for _, e := range c.after(page.Cursor) {
		inLog := e.StudioID == source.ID && belongs(e)
		wanted := e.Kind == Printed && inLog &&
			(query.Levels == nil || slices.Contains(query.Levels, e.Line.Level)) &&
			(query.Server == 0 || query.Server == max(e.Line.Server, 1)) &&
			(query.Pattern == nil || query.Pattern.MatchString(e.Line.Message))
		page.More = wanted && query.Limit > 0 && len(page.Lines) == query.Limit
		if page.More {
			break
		}
		page.Dropped += int(e.cursor - page.Cursor - 1)
		if inLog {
			page.Dropped += e.Dropped
		}
		page.Cursor = e.cursor
		if wanted {
			page.Lines = append(page.Lines, e.Line)
		}
	}
	return page
}

func (c *console) find(matches func(*Playtest) bool) *Playtest {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, test := range slices.Backward(c.playtests) {
		if matches(test) {
			return test
		}
	}
	return nil
}

func (c *console) latest(studioID string) *Playtest {
	return c.find(func(test *Playtest) bool { return test.Source.ID == studioID })
}

func (c *console) playtest(id string) *Playtest {
	return c.find(func(test *Playtest) bool { return test.ID == id })
}

// isOpen reports whether a playtest has not ended yet. It accepts nil.
func (c *console) isOpen(test *Playtest) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, open := c.files[test]
	return open
}

// position returns the cursor of the latest event.
func (c *console) position() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cursor
}

func (c *console) begin(source target.Source, id string, log *run.GameLog) *Playtest {
	test := &Playtest{ID: id, Source: source, Began: time.Now()}
	test.log.Store(log)
	file := createLogFile(c.dir, test)
	c.mu.Update(func() {
		test.cursor = c.cursor
		c.files[test] = file
		for _, old := range c.playtests {
			if _, isOpen := c.files[old]; !isOpen && old.Source.ID == source.ID {
				old.log.Store(nil)
			}
		}
		if len(c.playtests) == keptPlaytests {
			c.playtests[0].log.Store(nil)
			c.playtests = c.playtests[1:]
		}
		c.playtests = append(c.playtests, test)
		c.record(Event{Kind: Began, StudioID: source.ID, Playtest: test})
	})
	return test
}

// add takes a line of a playtest, or with none of the edit side.
func (c *console) add(studioID string, test *Playtest, line Line, dropped int) {
	if len(line.Message) > maxMessage {
		line.Message = strings.Clone(line.Message[:maxMessage]) + "..."
	}
	line.Message = strings.ToValidUTF8(line.Message, "\uFFFD")
	if test != nil {
		line.Run = test.ID
	}
	c.mu.Update(func() {
		c.files[test].write(line)
		c.record(Event{StudioID: studioID, Playtest: test, Line: line, Dropped: dropped})
	})
}

func (c *console) end(test *Playtest, verdict event.SuiteEnd) {
	c.mu.Update(func() {
		c.files[test].close()
		delete(c.files, test)
		verdict.Run = test.ID
		c.record(Event{Kind: Ended, Verdict: &verdict, StudioID: test.Source.ID, Playtest: test})
	})
}

func (c *console) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, file := range c.files {
		file.close()
	}
	clear(c.files)
	c.endWaits()
}
