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

// projectSearch is how soon a project file that comes or goes is noticed.
const projectSearch = 2 * time.Second

// followed is a project in view, whose files the server watches: not every editor does.
type followed struct {
	project *workspace.Workspace
	version string // see projectVersion
	watch   *workspace.Watch
	ctx     context.Context
	stop    context.CancelFunc
	tasks   sync.WaitGroup
	// stopTesting is nil unless the project is tested continuously.
	stopTesting context.CancelFunc
}

// lookForProjects has followProjects look now.
func (s *server) lookForProjects() {
	select {
	case s.look <- struct{}{}:
	default:
	}
}

// followProjects keeps up with the projects in view until ctx ends.
func (s *server) followProjects(ctx context.Context) {
	following := map[string]*followed{}
	var settingsErrors map[string]*diag.Diagnostic
	ticker := time.NewTicker(projectSearch)
	defer ticker.Stop()
	for ctx.Err() == nil {
		projects, _ := s.projectsInView()
		maps.DeleteFunc(following, func(file string, f *followed) bool {
			gone := !slices.ContainsFunc(projects, func(p *workspace.Workspace) bool { return p.ProjectFile() == file })
			if !gone && f.version == s.projectVersion(f.project) {
				return false
			}
			f.close()
			if gone {
				s.forget(ctx, func(test testRef) bool { return test.project == file })
				s.treeChanged(ctx)
			}
			return true
		})
		settingsErrors = s.showSettingsErrors(ctx, settingsErrors)
		s.forgetDeleted(ctx, s.filesWithFailures()) // some lie outside what is watched
		for _, project := range projects {
			if following[project.ProjectFile()] == nil {
				following[project.ProjectFile()] = s.follow(ctx, project)
			}
			s.checkUnwatched(ctx, project)
			s.setContinuous(following[project.ProjectFile()], s.setup.Load().Continuous)
		}
		select {
		case <-ctx.Done():
		case <-s.look:
		case <-ticker.C:
		}
	}
	for _, f := range following {
		f.close()
	}
}

func (s *server) follow(ctx context.Context, project *workspace.Workspace) *followed {
	f := &followed{project: project, version: s.projectVersion(project), watch: project.Watch()}
	f.ctx, f.stop = context.WithCancel(ctx)
	f.tasks.Go(func() {
		for save := range f.watch.Saves(f.ctx) {
			s.contain(f.ctx, func() { s.saved(f.ctx, project, save) })
		}
	})
	f.tasks.Go(func() { s.contain(f.ctx, func() { s.followStudio(f.ctx, project) }) })
	return f
}

func (f *followed) close() {
	f.stop()
	f.tasks.Wait()
	f.watch.Close()
}

func (s *server) saved(ctx context.Context, project *workspace.Workspace, save workspace.Save) {
	var files []uri.URI
	for _, file := range slices.Concat(save.Edited, save.Removed) {
		files = append(files, uriOf(project, file))
	}
	if save.Broad {
		s.lookForProjects()
		s.reviewBuffers(ctx, s.openFiles()...)
		s.check(ctx, project)
		s.forgetAllGone(ctx, project)
		files = append(files, s.filesWithFailures()...)
	}
	s.reviewBuffers(ctx, files...)
	s.forgetDeleted(ctx, files)
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		s.forgetRemovedTests(ctx, project, file)
		s.textChanged(ctx, file)
	}
	if save.Broad || len(save.Removed) > 0 {
		s.treeChanged(ctx)
	}
	s.refreshViews(ctx)
}

func (s *server) setContinuous(f *followed, on bool) {
	switch {
	case on && f.stopTesting == nil:
		var ctx context.Context
		ctx, f.stopTesting = context.WithCancel(f.ctx)
		f.tasks.Go(func() {
			s.contain(ctx, func() { s.testContinuously(ctx, f.project, f.watch, selection{}, commandArgument{}) })
		})
	case !on && f.stopTesting != nil:
		f.stopTesting()
		f.stopTesting = nil
	}
}
