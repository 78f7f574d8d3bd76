package studio

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/studio/wire"
)

// Handler handles a call or a notification. Its context ends when the caller cancels or disconnects. It may call back.
//
// One sender's notifications run one at a time, in order. A call starts after the
// notifications before it have returned, and runs concurrently with later messages.
type Handler func(ctx context.Context, request *Request) (result any, err error)

// A peer is another member of the hub: a plugin copy or a process. It lasts until either end disconnects.
type peer struct {
	wire.Member
	conn    *wire.Conn
	handler func(wire.Header) Handler // returns nil for an unknown method
	report  func(error)               // for errors that have no caller to return to
	ctx     context.Context
	end     context.CancelCauseFunc

	mu       sync.Mutex
	lastID   int64
	outgoing map[int64]chan wire.Message  // our calls that wait for a reply
	incoming map[int64]context.CancelFunc // its calls that we are handling
	inbox    []func()
	draining bool
}

func newPeer(conn *wire.Conn, member wire.Member, handler func(wire.Header) Handler, report func(error)) *peer {
	r := &peer{
		Member: member, conn: conn, handler: handler, report: report,
		outgoing: map[int64]chan wire.Message{}, incoming: map[int64]context.CancelFunc{},
	}
	r.ctx, r.end = context.WithCancelCause(context.Background())
	return r
}

func (r *peer) send(header wire.Header, payload any) error {
	data, err := encode(payload)
	if err != nil {
		return err
	}
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	header.To = r.Address
	r.conn.Send(wire.Message{Header: header, Payload: data})
	return nil
}

func (r *peer) call(ctx context.Context, header wire.Header, params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	answer := make(chan wire.Message, 1)
	r.mu.Lock()
	r.lastID++
	header.Kind = wire.KindCall
	header.ID = r.lastID
	r.outgoing[header.ID] = answer
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.outgoing, header.ID)
	}()

	if err := r.send(header, params); err != nil {
		return err
	}
	select {
	case message := <-answer:
		return decodeReply(message, result)
	case <-ctx.Done():
		_ = r.send(wire.Header{Kind: wire.KindCancel, ID: header.ID}, nil) // nothing to cancel if it is gone
		return ctx.Err()
	case <-r.ctx.Done():
		if len(answer) > 0 { // it answered, then left
			return decodeReply(<-answer, result)
		}
		return context.Cause(r.ctx)
	}
}

// receive never blocks, since one goroutine reads for every peer.
func (r *peer) receive(message wire.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch message.Kind {
	case wire.KindReply, wire.KindFail:
		if answer := r.outgoing[message.ID]; answer != nil {
			delete(r.outgoing, message.ID)
			answer <- message
		}
	case wire.KindCancel:
		if cancel := r.incoming[message.ID]; cancel != nil {
			cancel()
		}
	case wire.KindCall:
		ctx, cancel := context.WithCancel(r.ctx)
		r.incoming[message.ID] = cancel
		r.enqueue(func() { go r.answer(ctx, cancel, message) })
	case wire.KindNotify:
		r.enqueue(func() { _, _ = r.handle(r.ctx, message) }) // nobody waits for the outcome
	}
}

// enqueue runs under the lock. A peer's messages are handled even after it has left.
func (r *peer) enqueue(work func()) {
	r.inbox = append(r.inbox, work)
	if !r.draining {
		r.draining = true
		go r.drain()
	}
}

func (r *peer) drain() {
	for {
		r.mu.Lock()
		batch := r.inbox
		r.inbox = nil
		r.draining = len(batch) > 0
		r.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, work := range batch {
			work()
		}
	}
}

func (r *peer) answer(ctx context.Context, cancel context.CancelFunc, call wire.Message) {
	defer cancel()
	result, err := r.handle(ctx, call)
	r.mu.Lock()
	delete(r.incoming, call.ID)
	r.mu.Unlock()
	if err == nil {
		err = r.send(wire.Header{Kind: wire.KindReply, ID: call.ID}, result)
	}
	if err != nil {
		_ = r.send(wire.Header{Kind: wire.KindFail, ID: call.ID}, failureOf(err)) // fails only if the caller is gone
	}
}

func (r *peer) handle(ctx context.Context, message wire.Message) (result any, err error) {
	handler := r.handler(message.Header)
	if handler == nil {
		return nil, &Error{
			Code:    CodeUnknownMethod,
			Message: fmt.Sprintf("the rbxls that was asked does not know %q", message.Method),
			Fix:     "Update rbxls, and restart the editors and agents that run it.",
		}
	}
	// One bad request must not take down the hub that others depend on.
	err = contain.Panic(func() (err error) {
		result, err = handler(ctx, &Request{params: message.Payload})
		return err
	})
	if errors.As(err, new(*contain.PanicError)) && message.Kind != wire.KindCall {
		r.report(err)
	}
	return result, err
}
