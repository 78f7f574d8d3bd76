package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectLessOften suits a command that runs Luau, which makes much garbage and keeps little.
// Go's default comes back once the heap has grown, so that a large game takes no more memory.
func collectLessOften() {
	const smallHeap = 16 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if live[0].Value.Uint64() > smallHeap {
		debug.SetGCPercent(100)
		return
	}
	debug.SetGCPercent(400)
	runtime.AddCleanup(new(*int), func(struct{}) { collectLessOften() }, struct{}{}) // runs after the next collection
}
