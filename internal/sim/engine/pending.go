package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Moment is a point in the order in which threads began to wait. Zero is the world's start.
type Moment uint64

// Moment returns the present one.
func (w *World) Moment() Moment { return Moment(w.serial) }

// HasWorkDue reports whether something that began after a moment will happen by a time:
// a message arrives, a timer ends, or a thread's wait for a frame does. A handler of every frame does not count.
func (w *World) HasWorkDue(since Moment, end Ticks) bool {
	isDue := func(t *Timer) bool {
		return t.run != nil && t.due <= end && t.serial > uint64(since) && (t.waiter.thread == nil || w.Awaits(t.waiter))
	}
	if slices.ContainsFunc(w.timers, isDue) || slices.ContainsFunc(w.legacyTimers, isDue) {
		return true
	}
	for _, side := range w.sides {
		if since == 0 && slices.ContainsFunc(side.frameTasks[Receive].list, func(task FrameTask) bool { return task.hasWork() }) {
			return true
		}
	}
	return slices.ContainsFunc(w.sides, func(side *Side) bool { return len(side.heartbeatWaits(since)) > 0 })
}

// EndHeartbeatWaits resumes the threads that began to wait for the side's Heartbeat after a moment, with no frame.
func (s *Side) EndHeartbeatWaits(since Moment) {
	for _, c := range s.heartbeatWaits(since) {
		c.invoke([]vm.Value{vm.Number(Frame.Seconds())})
	}
	s.World.Drain()
}

func (s *Side) heartbeatWaits(since Moment) (waits []*Connection) {
	for _, task := range s.frameTasks[Heartbeat].list {
		if task.Signal == nil {
			continue
		}
		for c := task.Signal.first; c != nil; c = c.next {
			if c.waiter.serial > uint64(since) && !c.isStale() {
				waits = append(waits, c)
			}
		}
	}
	return waits
}
