package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// runView shows one run of tests in the editor.
type runView struct {
	server     *server
	project    *workspace.Workspace // as the run reads it: with unsaved buffers, or without
	selected   results.Selection
	argument   commandArgument
	continuous bool // a save started it, so its end goes to the log and not to a pop-up

	results  *results.Run
	keys     map[*run.Outline]string // of the nodes in the files that have run
	coverage string                  // its summary
}

// runFunc is a run that has yet to start.
type runFunc func(context.Context, event.Sink) (event.SuiteEnd, error)

// refused is a run that ends at once, with an error.
func refused(err error) runFunc {
	return func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
		return run.Report(ctx, sink, func(*run.Stream) error { return err })
	}
}

// runTests runs a selection in each project, and returns each run's last event
// once its diagnostics are published.
func (s *server) runTests(ctx context.Context, projects []*workspace.Workspace, selected results.Selection, argument commandArgument) ([]event.SuiteEnd, error) {
	ends := []event.SuiteEnd{}
	// Later messages wait until the run is in the queue, so that a stop sent next finds it.
	s.runs.inTurn(ctx, func() { handleAsync(ctx) }, func(ctx context.Context) {
		for _, project := range projects {
			var end *event.SuiteEnd
			s.client.withConsent(ctx, func() error {
				last, err := s.runProject(ctx, project, selected, argument)
				end = &last
				argument.progress = nil // a token can be used only once
				return err
			})
			if end != nil {
				ends = append(ends, *end)
			}
		}
	})
	return ends, nil
}

func (s *server) runProject(ctx context.Context, project *workspace.Workspace, selected results.Selection, argument commandArgument) (event.SuiteEnd, error) {
	view := &runView{server: s, project: project.SeenBy(argument.On), selected: selected, argument: argument}
	request := s.testRequest(selected, argument)
	return view.show(ctx, func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
		if !argument.Coverage {
			return s.cache.Test(ctx, project, request, sink)
		}
		return project.Cover(ctx, request, sink, func(report coverage.Report) error {
			view.showCoverage(ctx, report)
			return nil
		})
	})
}

func (s *server) testRequest(selected results.Selection, argument commandArgument) workspace.TestRequest {
	request := workspace.TestRequest{IDs: selected.IDs, Paths: selected.Files, Settings: s.runSettings(argument.On)}
	request.Update = argument.Update
	return request
}

// show calls test, and passes its events to the editor and its results to the store.
func (v *runView) show(ctx context.Context, test runFunc) (event.SuiteEnd, error) {
	s := v.server
	v.results = results.NewRun(v.project, v.selected)
	v.keys = map[*run.Outline]string{}
	if err := s.projects.settingsError(v.project.Dir()); err != nil {
		test = refused(err)
	}
	defer s.markOwnRun(v.project, v.argument.On)()
	ctx, progress := s.client.beginProgress(ctx, v.argument.progress, "Running tests")
	end, err := test(ctx, func(e event.Event) {
		e = rewordEvent(e)
		v.results.Add(e)
		switch e := e.(type) {
		case event.SuiteStart:
			progress.total = e.Tests
		case event.Case:
			progress.advance(ctx)
		case event.Log:
			s.client.logGameLine(ctx, e)
		case event.SuiteEnd:
			return // it is sent below, with the run's error
		}
		v.send(ctx, e)
	})
	end = rewordEnd(end, err)
	if err == nil || ctx.Err() == nil {
		v.results.Finish(end, err)
	}
	v.send(ctx, end)
	s.results.Add(v.results)
	s.client.refreshViews(ctx)

	kind, summary := summarize(end, err, testsHeadline(end), v.coverage)
	if ctx.Err() != nil {
		kind, summary = protocol.MessageTypeInfo, "Stopped: "+counts(end)
	}
	progress.end(ctx, summary)
	// A test view shows the counts itself, and a missing consent gets a prompt.
	if !v.continuous && !lacksConsent(err) && (!s.client.can.showRuns || v.results.Failure != "") {
		s.client.show(ctx, kind, summary)
	} else {
		s.client.log(ctx, kind, summary)
	}
	return end, err
}

// send gives an event to a client that has a test tree, with the nodes that it is about.
func (v *runView) send(ctx context.Context, e event.Event) {
	if !v.server.client.can.showRuns {
		return
	}
	params := eventParams{Project: uri.File(v.project.ProjectFile()), Kind: "test", Token: v.argument.Token, Event: e}
	switch e := e.(type) {
	case event.SuiteStart:
		params.Nodes = slices.Clone(v.selected.IDs)
		for _, file := range v.selected.Files {
			if outline, _ := v.project.Tests(file); outline != nil {
				params.Nodes = append(params.Nodes, outline.ID)
			}
		}
	case event.Case:
		if file, node := v.results.NodeOf(e); node != nil {
			if v.keys[file] == "" {
				addKeys(v.keys, file)
			}
			params.Node, params.Key = node.ID, v.keys[node]
		}
	case event.SuiteEnd:
		params.Failure = v.results.Failure
	}
	v.server.client.notify(ctx, methodEvent, params)
}

// showCoverage sends a report to a client that shows coverage itself. Any other gets hints.
func (v *runView) showCoverage(ctx context.Context, report coverage.Report) {
	v.coverage = report.String()
	if v.server.client.can.showRuns {
		v.server.client.notify(ctx, methodCoverage, coverageParams{uri.File(v.project.ProjectFile()), v.argument.Token, report})
	} else {
		v.results.AddCoverage(report)
	}
}
