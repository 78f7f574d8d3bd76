package lsp

import (
	"context"
	"slices"
	"sync"
)

// runQueue starts runs one at a time in the order they were asked for, so that an
// older run's results never replace a newer one's.
type runQueue struct {
	mu    sync.Mutex
	turns []*turn // running or waiting
}

// turn is one place in the queue.
type turn struct {
	cancel context.CancelFunc
	begins chan struct{} // closed when the turns before it have ended
	ends   chan struct{}
}

// inTurn calls joined once it has a place, and then work when it is first in the queue, unless it is stopped first.
func (q *runQueue) inTurn(ctx context.Context, joined func(), work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t := q.join(cancel)
	defer q.leave(t)
	joined()
	select {
	case <-t.begins:
	case <-ctx.Done():
	}
	if ctx.Err() == nil {
		work(ctx)
	}
}

// join takes the last place. The caller must leave it.
func (q *runQueue) join(cancel context.CancelFunc) *turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := &turn{cancel: cancel, begins: make(chan struct{}), ends: make(chan struct{})}
	q.turns = append(q.turns, t)
	if len(q.turns) == 1 {
		close(t.begins)
	}
	return t
}

// leave frees a place, whether or not its turn has come.
func (q *runQueue) leave(t *turn) {
	q.mu.Lock()
	defer q.mu.Unlock()
	place := slices.Index(q.turns, t)
	q.turns = slices.Delete(q.turns, place, place+1)
	if place == 0 && len(q.turns) > 0 {
		close(q.turns[0].begins)
	}
	close(t.ends)
}

// stop cancels every run, and returns a function that waits until they have ended.
func (q *runQueue) stop() (wait func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	stopped := slices.Clone(q.turns)
	for _, t := range stopped {
		t.cancel()
	}
	return func() {
		for _, t := range stopped {
			<-t.ends
		}
	}
}
