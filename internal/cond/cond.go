// Package cond is a condition variable, like sync.Cond, whose waits can be cancelled.
package cond

import (
	"context"
	"sync"
)

// Mutex guards some state that goroutines wait on.
type Mutex struct {
	sync.Mutex
	closed  <-chan struct{}
	changed chan struct{} // closed and replaced by each Update
}

// New returns a Mutex whose waits all end once closed is closed.
func New(closed <-chan struct{}) *Mutex { return &Mutex{closed: closed, changed: make(chan struct{})} }

// Update runs change under the lock, and wakes every Await.
func (m *Mutex) Update(change func()) {
	m.Lock()
	defer m.Unlock()
	change()
	close(m.changed)
	m.changed = make(chan struct{})
}

// Await waits until ready, which runs under the lock, returns true. It returns false if the wait ended first.
func (m *Mutex) Await(ctx context.Context, ready func() bool) bool {
	for {
		m.Lock()
		done := ready()
		changed := m.changed
		m.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		case <-m.closed:
			return false
		}
	}
}
