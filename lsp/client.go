package lsp

import (
	"context"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/contain"
)

// client sends messages to the editor. It drops errors: an editor that cannot be written to has ended the session.
type client struct {
	protocol.Client
	conn       jsonrpc2.Conn
	can        features // set by initialize, and constant after it
	progresses sync.Map // the cancel function of each progress that is shown, by token
}

func (c *client) log(ctx context.Context, kind protocol.MessageType, message string) {
	_ = c.LogMessage(context.WithoutCancel(ctx), &protocol.LogMessageParams{Type: kind, Message: printable(message)})
}

func (c *client) show(ctx context.Context, kind protocol.MessageType, message string) {
	_ = c.ShowMessage(context.WithoutCancel(ctx), &protocol.ShowMessageParams{Type: kind, Message: printable(c.forPopUp(message))})
}

// notify sends one of rbxls's own notifications, if the client asked for those.
func (c *client) notify(ctx context.Context, method string, params any) {
	if c.can.showRuns {
		_ = c.conn.Notify(context.WithoutCancel(ctx), method, encode(params))
	}
}

// choose asks a question, and returns the label that the user picked, or "" for none.
func (c *client) choose(ctx context.Context, question string, labels ...string) string {
	request := &protocol.ShowMessageRequestParams{Type: protocol.MessageTypeWarning, Message: printable(question)}
	for _, label := range labels {
		request.Actions = append(request.Actions, protocol.MessageActionItem{Title: label})
	}
	picked, err := c.ShowMessageRequest(ctx, request)
	if err != nil || picked == nil || !slices.Contains(labels, picked.Title) {
		return ""
	}
	return picked.Title
}

// refreshViews makes the editor ask for lenses and hints again. It does not wait,
// since the answer could be queued behind the message that is being handled.
func (c *client) refreshViews(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	if c.can.refreshLenses {
		go func() { _ = c.CodeLensRefresh(ctx) }()
	}
	if c.can.refreshHints {
		// Neovim 0.12 keeps the old hints on screen if it redraws while it waits
		// for the new ones. By the second refresh it has those.
		go func() {
			if c.InlayHintRefresh(ctx) == nil {
				_ = c.InlayHintRefresh(ctx)
			}
		}()
	}
}

// logPanics keeps a panic in background work from ending the session.
func (c *client) logPanics(ctx context.Context, work func()) {
	err := contain.Panic(func() error {
		work()
		return nil
	})
	if err != nil {
		c.log(ctx, protocol.MessageTypeError, err.Error())
	}
}

// printable makes text fit for JSON. Luau's strings are any bytes.
func printable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
