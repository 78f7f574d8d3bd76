// Package mcp gives AI agents the workspace as MCP tools, with a file for each family.
package mcp

import (
	"context"
	"errors"
	"io"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/workspace"
)

const instructions = `rbxls runs and tests a Roblox (Rojo) project, in the user's Studio or in its own headless simulator.

The loop: edit the files, call sync_to_studio, then run_specs for tests, or run_test to see whether the game starts without errors. To try a feature, start a playtest, walk through it with the bot_ tools, and check the server with bot_wait_for. Each action's reply has caused: the errors, remotes and changes that came with it. To rejoin, plant saves, inject faults or loop, use execute_luau with context world. save_scenario keeps what the bot did as a regression test. Stop the playtest when you are done. hunt finds bugs by itself. To learn why something failed, use trace and watch_line.

A call goes to the running playtest, else to the connected Studio, else to the simulator. run_specs goes to the simulator unless studioId names a Studio. Any tool takes a studioId from list_studios or playtest; pass "sim" to leave Studio alone. player is a name (by default the first). After a teleport, server is a number from playtest's servers (by default the player's). In the tools' arguments, defaults are in brackets. The simulator is far faster than real time, and its time passes only during calls. It has no rendering or sound, and says so when a game needs what it lacks.

A playtest keeps the code that it started with: after an edit, stop it and start another.`

// Options say which project to serve.
type Options struct {
	// Project is a project file or its folder. Empty means the nearest at or above the current folder.
	Project string
	// Settings.On, if "sim", sends calls that name no studio to the simulator.
	Settings workspace.Settings
}

type server struct {
	Options
	sdk *sdk.Server

	mu     sync.Mutex
	opened *project
}

// project is what the server holds once it has found one.
type project struct {
	*workspace.Workspace
	Options
	playtests *playtest.Manager
	syncing   syncing
}

// Serve answers one client until it leaves or ctx ends.
func Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser, options Options) error {
	options.Settings.Agent = true
	s := &server{Options: options}
	s.sdk = sdk.NewServer(&sdk.Implementation{Name: "rbxls", Version: workspace.Version()}, &sdk.ServerOptions{Instructions: instructions})
	s.addSyncTools()
	s.addTestTools()
	s.addHuntTool()
	s.addPlaytestTools()
	s.addCodeTools()
	s.addBotTools()
	s.addViewTools()
	s.addScreenshotTool()
	s.addRecordingTools()
	s.addTimelineTools()

	// At once, to follow the playtests that the user starts. With no project, each call tries again and says why.
	_, _ = s.project()
	defer s.close()
	if err := s.sdk.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out}); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *server) project() (*project, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.opened == nil {
		ws, err := workspace.Open(workspace.Options{Project: s.Project})
		if err != nil {
			return nil, err
		}
		s.opened = &project{Workspace: ws, Options: s.Options, playtests: ws.Playtests(s.Settings)}
		s.opened.beginSyncing()
	}
	return s.opened, nil
}

func (s *server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.opened != nil {
		s.opened.playtests.Close()
		s.opened.endSyncing()
	}
}
