// Package lsp serves the Language Server Protocol: lenses that run tests and
// playtests, and their results on source lines. It needs no code in the client.
//
// Messages are handled one at a time in the order they arrive, so a request
// always sees every edit before it. Only commands and searches of whole
// projects, which can take long, run while later messages are handled.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/contain"
)

var errNoShutdown = errors.New("the editor sent exit without shutdown")

// Options are what the command line gives the server.
type Options struct {
	Version string
	Port    int // of the bridge to Studio; 0 leaves it to rbxls.toml and the user's settings
}

// Serve answers one client until it exits or disconnects, or ctx ends. Runs in
// progress are stopped, and waited for.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)

	// Closing standard input does not interrupt a read of it, but closing a pipe does.
	messages, feed := io.Pipe()
	go func() {
		_, err := io.Copy(feed, in)
		feed.CloseWithError(err)
	}()
	context.AfterFunc(ctx, func() { feed.Close() })

	// protocol.NewServer would handle notifications concurrently, and so reorder edits.
	conn := jsonrpc2.NewConn(lenientStream{jsonrpc2.NewStream(transport{messages, out, end})}, jsonrpc2.WithCodec(codec{}))
	s := newServer(ctx, conn, options, end)
	conn.Go(ctx, s.guard(protocol.CancelHandler(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))))
	<-conn.Done()
	cause := context.Cause(ctx)
	end(nil)
	s.syncs.stopIf(func(*projectSync) bool { return true })
	s.background.Wait()

	switch {
	case cause == nil:
		return conn.Err()
	case errors.Is(cause, io.EOF), errors.Is(cause, context.Canceled):
		return nil
	default:
		return cause
	}
}

// guard keeps one message's failure from ending the session: the connection
// closes on a panic, and on any error from a notification.
func (s *server) guard(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(pooled context.Context, request *jsonrpc2.Request) (result any, err error) {
		// A context derived from the pooled one watches it from a goroutine, which
		// crashes the process if it first runs after the request has ended.
		ctx := context.WithValue(jsonrpc2.DetachContext(pooled), pooledKey{}, pooled)
		err = s.checkPhase(request.Method())
		if err == nil {
			err = contain.Panic(func() (err error) {
				result, err = handle(ctx, request)
				return err
			})
		}
		if _, isPanic := errors.AsType[*contain.PanicError](err); isPanic {
			err = jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
		}
		if err == nil || request.IsCall() {
			return result, err
		}
		if !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
			s.client.log(ctx, protocol.MessageTypeError, fmt.Sprintf("%s: %v", request.Method(), err))
		}
		return nil, nil
	}
}

type pooledKey struct{}

// handleAsync lets later messages be handled while this request runs.
func handleAsync(ctx context.Context) {
	jsonrpc2.Async(ctx.Value(pooledKey{}).(context.Context))
}
