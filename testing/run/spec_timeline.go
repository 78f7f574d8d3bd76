package run

import (
	"context"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/timeline"
)

// traceSpecs runs a world of specs again for its timeline, which specs get only when it is asked for.
func (t *testRun) traceSpecs(ctx context.Context, l launch, failed bool) {
	options := t.options.Options
	if !options.Timelines.OfAll || t.options.List {
		return
	}
	recorder := timeline.NewRecorder()
	options.Engine = WithRecorder(options.Engine, recorder)
	again := &relay{onLog: func(event.Log) {}}
	again.onMessage = func(m message) {
		switch m.Kind {
		case "begin":
			file, line := options.Compiled.Source(m.Site.File, m.Site.line())
			recorder.BeginTest(m.Site.name(), file, line)
		case "case", "skip", "retry":
			_, failure := again.verdict(m.Failures, m.Site)
			if failure != nil {
				failure = new(options.Compiled.Error(*failure))
			}
			recorder.EndTest(failure)
		}
	}
	l.buffer = nil
	if _, err := again.run(ctx, l, options); err != nil {
		return // the run has been stopped
	}
	recorder.End()
	about := timeline.Options{Title: "Specs", Status: event.Pass, Locate: again.places.locateWithStack(options.Compiled), Source: options.Timelines.Source}
	if failed {
		about.Status = event.Fail
	}
	t.stream.AttachTimeline("", recorder.Timeline(about))
}
