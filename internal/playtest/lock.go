package playtest

import (
	"context"
	"sync"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/studio"
)

const lockFix = "Only the user can turn them on: with `rbxls playtests on`, in the editor, or in the rbxls widget in Studio. " +
	"Specs in the simulator and code in the edit context still run."

// ErrLocked is the error of an agent's request for a playtest while the user's lock is on.
var ErrLocked = &diag.Diagnostic{Message: "the user has turned agents' playtests off", Fix: lockFix}

// ErrStoppedByLock is the error of an agent's code that started a playtest all the same.
var ErrStoppedByLock = &diag.Diagnostic{Message: stoppedByLock, Fix: lockFix}

const stoppedByLock = "an agent's code started a playtest while the user has them turned off, so rbxls stopped it"

// Permit returns nil if an agent may start a playtest or add players now.
func Permit(bridge studio.Options) error {
	dir, err := bridge.Dir()
	if err != nil {
		return err
	}
	allowed, err := home.PlaytestsAllowed(dir)
	if err == nil && !allowed {
		return ErrLocked
	}
	return err
}

func (d *Desk) permit() error {
	if !d.options.Agent {
		return nil
	}
	return Permit(d.options.Bridge)
}

// guard catches the playtests that an agent's code starts. The user's Play button
// gives a test no args and a script must, which tells the two apart.
type guard struct {
	mu       sync.Mutex
	suspects map[string]bool // the windows in which an agent has run code
	stopped  map[string]bool // those in which a playtest was stopped, until the agent is told
}

func (g *guard) suspect(window string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.suspects[window] = true
}

func (g *guard) takeNotice(window string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.stopped[window] {
		return ""
	}
	delete(g.stopped, window)
	return "Note that " + stoppedByLock + "."
}

// check looks at a playtest that has just begun.
func (g *guard) check(ctx context.Context, w *window) {
	id := w.source().ID
	g.mu.Lock()
	suspected := g.suspects[id]
	g.mu.Unlock()
	if !suspected || Permit(w.options.Bridge) == nil {
		return
	}
	if state, err := w.State(ctx); err != nil || !state.Foreign {
		return
	}
	g.mu.Lock()
	g.stopped[id] = true
	g.mu.Unlock()
	// Through Studio's own console, so that the user sees it as well.
	_ = w.Edit.Notify("console.warn", "rbxls: "+stoppedByLock) // a window that is gone has no playtest
	_, _ = w.stop(ctx)                                         // the next state tells if it is still running
}
