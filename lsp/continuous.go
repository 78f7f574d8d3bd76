package lsp

import (
	"context"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
)

// watch is the command, which tests continuously until its request is cancelled.
func (s *server) watch(ctx context.Context, argument commandArgument) (any, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.session, cancel)()
	argument.progress = nil // it would be used up by the first run
	project, err := s.projects.oneFor(argument.URI)
	handleAsync(ctx)
	for err == nil && ctx.Err() == nil {
		s.watchUntilSettingsChange(ctx, project, argument)
		project, err = s.projects.oneFor(argument.URI)
	}
	return nil, err
}

func (s *server) watchUntilSettingsChange(ctx context.Context, project *workspace.Workspace, argument commandArgument) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	version := s.projects.version(project)
	go func() {
		defer cancel()
		poll(ctx, func() bool {
			now, err := s.projects.oneFor(argument.URI)
			return err == nil && s.projects.version(now) == version
		})
	}()
	files := project.Watch()
	defer files.Close()
	s.testContinuously(ctx, project, files, argument)
}

func (s *server) testContinuously(ctx context.Context, project *workspace.Workspace, files *workspace.Watch, argument commandArgument) {
	asked := results.Select(project, argument.ids())
	files.TestContinuously(ctx, s.testRequest(asked, argument), func(ctx context.Context, rerun *workspace.Rerun) {
		view := &runView{server: s, project: project.WithoutBuffers(), selected: asked, argument: argument, continuous: true}
		if rerun.Files != nil {
			view.selected = results.Selection{}
			for _, file := range rerun.Files {
				view.selected.Files = append(view.selected.Files, project.Abs(file))
			}
		}
		s.runs.inTurn(ctx, func() {}, func(ctx context.Context) { _, _ = view.show(ctx, rerun.Test) })
	})
}
