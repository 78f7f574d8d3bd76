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

// syncs holds the sync of each project, by project file.
type syncs struct {
	mu      sync.Mutex
	running map[string]*projectSync

	differences differences
}

// syncPaired syncs the projects that are paired, now or later, until the session ends.
// One that never was paired costs a look at one folder, and no port or watcher.
func (s *server) syncPaired() {
	logged := map[string]string{} // why each could not start
	for ; s.session.Err() == nil; time.Sleep(rescanInterval) {
		isOn := s.projects.setup.Load().Sync
		s.syncs.stopIf(func(running *projectSync) bool { return !isOn || running.isOutdated() })
		projects, _ := s.projects.synced("")
		for _, project := range projects {
			if !isOn || !project.IsPaired() {
				continue
			}
			if _, err := s.syncOf(project); err != nil && s.session.Err() == nil && logged[project.ProjectFile()] != err.Error() {
				logged[project.ProjectFile()] = err.Error()
				s.client.log(s.session, protocol.MessageTypeWarning, "not syncing: "+explain(err))
			}
		}
	}
}

// syncOf returns a project's sync, and starts it if needed.
func (s *server) syncOf(project *workspace.Workspace) (*projectSync, error) {
	s.syncs.mu.Lock()
	defer s.syncs.mu.Unlock()
	if s.session.Err() != nil {
		return nil, errors.New("the server is shutting down")
	}
	if running := s.syncs.running[project.ProjectFile()]; running != nil {
		return running, nil
	}
	running, err := startProjectSync(context.WithoutCancel(s.session), s, project)
	if err == nil {
		s.syncs.running[project.ProjectFile()] = running
	}
	return running, err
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
		running, err := s.syncOf(project)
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
