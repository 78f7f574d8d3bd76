package studio

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio/hub"
	"github.com/rbxls/rbxls/internal/studio/wire"
)

const (
	// connectAttempts allows for a host that exits after our bind has failed and before we have joined.
	connectAttempts = 6
	dialTimeout     = 5 * time.Second
	// A host that is suspended, as by Ctrl-Z, keeps its sockets open. Pings detect that.
	pingInterval = 5 * time.Second
	pingTimeout  = 15 * time.Second
)

// directClient never goes through a proxy or follows a redirect.
var directClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// connect takes the port if it is free, and joins whichever hub is on it.
func (b *Bridge) connect() (*wire.Conn, error) {
	for attempt := 1; ; attempt++ {
		var listenErr error
		if b.hub == nil {
			b.hub, listenErr = hub.Listen(b.key)
		}
		conn, err := b.join()
		if err == nil {
			return conn, nil
		}
		_, refused := errors.AsType[*wire.Refusal](err)
		if refused || errors.Is(err, context.DeadlineExceeded) || attempt == connectAttempts || b.ctx.Err() != nil {
			return nil, b.explainPort(err, listenErr)
		}
		time.Sleep(time.Duration(attempt) * minRetryDelay)
	}
}

func (b *Bridge) join() (*wire.Conn, error) {
	ctx, cancel := context.WithTimeout(b.ctx, dialTimeout)
	defer cancel()
	url := fmt.Sprintf("ws://%s:%d%s", hub.Host, b.key.Port, wire.SocketPath)
	ws, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: directClient})
	if err != nil {
		return nil, err
	}
	link := wire.SocketLink(ws)
	conn := wire.NewConn(link)
	welcome, err := conn.Join(b.key, wire.Member{ID: b.id})
	if err != nil {
		conn.Close()
		return nil, err
	}
	b.keepAlive(ws, link)
	b.mu.Update(func() {
		b.problems = nil
		b.hubStarted = time.Now().Add(-time.Duration(welcome.Age * float64(time.Second)))
		// A process is its own peer, so it calls its own claims like any other.
		b.add(conn, wire.Member{Address: welcome.Address, ID: b.id})
		for _, member := range welcome.Members {
			b.add(conn, member)
		}
	})
	return conn, nil
}

func (b *Bridge) keepAlive(ws *websocket.Conn, link wire.Link) {
	time.AfterFunc(pingInterval, func() {
		ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
		defer cancel()
		if ws.Ping(ctx) != nil {
			link.Abort()
			return
		}
		b.keepAlive(ws, link)
	})
}

func (b *Bridge) explainPort(joinErr, listenErr error) error {
	const move = "move rbxls with `rbxls plugin install --port N`."
	explain := func(owner, fix string) error {
		return &diag.Diagnostic{Message: fmt.Sprintf("port %d is held by %s", b.key.Port, owner), Fix: fix}
	}
	refusal, refused := errors.AsType[*wire.Refusal](joinErr)
	switch {
	case refused && refusal.Reason == wire.MemberTooOld:
		return explain("a newer rbxls, which no longer speaks this one's protocol", "Update this copy of rbxls.")
	case refused && refusal.Reason == wire.MemberTooNew:
		return explain("an older rbxls", "Restart the editors and agents that still run it.")
	case refused:
		return explain("an rbxls with another secret: another user's, or one with another RBXLS_HOME", "Stop it, or "+move)
	case errors.Is(joinErr, context.DeadlineExceeded):
		return explain("a program that does not answer", "If it is a suspended rbxls, resume or end it. Otherwise "+move)
	case listenErr != nil:
		return explain(fmt.Sprintf("another program, or by the system (%v)", listenErr), "Stop that program, or "+move)
	}
	return &diag.Diagnostic{
		Message: fmt.Sprintf("rbxls cannot reach its own port %d: %v", b.key.Port, joinErr),
		Fix:     "Let it connect to " + hub.Host + " in your firewall.",
	}
}
