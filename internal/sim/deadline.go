package sim

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/cputime"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// spinGrace is how long after the deadline the scheduler may go without control
// before the running thread is taken to be the one that spins.
const spinGrace = 100 * time.Millisecond

// checkInterval is how often a running limit reads its meter.
const checkInterval = 50 * time.Millisecond

// Deadline is a limit on the time for which a world has had a core. It first only raises a flag, which is read
// between frames, so that a test that waits too long does not bring down
// whichever other thread happens to be running.
type Deadline struct {
	vm     *vm.VM
	passed atomic.Bool

	mu    sync.Mutex
	timer *time.Timer
	// meter starts at the first check, so that a quick test pays nothing for it.
	meter *cputime.Meter
	// setting counts the calls of Clear, so that a timer that has already fired can tell it is void.
	setting int
}

// NewDeadline returns one that is not set.
func NewDeadline(v *vm.VM) *Deadline { return &Deadline{vm: v} }

// Passed reports whether the time is up.
func (d *Deadline) Passed() bool { return d.passed.Load() }

// Set starts the time anew.
func (d *Deadline) Set(limit time.Duration) {
	d.Clear()
	d.mu.Lock()
	defer d.mu.Unlock()
	interval := min(limit/10+time.Millisecond, checkInterval)
	var check func()
	check = func() {
		used := d.meter.Read()
		if used >= limit {
			d.passed.Store(true)
		}
		if used >= limit+spinGrace {
			d.vm.Interrupt(vm.Timeout, timeoutMessage)
		} else {
			d.after(interval, check)
		}
	}
	d.after(interval, func() {
		d.meter = cputime.Start(d.vm)
		check()
	})
}

// after is called, and calls run, with the lock held.
func (d *Deadline) after(delay time.Duration, run func()) {
	setting := d.setting
	d.timer = time.AfterFunc(delay, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.setting == setting {
			run()
		}
	})
}

// Clear lifts the limit.
func (d *Deadline) Clear() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.setting++
	d.passed.Store(false)
	if d.timer != nil {
		d.timer.Stop()
	}
	if d.meter != nil {
		d.meter.Stop()
		d.meter = nil
	}
	if pending := d.vm.TakeInterrupt(); pending != nil && pending.Reason == vm.Cancelled {
		d.vm.Interrupt(pending.Reason, pending.Message)
	}
}
