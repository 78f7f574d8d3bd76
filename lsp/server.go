package lsp

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/workspace"
)

const serverName = "rbxls"

type server struct {
	protocol.UnimplementedServer
	conn    jsonrpc2.Conn
	client  protocol.Client
	options Options
	session context.Context
	end     context.CancelCauseFunc

	// Set by initialize, and constant after it.
	encoding protocol.PositionEncodingKind
	can      abilities

	phase      phase // only messages handled in order touch it
	setup      atomic.Pointer[setup]
	overlays   workspace.Overlays
	runs       runQueue
	plays      runQueue
	progresses sync.Map // the cancel function of each progress that is shown, by token
	syncs      syncs
	status     statusBoard
	listings   listings
	desks      sync.Map     // of the projects that are followed in Studio
	inStudio   atomic.Int32 // counts the server's own runs there
	look       chan struct{}
	started    sync.Once
	background sync.WaitGroup
	// checking has checks of project files take turns, so that the last to publish saw the latest text.
	checking  sync.Mutex
	unchecked sync.Map // the project files whose check is waiting for its turn

	// mu is held while publishing too, so that diagnostics go out in the order they were made.
	mu         sync.Mutex
	documents  map[uri.URI]*document
	savedTexts map[uri.URI]string // of each buffer, when it last equalled its file
	unsaved    *unsavedParams     // nil unless the client tells
	failures   []*failure
	outcomes   map[uri.URI][]*outcome // by test file
	uncovered  map[uri.URI][]place
}

func newServer(session context.Context, conn jsonrpc2.Conn, options Options, end context.CancelCauseFunc) *server {
	return &server{
		conn: conn, client: protocol.ClientDispatcher(conn), options: options, session: session, end: end,
		syncs:     syncs{running: map[string]*projectSync{}, faults: map[string]string{}},
		status:    statusBoard{studios: map[string][]string{}, playing: map[*playView]string{}, syncs: map[string]syncStatus{}},
		look:      make(chan struct{}, 1),
		documents: map[uri.URI]*document{}, savedTexts: map[uri.URI]string{}, outcomes: map[uri.URI][]*outcome{},
	}
}

// runSettings are those of every run on a target, which may be "".
func (s *server) runSettings(on string) workspace.Settings {
	return workspace.Settings{On: on, Port: s.options.Port, ConfirmTarget: true}
}

// contain keeps a fault in background work from ending the session.
func (s *server) contain(ctx context.Context, work func()) {
	if err := contain.Panic(func() error { work(); return nil }); err != nil {
		s.log(ctx, protocol.MessageTypeError, err.Error())
	}
}

// log and show drop their errors: a client that cannot be written to has ended the session.

func (s *server) log(ctx context.Context, kind protocol.MessageType, message string) {
	_ = s.client.LogMessage(context.WithoutCancel(ctx), &protocol.LogMessageParams{Type: kind, Message: printable(message)})
}

func (s *server) show(ctx context.Context, kind protocol.MessageType, message string) {
	_ = s.client.ShowMessage(context.WithoutCancel(ctx), &protocol.ShowMessageParams{Type: kind, Message: printable(s.forPopUp(message))})
}

// choose asks a question, and returns the label that the user picked, or "" for none.
func (s *server) choose(ctx context.Context, question string, labels ...string) string {
	request := &protocol.ShowMessageRequestParams{Type: protocol.MessageTypeWarning, Message: printable(question)}
	for _, label := range labels {
		request.Actions = append(request.Actions, protocol.MessageActionItem{Title: label})
	}
	picked, err := s.client.ShowMessageRequest(ctx, request)
	if err != nil || picked == nil || !slices.Contains(labels, picked.Title) {
		return ""
	}
	return picked.Title
}

// printable makes text fit for JSON. Luau's strings are any bytes.
func printable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
