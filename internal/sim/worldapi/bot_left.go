package worldapi

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func init() {
	register(extension{calls: map[string]func(call) vm.Result{"untilLeft": untilLeft, "botReturned": do(botReturned)}})
}

// botCallers has the threads that wait for a bot's command. Each is woken once, by whatever takes it out.
type botCallers struct{ waiters map[*vm.Thread]engine.Waiter }

// untilLeft waits until a client's player has left, or until botReturned.
func untilLeft(c call) vm.Result {
	w, thread, client := c.world, c.Thread, viewOf(c.Arg(1)).client
	callers := engine.WorldState[botCallers](w)
	waiter, result := w.Park(thread)
	engine.Put(&callers.waiters, thread, waiter)
	w.AfterFrame(func() bool {
		if callers.waiters[thread] != waiter {
			return true
		} else if client.Connected() && w.Awaits(waiter) {
			return false
		}
		delete(callers.waiters, thread)
		w.WakeLater(waiter)
		return true
	})
	return result
}

// botReturned takes the thread that is in untilLeft.
func botReturned(c call) {
	callers := engine.WorldState[botCallers](c.world)
	if waiter, waits := callers.waiters[c.Arg(1).AsThread()]; waits {
		delete(callers.waiters, c.Arg(1).AsThread())
		c.world.WakeLater(waiter)
	}
}
