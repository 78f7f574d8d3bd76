package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
)

// rescanInterval is how soon the server notices a project file that comes or goes, or a project that `rbxls serve` has paired.
const rescanInterval = 2 * time.Second

// followed is a project in view, whose files the server watches: not every editor does.
type followed struct {
	project *workspace.Workspace
	version string // see projects.version
	watch   *workspace.Watch
	ctx     context.Context
	stop    context.CancelFunc
	tasks   sync.WaitGroup
	// stopTesting is nil unless the project is tested continuously.
	stopTesting context.CancelFunc
}

// rescanProjects makes followProjects look for projects now.
func (s *server) rescanProjects() {
	select {
	case s.rescan <- struct{}{}:
	default:
	}
}

// followProjects keeps up with the projects in view until ctx ends.
func (s *server) followProjects(ctx context.Context) {
	following := map[string]*followed{}
	var settingsErrors map[string]*diag.Diagnostic
	ticker := time.NewTicker(rescanInterval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		projects, _ := s.projects.inView()
		maps.DeleteFunc(following, func(file string, f *followed) bool {
			gone := !slices.ContainsFunc(projects, func(p *workspace.Workspace) bool { return p.ProjectFile() == file })
			if !gone && f.version == s.projects.version(f.project) {
				return false
			}
			f.close()
			if gone {
				s.results.ForgetProject(file)
				s.treeChanged(ctx)
			}
			return true
		})
		settingsErrors = s.showSettingsErrors(ctx, settingsErrors)
		s.results.ForgetDeleted(s.results.FilesWithProblems()) // some lie outside what is watched
		for _, project := range projects {
			if following[project.ProjectFile()] == nil {
				following[project.ProjectFile()] = s.follow(ctx, project)
			}
			s.checkUnwatched(ctx, project)
			s.setContinuous(following[project.ProjectFile()], s.projects.setup.Load().Continuous)
		}
		select {
		case <-ctx.Done():
		case <-s.rescan:
		case <-ticker.C:
		}
	}
	for _, f := range following {
		f.close()
	}
}

func (s *server) follow(ctx context.Context, project *workspace.Workspace) *followed {
	f := &followed{project: project, version: s.projects.version(project), watch: project.Watch()}
	f.ctx, f.stop = context.WithCancel(ctx)
	f.tasks.Go(func() {
		for save := range f.watch.Saves(f.ctx) {
			s.client.logPanics(f.ctx, func() { s.saved(f.ctx, project, save) })
		}
	})
	s.goBackground(&f.tasks, func() { s.followStudio(f.ctx, project) })
	return f
}

func (f *followed) close() {
	f.stop()
	f.tasks.Wait()
	f.watch.Close()
}

func (s *server) saved(ctx context.Context, project *workspace.Workspace, save workspace.Save) {
	if save.Broad {
		s.rescanProjects()
		s.recheckBuffers(ctx, s.buffers.files()...)
		s.check(project)
	}
	for _, file := range slices.Concat(save.Edited, save.Removed) {
		s.recheckBuffers(ctx, uri.File(project.Abs(file)))
	}
	for _, file := range urisOf(s.results.Saved(project, save)) {
		s.textChanged(ctx, file)
	}
	if save.Broad || len(save.Removed) > 0 {
		s.treeChanged(ctx)
	}
	s.client.refreshViews(ctx)
}

// showSettingsErrors replaces those that were shown last, and returns the new ones.
func (s *server) showSettingsErrors(ctx context.Context, last map[string]*diag.Diagnostic) map[string]*diag.Diagnostic {
	now := s.projects.settingsErrors()
	if maps.EqualFunc(last, now, func(a, b *diag.Diagnostic) bool { return *a == *b }) {
		return now
	}
	var messages []string
	for _, cause := range now {
		messages = append(messages, explain(cause))
	}
	slices.Sort(messages)
	s.results.ReplaceSettingsErrors(slices.Collect(maps.Values(now)))
	s.status.update(ctx, func(b *statusBoard) { b.problems = slices.Compact(messages) })
	s.treeChanged(ctx)
	return now
}

func (s *server) setContinuous(f *followed, on bool) {
	switch {
	case on && f.stopTesting == nil:
		var ctx context.Context
		ctx, f.stopTesting = context.WithCancel(f.ctx)
		s.goBackground(&f.tasks, func() { s.testContinuously(ctx, f.project, f.watch, commandArgument{}) })
	case !on && f.stopTesting != nil:
		f.stopTesting()
		f.stopTesting = nil
	}
}
