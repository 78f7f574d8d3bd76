package workspace

import (
	"context"
	"errors"
	"maps"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// ReplayRequest names one run in the simulator. Exactly one of Tests, Scenario and Play is set.
type ReplayRequest struct {
	// Tests are ids, paths, or "file:line".
	Tests    []string
	Scenario string
	Play     *playtest.PlayOptions
	Settings
	// OnSources, unless nil, is told what the run's Luau was compiled from, and which folders hold packages.
	OnSources func(sources *compiled.Map, dependencies []string)
}

// Replay plays the same run each time that it is called, one world at a time, and gives each new world to attach.
// Its sink and its error are as for Test. It keeps nothing in the project's folder.
type Replay func(ctx context.Context, attach engine.Attach, sink event.Sink) error

// Replayable reads the project once, so that later edits do not change the run. It ignores `on` in rbxls.toml.
func (w *Workspace) Replayable(request ReplayRequest) (Replay, error) {
	if request.On != "" && !w.Capabilities(request.On).Replays {
		return nil, &diag.Diagnostic{
			Message: "only a run in the simulator can be debugged, since no other can be played again exactly",
			Fix:     "Leave out `on`, or use Studio's own debugger.",
		}
	}
	request.On = defaultTarget
	request.Jobs = 1
	s, err := w.snapshot(request.Settings)
	if err != nil {
		return nil, err
	}
	if request.OnSources != nil {
		request.OnSources(s.options.Compiled, s.options.Dependencies)
	}
	if err := w.freezeScenarios(s); err != nil {
		return nil, err
	}
	body, err := w.replayBody(request)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, attach engine.Attach, sink event.Sink) error {
		attached := *s
		attached.options.Engine.Attach = attach
		_, err := run.Report(ctx, sink, func(stream *run.Stream) error {
			stream.MapToSource(s.options.Compiled)
			stream.Describe(defaultTarget, s.options.Engine.Seed)
			stream.DescribeSignals(s.options.Signals())
			return errorInSource(s.options.Compiled, body(ctx, &attached, stream))
		})
		return err
	}, nil
}

// freezeScenarios makes their present texts the snapshot's, as if they were unsaved.
func (w *Workspace) freezeScenarios(s *snapshot) error {
	scenarios, err := w.readScenarios(s.overlays)
	frozen := map[string]string{}
	maps.Copy(frozen, s.overlays)
	for _, each := range scenarios {
		frozen[w.Abs(each.File)] = each.Source
	}
	s.overlays = frozen
	return err
}

type runBody func(context.Context, *snapshot, *run.Stream) error

func (w *Workspace) replayBody(request ReplayRequest) (runBody, error) {
	switch hasTests, hasScenario, plays := len(request.Tests) > 0, request.Scenario != "", request.Play != nil; {
	case plays && !hasTests && !hasScenario:
		return func(ctx context.Context, s *snapshot, stream *run.Stream) error {
			return playtest.Play(ctx, s.options, *request.Play, stream)
		}, nil
	case hasScenario && !hasTests && !plays:
		scenarios, err := w.Scenarios(request.Scenario)
		return func(ctx context.Context, s *snapshot, stream *run.Stream) error {
			return run.Scenarios(ctx, s.options, scenarios, stream)
		}, err
	case hasTests && !hasScenario && !plays:
		tests := TestRequest{Settings: request.Settings, InCI: new(false)}
		for _, test := range request.Tests {
			if run.FileOf(test) != test {
				tests.IDs = append(tests.IDs, test)
			} else if _, err := w.selectionPath(test, w.overlays.freeze()); err != nil {
				return nil, err
			} else {
				tests.Paths = append(tests.Paths, test)
			}
		}
		return func(ctx context.Context, s *snapshot, stream *run.Stream) error {
			return w.runTests(ctx, tests, s, stream)
		}, nil
	}
	return nil, &diag.Diagnostic{Message: "it is not clear what to run", Fix: "Give exactly one of test, scenario and play."}
}

// ReadScript returns the text of a Luau file, for a debugger that has no project yet.
func ReadScript(path string) (string, error) {
	if !run.IsLuauFile(path) {
		return "", errors.New("this is not a Luau file")
	}
	return readText(path, nil)
}
