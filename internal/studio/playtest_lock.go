package studio

import (
	"context"
	"time"

	"github.com/rbxls/rbxls/internal/home"
)

// The widget has a switch that stops agents from starting playtests. Every process
// handles it, since any of them may be the only one running.

// lockPollInterval is how often the stored setting is read while a widget shows it.
const lockPollInterval = 250 * time.Millisecond

type lockState struct {
	Allowed *bool `json:"allowed"`
}

func (b *Bridge) serveLock(session *Session) {
	session.Handle("lock.watch", b.watchLock)
	session.Handle("lock.set", func(_ context.Context, request *Request) (any, error) {
		var wanted lockState
		if err := request.Decode(&wanted); err != nil || wanted.Allowed == nil {
			return nil, &Error{Message: "lock.set needs `allowed`"}
		}
		return nil, home.AllowPlaytests(b.home, *wanted.Allowed)
	})
}

// watchLock answers once the setting differs from what the plugin knows.
func (b *Bridge) watchLock(ctx context.Context, request *Request) (any, error) {
	var known lockState
	if err := request.Decode(&known); err != nil {
		return nil, err
	}
	for {
		// A broken setting shows as off, which the switch then fixes.
		if allowed, _ := home.PlaytestsAllowed(b.home); known.Allowed == nil || allowed != *known.Allowed {
			return lockState{&allowed}, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockPollInterval):
		}
	}
}
