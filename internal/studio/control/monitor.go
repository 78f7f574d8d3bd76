package control

import (
	"context"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/cond"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/testing/event"
)

// Line is a console line in Roblox's own words, with its stack if it has one.
type Line struct {
	Level       event.Level
	Side        event.Side
	Player      string
	Text, Stack string
	At          float64 // Unix seconds
	Time        float64 // seconds since its playtest began, or in edit since the plugin loaded
	Test        string  // the ID of its playtest's server; empty in edit
	// Number is its position in that server's history, or 0.
	Number int64
	// Dropped, on a notice, is how many lines were dropped because they came too fast.
	Dropped int

	// For the deduplicator:
	Probe  bool // the line that a server's copy prints as it loads
	Early  bool // the editor saw it just before a probe
	Shared bool // the editor's log is known to repeat its playtests' lines
	Own    bool // the plugin printed it in the editor
	// ProbeAt is when the editor last saw a probe before this line, or 0.
	ProbeAt float64
}

// Observer holds a Monitor's callbacks. They are called one at a time, and must not wait for the monitor.
type Observer struct {
	Began, Ended func(window, test string)
	Line         func(window string, line Line)
}

// Monitor reads every window's console until Close, and continues after a reconnect.
type Monitor struct {
	bridge   *studio.Bridge
	accepts  func(studio.Info) bool
	observer Observer
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu            *cond.Mutex
	readers       map[*studio.Session]*reader
	copies        []*pluginCopy            // the most recent ones, oldest first
	deduplicators map[string]*deduplicator // by window
}

// maxCopies is how many plugin copies are remembered, so that reading can resume when one reconnects.
const maxCopies = 64

type pluginCopy struct {
	id         string
	cursor     int64  // the position of the last line read, or fromNow
	lastNumber int64  // the Number of a server's last line, which may have come through the edit copy
	running    bool   // true for a server whose playtest is running
	window     string // the window of that playtest
}

const fromNow = -1

type reader struct {
	window string
	copy   *pluginCopy // nil until the window is known, and for a session that is not followed
	done   bool
	// refused is open while accepts rejects the session. CatchUp closes it once that changes.
	refused chan struct{}
}

// NewMonitor starts reading the windows for which accepts is true. Their playtests are read from the first line.
func NewMonitor(bridge *studio.Bridge, accepts func(studio.Info) bool, observer Observer) *Monitor {
	m := &Monitor{bridge: bridge, accepts: accepts, observer: observer, readers: map[*studio.Session]*reader{}}
	m.deduplicators = map[string]*deduplicator{}
	m.ctx, m.stop = context.WithCancel(context.Background())
	m.mu = cond.New(m.ctx.Done())
	m.running.Go(func() {
		for session := range bridge.Watch(m.ctx) {
			r := &reader{}
			m.mu.Update(func() { m.readers[session] = r })
			m.running.Go(func() { m.follow(session, r) })
		}
	})
	return m
}

// Close returns after the last call to the observer.
func (m *Monitor) Close() {
	m.stop()
	m.running.Wait()
}

// copyOf runs under the lock.
func (m *Monitor) copyOf(id string, cursor int64) (c *pluginCopy, isNew bool) {
	if at := slices.IndexFunc(m.copies, func(c *pluginCopy) bool { return c.id == id }); at >= 0 {
		return m.copies[at], false
	}
	c = &pluginCopy{id: id, cursor: cursor}
	m.copies = append(m.copies[max(0, len(m.copies)+1-maxCopies):], c)
	return c, true
}

func (m *Monitor) follow(session *studio.Session, r *reader) {
	info := session.Info()
	if m.awaitAccepted(session, r) {
		m.read(session, r)
	}
	m.mu.Update(func() { r.done = true })
	if r.copy != nil && info.Role == studio.Server {
		m.finish(r.window, r.copy)
	}
	select {
	case <-session.Done():
	case <-m.ctx.Done():
	}
	m.mu.Update(func() { delete(m.readers, session) })
}

// awaitAccepted waits until a session is accepted, which may happen when the project
// changes. It returns false if the session ends first.
func (m *Monitor) awaitAccepted(session *studio.Session, r *reader) bool {
	if m.accepts(session.Info()) {
		return true
	}
	refused := make(chan struct{})
	m.mu.Update(func() { r.done, r.refused = true, refused })
	select {
	case <-refused:
		return true
	case <-session.Done():
	case <-m.ctx.Done():
	}
	return false
}

