package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/locate"
)

// relay listens to one job, and finds the file and line of what the target reports.
type relay struct {
	locator *locate.Locator
	causes  *locate.Causes
	places  *placeLocators
	// servers has a relay for each server but the first.
	servers map[int]*relay
	// onLog and onMessage receive the job's output.
	onLog     func(event.Log)
	onMessage func(message)
	// onLine, unless nil, gets each console line before it is located.
	onLine func(target.Log)
	// fault is why the job could not be run.
	fault error
	// failureNote is the target's hint for a job that fails.
	failureNote string
	// shown gives the attachments for the failure that is about to be reported, or is nil.
	shown func(id string) []event.Attachment
	// began and at are the first and the latest time that a late target has given.
	began, at time.Time
}

// lookIn sets the place whose scripts the target will name.
func (r *relay) lookIn(place *tree.Instance, options Options, scripts ...*tree.Instance) {
	r.places = newPlaceLocators(place, options.Engine.Places, scripts, locate.Options{Dependencies: options.Dependencies, Hidden: IsRuntimeScript})
	r.locator = r.places.main.Locator
	r.causes = r.locator.Causes()
}

// run runs the launch, and returns what the target did not simulate.
func (r *relay) run(ctx context.Context, l launch, options Options) ([]string, error) {
	r.lookIn(l.place, options)
	var summary target.Summary
	var err error
	if l.buffer != nil {
		summary, err = l.buffer.replay(r)
	} else {
		summary, err = options.Target.Run(ctx, l.targetJob(options), r)
	}
	if r.fault != nil {
		err = r.fault
	}
	r.failureNote = summary.FailureNote
	return summary.NotSimulated, err
}

// Saw implements target.Listener.
func (r *relay) Saw(state target.State) {
	r.shown = func(id string) []event.Attachment { return stateAttachments(id, r.places, state) }
}

// At implements target.Listener.
func (r *relay) At(at time.Time) {
	r.began = cmp.Or(r.began, at)
	r.at = at
}

// now is the time of the line or message that is being handled.
func (r *relay) now() time.Time { return cmp.Or(r.at, time.Now()) }

// Log implements target.Listener.
func (r *relay) Log(line target.Log) {
	if r.onLine != nil {
		r.onLine(line)
	}
	r.onLog(r.located(line))
}

func (r *relay) located(line target.Log) event.Log {
	r = r.onServer(line.OnServer)
	log := event.Log{Level: line.Level, Side: line.Side, Player: line.Player, OnServer: line.OnServer, Time: line.Time}
	raised := withoutRuntime(errorOf(line))
	var located event.Error
	if line.Level == event.LevelError {
		located = r.causes.Error(raised)
	} else {
		located = r.locator.Stack(raised.Stack)
		located.Message = r.locator.Rewrite(raised)
	}
	log.Message = located.Message
	log.File, log.Line = located.File, located.Line
	if line.Level == event.LevelError || line.Level == event.LevelWarn && len(located.Stack) > 1 {
		log.Stack = located.Stack
	}
	return log
}

// Emit implements target.Listener.
func (r *relay) Emit(text string) {
	var m message
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		r.fault = fmt.Errorf("the test runner sent a message that cannot be read: %w", err)
		return
	}
	switch m.Kind {
	case "crash":
		r.fault = fmt.Errorf("the test runner failed: %s", m.Text)
	case "noLoadModule":
		r.fault = &diag.Diagnostic{
			Message: "Jest cannot load modules here, since Roblox has debug.loadmodule switched off",
			Fix:     `Put {"FFlagEnableLoadModule": true} in Studio's ClientSettings/ClientAppSettings.json and restart it, or use --on sim.`,
		}
	case "state":
		r.shown = func(id string) []event.Attachment { return []event.Attachment{stateText(id, m.Text)} }
	case "badStubs":
		_, located := r.verdict(m.Failures, site{})
		r.fault = &diag.Diagnostic{
			File: located.File, Line: located.Line,
			Message: "the stubs could not be installed: " + located.Message,
			Fix:     "Fix the module that `stubs` in rbxls.toml names.",
		}
	default:
		r.onMessage(m)
	}
}

func warningLog(warning *diag.Diagnostic) event.Log {
	log := event.Log{Level: event.LevelWarn, Side: event.Edit, Message: warning.Message, File: warning.File, Line: warning.Line, From: event.FromRbxls}
	if warning.Fix != "" {
		log.Message += "\n" + warning.Fix
	}
	return log
}

func sortedUnion(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
