package lsp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/studio/install"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// pollInterval is how soon the status shows a window that came or went, or a change of the lock.
const pollInterval = 250 * time.Millisecond

// poll calls check until it returns false, and reports whether it did so before ctx ended.
func poll(ctx context.Context, check func() bool) bool {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for check() {
		select {
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
	}
	return true
}

// followStudio shows a project's Studio windows, and the playtests that others start in them.
// Until the user has a plugin that could connect, it takes no port.
func (s *server) followStudio(ctx context.Context, tested *workspace.Workspace) {
	if !poll(ctx, func() bool { return !home.HasBridge() }) {
		return
	}
	project, err := s.projects.gameOf(tested)
	if err != nil {
		project = tested
	}
	playtests := project.WithoutBuffers().Playtests(s.runSettings(""))
	defer playtests.Close()
	if err := playtests.Problem(); err != nil {
		s.client.log(ctx, protocol.MessageTypeWarning, "Studio cannot connect: "+explain(err))
		return
	}

	var polling sync.WaitGroup
	polling.Go(func() {
		poll(ctx, func() bool {
			s.status.update(ctx, func(b *statusBoard) { b.studios[tested.ProjectFile()] = playtests.Places() })
			return true
		})
		s.status.update(ctx, func(b *statusBoard) { delete(b.studios, tested.ProjectFile()) })
	})
	s.showPlaytests(ctx, project, playtests)
	polling.Wait()
}

func (s *server) showPlaytests(ctx context.Context, project *workspace.Workspace, playtests *playtest.Manager) {
	views := map[*playtest.Playtest]*playView{}
	for e := range playtests.Subscribe(ctx) {
		switch view := views[e.Playtest]; {
		case e.Kind == playtest.Began && s.studioRuns.Load() == 0:
			source := e.Playtest.Source
			unsynced, err := s.warnIfUnsynced(ctx, project, source.Target)
			if err != nil {
				s.client.log(ctx, protocol.MessageTypeWarning, "Studio's scripts may differ from the files: "+explain(err))
			}
			view = &playView{project: project, target: source.Target, results: s.results.StartPlaytest(project, e.Playtest.Place(), unsynced)}
			view.stop = func(ctx context.Context) error {
				_, err := playtests.Stop(ctx, "")
				return err
			}
			s.openPlayView(ctx, view)
			view.send(event.SuiteStart{Run: e.Playtest.ID, Target: source.Target, Place: &event.Place{Name: source.PlaceName, PlaceID: source.PlaceID, GameID: source.GameID}})
			views[e.Playtest] = view
		case view == nil:
		case e.Kind == playtest.Printed:
			view.send(e.Line.Log)
		case e.Kind == playtest.Ended:
			view.results.Finish(rewordEnd(*e.Verdict, nil), nil)
			s.closePlayView(ctx, view)
			view.send(*e.Verdict)
			delete(views, e.Playtest)
		}
	}
	for _, view := range views {
		s.closePlayView(ctx, view)
	}
}

// markOwnRun keeps showPlaytests from showing a run of the server's own a second time, until done is called.
func (s *server) markOwnRun(project *workspace.Workspace, on string) (done func()) {
	if !project.Capabilities(on).OwnPlace {
		return func() {}
	}
	s.studioRuns.Add(1)
	return func() { s.studioRuns.Add(-1) }
}

// stopOthersPlaytests stops those that the server shows but did not start.
func (s *server) stopOthersPlaytests(ctx context.Context) (err error) {
	for _, view := range s.status.playViews() {
		if view.stop != nil {
			err = errors.Join(err, view.stop(ctx))
		}
	}
	return err
}

func (s *server) installPlugin(ctx context.Context, _ commandArgument) (any, error) {
	path, _, err := install.Plugin(install.Options{})
	if err == nil {
		s.client.show(ctx, protocol.MessageTypeInfo, fmt.Sprintf("Installed %s. Restart Studio if it is open.", path))
	}
	return nil, err
}
