package playtest

import (
	"context"
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
)

// Studio is a session in which playtests can run.
type Studio struct {
	State
	// Problem is why the state could not be read, or nil.
	Problem error
}

// Studios lists the project's Studio windows, oldest first, and then the simulator. No time passes.
func (m *Manager) Studios(ctx context.Context) (list []Studio, _ error) {
	add := func(session target.Session) {
		state, err := session.State(ctx)
		list = append(list, Studio{m.complete(session, state), err})
	}
	if m.windows != nil {
		if err := m.windows.Bridge.WaitForWindows(ctx); err != nil {
			return nil, err
		}
		for _, window := range m.windows.Sessions() {
			add(window)
		}
	}
	add(m.sim)
	return list, ctx.Err()
}

// Places names the places of the project's Studio windows. Unlike Studios, it asks them nothing.
func (m *Manager) Places() (names []string) {
	if m.windows != nil {
		for _, window := range m.windows.Sessions() {
			names = append(names, window.Source().PlaceName)
		}
	}
	return names
}

// Resolve returns where a call with this studio id would go.
func (m *Manager) Resolve(ctx context.Context, id string) (target.Source, error) {
	session, err := m.session(ctx, id)
	if err != nil {
		return target.Source{}, err
	}
	return session.Source(), nil
}

// session finds the one for an id. A playtest's id is refused once it has ended, so that a call meant for it goes nowhere else.
func (m *Manager) session(ctx context.Context, id string) (target.Session, error) {
	test := m.console.playtest(id)
	if test == nil {
		return m.find(ctx, id)
	}
	session, err := m.find(ctx, test.Source.ID)
	if err != nil {
		return nil, err
	}
	state, err := session.State(ctx)
	if err != nil {
		return nil, err
	}
	reconnecting := state.Mode != target.ModeEdit && state.ServerID == "" && m.console.isOpen(test)
	if state.ServerID != id && !reconnecting {
		return nil, &diag.Diagnostic{
			Message: fmt.Sprintf("the playtest %s has ended", id),
			Fix:     fmt.Sprintf("Its console can still be read. To see its lastResult or to start another, use the studio id %s.", test.Source.ID),
		}
	}
	return session, nil
}

// find takes the id of a window or of the simulator, or none.
func (m *Manager) find(ctx context.Context, id string) (target.Session, error) {
	switch {
	case id == SimID, id == "" && (m.windows == nil || m.console.isOpen(m.console.latest(SimID))):
		return m.sim, nil
	case m.windows == nil:
		return nil, m.problem
	}
	window, err := m.windows.Find(ctx, id)
	if window == nil {
		return m.sim, err
	}
	return window, nil
}
