package main

import (
	"runtime/debug"
	"syscall"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

const (
	// reservedAddressSpace is about what Go and the C library reserve beside the heap.
	reservedAddressSpace = 2 << 30
	minHeap              = 256 << 20
)

// Under `ulimit -v`, Go crashes when it runs out of address space. Lower limits make that a failed test instead.
func init() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || int64(limit.Cur) < 0 {
		return
	}
	heap := max(int64(limit.Cur)-reservedAddressSpace, minHeap)
	debug.SetMemoryLimit(min(heap, debug.SetMemoryLimit(-1)))
	vm.DefaultMemoryLimit = int(min(heap/2, int64(vm.DefaultMemoryLimit)))
}
