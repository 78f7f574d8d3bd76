package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectLessOften suits a command that runs Luau, which makes much garbage and keeps little.
// A large heap is collected as Go would, so that a large game takes no more memory.
func collectLessOften() {
	const (
		leastGrowth = 32 << 20
		smallest    = 4 << 20 // Go takes a heap to be at least this
	)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(100, 100*leastGrowth/max(int(live[0].Value.Uint64()), smallest)))
	runtime.AddCleanup(new(*int), func(struct{}) { collectLessOften() }, struct{}{}) // runs after the next collection
}
