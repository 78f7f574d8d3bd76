package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/live"
)

// projectSync shows one project's sync in the editor, and asks its questions there.
type projectSync struct {
	server   *server
	project  *workspace.Workspace
	settings syncSettings
	ctx      context.Context
	cancel   context.CancelFunc

	mu       sync.Mutex
	running  *workspace.Sync
	places   []live.Place       // as last updated
	prompts  map[string]*prompt // by question
	compared []string           // the questions and differences whose diff view was opened
	reported map[string]bool    // the messages that are still true, and were already shown
}

// syncSettings are those that a sync reads only when it starts.
type syncSettings struct {
	chosenProject      string
	inView             bool
	port               int
	twoWay, poll, none bool
}

func (s *server) syncSettingsOf(project *workspace.Workspace) (syncSettings, error) {
	file, err := config.Load(project.Dir())
	inView, _ := s.projects.synced("")
	return syncSettings{
		chosenProject: s.projects.setup.Load().Project + "\n" + file.Project,
		inView:        slices.ContainsFunc(inView, func(other *workspace.Workspace) bool { return other.ProjectFile() == project.ProjectFile() }),
		port:          file.Port, twoWay: file.TwoWay, poll: file.Poll, none: file.NoSync,
	}, err
}

// isOutdated is false while rbxls.toml is broken, since a typo there should not stop the sync.
func (p *projectSync) isOutdated() bool {
	now, err := p.server.syncSettingsOf(p.project)
	return err == nil && now != p.settings
}

func startProjectSync(ctx context.Context, s *server, project *workspace.Workspace) (_ *projectSync, err error) {
	p := &projectSync{server: s, project: project, prompts: map[string]*prompt{}}
	p.settings, _ = s.syncSettingsOf(project) // Sync returns the same error
	p.ctx, p.cancel = context.WithCancel(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running, err = project.Sync(workspace.SyncRequest{Bridge: studio.Options{Port: s.options.Port}, OnUpdate: p.update})
	if err != nil {
		p.cancel()
	} else if p.running.TwoWay {
		go s.client.logPanics(p.ctx, func() { s.client.askForOutsideWrites(p.ctx, project) })
	}
	return p, err
}

func (p *projectSync) close() {
	p.cancel()
	p.running.Close()
	p.update(live.Update{Status: &live.Status{}})
}

// now syncs at the user's request, and asks again the questions that were dismissed or were too minor to show.
func (p *projectSync) now(ctx context.Context) (live.Result, error) {
	p.mu.Lock()
	maps.DeleteFunc(p.prompts, func(_ string, open *prompt) bool { return open.dismissed })
	p.mu.Unlock()
	result, err := p.running.Now(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, place := range p.places { // the result's questions may have been answered since
		for _, question := range place.Questions {
			p.ask(question)
		}
	}
	return result, err
}

func (p *projectSync) update(update live.Update) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, event := range update.Events {
		p.logEvent(event)
	}
	if update.Status == nil {
		return
	}
	p.places = update.Status.Places
	p.server.publish(p.ctx, p.server.syncs.differences.replace(p, p.places))
	p.server.status.update(p.ctx, func(b *statusBoard) { b.syncs[p.project.ProjectFile()] = syncStatusOf(update.Status) })
	reported := map[string]bool{}
	open := map[string]bool{}
	report := func(send func(context.Context, protocol.MessageType, string), kind protocol.MessageType, text string) {
		reported[text] = true
		if !p.reported[text] {
			send(p.ctx, kind, text)
		}
	}
	for _, place := range update.Status.Places {
		switch text := fmt.Sprintf("sync: %s: %s", place.Name, reword(place.Reason)); {
		case place.State == live.Synced:
			report(p.server.client.log, protocol.MessageTypeInfo, "sync: syncing with "+place.Name)
		case place.State == live.Unpaired || place.State == live.Starting || update.Status.Broken != nil || len(place.Questions) > 0 && place.State != live.Failed:
			report(p.server.client.log, protocol.MessageTypeInfo, text)
		default:
			report(p.server.client.show, protocol.MessageTypeWarning, text)
		}
		for _, warning := range place.Warnings {
			report(p.server.client.show, protocol.MessageTypeWarning, fmt.Sprintf("sync: %s: %s", place.Name, reword(warning)))
		}
		for _, question := range place.Questions {
			report(p.server.client.log, protocol.MessageTypeWarning, "sync: "+strings.Join(append([]string{question.Title}, question.Lines...), "\n"))
			open[question.ID] = true
			if !question.Quiet {
				p.ask(question)
			}
		}
	}
	p.reported = reported
	maps.DeleteFunc(p.prompts, func(id string, _ *prompt) bool { return !open[id] })
	p.closeComparisons()
}

func (p *projectSync) logEvent(event live.Event) {
	if event.Warning != "" {
		p.server.client.log(p.ctx, protocol.MessageTypeWarning, "sync: "+reword(event.Warning))
	}
	var lines []string
	for _, change := range event.Changes {
		lines = append(lines, "sync: "+change.String())
	}
	if event.Kept != 0 {
		lines = append(lines, fmt.Sprintf("sync: a copy is kept, for `rbxls restore %d`", event.Kept))
	}
	if len(lines) > 0 {
		p.server.client.log(p.ctx, protocol.MessageTypeInfo, strings.Join(lines, "\n"))
	}
}
