package control

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	// replyTimeout is for calls that the plugin answers at once.
	replyTimeout = 2 * time.Second
	// reconnectTimeout is how long a server that is still running takes to connect again.
	reconnectTimeout = 2500 * time.Millisecond
)

// MaxPlayers is the most clients that Studio starts for a test.
const MaxPlayers = 8

// JobArgs are the Args of a playtest in which the plugin keeps the game's own scripts from running.
const JobArgs = `{"rbxls":"job"}`

// Start is a playtest to begin.
type Start struct {
	Mode    target.Mode `json:"mode"`
	Players int         `json:"players"`
	// Args is what GetTestArgs returns. Studio refuses nil, so that becomes an empty table.
	Args json.RawMessage `json:"args,omitempty"`
	// StopOnDisconnect makes the plugin stop the playtest if this process disconnects.
	StopOnDisconnect bool `json:"tied"`
}

// Start starts a playtest, and waits up to timeout for its server and players. The state shows how far it got.
func (w Window) Start(ctx context.Context, start Start, timeout time.Duration) (State, error) {
	if err := w.Edit.Call(ctx, "playtest.start", start, nil); err != nil {
		return State{}, err
	}

	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	go func() { // it may end, or be refused, before its server connects
		defer cancel()
		_ = w.Edit.Call(waiting, "playtest.idle", nil, nil) // the state below reports any error
	}()
	for session := range w.Bridge.Watch(waiting) {
		if w.owns(waiting, session) && awaitPlayers(waiting, session.Call, start.Players) == nil {
			break
		}
	}

	state, edit, err := w.state(ctx)
	if err == nil && edit.Failure != "" {
		err = &studio.Error{Message: "Studio did not start the playtest: " + edit.Failure, Fix: "If one is running or still closing there, stop it and try again."}
	}
	return state, err
}

func awaitPlayers(ctx context.Context, server Caller, count int) error {
	return server(ctx, "playtest.awaitPlayers", map[string]int{"count": count}, nil)
}

// AddPlayers adds clients, and waits up to timeout for them.
func (w Window) AddPlayers(ctx context.Context, count int, timeout time.Duration) (State, error) {
	server, err := w.Side(ctx, event.Server, "")
	if err != nil {
		return State{}, err
	}
	var present int
	if err := server(ctx, "playtest.addPlayers", map[string]int{"count": count}, &present); err != nil {
		return State{}, err
	}
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_ = awaitPlayers(waiting, server, present+count) // the state shows who joined
	return w.State(ctx)
}

// Stop ends any playtest, and waits up to timeout for Studio to return to editing. The state shows whether it has.
func (w Window) Stop(ctx context.Context, timeout time.Duration) (State, error) {
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	state, edit, err := w.state(ctx)
	if err != nil || state.Mode == target.ModeEdit {
		return state, err
	}

	// Only a server can end a test, and it may not have connected yet.
	stopping, stopped := context.WithCancel(waiting)
	stopSent := make(chan struct{})
	go func() {
		defer close(stopSent)
		if server := w.awaitServer(stopping); server != nil {
			_ = server.Call(stopping, "playtest.stop", nil, nil) // the state shows the result
			select {
			case <-server.Done():
			case <-stopping.Done():
			}
		}
	}()
	if state.Server == nil {
		_ = w.Edit.Call(waiting, "playtest.stop", nil, nil) // likewise
	}
	if edit.Mode != "" || edit.Linked != "" {
		_ = w.Edit.Call(waiting, "playtest.idle", nil, nil) // likewise
	} else {
		// The edit copy knows nothing of this playtest. Its server disconnects before it calls EndTest, and is soon back if that did nothing.
		<-stopSent
		reconnecting, cancel := context.WithTimeout(ctx, reconnectTimeout)
		defer cancel()
		w.awaitServer(reconnecting)
	}
	stopped()
	<-stopSent
	w.awaitServerGone(waiting, replyTimeout) // the edit copy may report the end before the server disconnects
	return w.State(ctx)
}

// awaitServer returns the playtest's server once it is connected, or nil when ctx ends.
func (w Window) awaitServer(ctx context.Context) *studio.Session {
	for session := range w.Bridge.Watch(ctx) {
		if w.owns(ctx, session) {
			return session
		}
	}
	return nil
}

func (w Window) awaitServerGone(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if server := w.server(ctx); server != nil {
		select {
		case <-server.Done():
		case <-ctx.Done():
		}
	}
}

// AwaitEnd waits until no playtest is running, for at most limit.
func (w Window) AwaitEnd(ctx context.Context, limit time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := w.Edit.Call(waiting, "playtest.idle", nil, nil); err != nil && waiting.Err() == nil {
		return err
	}
	w.awaitServerGone(waiting, limit)
	return ctx.Err()
}

func isCode(err error, code string) bool {
	cause, ok := errors.AsType[*studio.Error](err)
	return ok && cause.Code == code
}
