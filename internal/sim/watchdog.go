package sim

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/cputime"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

const (
	watchInterval = 50 * time.Millisecond
	// maxStrikes is how many scripts may time out in one call before the game is given
	// up. A handler that spins in every frame would otherwise cost the limit each time.
	maxStrikes = 3
)

// watchdog stops a script that holds up a frame, and lets the game go on, as Roblox does.
// A frame costs it one atomic write.
type watchdog struct {
	fed     atomic.Bool
	strikes atomic.Int32
}

// feed tells that the scheduler has had control.
func (d *watchdog) feed() { d.fed.Store(true) }

func (d *watchdog) gaveUp() bool { return d.strikes.Load() >= maxStrikes }

// watch guards a VM until stop is called. Once ctx is done, the limit is cancelGrace.
func (d *watchdog) watch(ctx context.Context, v *vm.VM, limit time.Duration) (stop func()) {
	d.strikes.Store(0)
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		// The limit counts only the time on a core. A caller that has left waits for none.
		meter := cputime.Start(v)
		defer meter.Stop()
		for stalled := time.Duration(0); ; {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			stalled += watchInterval
			isFed := d.fed.Swap(false)
			isOver := !isFed && (meter.Read() >= limit || ctx.Err() != nil && stalled >= cancelGrace)
			if isOver {
				d.strike(v)
			}
			if isFed || isOver {
				stalled = 0
				meter.Reset()
			}
		}
	})
	return func() {
		close(done)
		watching.Wait()
		v.TakeInterrupt()
	}
}

// cancelGrace is how long a frame has to end by itself once its caller has left.
const cancelGrace = 500 * time.Millisecond

func (d *watchdog) strike(v *vm.VM) {
	if d.strikes.Add(1) < maxStrikes {
		v.Interrupt(vm.Timeout, timeoutMessage)
	} else {
		v.Interrupt(vm.Cancelled, timeoutMessage)
	}
}
