package worldapi

import "github.com/rbxls/rbxls/internal/luau/vm"

func init() { register(extension{calls: map[string]func(call) vm.Result{"untilLeft": untilLeft}}) }

// untilLeft waits until a client's player has left, or until something else resumes the thread.
func untilLeft(c call) vm.Result {
	w, client := c.world, viewOf(c.Arg(1)).client
	waiter, result := w.Park(c.Thread)
	w.AfterFrame(func() bool {
		if !client.Connected() {
			w.WakeLater(waiter)
		}
		return !client.Connected() || !w.Awaits(waiter)
	})
	return result
}
