package watch

import (
	"context"
	"os"
	"runtime"
	"time"
)

// flushTimeout is how long an event may take to arrive before the disk is scanned instead.
const flushTimeout = 200 * time.Millisecond

// Flush is CatchUp at a cost that does not grow with the project, where the system's events allow that.
// It trusts them, so it misses what they do not report: a write through a hard link or a memory map.
// The files that it is given are read again in any case.
func (w *Watcher) Flush(ctx context.Context, files []string) (State, error) {
	if !w.events.flush(ctx) {
		return w.CatchUp(ctx)
	}
	return w.ask(ctx, catchUp{files: files, hasAllEvents: true})
}

// flush reports whether the queue now has the event of every change made before the call. Linux
// keeps all of a watcher's events in one order, so it causes one more, and waits for that.
func (n *notifier) flush(ctx context.Context) bool {
	if runtime.GOOS != "linux" {
		return false
	}
	marker, err := os.CreateTemp("", "rbxls-watch")
	if err != nil {
		return false
	}
	_ = marker.Close() // nothing was written
	arrived := make(chan struct{})
	n.markers.Store(marker.Name(), arrived)
	defer n.markers.Delete(marker.Name())

	n.mutex.Lock()
	isWatched := n.source != nil && n.addWatch(marker.Name()) == nil
	n.mutex.Unlock()
	if os.Remove(marker.Name()) != nil || !isWatched {
		return false
	}
	select {
	case <-arrived:
		return true
	case <-time.After(flushTimeout):
	case <-ctx.Done():
	}
	return false
}