// reconsider starts reading a rejected session, if it is accepted now.
func (m *Monitor) reconsider(session *studio.Session) {
	m.mu.Lock()
	r := m.readers[session]
	refused := r != nil && r.refused != nil
	m.mu.Unlock()
	if refused && m.accepts(session.Info()) {
		m.mu.Update(func() {
			if r.refused != nil {
				close(r.refused)
				r.done = false
				r.refused = nil
			}
		})
	}
}

func (m *Monitor) read(session *studio.Session, r *reader) {
	info := session.Info()
	if info.Role == studio.Server && info.Window == "" && m.bridge.WaitForWindows(m.ctx) != nil { // its edit copy may connect later
		return
	}
	window := WindowID(m.ctx, m.bridge, session)
	if window == "" {
		return
	}
	var after int64
	m.mu.Update(func() {
		r.window = window
		if info.Role == studio.Edit {
			r.copy, _ = m.copyOf(info.ID, fromNow)
		} else {
			r.copy, _ = m.copyOf(info.ID, 0)
			m.begin(window, r.copy)
		}
		after = r.copy.cursor
	})
	for {
		var batch struct {
			Lines  []Line
			Cursor int64
		}
		if session.Call(m.ctx, "console.read", map[string]int64{"after": after}, &batch) != nil {
			return
		}
		after = batch.Cursor
		m.mu.Update(func() {
			for _, line := range batch.Lines {
				m.addLine(window, line)
			}
			r.copy.cursor = after
		})
	}
}

// begin and addLine run under the lock.
func (m *Monitor) begin(window string, test *pluginCopy) {
	if !test.running {
		test.running = true
		test.window = window
		m.observer.Began(window, test.id)
	}
}

func (m *Monitor) addLine(window string, line Line) {
	// A closing server sends its last lines through the edit copy, and may never have connected itself.
	if line.Test != "" {
		test, isNew := m.copyOf(line.Test, 0)
		if isNew {
			m.begin(window, test)
			m.running.Go(func() { m.finish(window, test) })
		}
		if line.Number != 0 && line.Number <= test.lastNumber {
			return
		}
		test.lastNumber = max(test.lastNumber, line.Number)
	}
	if m.deduplicators[window] == nil {
		m.deduplicators[window] = &deduplicator{}
	}
	playing := slices.ContainsFunc(m.copies, func(c *pluginCopy) bool { return c.running && c.window == window })
	for _, unique := range m.deduplicators[window].filter(line, playing) {
		m.observer.Line(window, unique)
	}
}

// finish reports the end of a playtest, after its last lines have arrived.
func (m *Monitor) finish(window string, test *pluginCopy) {
	isBack := func() bool {
		for _, r := range m.readers {
			if r.copy == test && !r.done {
				return true
			}
		}
		return false
	}
	sessions := m.bridge.Sessions()
	at := slices.IndexFunc(sessions, func(s *studio.Session) bool { return s.Info().ID == window })
	if at >= 0 && sessions[at].Call(m.ctx, "playtest.idle", map[string]string{"test": test.id}, nil) == nil {
		m.catchUpWith(m.ctx, sessions[at], window)
	} else { // perhaps only the hub has gone, and Studio will reconnect
		ctx, cancel := context.WithTimeout(m.ctx, reconnectTimeout)
		defer cancel()
		m.mu.Await(ctx, isBack)
	}
	m.mu.Update(func() {
		if test.running && !isBack() && m.ctx.Err() == nil {
			test.running = false
			m.observer.Ended(window, test.id)
		}
	})
}

// CatchUp waits until the observer has every line that a window has printed so far, or until ctx ends.
func (m *Monitor) CatchUp(ctx context.Context, window string) {
	// Newest first, so that a server comes before its edit copy.
	for _, session := range slices.Backward(m.bridge.Sessions()) {
		m.catchUpWith(ctx, session, window)
	}
}

// AwaitEnds waits until the observer has seen each of a window's playtests end, or until ctx ends.
func (m *Monitor) AwaitEnds(ctx context.Context, window string) {
	m.CatchUp(ctx, window)
	m.mu.Await(ctx, func() bool {
		for _, r := range m.readers {
			if r.window == window && r.copy.running {
				return false
			}
		}
		return true
	})
}

func (m *Monitor) catchUpWith(ctx context.Context, session *studio.Session, window string) {
	m.reconsider(session)
	var r *reader
	wanted := false
	connected, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(session.Context(), cancel)()
	m.mu.Await(connected, func() bool {
		r = m.readers[session]
		wanted = r != nil && r.window == window
		return r != nil && (r.done || r.copy != nil)
	})
	var mark int64
	if wanted && session.Call(ctx, "console.mark", nil, &mark) == nil {
		m.mu.Await(ctx, func() bool { return r.done || r.copy.cursor >= mark })
	}
}
