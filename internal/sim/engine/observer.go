package engine

import "github.com/rbxls/rbxls/internal/luau/vm"

// Observer follows what happens too often to be a Record. Any of its functions may be nil.
type Observer struct {
	// Changed is called with each change to an instance on any side, once it is made. It must run no Luau.
	Changed func(Change)
	// Connected is called with each handler that a script connects. It must run no Luau.
	Connected func(*Connection)
	// Waits is called when a thread begins to wait, or is scheduled. It must run no Luau.
	Waits func(Waiter)
	// Sent is called with each message or answer that a remote sends, once for each receiver. It must run no Luau.
	Sent func(from *Side, remote *Instance, bytes int)
}

// Observe adds an observer, after any that the world has.
func (w *World) Observe(observer Observer) { w.observers = append(w.observers, observer) }

func (w *World) observeChange(change Change) {
	for _, observer := range w.observers {
		if observer.Changed != nil {
			observer.Changed(change)
		}
	}
}

func (w *World) observeConnection(c *Connection) {
	for _, observer := range w.observers {
		if observer.Connected != nil && c.handler.IsFunction() {
			observer.Connected(c)
		}
	}
}

func (w *World) observeWait(waiter Waiter) Waiter {
	for _, observer := range w.observers {
		if observer.Waits != nil {
			observer.Waits(waiter)
		}
	}
	return waiter
}

// ObserveSent reports a remote's message. It asks for the size only if that is wanted.
func (s *Side) ObserveSent(remote *Instance, size func() int) {
	for _, observer := range s.World.observers {
		if observer.Sent != nil {
			end := s.World.ownWork()
			observer.Sent(s, remote, size())
			end()
		}
	}
}

// Thread returns the thread that waits.
func (waiter Waiter) Thread() *vm.Thread { return waiter.thread }

// Logged is the record of a console line.
type Logged struct {
	Level   Level
	Kind    Kind
	Message string
	Stack   []vm.Frame
}

// UnsupportedUsed is the record of a script's call of something that is not simulated, whether it catches the error or not.
type UnsupportedUsed struct{ Message string }

// Aborted is the record of a script that was stopped for its time or its memory.
type Aborted struct{ Failure *vm.Failure }
