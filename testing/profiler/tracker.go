package profiler

import (
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// Past these, a line is counted without its callers. Recursion can otherwise make a new stack for every call.
const (
	maxDepth = 100
	maxNodes = 300_000
)

// callersLeftOut stands at the bottom of a stack that is past the limits.
var callersLeftOut = &line{function: &event.Function{Name: "(callers left out)"}}

// tracker holds what has been measured in one world.
type tracker struct {
	clock    clock
	nodes    *atomic.Int64
	scenario string
	sides    map[engine.SideID]*side
	// all has each node after its parent.
	all     []*node
	remotes map[remoteKey]*traffic

	// now is the time of the frame that is being measured, and busy has the sides that have run in it.
	now  engine.Ticks
	busy []*side
	// worst and worstLater are as in event.Profile.
	worst, worstLater *event.FrameCost
}

// side is one server or client.
type side struct {
	engine.SideID
	root, leftOut *node
	// These are of the present frame.
	charged        []*node
	scriptsStarted bool
}

// node is a line, as it was reached through one chain of calling lines.
type node struct {
	line     *line
	parent   *node
	side     *side
	depth    int
	children map[*line]*node

	calls, statements int64
	// time has the frames that have ended.
	time, inFrame time.Duration
	isCharged     bool
}

type remoteKey struct {
	name string
	from event.Side
}

type traffic struct {
	messages, bytes, peak int
	// inSecond is the bytes so far in the latest second.
	second, inSecond int
}

func newTracker(c clock, nodes *atomic.Int64) *tracker {
	return &tracker{clock: c, nodes: nodes, sides: map[engine.SideID]*side{}, remotes: map[remoteKey]*traffic{}}
}

func (t *tracker) rootOf(id engine.SideID) *node {
	if t.sides[id] == nil {
		s := &side{SideID: id}
		s.root = &node{side: s}
		s.leftOut = t.add(s.root, callersLeftOut)
		t.sides[id] = s
	}
	return t.sides[id].root
}

func (t *tracker) child(parent *node, at *line) *node {
	if found := parent.children[at]; found != nil {
		return found
	}
	s := parent.side
	isPastLimits := parent.depth >= maxDepth || parent.parent == s.leftOut || t.nodes.Load() >= maxNodes
	if isPastLimits && parent != s.root && parent != s.leftOut {
		return t.child(s.leftOut, at)
	}
	return t.add(parent, at)
}

func (t *tracker) add(parent *node, at *line) *node {
	added := &node{line: at, parent: parent, side: parent.side, depth: parent.depth + 1}
	engine.Put(&parent.children, at, added)
	t.all = append(t.all, added)
	t.nodes.Add(1)
	t.clock.lap() // this work is no line's
	return added
}

func (t *tracker) charge(n *node, took time.Duration) {
	n.inFrame += took
	if n.isCharged {
		return
	}
	n.isCharged = true
	if len(n.side.charged) == 0 {
		t.busy = append(t.busy, n.side)
	}
	n.side.charged = append(n.side.charged, n)
}

// moveTo ends the present frame, if the game's clock has left it.
func (t *tracker) moveTo(now engine.Ticks) {
	if now != t.now {
		t.endFrame()
		t.now = now
		t.clock.lap() // this work is no line's
	}
}

func (t *tracker) endFrame() {
	for _, s := range t.busy {
		var total time.Duration
		for _, n := range s.charged {
			total += n.inFrame
		}
		milliseconds := event.Milliseconds(total)
		if t.worst == nil || milliseconds > t.worst.LuauMS {
			t.worst = t.frameOf(s, milliseconds)
		}
		if !s.scriptsStarted && (t.worstLater == nil || milliseconds > t.worstLater.LuauMS) {
			t.worstLater = t.frameOf(s, milliseconds)
		}
		for _, n := range s.charged {
			n.time += n.inFrame
			n.inFrame = 0
			n.isCharged = false
		}
		s.charged = s.charged[:0]
		s.scriptsStarted = false
	}
	t.busy = t.busy[:0]
}

func (t *tracker) frameOf(s *side, milliseconds float64) *event.FrameCost {
	times := map[*event.Function]time.Duration{}
	for _, n := range s.charged {
		times[n.line.function] += n.inFrame
	}
	costliest := s.charged[0].line.function
	for _, n := range s.charged {
		if times[n.line.function] > times[costliest] {
			costliest = n.line.function
		}
	}
	return &event.FrameCost{
		LuauMS: milliseconds, Time: t.now.Seconds(), Side: event.Side(s.Role), Player: s.Player,
		Scenario: t.scenario, ScriptsStarted: s.scriptsStarted, Costliest: *costliest,
	}
}

func (t *tracker) send(remote remoteKey, bytes int, now engine.Ticks) {
	if t.remotes[remote] == nil {
		t.remotes[remote] = &traffic{}
	}
	sent := t.remotes[remote]
	if second := int(now.Seconds()); second != sent.second {
		sent.second = second
		sent.inSecond = 0
	}
	sent.messages++
	sent.bytes += bytes
	sent.inSecond += bytes
	sent.peak = max(sent.peak, sent.inSecond)
}
