package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// maxRetriedFailures is how many failed tests are tried with deferred signals.
const maxRetriedFailures = 3

// Signals returns when event handlers will run, or nothing on a target that decides for itself.
func (o Options) Signals() string {
	if !o.Target.Capabilities().SignalModes {
		return ""
	}
	return string(cmp.Or(o.chosenSignals(), engine.Immediate))
}

func (o Options) chosenSignals() engine.SignalBehavior {
	return cmp.Or(engine.SignalBehavior(o.Engine.Signals), engine.SignalBehaviorOf(o.Place))
}

// SuggestSignals says so when nothing sets the signal mode, and a test that failed passes under
// the other. New places are deferred, so a project that sets none may well be written for that.
func SuggestSignals(ctx context.Context, options TestOptions, stream *Stream) error {
	failed := stream.firstFailures()
	if len(failed) == 0 || options.Signals() == "" || options.chosenSignals() != engine.AsInPlace {
		return nil
	}
	options = options.forRetry()
	passing := func(mode engine.SignalBehavior, tests []event.Case) (passed []event.Case) {
		options.Engine.Signals = string(mode)
		options.Selection = Selection{}
		for _, test := range tests {
			options.Selection.IDs = append(options.Selection.IDs, test.ID)
		}
		// A run that is refused or cut short suggests nothing.
		_, _ = Report(ctx, func(e event.Event) {
			if result, isCase := e.(event.Case); isCase && result.Status == event.Pass && slices.Contains(options.Selection.IDs, result.ID) {
				passed = append(passed, result)
			}
		}, func(quiet *Stream) error { return Tests(ctx, options, quiet) })
		return passed
	}
	fixed := passing(engine.Deferred, failed)
	if len(fixed) == 0 {
		return ctx.Err()
	}
	// A test may also pass only because the others are left out.
	anyway := passing(engine.Immediate, fixed)
	for _, test := range fixed {
		if !slices.ContainsFunc(anyway, func(other event.Case) bool { return other.ID == test.ID }) {
			stream.log(warningLog(&diag.Diagnostic{
				File: test.File, Line: test.Line,
				Message: fmt.Sprintf("%q passes with deferred signals, which new places have. This project sets no mode, so they were immediate.", test.Name),
				Fix:     `If your place is deferred, put "SignalBehavior": "Deferred" in the $properties of Workspace, or signals = "deferred" in rbxls.toml.`,
			}))
			break
		}
	}
	return ctx.Err()
}
