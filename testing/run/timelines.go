package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
	"github.com/rbxls/rbxls/testing/timeline"
)

const (
	// maxTimelines is how many of a run's failures get a timeline, and maxTraces how many scenarios with Timelines.OfAll.
	maxTimelines = 20
	maxTraces    = 200
	// No more failures are played again after timelinesTime.
	timelinesTime = 20 * time.Second
	// StuckTime is the timeout for playing again what has timed out, since it would only do so again.
	StuckTime = 2 * time.Second
)

// WantsTimeline reports whether something that ended with this status gets one.
func (o Options) WantsTimeline(status event.Status) bool {
	return o.Target.Capabilities().Scenarios && (o.Timelines.OfAll || o.Timelines.OfFailures && status != event.Pass)
}

// WithRecorder returns the engine of a run that is played again for its timeline, and so counts nothing twice.
func WithRecorder(first target.Engine, recorder *timeline.Recorder) target.Engine {
	first.Probe = nil
	first.Attach = recorder.Attach()
	return first
}

// Played is a scenario that has been played, and how it ended.
type Played struct {
	scenario.Scenario
	// Case and Title are those of its attachment.
	Case, Title string
	Status      event.Status
	Error       *event.Error
	// Seconds is the game time that it took, or 0 if that is not known.
	Seconds float64
}

// AttachTimelines plays scenarios again, those that failed first, and attaches a timeline of each.
func (r *ScenarioRunner) AttachTimelines(ctx context.Context, all []Played, stream *Stream) {
	var failed, passed []Played
	for _, played := range all {
		switch {
		case !r.options.WantsTimeline(played.Status):
		case played.Status == event.Pass:
			passed = append(passed, played)
		default:
			failed = append(failed, played)
		}
	}
	wanted, began := slices.Concat(failed, passed), time.Now()
	for n, played := range wanted {
		isSpent := !r.options.Timelines.OfAll && (n == maxTimelines || time.Since(began) > timelinesTime)
		if isSpent || n == maxTraces {
			stream.Warn(&diag.Diagnostic{Message: fmt.Sprintf("Only the first %d of %d have a timeline.", n, len(wanted)), Fix: "For another's, run it alone."})
			return
		}
		recorded, err := r.recordTimeline(ctx, played)
		if err != nil {
			return // the run has been stopped
		}
		stream.AttachTimeline(played.Case, recorded)
	}
}

func (r *ScenarioRunner) recordTimeline(ctx context.Context, played Played) (*timeline.Timeline, error) {
	request := r.Request(played.Scenario)
	recorder := timeline.NewRecorder(append(slices.Collect(maps.Keys(request.Helpers)), played.File)...)
	request.Engine = WithRecorder(request.Engine, recorder)
	request.Timeout *= 2 // recording takes time
	if played.Status == event.Timeout {
		request.Timeout = min(request.Timeout, StuckTime)
	}
	ignore := func(target.Log) {}
	compared := comparisons{set: r.baselinesOf(played.Scenario)}
	outcome, err := r.options.Target.RunScenario(ctx, request, target.ScenarioCallbacks{Console: ignore, Say: ignore, Note: ignore, Match: compared.match})
	if err != nil {
		return nil, err
	}
	recorder.End()

	options := timeline.Options{
		Title: played.Title, Status: played.Status, FailedAt: outcome.Seconds,
		Locate: r.locators.locateWithStack(r.options.Compiled), Source: r.options.Timelines.Source,
	}
	if outcome.Failure != nil {
		options.FailedAt = outcome.Failure.Time
	}
	if played.Error != nil {
		options.Failure = new(r.options.Compiled.Error(*played.Error))
	}
	if outcome.TimedOut && outcome.Seconds < played.Seconds {
		options.Notes = []string{fmt.Sprintf("The run went on until %.3f s. This shows only its start, to save time.", played.Seconds)}
	}
	return recorder.Timeline(options), nil
}

// locateWithStack returns a timeline.Options.Locate.
func (l *placeLocators) locateWithStack(sources *compiled.Map) func(target.Log) event.Log {
	relay := l.relay(target.MainPlace)
	return func(line target.Log) event.Log {
		log := relay.locatedInGame(asGameLine(line))
		if log.Stack == nil {
			log.Stack = relay.onServer(line.OnServer).locator.Stack(line.Stack).Stack
		}
		return sources.Log(log)
	}
}

// TimelineOptions returns those for a recorder of this playtest, with its verdict so far.
func (g *GameLog) TimelineOptions() timeline.Options {
	verdict := g.Verdict()
	options := timeline.Options{Title: "Playtest", Status: verdict.Status, Locate: g.relay.places.locateWithStack(g.options.Compiled), Source: g.options.Timelines.Source}
	if verdict.Reason != "" {
		options.Notes = []string{verdict.Reason}
	}
	return options
}

// AttachTimeline adds a timeline to the run's artifacts. id is that of its case, or empty.
func (s *Stream) AttachTimeline(id string, t *timeline.Timeline) {
	s.Attach(event.Attachment{Case: id, Title: t.Title, Name: event.TimelineFile, Data: t.Page()})
}

// VerdictWith returns how the run would end now, if its body returned this error.
func (s *Stream) VerdictWith(err error) (status event.Status, reason string) {
	s.update(func() { status, reason, _ = s.verdict(err) })
	return status, reason
}
