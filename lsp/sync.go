package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/live"
)

const commandSync = "rbxls.sync"

// pairingCheckInterval is how soon the editor joins in after `rbxls serve` has paired a project.
// A project that never was paired costs a look at one folder, and no port or watcher.
const pairingCheckInterval = 2 * time.Second

// syncs holds the sync of each project, by project file.
type syncs struct {
	mu         sync.Mutex
	running    map[string]*projectSync
	lastErrors map[string]string // why one could not start, as last logged
	ended      bool

	differences differences
}

// startSyncing syncs the projects that are paired, now or later.
func (s *server) startSyncing(ctx context.Context) {
	go func() {
		for s.syncPaired(ctx) {
			time.Sleep(pairingCheckInterval)
		}
	}()
}

// syncPaired reports whether the server is still running.
func (s *server) syncPaired(ctx context.Context) bool {
	projects, _ := s.projects.synced("")
	if !s.projects.setup.Load().Sync {
		projects = nil
	}
	s.syncs.stopIf(func(running *projectSync) bool { return !s.projects.setup.Load().Sync || running.isOutdated() })
	for _, project := range projects {
		if !project.IsPaired() {
			continue
		}
		if _, err := s.syncOf(ctx, project); err != nil && !errors.Is(err, errSyncEnded) && s.syncs.isNewError(project, err) {
			s.client.log(ctx, protocol.MessageTypeWarning, "not syncing: "+explain(err))
		}
	}
	s.syncs.mu.Lock()
	defer s.syncs.mu.Unlock()
	return !s.syncs.ended
}

func (s *syncs) isNewError(project *workspace.Workspace, err error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.lastErrors[project.ProjectFile()]
	s.lastErrors[project.ProjectFile()] = err.Error()
	return last != err.Error()
}

var errSyncEnded = errors.New("the server is shutting down")

// syncOf returns a project's sync, and starts it if needed.
func (s *server) syncOf(ctx context.Context, project *workspace.Workspace) (*projectSync, error) {
	s.syncs.mu.Lock()
	defer s.syncs.mu.Unlock()
	if s.syncs.ended {
		return nil, errSyncEnded
	}
	if running := s.syncs.running[project.ProjectFile()]; running != nil {
		return running, nil
	}
	running, err := startProjectSync(context.WithoutCancel(ctx), s, project)
	if err == nil {
		s.syncs.running[project.ProjectFile()] = running
	}
	return running, err
}

func (s *syncs) close() {
	s.mu.Lock()
	s.ended = true
	s.mu.Unlock()
	s.stopIf(func(*projectSync) bool { return true })
}

func (s *syncs) stopIf(unwanted func(*projectSync) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for file, running := range s.running {
		if unwanted(running) {
			running.close()
			delete(s.running, file)
		}
	}
}

// sync is the command. It returns a live.Result for each project.
func (s *server) sync(ctx context.Context, argument commandArgument) (any, error) {
	if !s.projects.setup.Load().Sync {
		return nil, errors.New("sync is turned off by the setting rbxls.sync")
	}
	projects, err := s.projects.synced(argument.URI)
	if len(projects) == 0 {
		return nil, cmp.Or[error](err, jsonrpc2.NewError(jsonrpc2.InvalidParams, "no project is open: open its folder"))
	}
	handleAsync(ctx)
	var results []live.Result
	for _, project := range projects {
		running, err := s.syncOf(ctx, project)
		if err != nil {
			return nil, err
		}
		result, err := running.now(ctx)
		if err != nil {
			return nil, err
		}
		s.client.show(ctx, protocol.MessageTypeInfo, summarizeSync(result))
		results = append(results, result)
	}
	return results, nil
}

func summarizeSync(result live.Result) string {
	var lines []string
	for _, place := range result.Places {
		switch {
		case place.State != live.Synced:
			lines = append(lines, fmt.Sprintf("Not synced with %s: %s", place.Name, reword(place.Reason)))
		case len(place.Questions) > 0:
			lines = append(lines, fmt.Sprintf("Synced with %s, but: %s", place.Name, place.Questions[0].Title))
		case len(place.Warnings) > 0:
			lines = append(lines, fmt.Sprintf("Synced with %s, but: %s", place.Name, reword(place.Warnings[0])))
		default:
			lines = append(lines, "In sync with "+place.Name)
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "Studio went away before it was synced")
}
