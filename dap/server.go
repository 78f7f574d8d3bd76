// Package dap serves the Debug Adapter Protocol. It takes a request, asks package debugger, and converts the answer.
package dap

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/google/go-dap"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/workspace"
)

// server is one debugging session. Only the goroutine of Serve uses its fields, but for those of connection.
type server struct {
	*connection
	debugger *debugger.Debugger

	// firstLine is the client's number for a file's first line, and likewise firstColumn.
	firstLine, firstColumn int
	breakpoints            map[string][]debugger.Breakpoint // by the client's path
	lastBreakpoint         int
	isConfigured           bool

	launched *launched
	// stop is nil unless the run is stopped. While isMoving, the debugger belongs to another goroutine, which reports to stops.
	stop     *stopped
	isMoving bool
	stops    chan debugger.Stop
	// afterResponse, if a handler sets it, runs once the response has been sent.
	afterResponse func()
	hasEnded      bool
}

// handler returns the body of a response.
type handler func(s *server, arguments json.RawMessage) (any, error)

// with decodes a request's arguments for a method.
func with[Arguments any](method func(*server, Arguments) (any, error)) handler {
	return func(s *server, raw json.RawMessage) (any, error) {
		var arguments Arguments
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &arguments); err != nil {
				return nil, fmt.Errorf("the arguments are not valid: %w", err)
			}
		}
		return method(s, arguments)
	}
}

var handlers = map[string]handler{
	"initialize":              with((*server).initialize),
	"launch":                  with((*server).launch),
	"configurationDone":       with((*server).configurationDone),
	"setBreakpoints":          with((*server).setBreakpoints),
	"setExceptionBreakpoints": with((*server).setExceptionBreakpoints),
	"continue":                move(debugger.Continue),
	"next":                    move(debugger.StepOver),
	"stepIn":                  move(debugger.StepIn),
	"stepOut":                 move(debugger.StepOut),
	"stepBack":                move(debugger.StepBack),
	"reverseContinue":         move(debugger.ReverseContinue),
	"pause":                   with((*server).pause),
	"threads":                 with((*server).threads),
	"stackTrace":              with((*server).stackTrace),
	"scopes":                  with((*server).scopes),
	"variables":               with((*server).variables),
	"evaluate":                with((*server).evaluate),
	"exceptionInfo":           with((*server).exceptionInfo),
	"disconnect":              with((*server).disconnect),
}

type request struct {
	dap.Request
	Arguments json.RawMessage `json:"arguments"`
}

// Serve returns when the client disconnects or closes in, or ctx is done. Its error is for a stream that is not DAP.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	s := &server{
		connection: &connection{out: out}, firstLine: 1, firstColumn: 1,
		breakpoints: map[string][]debugger.Breakpoint{}, stops: make(chan debugger.Stop),
	}
	s.debugger = debugger.New(ctx, s.play, s.showOutput)
	defer func() {
		cancel()
		if s.isMoving {
			<-s.stops
		}
		s.debugger.Close()
	}()

	messages, readErr := make(chan []byte), make(chan error, 1)
	go func() { readErr <- read(ctx, bufio.NewReader(in), messages) }()
	for !s.hasEnded {
		select {
		case message := <-messages:
			s.handle(message)
		case stop := <-s.stops:
			s.isMoving = false
			s.stopped(stop)
		case err := <-readErr:
			return err
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

func read(ctx context.Context, in *bufio.Reader, messages chan<- []byte) error {
	for {
		message, err := dap.ReadBaseMessage(in)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the input is not the Debug Adapter Protocol: %w", err)
		}
		select {
		case messages <- message:
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *server) handle(message []byte) {
	var r request
	var body any
	err := json.Unmarshal(message, &r)
	switch {
	case err != nil:
		err = fmt.Errorf("the message is not a valid request: %w", err)
	case r.Type != "request":
		return // we ask the client nothing, so there is nothing to match it with
	case handlers[r.Command] == nil:
		err = fmt.Errorf("rbxls has no request named %q", r.Command)
	default:
		err = contain.Panic(func() (err error) {
			body, err = handlers[r.Command](s, r.Arguments)
			return err
		})
	}
	s.respond(r.Request, body, err)
	if after := s.afterResponse; after != nil {
		s.afterResponse = nil
		after()
	}
}

// connection writes messages, from any goroutine.
type connection struct {
	mu  sync.Mutex
	out io.Writer
	seq int
}

type response struct {
	dap.Response
	Body any `json:"body,omitempty"`
}

type notification struct {
	dap.Event
	Body any `json:"body,omitempty"`
}

func (c *connection) respond(to dap.Request, body any, err error) {
	r := &response{Response: dap.Response{RequestSeq: to.Seq, Command: to.Command, Success: err == nil}, Body: body}
	if err != nil {
		r.Message = err.Error()
		// The text is a variable, since a client would fill in any {name} in the format itself.
		r.Body = dap.ErrorResponseBody{Error: &dap.ErrorMessage{
			Id: 1, Format: "{_text}", Variables: map[string]string{"_text": r.Message}, ShowUser: to.Command == "launch",
		}}
	}
	c.write(r, &r.ProtocolMessage, "response")
}

func (c *connection) notify(event string, body any) {
	n := &notification{Event: dap.Event{Event: event}, Body: body}
	c.write(n, &n.ProtocolMessage, "event")
}

func (c *connection) write(message dap.Message, header *dap.ProtocolMessage, kind string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seq++
	*header = dap.ProtocolMessage{Seq: c.seq, Type: kind}
	_ = dap.WriteProtocolMessage(c.out, message) // a client that has gone closes the input too
}

// launched is what a launch request set up.
type launched struct {
	workspace *workspace.Workspace
	replay    workspace.Replay
	launchArguments
}
