package workspace

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/robloxts"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// report runs body on a new snapshot, and ends the stream however that goes.
// command is the words after `rbxls` that ask for this run, less the flags of Settings.
func (w *Workspace) report(ctx context.Context, command []string, settings Settings, sink event.Sink, body func(*snapshot, *run.Stream) error) (event.SuiteEnd, error) {
	k := &keeper{w: w, began: time.Now(), command: command, settings: settings}
	var missing run.Missing
	_, err := run.Report(ctx, missing.Watch(k.before(ctx, sink)), func(stream *run.Stream) error {
		settings.Describe(stream)
		if err := k.checkFolder(); err != nil {
			return err
		}
		settings.OnPlace = stream.NamePlace
		s, err := w.snapshot(settings)
		if found, is := errors.AsType[robloxts.Errors](err); is {
			stream.LogErrors(found[1:])
		}
		if err != nil {
			return err
		}
		k.snapshot.Store(s)
		stream.MapToSource(s.options.Compiled)
		s.options.Timelines = run.Timelines{OfFailures: true, OfAll: settings.Trace, Source: w.Files().Source}
		if settings.Trace && !s.options.Target.Capabilities().Scenarios {
			return &diag.Diagnostic{Message: "only the simulator can record a timeline", Fix: "Use --on sim, or leave out --trace."}
		}
		stream.Describe(s.options.Target.Name(), s.options.Engine.Seed)
		stream.DescribeSignals(s.options.Signals())
		err = missing.Explain(stream, s.options, w.nearby(s), body(s, stream))
		stream.WarnOfPlaces(s.options)
		if err != nil || s.conclude == nil {
			return errorInSource(s.options.Compiled, err)
		}
		return s.conclude()
	})
	return k.record.End, err
}

// Describe gives a stream what is known of its run before any file is read.
func (s Settings) Describe(stream *run.Stream) {
	stream.Describe(cmp.Or(s.On, defaultTarget), *cmp.Or(s.Seed, new(int64)))
}

// Target returns the name of the one that a run with this value of --on would use.
func (w *Workspace) Target(on string) string {
	defaults, _ := config.Load(w.dir) // the run will say what is wrong with it
	return cmp.Or(on, defaults.On, defaultTarget)
}
