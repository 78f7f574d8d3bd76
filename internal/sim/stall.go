package sim

import (
	"context"
	"time"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// StopStalls aborts a script that holds up one frame of a world for a limit, until stop is called. stop reports whether it did.
func StopStalls(ctx context.Context, w *engine.World, limit time.Duration) (stop func() bool) {
	d := &watchdog{}
	w.AfterFrame(func() bool {
		d.feed()
		return false
	})
	stopWatching := d.watch(ctx, w.VM, limit)
	return func() bool {
		stopWatching()
		return d.strikes.Load() > 0
	}
}
