package studio

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/rbxls/rbxls/internal/studio/wire"
)

// A claim gives one process a name, under which the others can call it. It is a
// file lock rather than an entry in the hub, so that two processes never hold
// it while the hub changes hands, and the system frees it when its holder dies.

var (
	// ErrClaimed means that a process holds the name.
	ErrClaimed = errors.New("another rbxls process is already doing this")
	// ErrUnclaimed means that none does.
	ErrUnclaimed = errors.New("no rbxls process is doing this")
)

const (
	claimRecheck = 50 * time.Millisecond
	// holderPatience is how long a live holder gets to find its way to the hub.
	holderPatience = 10 * time.Second
)

type claim struct {
	handlers map[string]Handler
	release  func()
}

// TryClaim takes a name, and answers Ask with the handlers until release or Close.
func (b *Bridge) TryClaim(name string, handlers map[string]Handler) (release func(), err error) {
	err = b.atClaim(name, func(lock *flock.Flock, free bool, holderFile string) error {
		if !free {
			return ErrClaimed
		}
		if err := errors.Join(b.ctx.Err(), os.WriteFile(holderFile, fmt.Appendln(nil, b.id, b.key.Port), 0o600)); err != nil {
			return errors.Join(err, lock.Close())
		}
		release = sync.OnceFunc(func() {
			b.mu.Update(func() { delete(b.claims, name) })
			lock.Close()
		})
		b.mu.Update(func() { b.claims[name] = &claim{maps.Clone(handlers), release} })
		return nil
	})
	return release, err
}

// Claim is TryClaim, but waits for the name to be free.
func (b *Bridge) Claim(ctx context.Context, name string, handlers map[string]Handler) (release func(), err error) {
	for {
		if release, err := b.TryClaim(name, handlers); !errors.Is(err, ErrClaimed) {
			return release, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-b.ctx.Done():
			return nil, b.ctx.Err()
		case <-time.After(claimRecheck):
		}
	}
}

// Ask calls the process that holds a name, which may be this one.
func (b *Bridge) Ask(ctx context.Context, name, method string, params, result any) error {
	for start := time.Now(); time.Since(start) < holderPatience; {
		id, err := b.holder(name)
		if err != nil {
			return err
		}
		if holder := b.awaitProcess(ctx, id); holder != nil {
			return holder.call(ctx, wire.Header{Claim: name, Method: method}, params, result)
		}
		if err := errors.Join(ctx.Err(), b.ctx.Err()); err != nil {
			return err
		}
	}
	return &Error{Message: "the rbxls process that is doing this cannot be reached", Fix: "If it is suspended, resume or end it."}
}

func (b *Bridge) awaitProcess(ctx context.Context, id string) (found *remote) {
	ctx, cancel := context.WithTimeout(ctx, claimRecheck)
	defer cancel()
	b.await(ctx, func() bool {
		if i := slices.IndexFunc(b.remotes, func(r *remote) bool { return r.ID == id }); i >= 0 {
			found = b.remotes[i]
		}
		return found != nil
	})
	return found
}

func (b *Bridge) holder(name string) (id string, err error) {
	err = b.atClaim(name, func(lock *flock.Flock, free bool, holderFile string) error {
		if free {
			lock.Close()
			return ErrUnclaimed
		}
		text, err := os.ReadFile(holderFile)
		if err != nil {
			return err
		}
		var port int
		if _, err := fmt.Sscan(string(text), &id, &port); err != nil || port == b.key.Port {
			return err
		}
		return &Error{Message: fmt.Sprintf("the rbxls process that is doing this is on port %d", port), Fix: fmt.Sprintf("Add --port %d.", port)}
	})
	return id, err
}

// atClaim tries a name's lock, which is then visit's to keep or close. Visits take
// turns, so that a look is never mistaken for a claim, nor a holder's file read half written.
func (b *Bridge) atClaim(name string, visit func(lock *flock.Flock, free bool, holderFile string) error) error {
	dir := filepath.Join(b.home, "claims")
	turn := flock.New(filepath.Join(dir, "turn.lock"))
	if err := errors.Join(os.MkdirAll(dir, 0o700), turn.Lock()); err != nil {
		return err
	}
	defer turn.Close()

	stem := filepath.Join(dir, fmt.Sprintf("%.12x", sha256.Sum256([]byte(name))))
	lock := flock.New(stem + ".lock")
	free, err := lock.TryLock()
	if err != nil {
		return err
	}
	return visit(lock, free, stem+".holder")
}

func (b *Bridge) claimHandler(header wire.Header) Handler {
	b.mu.Lock()
	defer b.mu.Unlock()
	if held := b.claims[header.Claim]; held != nil {
		return held.handlers[header.Method]
	}
	return func(context.Context, *Request) (any, error) {
		return nil, &Error{Code: codeUnclaimed, Message: ErrUnclaimed.Error()}
	}
}

func (b *Bridge) releaseAll() {
	b.mu.Lock()
	held := slices.Collect(maps.Values(b.claims))
	b.mu.Unlock()
	for _, c := range held {
		c.release()
	}
}
