package playtest

import (
	"context"
	"iter"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Playtest is one playtest, from any side's first line to the last.
type Playtest struct {
	ID      string // its server's studio id, and the Run of its lines
	Source  target.Source
	Began   time.Time
	LogFile string

	cursor int64
	// log holds the whole project, so it is dropped when the session's next playtest begins.
	log atomic.Pointer[run.GameLog]

	draftLock sync.Mutex
	draft     scenario.Draft
}

// Place returns the project as it was at the start, which the lines' locations refer to.
// It is nil if the project was broken, or once the session has had a newer playtest.
func (p *Playtest) Place() *tree.Instance {
	if log := p.log.Load(); log != nil {
		return log.Place()
	}
	return nil
}

// Line is a line of the console.
type Line struct {
	event.Log
	At time.Time // by the machine's clock
}

// EventKind says what an Event is.
type EventKind uint8

// The kinds.
const (
	Printed EventKind = iota
	Began
	Ended
)

// Event is something that a subscriber receives.
type Event struct {
	Kind     EventKind
	StudioID string
	Playtest *Playtest // nil for a line of the edit side
	Line     Line      // when Kind is Printed
	// Verdict is set when Kind is Ended. It follows the rule of `rbxls play`.
	Verdict *event.SuiteEnd
	// Dropped counts the lines before this event that were lost to a flood.
	Dropped int

	cursor int64
}

// Query selects lines of one studio's console.
type Query struct {
	// Cursor is that of a State or of an earlier Page. Zero is the start of the latest playtest.
	Cursor  int64
	Levels  []event.Level  // nil for all
	Pattern *regexp.Regexp // that the message must match, or nil
	Server  int            // that of the line or of its client, or zero for all
	Limit   int            // zero for all that are kept
	// Instant reads what has come so far, so that no time passes in the simulator.
	Instant bool
	// EditorOnly has a window's id select the editor's own lines, and none of a playtest's.
	EditorOnly bool
}

// Page is part of a console.
type Page struct {
	target.Source
	Lines  []Line // oldest first
	Cursor int64  // for the lines after these
	More   bool   // Limit cut it short
	// Dropped counts the lines, of any level, that were lost to a flood or are no longer kept.
	Dropped int
	// Note says that the playtest has ended, or where the lines that were left out are.
	Note string
}

// Console returns lines from every side, or for a playtest's id only that playtest's. It holds all
// that was printed before the call, and can still be read once the playtest or its Studio has gone.
func (m *Manager) Console(ctx context.Context, id string, query Query) (Page, error) {
	test := m.console.playtest(id)
	studioID := id
	if test != nil {
		studioID = test.Source.ID
	}
	var source target.Source
	session, err := m.find(ctx, studioID)
	if err == nil {
		source = session.Source()
		if !query.Instant {
			_, err = poll(ctx, session)
		}
	} else if last := m.console.latest(studioID); last != nil && ctx.Err() == nil {
		source, err = last.Source, nil
	}
	if err != nil {
		return Page{}, err
	}

	latest := m.console.latest(source.ID)
	if test != nil {
		page := m.console.page(source, query, test, func(e Event) bool { return e.Playtest == test })
		if !m.console.isOpen(test) {
			page.Note = "This playtest has ended."
		}
		return page, nil
	}
	if query.EditorOnly && id == source.ID && source.Capabilities.OwnPlace {
		page := m.console.page(source, query, nil, func(e Event) bool { return e.Playtest == nil })
		if latest != nil {
			page.Note = "This is the editor's log. The latest playtest's lines and errors are under the studio id " + latest.ID + "."
		}
		return page, nil
	}
	return m.console.page(source, query, latest, func(Event) bool { return true }), nil
}

// Subscribe yields what happens in any studio, until ctx or the manager ends. It begins
// with what is still kept, so nothing since Open is missed. A slow reader delays nobody.
func (m *Manager) Subscribe(ctx context.Context) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		cursor := int64(firstCursor)
		for open := true; open; {
			open = m.console.mu.Await(ctx, func() bool { return m.console.cursor > cursor })
			for _, e := range m.console.after(cursor) {
				e.Dropped += int(e.cursor - cursor - 1)
				cursor = e.cursor
				if ctx.Err() != nil || !yield(e) {
					return
				}
			}
		}
	}
}
