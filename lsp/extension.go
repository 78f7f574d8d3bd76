package lsp

import (
	"context"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
)

// The methods that rbxls adds, for clients with a test view of their own.
const (
	methodTests         = "rbxls/tests"
	methodStatus        = "rbxls/status"
	methodTestsChanged  = "rbxls/testsChanged"
	methodStatusChanged = "rbxls/statusChanged"
	methodUnsaved       = "rbxls/unsaved"
	methodCompare       = "rbxls/compare"
	methodSettled       = "rbxls/settled"
	methodEvent         = "rbxls/event"
	methodCoverage      = "rbxls/coverage"
)

type eventParams struct {
	Project uri.URI     `json:"project"`
	Kind    string      `json:"kind"` // "test" or "playtest"
	Token   string      `json:"token,omitempty"`
	Node    string      `json:"node,omitempty"`
	Key     string      `json:"key,omitempty"` // of Node
	Nodes   []string    `json:"nodes,omitempty"`
	Failure string      `json:"failure,omitempty"` // with suite_end: why the run failed, if no failed test explains it
	Event   event.Event `json:"event"`
}

type coverageParams struct {
	Project uri.URI         `json:"project"`
	Token   string          `json:"token,omitempty"`
	Files   coverage.Report `json:"files"`
}

// Request receives every method that the protocol does not have.
func (s *server) Request(ctx context.Context, method string, params any) (any, error) {
	switch method {
	case methodStatus:
		return encode(s.status.current()), nil
	case methodUnsaved:
		var unsaved unsavedParams
		if err := decodeObject(params.(protocol.LSPAny), &unsaved); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes an object with uris: %v", method, err)
		}
		s.buffers.setUnsaved(unsaved)
		s.recheckBuffers(ctx, s.buffers.files()...)
		return nil, nil
	case methodTests:
		var wanted testsParams
		if err := decodeObject(params.(protocol.LSPAny), &wanted); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes an object with an optional uri: %v", method, err)
		}
		handleAsync(ctx)
		return encode(s.testTree(wanted)), nil
	}
	return nil, fmt.Errorf("%q: %w", method, jsonrpc2.ErrMethodNotFound)
}
