package playtest

import (
	"cmp"
	"context"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// Stats is how a game performs.
type Stats struct {
	target.Source
	target.Stats
}

// Stats measures one side, which is by default that of SideOrDefault.
func (m *Manager) Stats(ctx context.Context, id string, side event.Side, player string) (Stats, error) {
	side, sideErr := m.SideOrDefault(ctx, id, side)
	session, err := m.session(ctx, id)
	if err := cmp.Or(err, sideErr); err != nil {
		return Stats{}, err
	}
	stats, err := session.Stats(ctx, side, player)
	log := m.logOf(m.console.latest(session.Source().ID))
	for i, script := range stats.Scripts {
		stats.Scripts[i].File = log.FileOf(script.Script)
	}
	return Stats{session.Source(), stats}, err
}

// checkServer refuses a later server on a target that has only one.
func checkServer(session target.Session, number int) error {
	if number != 0 && number != 1 && !session.Source().Capabilities.Scenarios {
		return target.ErrOneServer
	}
	return nil
}

// Picture is what a session shows.
type Picture struct {
	target.Source
	target.Picture
}

// Picture captures Studio's viewport, or draws the simulator's game, in which no time passes.
func (m *Manager) Picture(ctx context.Context, id string, shot target.Shot) (Picture, error) {
	session, err := m.session(ctx, id)
	if err != nil {
		return Picture{}, err
	}
	if err := checkServer(session, shot.Server); err != nil {
		return Picture{}, err
	}
	picture, err := session.Capture(ctx, shot)
	return Picture{session.Source(), picture}, err
}
