package main

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestALargeHeapIsCollectedAsUsual(t *testing.T) {
	runtime.GC()
	collectLessOften()
	large := make([]byte, 32<<20)
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		runtime.GC()
		metrics.Read(percent)
		if percent[0].Value.Uint64() == 100 {
			runtime.KeepAlive(large)
			return
		}
	}
	t.Fatalf("the GC percent is still %d", percent[0].Value.Uint64())
}
