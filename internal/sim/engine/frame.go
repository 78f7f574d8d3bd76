package engine

import "slices"

// Phase is a part of a frame. Each ends in a resumption point.
type Phase uint8

// The phases, in order. Legacy waits end before PreAnimation, and task's before Heartbeat.
const (
	Receive Phase = iota // what other sides have sent arrives
	PreRender
	PreAnimation
	PreSimulation
	Simulation // characters move, and parts touch
	PostSimulation
	Heartbeat
	phaseCount
)

// Step runs one frame of the given length on every side.
func (w *World) Step(length Ticks) {
	w.Drain()
	w.now += length
	w.frames++
	w.collectIfDue()
	for phase := range phaseCount {
		switch phase {
		case PreAnimation:
			w.runTimers(&w.legacyTimers)
		case Heartbeat:
			w.runTimers(&w.timers)
		}
		for _, side := range w.awakeSides() {
			tasks := &side.frameTasks[phase]
			for i := tasks.next(0); i >= 0; i = tasks.next(i + 1) {
				if task := &tasks.list[i]; task.hasWork() && !side.closed {
					task.Run(length.Seconds())
					w.Drain()
				}
			}
		}
	}
	w.endFrame()
	w.sleepIdleServers()
}

// AfterFrame calls check after each frame that runs, until it is done. It makes no frame run.
func (w *World) AfterFrame(check func() (done bool)) { w.afterFrame = append(w.afterFrame, check) }

func (w *World) endFrame() {
	checks := w.afterFrame
	w.afterFrame = nil
	checks = slices.DeleteFunc(checks, func(check func() bool) bool { return check() })
	w.afterFrame = append(checks, w.afterFrame...)
}

// Advance runs the next frame in which something happens, passing over the
// others at no cost. It reports false when nothing ever will.
func (w *World) Advance() bool {
	if len(w.deferred) > 0 {
		w.Drain()
		return true
	}
	return w.AdvanceBefore(never)
}

// AdvanceBefore is Advance, but runs the frame that reaches a time if nothing happens sooner.
func (w *World) AdvanceBefore(end Ticks) bool {
	w.Drain()
	if !slices.ContainsFunc(w.awake, (*Side).hasFrameWork) {
		due := min(w.nextDue(&w.timers), w.nextDue(&w.legacyTimers), end)
		if due == never {
			return false
		}
		idle := max(due-w.now-1, 0) / Frame
		w.now += idle * Frame
		w.frames += int64(idle)
	}
	w.Step(Frame)
	return true
}
