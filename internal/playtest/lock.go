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

func (m *Manager) permit() error {
	if !m.options.Agent {
		return nil
	}
	return Permit(m.options.Studio.Bridge)
}

// guard catches the playtests that an agent's code starts. The user's Play button
// gives a test no args and a script must, which tells the two apart.
type guard struct {
	ctx     context.Context
	cancel  context.CancelFunc
	checks  sync.WaitGroup
	ranCode sync.Map // the ids of the windows in which an agent has run code
	stopped sync.Map // those in which a playtest was stopped, until the agent is told
}

func (g *guard) takeStopped(id string) bool {
	_, stopped := g.stopped.LoadAndDelete(id)
	return stopped
}

// checkLock looks, in the background, at a playtest that has just begun.
func (m *Manager) checkLock(id string) {
	g := &m.guard
	if _, ranCode := g.ranCode.Load(id); !ranCode {
		return
	}
	g.checks.Go(func() {
		window, _ := m.windows.Find(g.ctx, id)
		if window == nil || m.permit() == nil {
			return
		}
		if state, err := window.State(g.ctx); err == nil && state.StartedByScript {
			g.stopped.Store(id, true)
			window.Warn(stoppedByLock)
			_, _ = window.Stop(g.ctx) // the next state shows if it is still running
		}
	})
}
