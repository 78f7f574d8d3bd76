package playtest

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// DefaultDuration is how many seconds of game time a playtest lasts.
const DefaultDuration = 5

const (
	// exitTimeout is how long a game gets to stop after Play was cancelled, since the process may be exiting.
	exitTimeout = 1500 * time.Millisecond
	// stopTimeout is the same for a Manager, which lives on.
	stopTimeout = 30 * time.Second
)

// PlayOptions say how to play a game from its start to its end.
type PlayOptions struct {
	Start
	// Duration is in seconds of game time. Zero is DefaultDuration.
	Duration float64
	// Collect takes the run's results from the TEST lines that the game prints.
	Collect bool
}

// Play plays a game into the stream. Errors in the game fail the run, and are not returned.
func Play(ctx context.Context, project run.Options, options PlayOptions, stream *run.Stream) error {
	report := run.NewPlayReport(project, options.Collect, stream)
	options.requireSync = true
	options.Duration = cmp.Or(options.Duration, DefaultDuration)
	stopped, err := playOnce(ctx, project.Target, options, report)
	err = report.Finish(stopped, options.Duration, err)
	attachTimeline(ctx, project, options, stream, err)
	return err
}

func playOnce(ctx context.Context, on target.Target, options PlayOptions, report *run.PlayReport) (stopped target.SessionState, err error) {
	can := on.Capabilities()
	if can.MaxPlayers == 0 {
		return stopped, &diag.Diagnostic{Message: "a playtest cannot run on " + on.Name(), Fix: "Use --on sim."}
	}
	if options.Collect {
		options.Args, _ = json.Marshal(map[string]string{"run": report.RunID()}) // strings cannot fail
	}
	start, err := options.resolve(can)
	if err != nil {
		return stopped, err
	}
	session, err := on.Open(ctx, target.SessionOptions{Observer: target.Observer{
		Began: func(target.Source, string) {},
		Line: func(line target.Line) {
			if line.Playtest != "" {
				report.Add(line.Log)
			}
		},
		Ended: func(_ string, summary target.Summary) { report.End(summary) },
	}})
	if err != nil {
		return stopped, err
	}
	defer session.Close()
	if _, err := start.on(ctx, session, report.GameLog); err != nil {
		return stopped, err
	}

	began := time.Now()
	err = advanceWithPauses(ctx, session, options.Duration, report)
	played := time.Since(began)
	stopped, _, err = finish(ctx, session, report.GameLog, err, exitTimeout)
	if can.RealTime {
		stopped.Seconds = played.Seconds()
	}
	return stopped, err
}

// advanceWithPauses lets time pass until the report is complete. On a real-time
// target it pauses whenever the report needs to ask for the game's state.
func advanceWithPauses(ctx context.Context, session target.Session, seconds float64, report *run.PlayReport) error {
	began := time.Now()
	for remaining := seconds; ; remaining = max(0, seconds-time.Since(began).Seconds()) {
		waiting, cancel := report.UntilPause(ctx)
		err := session.Advance(waiting, remaining)
		paused := waiting.Err() != nil
		cancel()
		report.AttachStates(moduleCaller(ctx, session))
		if !paused {
			return err
		}
		if ctx.Err() != nil || report.Complete() {
			return ctx.Err()
		}
	}
}

// finish stops a playtest. Unless it has failed with err, the game is first asked what its console cannot
// show, and found has the errors from that. Once ctx is done, the game gets grace to stop.
func finish(ctx context.Context, session target.Session, log *run.GameLog, err error, grace time.Duration) (stopped target.SessionState, found []event.Log, _ error) {
	if err == nil && !session.Source().Capabilities.Introspection {
		found = log.Inspect(moduleCaller(ctx, session))
	}
	stopping, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	stopped, stopErr := session.Stop(stopping)
	return stopped, found, cmp.Or(err, ctx.Err(), stopErr)
}

// Outcome is how a playtest stands after Play or Finish.
type Outcome struct {
	State
	// Verdict follows the rule of `rbxls play`. It is empty while the playtest is running.
	Verdict event.SuiteEnd
}

// PlayRequest is a playtest for a Manager to play.
type PlayRequest struct {
	Start
	Seconds float64
	// Background leaves the playtest running, and returns as soon as it has started.
	Background bool
	// Log gets the game's lines: each error and warning once, with its count.
	Log func(event.Log)
	// Progress gets the seconds played so far.
	Progress func(seconds float64)
}

// Play is the function Play in one of the manager's sessions, so the console can be read later.
// The Cursor that it returns is where the console stands at the end.
func (m *Manager) Play(ctx context.Context, id string, request PlayRequest) (outcome Outcome, err error) {
	session, log, err := m.prepare(ctx, id)
	if err != nil {
		return outcome, err
	}
	defer log.Count(func(line event.Log) {
		if test := m.console.latest(session.Source().ID); test != nil {
			line.Run = test.ID
		}
		request.Log(line)
	})()
	request.requireSync = true
	state, err := m.start(ctx, session, log, request.Start)
	if err != nil {
		return outcome, err
	}
	if !request.Background {
		note := state.Note
		for played := 0.0; played < request.Seconds && state.Mode != target.ModeEdit && err == nil; played++ {
			request.Progress(played)
			state, err = advance(ctx, session, min(1, request.Seconds-played))
		}
		state, _, err = finish(ctx, session, log, err, stopTimeout)
		state.Note = cmp.Or(state.Note, note)
		outcome.Verdict = m.verdict(session, log)
	}
	outcome.State = m.reply(session, state)
	outcome.Cursor = m.console.position()
	return outcome, err
}

// Finish is Stop with a verdict. There is none unless the playtest was seen to end.
func (m *Manager) Finish(ctx context.Context, id string) (outcome Outcome, err error) {
	session, err := m.session(ctx, id)
	if err != nil {
		return outcome, err
	}
	if _, err := advance(ctx, session, 0); err != nil { // a playtest that the user started may not be known yet
		return outcome, err
	}
	log := m.logOf(m.console.latest(session.Source().ID))
	state, found, err := finish(ctx, session, log, nil, stopTimeout)
	outcome.State = m.reply(session, state)
	if err != nil || !state.Changed {
		return outcome, err
	}
	outcome.Verdict = m.verdict(session, log)
	if outcome.Verdict.Status != event.Pass && outcome.Verdict.Reason == "" {
		outcome.Verdict.Reason = "The game raised an error: read the console."
		if len(found) > 0 { // the console does not have these
			outcome.Verdict.Reason = run.WithLocation(found[0])
		}
	}
	return outcome, nil
}

// verdict does not pass a playtest whose lines never reached the log.
func (m *Manager) verdict(session target.Session, log *run.GameLog) event.SuiteEnd {
	if test := m.console.latest(session.Source().ID); test == nil || test.log.Load() != log {
		return event.SuiteEnd{Status: event.Crash, Reason: "the playtest's console never arrived"}
	}
	return log.Verdict()
}
