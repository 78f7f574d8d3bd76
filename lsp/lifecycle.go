package lsp

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

// checkPhase refuses a message that the protocol does not allow at this point.
func (s *server) checkPhase(method string) error {
	switch initialize := method == protocol.MethodInitialize; {
	case method == protocol.MethodExit:
		return nil
	case s.phase == starting && !initialize:
		return jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "send initialize first")
	case s.phase == serving && initialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case s.phase == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	}
	return nil
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	if err := s.configure(params); err != nil {
		return nil, err
	}
	s.buffers.encoding = protocol.PositionEncodingKindUTF16
	if general := params.Capabilities.General; general != nil && slices.Contains(general.PositionEncodings, protocol.PositionEncodingKindUTF8) {
		s.buffers.encoding = protocol.PositionEncodingKindUTF8
	}
	s.client.can = featuresOf(params.Capabilities)
	s.phase = serving

	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: serverName, Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: s.buffers.encoding,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Save:      protocol.Boolean(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
			},
			HoverProvider:           protocol.Boolean(true),
			InlayHintProvider:       protocol.Boolean(true),
			DocumentSymbolProvider:  protocol.Boolean(true),
			WorkspaceSymbolProvider: protocol.Boolean(true),
			CompletionProvider:      &protocol.CompletionOptions{TriggerCharacters: []string{`"`}},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
			},
			CodeActionProvider:     protocol.Boolean(true),
			CodeLensProvider:       &protocol.CodeLensOptions{},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
		},
	}, nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.started.Do(func() {
		s.status.announce(s.session)
		go s.syncPaired()
		s.goBackground(&s.background, func() { s.followProjects(s.session) })
		s.background.Go(func() { s.followLock(s.session) })
	})
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.phase = shutDown
	s.runs.stop()
	s.plays.stop()
	s.hunts.stop()
	return nil
}

func (s *server) Exit(context.Context) error {
	if s.phase == shutDown {
		s.end(nil)
	} else {
		s.end(errNoShutdown)
	}
	return nil
}
