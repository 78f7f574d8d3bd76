package run

// This file chooses the side on which tests run, and suggests another when they need it.

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

var allSides = []event.Side{event.Server, event.Client, event.Edit}

func (p *plan) sideOf(script found) event.Side { return cmp.Or(p.options.Context, script.side()) }

// isHiddenFromContext reports whether a script cannot run, since the chosen side does not have it.
func (p *plan) isHiddenFromContext(script found) bool {
	return p.options.Context == event.Client && slices.Contains(serverServices, script[0].Name)
}

// checkContext refuses a runner script that the chosen side cannot start.
func (p *plan) checkContext() error {
	for _, runner := range p.runners {
		if p.isHiddenFromContext(runner) {
			return &diag.Diagnostic{
				File:    runner.file(),
				Message: "this runner script cannot run on a client, which does not see " + runner[0].Name,
				Fix:     "Move it to StarterPlayerScripts, or choose another --context.",
			}
		}
	}
	return nil
}

// sideHints are Roblox's errors for code that may be on the wrong side.
var sideHints = regexp.MustCompile(`lacking capability|(?i:(from|on|by) (the |a )?(client|server|local ?script))|attempt to index nil|Server(Storage|ScriptService)`)

// sideWords are in the source of code that works on one side only.
var sideWords = []string{"LocalPlayer", "plugin"}

// mayNeedAnotherSide keeps most failures from being run again.
func (t *testRun) mayNeedAnotherSide(err *event.Error) bool {
	hint := sideHints.FindString(err.Message)
	if !strings.HasSuffix(hint, "nil") {
		return hint != ""
	}
	script := findFile(t.surveyed, err.File)
	return script != nil && containsAny(script.instance().Source(), sideWords)
}

// suggestContext says so when the first test that may need another side passes there.
func (t *testRun) suggestContext(ctx context.Context) {
	test := t.onWrongSide
	if test == nil || t.options.Context != "" || t.options.List || !t.options.Target.Capabilities().Parallel {
		return
	}
	options := t.options.forRetry()
	options.Selection = Selection{IDs: []string{test.id()}}
	passesOn := func(side event.Side) bool {
		options.Context = side
		// A file or a script that failed as a whole has other cases once it loads.
		passed, failsStill := false, false
		_, err := Report(ctx, func(e event.Event) {
			if result, isCase := e.(event.Case); isCase {
				passed = passed || result.Status == event.Pass
				failsStill = failsStill || result.ID == test.id() && result.Status != event.Pass
			}
		}, func(quiet *Stream) error {
			_, err := runAndCheck(ctx, options, quiet)
			return err
		})
		return err == nil && passed && !failsStill
	}
	var sides, flags []string
	for _, side := range allSides {
		if passesOn(side) {
			sides = append(sides, string(side))
			flags = append(flags, "`--context "+string(side)+"`")
		}
	}
	// It may also pass only because the other tests are left out.
	if len(sides) == 0 || passesOn("") {
		return
	}
	t.stream.log(warningLog(&diag.Diagnostic{
		File: test.File, Line: test.line(),
		Message: fmt.Sprintf("%q failed here, but works on the %s side.", test.name(), strings.Join(sides, " or ")),
		Fix:     fmt.Sprintf("To run the specs there, put context = %q in rbxls.toml, or add %s.", sides[0], strings.Join(flags, " or ")),
	}))
}

// forRetry returns the options for a run that nobody is shown, and that leaves nothing behind.
func (o TestOptions) forRetry() TestOptions {
	o.Shard = Shard{}
	o.Rerun = nil
	o.Jobs = 0
	o.FilesOnDisk = nil
	o.Engine.Probe = nil
	o.Engine.Attach = nil
	o.Timelines = Timelines{}
	o.Baselines.Update = false
	return o
}
