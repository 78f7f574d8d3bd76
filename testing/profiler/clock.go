package profiler

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/cputime"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// clock measures the time from each call of lap to the next.
type clock struct {
	lap func() time.Duration
	// overhead is how much of a lap is the profiler's own.
	overhead time.Duration
}

// heapInterval is how often the heap is looked at.
const heapInterval = time.Millisecond

func newRealClock() clock {
	watch := cputime.NewStopwatch()
	var unchecked time.Duration
	return clock{overhead: overhead(), lap: func() time.Duration {
		took := watch.Lap()
		unchecked += took
		if unchecked >= heapInterval {
			unchecked = 0
			collectEarly()
			watch.Lap()
		}
		return took
	}}
}

// collectEarly runs Go's collector before it would start by itself. It then holds up
// whichever line allocates next, for the garbage of the whole program.
func collectEarly() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(heap)
	live, used, goal := float64(heap[0].Value.Uint64()), float64(heap[1].Value.Uint64()), float64(heap[2].Value.Uint64())
	// It starts no sooner than 70% of the way to its goal.
	if used-live > 0.6*(goal-live) {
		runtime.GC()
	}
}

// overhead is the time of a lap in code that does next to nothing.
var overhead = sync.OnceValue(func() time.Duration {
	const rounds = 15
	idle := compile(scriptKey{source: "for _ = 1, 500 do local _ end"}, true)
	var means []time.Duration
	for range rounds {
		f := &follower{tracker: newTracker(clock{lap: cputime.NewStopwatch().Lap}, new(atomic.Int64))}
		v := vm.New(0)
		v.Profiler = f
		body := v.Load(idle.chunk, "=idle", v.NewTable(0, 0))
		body.AsClosure().SetStatementHook(f.hookFor(idle))
		_, _ = v.NewThread(body).Resume() // it cannot fail
		means = append(means, f.elapsed/time.Duration(f.laps))
	}
	return slices.Min(means)
})
