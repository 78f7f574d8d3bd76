package profiler

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/cputime"
	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// clock measures the time from each call of lap to the next.
type clock struct {
	lap func() time.Duration
	costs
}

// costs are those of one lap in the simplest code.
type costs struct {
	// overhead is the profiler's own part.
	overhead time.Duration
	// least is the code's part. No lap counts as less: the processor can hide so little
	// work behind the reading of the clock, and a loop of arithmetic would then seem free.
	least time.Duration
}

// heapInterval is how often the heap is looked at.
const heapInterval = time.Millisecond

func newRealClock() clock {
	watch := cputime.NewStopwatch()
	var unchecked time.Duration
	return clock{costs: measureCosts(), lap: func() time.Duration {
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

// measureCosts times a small loop with and without the profiler.
var measureCosts = sync.OnceValue(func() costs {
	const (
		rounds = 15
		source = "local sum = 0 for i = 1, 1000 do sum += i * i end"
	)
	plain, _ := luau.Compile(source)
	profiled := compile(scriptKey{source: source}, true)
	var without, with []time.Duration
	for range rounds {
		f := &follower{tracker: newTracker(clock{lap: cputime.NewStopwatch().Lap}, new(atomic.Int64))}
		took := timeOnce(profiled.chunk, f.hookFor(profiled))
		with = append(with, took/time.Duration(f.laps))
		without = append(without, timeOnce(plain, nil)/time.Duration(f.laps))
	}
	least := max(slices.Min(without), 1)
	return costs{overhead: max(slices.Min(with)-least, 0), least: least}
})

func timeOnce(chunk *bytecode.Chunk, hook vm.StatementHook) time.Duration {
	v := vm.New(0)
	body := v.Load(chunk, "=loop", v.NewTable(0, 0))
	body.AsClosure().SetStatementHook(hook)
	thread := v.NewThread(body)
	began := time.Now()
	_, _ = thread.Resume() // it cannot fail
	return time.Since(began)
}
