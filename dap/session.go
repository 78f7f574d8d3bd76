package dap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/go-dap"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// The protocol's defaults for these are true, which go-dap's type cannot tell from false.
type initializeArguments struct {
	LinesStartAt1, ColumnsStartAt1 *bool
}

func (s *server) initialize(arguments initializeArguments) (any, error) {
	if from1 := arguments.LinesStartAt1; from1 != nil && !*from1 {
		s.firstLine = 0
	}
	if from1 := arguments.ColumnsStartAt1; from1 != nil && !*from1 {
		s.firstColumn = 0
	}
	s.debugger.StopAt(debugger.UncaughtErrors)
	s.afterResponse = func() { s.notify("initialized", nil) }
	return dap.Capabilities{
		SupportsConfigurationDoneRequest:  true,
		SupportsConditionalBreakpoints:    true,
		SupportsHitConditionalBreakpoints: true,
		SupportsLogPoints:                 true,
		SupportsEvaluateForHovers:         true,
		SupportsExceptionInfoRequest:      true,
		SupportsStepBack:                  true,
		ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{
			{Filter: uncaughtFilter, Label: "Uncaught errors", Default: true},
			{Filter: allFilter, Label: "All errors", Description: "Also those that pcall catches"},
		},
	}, nil
}

// launchArguments leaves out the fields that editors add for themselves.
type launchArguments struct {
	Project, Cwd string
	Test         oneOrMore
	Scenario     string
	Play         playArgument
	StopOnEntry  bool
	NoDebug      bool
	// Events asks for the results as resultEvent too, for a view of tests.
	Events bool

	On, Signals, Place string
	Seed               *int64
}

// oneOrMore is a string, or a list of them.
type oneOrMore []string

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) != nil {
		return json.Unmarshal(data, (*[]string)(o))
	}
	if one != "" {
		*o = oneOrMore{one}
	}
	return nil
}

// playArgument is true, or {players, duration}.
type playArgument struct{ options *playtest.PlayOptions }

func (p *playArgument) UnmarshalJSON(data []byte) error {
	var plays bool
	var given struct {
		Players  int
		Duration float64
	}
	if json.Unmarshal(data, &plays) != nil {
		plays = true
		if json.Unmarshal(data, &given) != nil || given.Players < 0 || given.Duration < 0 {
			return errors.New(`play is true, or an object such as {"players": 2, "duration": 60}`)
		}
	}
	if plays {
		p.options = &playtest.PlayOptions{Start: playtest.Start{Players: given.Players}, Duration: given.Duration}
	}
	return nil
}

func (s *server) launch(arguments launchArguments) (any, error) {
	if s.launched != nil {
		return nil, errors.New("a run has been launched already")
	}
	if mode := arguments.Signals; mode != "" && mode != "immediate" && mode != "deferred" {
		return nil, fmt.Errorf(`signals is "immediate" or "deferred", and not %q`, mode)
	}
	ws, err := workspace.Open(workspace.Options{Project: arguments.Project, Dir: arguments.Cwd, PreferTests: len(arguments.Test) > 0})
	if err != nil {
		return nil, err
	}
	replay, err := ws.Replayable(workspace.ReplayRequest{
		Tests: arguments.Test, Scenario: arguments.Scenario, Play: arguments.Play.options,
		Settings:  workspace.Settings{On: arguments.On, Seed: arguments.Seed, Signals: arguments.Signals, Place: arguments.Place},
		OnSources: s.debugger.UseSources,
	})
	if err != nil {
		return nil, err
	}
	s.launched = &launched{ws, replay, arguments}
	if !ws.Capabilities("").Replays {
		s.say(fmt.Sprintf("This project runs on %s, but only the simulator can be debugged, so this run is simulated.\n", ws.Target("")))
	}
	s.placeWaiting()
	for path := range s.breakpoints {
		s.install(path)
	}
	s.afterResponse = s.beginIfReady
	return nil, nil
}

func (s *server) configurationDone(struct{}) (any, error) {
	if !s.isConfigured {
		s.isConfigured = true
		s.afterResponse = s.beginIfReady
	}
	return nil, nil
}

func (s *server) beginIfReady() {
	switch {
	case !s.isConfigured || s.launched == nil:
	case s.launched.NoDebug:
		s.debugger.StopAt(debugger.NoErrors)
		s.begin(debugger.Continue)
	case s.launched.StopOnEntry:
		s.begin(debugger.StepIn)
	default:
		s.begin(debugger.Continue)
	}
}

func (s *server) play(ctx context.Context, attach engine.Attach, sink event.Sink) error {
	return s.launched.replay(ctx, attach, sink)
}

func (s *server) disconnect(struct{}) (any, error) {
	s.hasEnded = true
	return nil, nil
}
