package lsp

import (
	"context"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/studio"
)

// allowPlaytests returns the command that unlocks agents' playtests, or locks them.
func allowPlaytests(allowed bool) commandFunc {
	return func(s *server, ctx context.Context, _ commandArgument) (any, error) {
		dir, err := home.Dir()
		if err == nil {
			err = home.AllowPlaytests(dir, allowed)
		}
		s.readLock(ctx)
		return nil, err
	}
}

// followLock sees the lock change from the command line, or from Studio's widget.
func (s *server) followLock(ctx context.Context) {
	poll(ctx, func() bool {
		s.readLock(ctx)
		return s.client.can.showRuns
	})
}

func (s *server) readLock(ctx context.Context) {
	s.status.update(ctx, func(b *statusBoard) { b.locked = playtest.Permit(studio.Options{}) != nil })
}
