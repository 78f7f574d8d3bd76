package engine

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// infiniteYieldDelay is how long a wait with no timeout lasts before the warning.
const infiniteYieldDelay = 5 * second

type childWait struct {
	name   string
	waiter Waiter
	timer  *Timer
	parent *Instance
	since  Ticks
	// wasInGame is where the parent was when the wait began.
	wasInGame     bool
	warned, ended bool
}

// childWaits is the state of an instance on which threads wait for children.
type childWaits []*childWait

func (waits *childWaits) Trace(m *vm.Marker) {
	for _, wait := range *waits {
		wait.waiter.Trace(m)
	}
}

// WaitForChild makes t's native function return a child once there is one, or
// nil after the timeout. With no timeout, it warns when the wait grows long.
func (i *Instance) WaitForChild(t *vm.Thread, name string, timeout *Ticks) vm.Result {
	if child := i.Child(name); child != nil {
		return t.Return(child.Value())
	}
	w := i.World()
	waiter, result := w.Park(t)
	wait, waits := &childWait{name: name, waiter: waiter, parent: i, since: w.now}, StateOf[childWaits](i)
	*waits = append(*waits, wait)
	if timeout == nil {
		wait.wasInGame = i.InGame()
		w.endlessWaits = append(w.endlessWaits, wait)
		wait.timer = w.After(infiniteYieldDelay, func() {
			if w.Awaits(waiter) {
				wait.warned = true
				i.side.LogAt(LevelWarn, fmt.Sprintf(`Infinite yield possible on '%s:WaitForChild("%s")'`, i.FullName(), name), t.Stack())
			}
		}, i.Value())
		return result
	}
	wait.timer = w.WakeAfter(*timeout, waiter, func() {
		*waits = slices.DeleteFunc(*waits, func(other *childWait) bool { return other == wait })
		w.Wake(waiter, vm.Nil)
	}, i.Value())
	return result
}

// offerChild ends the waits for a child of this name.
func (i *Instance) offerChild(child *Instance) {
	waits := FindState[childWaits](i)
	if waits == nil {
		return
	}
	*waits = slices.DeleteFunc(*waits, func(wait *childWait) bool {
		if wait.name != child.name {
			return false
		}
		wait.ended = true
		wait.timer.Cancel()
		i.World().WakeLater(wait.waiter, child.Value())
		return true
	})
}

// isOpen is false also once the parent has been removed, as a character is: nothing is expected of it any more.
func (wait *childWait) isOpen() bool {
	isRemoved := wait.parent.destroyed || wait.wasInGame && !wait.parent.InGame()
	return !wait.ended && !isRemoved && wait.parent.World().Awaits(wait.waiter)
}

func (w *World) dropEndedWaits() {
	w.endlessWaits = slices.DeleteFunc(w.endlessWaits, func(wait *childWait) bool { return !wait.isOpen() })
}

// traceEndlessWaits forgets those that are over, and keeps the others alive.
func (w *World) traceEndlessWaits(m *vm.Marker) {
	w.dropEndedWaits()
	for _, wait := range w.endlessWaits {
		m.Mark(wait.parent.Value())
	}
}

// OpenWait is a WaitForChild with no timeout that has not returned.
type OpenWait struct {
	Parent *Instance
	Name   string
	Since  Ticks
	// Warned is set when Roblox's warning of an infinite yield was given.
	Warned bool
	Stack  []vm.Frame
}

// OpenWaits returns those of every side, oldest first.
func (w *World) OpenWaits() (open []OpenWait) {
	for _, wait := range w.endlessWaits {
		if wait.isOpen() {
			open = append(open, OpenWait{wait.parent, wait.name, wait.since, wait.warned, wait.waiter.thread.Stack()})
		}
	}
	return open
}
