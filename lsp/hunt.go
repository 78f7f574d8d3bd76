package lsp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
)

const (
	commandHunt        = "rbxls.hunt"
	commandKeepFinding = "rbxls.keepFinding"
)

// hunt is the command. It stops the hunt before it, and returns the last event of its own.
func (s *server) hunt(ctx context.Context, argument commandArgument) (any, error) {
	project, err := s.projects.gameFor(argument.URI)
	if err != nil {
		return nil, err
	}
	request := workspace.HuntRequest{Scenario: argument.Scenario, Settings: s.runSettings(argument.On)}
	request.Runs = argument.Runs
	request.Players = argument.Players
	request.For = time.Duration(argument.Duration * float64(time.Second))
	if request.Runs == 0 {
		usual := time.Duration(s.projects.setup.Load().HuntDuration * float64(time.Second))
		request.For = cmp.Or(request.For, usual, hunt.DefaultDuration)
	}
	if err := request.Limits.Check(); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	ends := []event.SuiteEnd{}
	s.hunts.stop()
	s.hunts.inTurn(ctx, func() { handleAsync(ctx) }, func(ctx context.Context) {
		s.client.withConsent(ctx, func() error {
			end, err := s.huntProject(ctx, project, request, argument.progress)
			ends = []event.SuiteEnd{end}
			argument.progress = nil // a token can be used only once
			return err
		})
	})
	return ends, nil
}

func (s *server) huntProject(ctx context.Context, project *workspace.Workspace, request workspace.HuntRequest, token protocol.ProgressToken) (event.SuiteEnd, error) {
	ctx, progress := s.client.beginProgress(ctx, token, "Hunting for bugs")
	found := results.NewHunt(project, request.Scenario)
	began := time.Now()
	request.OnProgress = func(now hunt.Progress) {
		progress.report(ctx, now.String(), request.Limits.Used(now.Runs, time.Since(began)))
	}
	end, err := project.Hunt(ctx, request, func(e event.Event) {
		e = rewordEvent(e)
		found.Add(e)
		if line, isLog := e.(event.Log); isLog {
			s.client.log(ctx, protocol.MessageTypeWarning, line.Message)
		}
	})
	end = rewordEnd(end, err)
	s.results.AddHunt(found)
	s.client.refreshViews(ctx)
	kind, summary := summarize(end, err, huntHeadline(found))
	progress.end(ctx, summary)
	if !lacksConsent(err) {
		s.client.show(ctx, kind, summary)
	}
	return end, err
}

func huntHeadline(found *results.Hunt) string {
	reach := found.Reach
	if reach == nil {
		return "The hunt failed"
	}
	headline := "Hunt"
	if reach.Stopped {
		headline = "Hunt stopped"
	}
	headline += fmt.Sprintf(": %s, %s in %s; %d of %d lines ran",
		diag.Count(found.Errors, "error"), diag.Count(found.Warnings, "warning"), diag.Count(reach.Runs, "run"), reach.LinesRun, reach.Lines)
	if len(reach.Unsupported) > 0 {
		headline += "; unsupported: " + reach.Unsupported[0]
	}
	return headline
}

// keepFinding runs the new scenario, so that the bug stays on its line, as a failed test, until it is fixed.
func (s *server) keepFinding(ctx context.Context, argument commandArgument) (any, error) {
	project, err := s.projects.gameFor(argument.URI)
	if err != nil {
		return nil, err
	}
	kept, err := s.results.KeepFinding(project, argument.ID)
	if err != nil {
		return nil, err
	}
	file := uri.File(project.Abs(kept.File))
	ends, err := s.runFile(ctx, commandArgument{URI: file, On: onSimulator, progress: argument.progress})
	s.client.show(ctx, protocol.MessageTypeInfo, "Kept as "+kept.File+", which now runs with your tests.")
	if s.client.can.showDocument && err == nil {
		_, _ = s.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: file}) // the message has its name
	}
	return ends, err
}
