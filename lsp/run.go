package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
)

// occasion tells whether the user is waiting for a run, and so should hear of its end.
type occasion bool

const asked, unasked occasion = true, false

// runTests runs a selection in each project, and returns each run's last event
// once its diagnostics are published.
func (s *server) runTests(ctx context.Context, projects []*workspace.Workspace, sel selection, argument commandArgument) ([]event.SuiteEnd, error) {
	ends := []event.SuiteEnd{}
	// Later messages wait until the run has its place, so that a stop sent next finds it.
	s.runs.inTurn(ctx, func() { proceed(ctx) }, func(ctx context.Context) {
		for _, project := range projects {
			var end *event.SuiteEnd
			s.withConsent(ctx, func() error {
				last, err := s.runAsked(ctx, project, sel, argument)
				end = &last
				argument.progress = nil // a token serves once
				return err
			})
			if end != nil {
				ends = append(ends, *end)
			}
		}
	})
	return ends, nil
}

func (s *server) runAsked(ctx context.Context, project *workspace.Workspace, sel selection, argument commandArgument) (event.SuiteEnd, error) {
	results := newResults(project, sel, s.textsSeenBy(project.Target(argument.On)))
	return s.runProject(ctx, results, argument, asked, func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
		if !argument.Coverage {
			return project.Test(ctx, s.request(sel, argument), sink)
		}
		return project.Cover(ctx, s.request(sel, argument), sink, func(report coverage.Report) error {
			s.takeCoverage(ctx, results, argument.Token, report)
			return nil
		})
	})
}

func (s *server) runProject(ctx context.Context, results *results, argument commandArgument, why occasion, test runFunc) (event.SuiteEnd, error) {
	if err := s.settingsError(results.project.Dir()); err != nil {
		test = refused(err)
	}
	defer s.drive(results.project.Target(argument.On))()
	ctx, progress := s.beginProgress(ctx, argument.progress, "Running tests")
	end, err := test(ctx, func(e event.Event) {
		e = rewordEvent(e)
		switch e := e.(type) {
		case event.SuiteStart:
			progress.total, results.target = e.Tests, e.Target
		case event.Case:
			results.addCase(e)
			progress.advance(ctx)
		case event.Log:
			results.addLog(e)
			s.logGameLine(ctx, e)
		}
		if _, isEnd := e.(event.SuiteEnd); s.can.showRuns && !isEnd {
			s.tell(ctx, methodEvent, results.describe(e, argument.Token))
		}
	})
	end = rewordEnd(end, err)
	if err == nil || ctx.Err() == nil {
		results.conclude(end, err)
	}
	s.tell(ctx, methodEvent, results.describe(end, argument.Token))
	s.replaceOutcomes(results)
	s.setUncovered(results.uncovered)
	s.replaceFailures(ctx, results.failures, results.outdatesFailure)
	s.forgetDeleted(ctx, filesOf(results.failures)) // while it ran
	s.refreshViews(ctx)

	kind, summary := summarize(end, err, testsHeadline(end), results.coverage)
	if ctx.Err() != nil {
		kind, summary = protocol.MessageTypeInfo, "Stopped: "+counts(end)
	}
	progress.end(ctx, summary)
	// A test view shows the counts itself, and a missing consent gets a prompt.
	if why == asked && !lacksConsent(err) && (!s.can.showRuns || results.reason != "") {
		s.show(ctx, kind, summary)
	} else {
		s.log(ctx, kind, summary)
	}
	return end, err
}

// describe places an event in the test tree.
func (r *results) describe(e event.Event, token string) eventParams {
	params := eventParams{Project: uri.File(r.project.ProjectFile()), Kind: "test", Token: token, Event: e}
	switch e := e.(type) {
	case event.SuiteStart:
		params.Nodes = r.selected.nodes(r.project)
	case event.Case:
		if outline := r.outline(e.File); outline != nil {
			if r.keys[e.File] == nil {
				r.keys[e.File] = keysOf(outline)
			}
			holder := outline
			for _, node := range nodesHolding(outline, e.ID, e.Line) {
				holder = node
			}
			params.Node, params.Key = holder.ID, r.keys[e.File][holder]
		}
	case event.SuiteEnd:
		params.Failure = r.reason
	}
	return params
}
