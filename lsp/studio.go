package lsp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio/install"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// statusPoll is how soon the status shows a window that came or went, or a change of the lock.
const statusPoll = 250 * time.Millisecond

// poll calls look until it returns false, and reports whether it did so before ctx ended.
func poll(ctx context.Context, look func() bool) bool {
	ticker := time.NewTicker(statusPoll)
	defer ticker.Stop()
	for look() {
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
	project, err := s.gameOf(tested)
	if err != nil {
		project = tested
	}
	desk := project.WithoutBuffers().Playtests(s.runSettings(""))
	defer desk.Close()
	if err := desk.Problem(); err != nil {
		s.log(ctx, protocol.MessageTypeWarning, "Studio cannot connect: "+explain(err))
		return
	}
	s.desks.Store(desk, nil)
	defer s.desks.Delete(desk)

	polled := make(chan struct{})
	go func() {
		defer close(polled)
		poll(ctx, func() bool {
			s.changeStatus(ctx, func(b *statusBoard) { b.studios[tested.ProjectFile()] = desk.Places() })
			return true
		})
		s.changeStatus(ctx, func(b *statusBoard) { delete(b.studios, tested.ProjectFile()) })
	}()
	s.showPlaytests(ctx, project, desk)
	<-polled
}

func (s *server) showPlaytests(ctx context.Context, project *workspace.Workspace, desk *playtest.Desk) {
	views := map[*playtest.Playtest]*playView{}
	for e := range desk.Subscribe(ctx) {
		switch view := views[e.Playtest]; {
		case e.Kind == playtest.Began && s.inStudio.Load() == 0:
			behind, err := s.compareWithStudio(ctx, project)
			if err != nil {
				s.log(ctx, protocol.MessageTypeWarning, "Studio's scripts may differ from the files: "+explain(err))
			}
			view = s.beginPlay(ctx, newResults(project, selection{}, sourcesOf(project, e.Playtest.Place)), onStudio, behind)
			view.hear(event.SuiteStart{Run: e.Playtest.ID, Target: onStudio})
			views[e.Playtest] = view
		case view == nil:
		case e.Kind == playtest.Printed:
			view.hear(e.Line.Log)
		case e.Kind == playtest.Ended:
			end := event.SuiteEnd{Run: e.Playtest.ID, Status: event.Pass}
			view.end()
			if view.errors > 0 {
				end.Status = event.Fail
			}
			view.hear(end)
			delete(views, e.Playtest)
		}
	}
	for _, view := range views {
		view.end()
	}
}

// sourcesOf returns the scripts' texts as a playtest has them, whatever is saved while it runs.
func sourcesOf(project *workspace.Workspace, place *tree.Instance) map[uri.URI]string {
	texts := map[uri.URI]string{}
	if place != nil {
		place.Walk(func(path []*tree.Instance) bool {
			if script := path[len(path)-1]; script.IsScript() && script.Origin.File != "" {
				texts[uriOf(project, script.Origin.File)] = script.Source()
			}
			return true
		})
	}
	return texts
}

// drive marks a run of the server's own until done is called. That shows its own playtest.
func (s *server) drive(target string) (done func()) {
	if target != onStudio {
		return func() {}
	}
	s.inStudio.Add(1)
	return func() { s.inStudio.Add(-1) }
}

func (s *server) stopStudioPlaytests(ctx context.Context) (err error) {
	if s.status.now().Playtest == onStudio {
		for desk := range s.desks.Range {
			_, failed := desk.(*playtest.Desk).Stop(ctx, "")
			err = errors.Join(err, failed)
		}
	}
	return err
}

func (s *server) installPlugin(ctx context.Context, _ commandArgument) (any, error) {
	path, _, err := install.Plugin(install.Options{})
	if err == nil {
		s.show(ctx, protocol.MessageTypeInfo, fmt.Sprintf("Installed %s. Restart Studio if it is open.", path))
	}
	return nil, err
}
