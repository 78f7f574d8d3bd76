package lsp

import (
	"context"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
)

const serverName = "rbxls"

// server has the handlers. Each part of its state has a type and a lock of its own.
type server struct {
	protocol.UnimplementedServer
	options Options
	session context.Context
	end     context.CancelCauseFunc
	phase   phase // only messages handled in order touch it

	client   *client
	buffers  *buffers
	projects *projects
	results  *results.Store
	cache    workspace.Cache
	listings listings
	status   statusBoard
	syncs    syncs
	runs     runQueue
	plays    runQueue
	hunts    runQueue

	studioRuns atomic.Int32  // counts the server's own runs in Studio
	rescan     chan struct{} // wakes followProjects
	started    sync.Once
	background sync.WaitGroup
	// checking runs one check of project files at a time, so that the last to publish saw the latest text.
	checking     sync.Mutex
	queuedChecks sync.Map // by project file
	// publishing makes diagnostics go out in the order they were made.
	publishing sync.Mutex
}

func newServer(session context.Context, conn jsonrpc2.Conn, options Options, end context.CancelCauseFunc) *server {
	s := &server{
		options: options, session: session, end: end,
		client:  &client{Client: protocol.ClientDispatcher(conn), conn: conn},
		buffers: newBuffers(),
		syncs:   syncs{running: map[string]*projectSync{}},
		rescan:  make(chan struct{}, 1),
	}
	s.status = statusBoard{client: s.client, studios: map[string][]string{}, playing: map[*playView]bool{}, syncs: map[string]syncStatus{}}
	s.syncs.differences.bySync = map[*projectSync]map[uri.URI][]difference{}
	context.AfterFunc(session, s.cache.Close)
	s.projects = &projects{buffers: s.buffers}
	s.results = results.NewStore(&s.buffers.overlays, s.resultsChanged)
	return s
}

// runSettings are those of every run on a target, which may be "".
func (s *server) runSettings(on string) workspace.Settings {
	return workspace.Settings{On: on, Port: s.options.Port, ConfirmTarget: true}
}

// goBackground starts work in a group, and logs a panic in it.
func (s *server) goBackground(group *sync.WaitGroup, work func()) {
	group.Go(func() { s.client.logPanics(s.session, work) })
}
