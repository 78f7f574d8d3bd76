// Package cputime measures how long a piece of work has had a core, so that
// a time limit does not count the time that it spent waiting for one.
//
// Go keeps no such time for a goroutine. The process's time is therefore shared
// out equally among the goroutines that are being measured.
package cputime

import (
	"sync"
	"time"
)

// running counts the meters of each worker.
var running = struct {
	sync.Mutex
	meters map[any]int
	paused map[any]bool
	// refunds adds up while a worker has a meter.
	refunds map[any]time.Duration
}{meters: map[any]int{}, paused: map[any]bool{}, refunds: map[any]time.Duration{}}

// Meter measures one piece of work. It is not for concurrent use.
type Meter struct {
	worker  any
	began   time.Time
	process time.Duration // the process's time at the last reading
	share   time.Duration
	refunds time.Duration // the worker's, when the count began
}

// Start returns a running meter, which the caller must stop once. worker is any
// comparable value that stands for the goroutine which does the work.
func Start(worker any) *Meter {
	running.Lock()
	defer running.Unlock()
	running.meters[worker]++
	m := &Meter{worker: worker}
	m.reset()
	return m
}

// Reset starts the count anew.
func (m *Meter) Reset() {
	running.Lock()
	defer running.Unlock()
	m.reset()
}

func (m *Meter) reset() {
	*m = Meter{worker: m.worker, began: time.Now(), process: processTime(), refunds: running.refunds[m.worker]}
}

// Read returns the time used so far, which is never more than the real time.
// The more often it is called, the better it follows other meters that start and stop.
func (m *Meter) Read() time.Duration {
	running.Lock()
	defer running.Unlock()
	now := processTime()
	if !running.paused[m.worker] {
		m.share += (now - m.process) / time.Duration(len(running.meters))
	}
	m.process = now
	return max(min(m.share, time.Since(m.began))-(running.refunds[m.worker]-m.refunds), 0)
}

// Stop gives the meter's share back to the others.
func (m *Meter) Stop() {
	running.Lock()
	defer running.Unlock()
	running.meters[m.worker]--
	if running.meters[m.worker] == 0 {
		delete(running.meters, m.worker)
		delete(running.refunds, m.worker)
	}
}

// Refund takes time off a worker's meters, for work that it was made to do besides its own.
func Refund(worker any, extra time.Duration) {
	running.Lock()
	defer running.Unlock()
	if running.meters[worker] > 0 {
		running.refunds[worker] += extra
	}
}

// Pause stops a worker's meters, present and future, until resume is called.
func Pause(worker any) (resume func()) {
	running.Lock()
	defer running.Unlock()
	running.paused[worker] = true
	return func() {
		running.Lock()
		defer running.Unlock()
		delete(running.paused, worker)
	}
}
