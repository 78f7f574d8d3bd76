package engine

import "slices"

// A frame asks each side for work. With many servers that would be most of its cost, so
// one that is empty and has no work is left out, until something may have given it some:
// a use of one of its instances, a listener, a timer of the engine's own, or a player.

// wake makes frames ask the side for work again.
func (s *Side) wake() {
	if s.asleep && !s.closed {
		s.asleep = false
		s.World.awake = append(s.World.awake, s)
		s.World.awakeUnsorted = true
	}
}

// wakeFor wakes the sides that a timer may give work to. One that only wakes a thread gives none itself.
func (w *World) wakeFor(timer *Timer) {
	if len(w.awake) == len(w.sides) {
		return
	}
	isKnown := timer.waiter.thread != nil
	for _, held := range timer.holds {
		if i := InstanceOf(held); i != nil {
			i.side.wake()
			isKnown = true
		}
	}
	if !isKnown {
		for _, side := range w.sides {
			side.wake()
		}
	}
}

// awakeSides returns them oldest first.
func (w *World) awakeSides() []*Side {
	if w.awakeUnsorted {
		w.awakeUnsorted = false
		slices.SortFunc(w.awake, func(a, b *Side) int { return a.order - b.order })
	}
	return w.awake
}

// sleepIdleServers is for the end of a frame.
func (w *World) sleepIdleServers() {
	if w.SeveralServers {
		w.awake = slices.DeleteFunc(w.awake, func(s *Side) bool {
			s.asleep = s.Role == Server && s.clientCount == 0 && !s.hasFrameWork()
			return s.asleep
		})
	}
}

func (s *Side) hasFrameWork() bool {
	for task := range s.awakeTasks {
		if task.hasWork() {
			return true
		}
	}
	return false
}
