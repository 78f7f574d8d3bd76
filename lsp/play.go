package lsp

import (
	"cmp"
	"context"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// play is the command. It ends the playtest before it, and returns the last event of its own.
func (s *server) play(ctx context.Context, argument commandArgument) (any, error) {
	project, err := s.oneProject(argument)
	if err == nil {
		project, err = s.gameOf(project)
	}
	if err != nil {
		return nil, err
	}
	settings := s.setup.Load()
	request := workspace.PlayRequest{
		Session:  run.Session{Players: cmp.Or(argument.Players, settings.Players)},
		Duration: cmp.Or(argument.Duration, settings.Duration),
		Settings: s.runSettings(argument.On),
	}
	ends := []event.SuiteEnd{}
	s.plays.stop()
	s.plays.inTurn(ctx, func() { proceed(ctx) }, func(ctx context.Context) {
		s.withConsent(ctx, func() error {
			end, err := s.playProject(ctx, project, request, argument.progress)
			ends = []event.SuiteEnd{end}
			argument.progress = nil // a token serves once
			return err
		})
	})
	return ends, nil
}

func (s *server) playProject(ctx context.Context, project *workspace.Workspace, request workspace.PlayRequest, token protocol.ProgressToken) (event.SuiteEnd, error) {
	target := project.Target(request.On)
	defer s.drive(target)()
	ctx, progress := s.beginProgress(ctx, token, "Playtesting")
	play := func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
		return project.Play(ctx, request, sink)
	}
	var behind studioDrift
	if target == onStudio {
		project = project.WithoutBuffers()
		var err error
		behind, err = s.compareWithStudio(ctx, project)
		if err != nil {
			play = refused(err)
		}
	}
	place, _, _ := project.Place() // the playtest will say what is wrong with it
	view := s.beginPlay(ctx, newResults(project, selection{}, sourcesOf(project, place)), target, behind)
	end, err := play(ctx, view.hear)
	end = rewordEnd(end, err)
	headline := "Playtest: "
	if ctx.Err() == nil && view.conclude(end, err) {
		headline = "Playtest failed: "
	}
	kind, summary := summarize(end, err, headline+view.end())
	if ctx.Err() != nil {
		kind, summary = protocol.MessageTypeInfo, "Playtest stopped: "+view.counts()
	}
	progress.end(ctx, summary)
	if !lacksConsent(err) {
		s.show(ctx, kind, summary)
	}
	return end, err
}
