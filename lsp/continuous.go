package lsp

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
)

// watch is the command, which tests continuously until its request is cancelled.
func (s *server) watch(ctx context.Context, argument commandArgument) (any, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.session, cancel)()
	argument.progress = nil // it would be used up by the first run
	project, err := s.oneProject(argument)
	proceed(ctx)
	for err == nil && ctx.Err() == nil {
		s.watchUntilSettingsChange(ctx, project, argument)
		project, err = s.oneProject(argument)
	}
	return nil, err
}

func (s *server) watchUntilSettingsChange(ctx context.Context, project *workspace.Workspace, argument commandArgument) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	version := s.projectVersion(project)
	go func() {
		defer cancel()
		poll(ctx, func() bool {
			now, err := s.oneProject(argument)
			return err == nil && s.projectVersion(now) == version
		})
	}()
	files := project.Watch()
	defer files.Close()
	s.testContinuously(ctx, project, files, selectionOf(project, argument.ids()), argument)
}

func (s *server) testContinuously(ctx context.Context, project *workspace.Workspace, files *workspace.Watch, asked selection, argument commandArgument) {
	files.TestContinuously(ctx, s.request(asked, argument), func(ctx context.Context, rerun *workspace.Rerun) {
		selected := asked
		if rerun.Files != nil {
			selected = selection{}
			for _, file := range rerun.Files {
				selected.files = append(selected.files, uriOf(project, file))
			}
		}
		s.runs.inTurn(ctx, func() {}, func(ctx context.Context) {
			// These runs read what was saved, and no buffer.
			results := newResults(project, selected, map[uri.URI]string{})
			_, _ = s.runProject(ctx, results, argument, unasked, rerun.Test)
		})
	})
}
