package lsp

import (
	"context"
	"encoding/json"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/sync/live"
)

const (
	commandRunTest = "rbxls.runTest"
	commandRunFile = "rbxls.runFile"
	commandRunAll  = "rbxls.runAll"
	commandWatch   = "rbxls.watch"
	commandPlay    = "rbxls.play"
	commandInstall = "rbxls.installPlugin"
	commandLock    = "rbxls.lockPlaytests"
	commandUnlock  = "rbxls.unlockPlaytests"
	commandStop    = "rbxls.stop"
	commandClear   = "rbxls.clear"
)

// commandArgument is the one optional argument of every command.
type commandArgument struct {
	ID  string  `json:"id,omitempty"`
	URI uri.URI `json:"uri,omitempty"`
	On  string  `json:"on,omitempty"`

	IDs       []string `json:"ids,omitempty"`
	Coverage  bool     `json:"coverage,omitempty"`
	Update    bool     `json:"update,omitempty"`
	Players   int      `json:"players,omitempty"`
	Duration  float64  `json:"duration,omitempty"`
	TestsOnly bool     `json:"testsOnly,omitempty"`
	Scenario  string   `json:"scenario,omitempty"`
	Project   uri.URI  `json:"project,omitempty"`
	Runs      int      `json:"runs,omitempty"`
	Token     string   `json:"token,omitempty"` // comes back with the run's events

	progress protocol.ProgressToken // the client's own, if it sent one
}

func (a commandArgument) ids() []string {
	if a.ID == "" {
		return a.IDs
	}
	return append([]string{a.ID}, a.IDs...)
}

type commandFunc func(*server, context.Context, commandArgument) (any, error)

var commands = map[string]commandFunc{
	commandRunTest: (*server).runTest,
	commandRunFile: (*server).runFile,
	commandRunAll:  (*server).runAll,
	commandWatch:   (*server).watch,
	commandPlay:    (*server).play,
	commandInstall: (*server).installPlugin,
	commandLock:    allowPlaytests(false),
	commandUnlock:  allowPlaytests(true),
	commandStop:    (*server).stop,
	commandClear:   (*server).clear,
	commandSync:    (*server).sync,

	commandHunt:        (*server).hunt,
	commandKeepFinding: (*server).keepFinding,
	commandTimeline:    (*server).openTimeline,

	commandCompare:    (*server).compare,
	commandKeepFile:   keep(live.KeepFiles),
	commandKeepStudio: keep(live.KeepStudio),
}

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	execute, ok := commands[params.Command]
	if !ok {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "rbxls has no command %q", params.Command)
	}
	argument := commandArgument{progress: params.WorkDoneToken}
	if len(params.Arguments) > 0 {
		if err := decodeObject(params.Arguments[0], &argument); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes one object with id, uri and on: %v", params.Command, err)
		}
	}
	result, err := execute(s, ctx, argument)
	var coded *jsonrpc2.Error
	switch {
	case ctx.Err() != nil:
		return nil, protocol.ErrRequestCancelled
	case errors.As(err, &coded):
		return nil, err
	case err != nil:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), s.client.forPopUp(explain(err)))
	}
	return encode(result), nil
}

func (s *server) runTest(ctx context.Context, argument commandArgument) (any, error) {
	if len(argument.ids()) == 0 {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s needs an id, from a lens or the test tree", commandRunTest)
	}
	project, err := s.projects.oneFor(argument.URI)
	if err != nil {
		return nil, err
	}
	return s.runTests(ctx, []*workspace.Workspace{project}, results.Select(project, argument.ids()), argument)
}

func (s *server) runFile(ctx context.Context, argument commandArgument) (any, error) {
	if argument.URI == "" {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s needs the uri of a spec", commandRunFile)
	}
	projects, err := s.projects.allFor(argument.URI)
	if err != nil {
		return nil, err
	}
	return s.runTests(ctx, projects, results.Selection{Files: []string{argument.URI.FsPath()}}, argument)
}

func (s *server) runAll(ctx context.Context, argument commandArgument) (any, error) {
	projects, err := s.projects.allFor(argument.URI)
	if err != nil {
		return nil, err
	}
	return s.runTests(ctx, projects, results.Selection{}, argument)
}

func (s *server) stop(ctx context.Context, argument commandArgument) (any, error) {
	defer s.runs.stop()()
	if argument.TestsOnly {
		handleAsync(ctx)
		return nil, nil
	}
	defer s.hunts.stop()()
	waitForPlays := s.plays.stop()
	handleAsync(ctx)
	waitForPlays()
	return nil, s.stopOthersPlaytests(ctx)
}

func (s *server) clear(ctx context.Context, argument commandArgument) (any, error) {
	s.results.Clear(argument.ID, argument.URI.FsPath())
	s.client.refreshViews(ctx)
	return nil, nil
}

// decodeObject reads an optional JSON object. Clients written in Lua send an empty one as [].
func decodeObject(value protocol.LSPAny, into any) error {
	if len(value) == 0 || string(value) == "[]" {
		return nil
	}
	return json.Unmarshal(value, into)
}

// encode is for this package's own plain structs, which always have a JSON form.
func encode(value any) protocol.LSPAny {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
