package profiler

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/testing/event"
)

// listedFunctions is how many a summary has.
const listedFunctions = 10

// Report is what a run's profiler measured.
type Report struct {
	worlds  []*tracker
	sources *compiled.Map
}

// Report is for when every world has ended. sources may be nil.
func (p *Profiler) Report(sources *compiled.Map) Report {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, world := range p.worlds {
		world.endFrame()
	}
	return Report{p.worlds, sources}
}

// selfTime is never zero for a line that ran, since pprof hides what took no time.
func (n *node) selfTime() time.Duration {
	if n.line == callersLeftOut {
		return 0
	}
	return max(n.time, 1)
}

func (r Report) inSource(f event.Function) event.Function {
	if f.Name == topLevel && r.sources.IsAdded(f.File, f.Line) {
		f.File = r.sources.SourceFile(f.File)
		f.Line = 1
	}
	f.File, f.Line = r.sources.Source(f.File, f.Line)
	return f
}

// Summary returns the costliest functions, frames and remotes.
func (r Report) Summary() *event.Profile {
	summary := &event.Profile{}
	var total time.Duration
	for _, world := range r.worlds {
		summary.GameSeconds += world.now.Seconds()
		for _, n := range world.all {
			total += n.selfTime()
		}
		if world.now > 0 {
			summary.WorstFrame = r.worse(summary.WorstFrame, world.worst)
			summary.WorstLaterFrame = r.worse(summary.WorstLaterFrame, world.worstLater)
		}
	}
	if summary.WorstFrame != nil && !summary.WorstFrame.ScriptsStarted {
		summary.WorstLaterFrame = nil
	}
	summary.LuauMS = event.Milliseconds(total)
	summary.Functions = r.functions()
	summary.Remotes = r.remotes(summary.GameSeconds)
	return summary
}

func (r Report) worse(known, next *event.FrameCost) *event.FrameCost {
	if next == nil || known != nil && known.LuauMS >= next.LuauMS {
		return known
	}
	frame := *next
	frame.Costliest = r.inSource(frame.Costliest)
	return &frame
}

func (r Report) functions() []event.FunctionCost {
	type key struct {
		function *event.Function
		side     event.Side
	}
	type cost struct {
		key
		calls       int64
		self, total time.Duration
		// counted is the last node in total, which a recursive function has on its stack many times.
		counted *node
	}
	byKey := map[key]*cost{}
	var costs []*cost
	for _, world := range r.worlds {
		for _, n := range world.all {
			for caller := n; caller.line != nil && caller.line != callersLeftOut; caller = caller.parent {
				k := key{caller.line.function, event.Side(n.side.Role)}
				c := byKey[k]
				if c == nil {
					c = &cost{key: k}
					byKey[k] = c
					costs = append(costs, c)
				}
				if caller == n {
					c.calls += n.calls
					c.self += n.selfTime()
				}
				if c.counted != n {
					c.counted = n
					c.total += n.selfTime()
				}
			}
		}
	}
	slices.SortStableFunc(costs, func(a, b *cost) int { return cmp.Compare(b.self, a.self) })
	listed := []event.FunctionCost{}
	for _, c := range costs[:min(len(costs), listedFunctions)] {
		listed = append(listed, event.FunctionCost{
			Function: r.inSource(*c.function), Side: c.side, Calls: c.calls,
			SelfMS: event.Milliseconds(c.self), TotalMS: event.Milliseconds(c.total),
		})
	}
	return listed
}

func (r Report) remotes(seconds float64) []event.RemoteCost {
	totals := map[remoteKey]event.RemoteCost{}
	for _, world := range r.worlds {
		for remote, sent := range world.remotes {
			sum := totals[remote]
			sum.Remote = remote.name
			sum.From = remote.from
			sum.Messages += sent.messages
			sum.Bytes += sent.bytes
			sum.PeakBytes = max(sum.PeakBytes, sent.peak)
			// A shorter run would give a rate that no second had.
			sum.BytesPerSecond = math.Round(float64(sum.Bytes)/max(seconds, 1)*10) / 10
			totals[remote] = sum
		}
	}
	remotes := slices.AppendSeq([]event.RemoteCost{}, maps.Values(totals))
	slices.SortFunc(remotes, func(a, b event.RemoteCost) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Remote, b.Remote), cmp.Compare(a.From, b.From))
	})
	return remotes
}
