package sim

import (
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// closeSeconds is how long a server waits for the callbacks of BindToClose.
const closeSeconds = 30

// shutdown is a server's orderly end, which goes on as frames pass.
type shutdown struct {
	game      *Game
	began     engine.Moment
	callbacks *core.Closing // nil once the wait for them is over
	timer     *engine.Timer
	timedOut  bool
	// graceEnd is the time until which the server waits for work that the shutdown itself started.
	graceEnd engine.Ticks
	// onStuck is called if a BindToClose callback never returns.
	onStuck func()
}

// BeginShutdown starts the callbacks of BindToClose and makes the players leave. The
// server closes after the frame in which the callbacks have returned, or now if they have.
func (g *Game) BeginShutdown() { g.beginShutdown(0, func() {}) }

// Shutdown is BeginShutdown, and runs frames until the server has closed.
func (g *Game) Shutdown() {
	g.BeginShutdown()
	for !g.closed && !g.World.Halted() {
		g.World.AdvanceBefore(g.World.Now() + engine.TicksOf(closeSeconds))
	}
}

func (g *Game) beginShutdown(grace engine.Ticks, onStuck func()) {
	if g.closing {
		return
	}
	g.closing = true
	w := g.World
	s := &shutdown{game: g, began: w.Moment(), graceEnd: w.Now() + grace, onStuck: onStuck}
	s.timer = w.After(engine.TicksOf(closeSeconds), func() { s.timedOut = true })
	w.CausedBy(engine.Emit(g.Server, engine.ServerClosing{}), func() {
		s.callbacks = core.BeginClosing(g.Server)
		for _, client := range g.Clients() {
			players.LeaveBecause(client, engine.ServerShutDown)
		}
	})
	if !s.proceed() {
		w.AfterFrame(s.proceed)
	}
}

// proceed closes the server if it has nothing more to wait for.
func (s *shutdown) proceed() (done bool) {
	g, w := s.game, s.game.World
	if g.closed || w.Halted() {
		s.timer.Cancel()
		return true
	}
	if s.callbacks != nil {
		stuck := s.callbacks.Unfinished()
		if len(stuck) > 0 && !s.timedOut {
			return false
		}
		s.callbacks = nil
		s.timer.Cancel()
		if len(stuck) > 0 {
			s.onStuck()
		}
		for _, stack := range stuck {
			g.Server.Advise(fmt.Sprintf("This BindToClose callback had not returned after %d seconds, so the server closed without it.", closeSeconds), stack)
		}
		w.Drain()
	}
	if w.Now() < s.graceEnd && w.HasWorkDue(s.began, s.graceEnd) {
		return false
	}
	g.Server.Game.Fire("Close")
	w.Drain()
	// A Promise reports its rejection only at the next Heartbeat, which will not come.
	g.Server.EndHeartbeatWaits(s.began)
	g.Server.StopScripts()
	g.close(engine.ServerClosed{})
	return true
}

// Crash stops the server at once, even during its shutdown. No script hears of it, and its players are cut off.
func (g *Game) Crash() {
	if g.closed {
		return
	}
	g.closing = true
	g.Server.Crash()
	for _, client := range g.Clients() {
		client.Side.StopScripts()
	}
	g.close(engine.ServerClosed{Crashed: true})
}

func (g *Game) close(event engine.ServerClosed) {
	if g.closed {
		return
	}
	g.closed = true
	e := g.experience
	web.AbandonRequests(g.Server)
	g.World.CausedBy(engine.Emit(g.Server, event), func() {
		for _, client := range g.Clients() {
			players.LeaveBecause(client, engine.ServerCrashed)
		}
	})
	e.servers = slices.DeleteFunc(slices.Clone(e.servers), (*Game).Closed)
	if g != e.First {
		g.Server.Close()
	}
}
