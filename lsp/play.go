package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/testing/event"
)

// maxFilesNamed is how many files the warning about an outdated Studio lists.
const maxFilesNamed = 3

// play is the command. It stops the playtest before it, and returns the last event of its own.
func (s *server) play(ctx context.Context, argument commandArgument) (any, error) {
	project, err := s.projects.gameFor(argument.URI)
	if err != nil {
		return nil, err
	}
	settings := s.projects.setup.Load()
	request := workspace.PlayRequest{Settings: s.runSettings(argument.On)}
	request.AllowUnsynced = true // playProject warns instead
	request.Duration = cmp.Or(argument.Duration, settings.Duration)
	request.Players = cmp.Or(argument.Players, settings.Players)
	ends := []event.SuiteEnd{}
	s.plays.stop()
	s.plays.inTurn(ctx, func() { handleAsync(ctx) }, func(ctx context.Context) {
		s.client.withConsent(ctx, func() error {
			end, err := s.playProject(ctx, project.SeenBy(request.On), request, argument.progress)
			ends = []event.SuiteEnd{end}
			argument.progress = nil // a token can be used only once
			return err
		})
	})
	return ends, nil
}

func (s *server) playProject(ctx context.Context, project *workspace.Workspace, request workspace.PlayRequest, token protocol.ProgressToken) (event.SuiteEnd, error) {
	defer s.markOwnRun(project, request.On)()
	ctx, progress := s.client.beginProgress(ctx, token, "Playtesting")
	play := func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
		return project.Play(ctx, request, sink)
	}
	unsynced, err := s.warnIfUnsynced(ctx, project, request.On)
	if err != nil {
		play = refused(err)
	}
	place, _, _ := project.Place() // the playtest will say what is wrong with it
	view := &playView{project: project, target: project.Target(request.On), results: s.results.StartPlaytest(project, place, unsynced)}
	s.openPlayView(ctx, view)
	end, err := play(ctx, view.send)
	end = rewordEnd(end, err)
	headline := "Playtest: "
	if ctx.Err() == nil && view.results.Finish(end, err) {
		headline = "Playtest failed: "
	}
	s.closePlayView(ctx, view)
	errors, warnings := view.results.Counts()
	logged := diag.Count(errors, "error") + ", " + diag.Count(warnings, "warning")
	kind, summary := summarize(end, err, headline+logged)
	if ctx.Err() != nil {
		kind, summary = protocol.MessageTypeInfo, "Playtest stopped: "+logged
	}
	progress.end(ctx, summary)
	if !lacksConsent(err) {
		s.client.show(ctx, kind, summary)
	}
	return end, err
}

// warnIfUnsynced returns the scripts that differ on a target with its own copy of the place.
// It reads that place only if sync cannot say that it is up to date.
func (s *server) warnIfUnsynced(ctx context.Context, project *workspace.Workspace, on string) ([]workspace.UnsyncedScript, error) {
	if !project.Capabilities(on).OwnPlace || s.status.syncOf(project.ProjectFile()).State == inSync {
		return nil, nil
	}
	scripts, err := project.WithoutBuffers().UnsyncedScripts(ctx, s.runSettings(on))
	if err != nil || len(scripts) == 0 {
		return nil, err
	}
	var files []string
	for _, script := range scripts {
		files = append(files, script.File)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	if more := len(files) - maxFilesNamed; more > 0 {
		files = append(files[:maxFilesNamed], fmt.Sprint("and ", more, " more"))
	}
	s.client.show(ctx, protocol.MessageTypeWarning, fmt.Sprintf(
		"Studio is behind your files, so this playtest does not run the saved code of: %s. Run %s, and play again.", strings.Join(files, ", "), syncAction))
	return scripts, nil
}

// playView shows one playtest in the editor.
type playView struct {
	project *workspace.Workspace
	target  string
	results *results.Playtest
	stop    func(context.Context) error // nil for the server's own playtests, which its queue stops
	send    event.Sink                  // set by openPlayView
}

func (s *server) openPlayView(ctx context.Context, view *playView) {
	view.send = func(e event.Event) {
		e = rewordEvent(e)
		if line, isLog := e.(event.Log); isLog {
			line = view.results.Add(line)
			s.client.logGameLine(ctx, line)
			e = line
		}
		s.client.notify(ctx, methodEvent, eventParams{Project: uri.File(view.project.ProjectFile()), Kind: "playtest", Event: e})
	}
	s.status.update(ctx, func(b *statusBoard) { b.playing[view] = true })
}

func (s *server) closePlayView(ctx context.Context, view *playView) {
	view.results.Flush()
	s.status.update(ctx, func(b *statusBoard) { delete(b.playing, view) })
}
