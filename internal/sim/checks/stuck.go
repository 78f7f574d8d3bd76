package checks

import (
	"slices"

	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/allow"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// startUpSeconds is how long after its start a server or a client counts as starting up.
const startUpSeconds = 10

// startUpWaits returns the calls of WaitForChild that began during start-up and have not ended.
// After an error there are none: what they wait for is probably the work of the script that failed.
func (c *Checker) startUpWaits() []engine.OpenWait {
	w := c.world
	return slices.DeleteFunc(w.OpenWaits(), func(wait engine.OpenWait) bool {
		beganAt := wait.Parent.Side().GameTime() - (w.Now() - wait.Since).Seconds()
		// A wait in a player who has left, or in their character, holds up nothing that is still needed.
		hasLeft := !wait.Parent.InGame() && (rootOf(wait.Parent).IsA("Player") || rootOf(wait.Parent).Child("Humanoid") != nil || wait.Parent.Destroyed())
		return c.scriptFailed || hasLeft || beganAt > startUpSeconds || w.Options.Allow.Has(allow.Wait(wait.Name)) || locationOf(wait.Stack) == location{}
	})
}

func stillOpen(w *engine.World, waits []engine.OpenWait) []engine.OpenWait {
	if len(waits) == 0 {
		return nil
	}
	open := w.OpenWaits()
	return slices.DeleteFunc(waits, func(wait engine.OpenWait) bool {
		return !slices.ContainsFunc(open, func(other engine.OpenWait) bool {
			return other.Parent == wait.Parent && other.Name == wait.Name && other.Since == wait.Since
		})
	})
}

// reportStuck gives an error only for the oldest wait of the first server that has one, or else of a client.
// The others may well wait for what that script would have made.
func (c *Checker) reportStuck(waits []engine.OpenWait) {
	if len(waits) == 0 {
		return
	}
	wait := waits[max(slices.IndexFunc(waits, func(wait engine.OpenWait) bool { return wait.Parent.Side().Role == engine.Server }), 0)]
	severity := Error
	if c.storeFailed || !blocksScript(wait) {
		severity = Warning
	}
	c.addAt(Stuck, severity, wait.Parent.Side(), wait.Stack, "%s\n%s", sim.EndlessWait(wait.Parent.FullName(), wait.Name), sim.HowToAllowWait(wait.Name))
}

// blocksScript reports whether a wait holds up a script's top level or a server's handler.
// A client often starts a thread only to wait for something that a player may never get.
func blocksScript(wait engine.OpenWait) bool {
	outermost := wait.Stack[len(wait.Stack)-1]
	isTopLevel := !outermost.Native && outermost.Vararg && outermost.Params == 0 && outermost.Name == ""
	return isTopLevel || wait.Parent.Side().Role == engine.Server
}
