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

// A process can claim a name, such as a project's sync, and the others can then call it by that
// name. A claim is a file lock, not an entry in the hub. So it stays unique while the hub moves
// to another process, and the system releases it when its owner dies.

var (
	// ErrClaimed means that a process holds the name.
	ErrClaimed = errors.New("another rbxls process is already doing this")
	// ErrUnclaimed means that none does.
	ErrUnclaimed = errors.New("no rbxls process is doing this")
)

const (
	claimPollInterval = 50 * time.Millisecond
	// ownerTimeout is how long to wait for a running owner to connect to the hub.
	ownerTimeout = 10 * time.Second
)

type claim struct {
	handlers map[string]Handler
	release  func()
}

// TryClaim takes a name, and answers CallOwner with the handlers until release or Close.
func (b *Bridge) TryClaim(name string, handlers map[string]Handler) (release func(), err error) {
	err = b.withClaimLock(name, func(lock *flock.Flock, free bool, ownerFile string) error {
		if !free {
			return ErrClaimed
		}
		if err := errors.Join(b.ctx.Err(), os.WriteFile(ownerFile, fmt.Appendln(nil, b.id, b.key.Port), 0o600)); err != nil {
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
		case <-time.After(claimPollInterval):
		}
	}
}

// CallOwner calls the process that holds a name, which may be this one.
func (b *Bridge) CallOwner(ctx context.Context, name, method string, params, result any) error {
	for start := time.Now(); time.Since(start) < ownerTimeout; {
		id, err := b.owner(name)
		if err != nil {
			return err
		}
		if owner := b.awaitProcess(ctx, id); owner != nil {
			return owner.call(ctx, wire.Header{Claim: name, Method: method}, params, result)
		}
		if err := errors.Join(ctx.Err(), b.ctx.Err()); err != nil {
			return err
		}
	}
	return &Error{Message: "the rbxls process that is doing this cannot be reached", Fix: "If it is suspended, resume or end it."}
}

func (b *Bridge) awaitProcess(ctx context.Context, id string) (found *peer) {
	ctx, cancel := context.WithTimeout(ctx, claimPollInterval)
	defer cancel()
	b.await(ctx, func() bool {
		if i := slices.IndexFunc(b.peers, func(r *peer) bool { return r.ID == id }); i >= 0 {
			found = b.peers[i]
		}
		return found != nil
	})
	return found
}

func (b *Bridge) owner(name string) (id string, err error) {
	err = b.withClaimLock(name, func(lock *flock.Flock, free bool, ownerFile string) error {
		if free {
			lock.Close()
			return ErrUnclaimed
		}
		text, err := os.ReadFile(ownerFile)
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

// withClaimLock tries a name's lock and calls visit, which must keep or close it. Only one process does this at a
// time, so checking a lock never looks like a claim, and the owner's file is never read half written.
func (b *Bridge) withClaimLock(name string, visit func(lock *flock.Flock, free bool, ownerFile string) error) error {
	dir := filepath.Join(b.home, "claims")
	dirLock := flock.New(filepath.Join(dir, "turn.lock"))
	if err := errors.Join(os.MkdirAll(dir, 0o700), dirLock.Lock()); err != nil {
		return err
	}
	defer dirLock.Close()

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
