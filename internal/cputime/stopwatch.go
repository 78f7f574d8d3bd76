package cputime

import (
	"runtime"
	"time"
)

// checkInterval is how often a Stopwatch asks for the process's time, which is slow to read.
const checkInterval = 500 * time.Microsecond

// Stopwatch times very short pieces of work, one after another. It is not for concurrent use.
type Stopwatch struct {
	began time.Time
	// last and checked count from began.
	last, checked time.Duration
	process       time.Duration // at checked
}

// NewStopwatch returns one whose first lap has begun.
func NewStopwatch() *Stopwatch { return &Stopwatch{began: time.Now(), process: processTime()} }

// Lap returns the time since the last lap. A long one leaves out the time for which the process had no core.
func (s *Stopwatch) Lap() time.Duration {
	now := time.Since(s.began)
	lap := now - s.last
	s.last = now
	// Windows counts a process's time in steps that are far too long for this.
	if now-s.checked < checkInterval || runtime.GOOS == "windows" {
		return lap
	}
	process := processTime()
	if waited := now - s.checked - (process - s.process); waited > 0 && lap > checkInterval/10 {
		lap = max(lap-waited, 0)
	}
	s.process = process
	s.last = time.Since(s.began)
	s.checked = s.last
	return lap
}
