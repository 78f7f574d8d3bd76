package run

import (
	"cmp"
	"context"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// PlayReport turns the console of a playtest into the events of a run.
// The GameLog's lock guards all of it.
type PlayReport struct {
	*GameLog
	stream    *Stream
	console   *tally
	collector *collector // nil unless the game's own runner gives the results
	hadError  bool
	// wanted has the states that must be asked for, and pause ends the wait that holds them up.
	wanted []wantedState
	pause  func()
}

// NewPlayReport starts a report. With collect, its results are the TEST lines that the game prints.
func NewPlayReport(options Options, collect bool, stream *Stream) *PlayReport {
	r := &PlayReport{GameLog: NewGameLog(options), stream: stream, pause: func() {}}
	for _, warning := range r.Warnings() {
		stream.log(warning)
	}
	r.console = newTally(r.relay.locatedInGame, stream.log)
	r.handle = r.addToConsole
	if collect {
		r.collector = &collector{PlayReport: r}
		r.handle = r.collector.add
	}
	// Lines cannot wait for their counts if someone is watching, or if they must stay in order with cases.
	if collect || options.Target.Capabilities().RealTime {
		r.console.stream()
	}
	return r
}

// RunID returns the id that the game's own runner must print.
func (r *PlayReport) RunID() string { return r.stream.start.Run }

func (r *PlayReport) addToConsole(line target.Log) event.Log {
	r.stream.open(0)
	if line.Level == event.LevelError && !r.hadError {
		r.hadError = true
		r.keepState("", line)
	}
	return r.console.add(line)
}

// UntilPause returns a context that ends when AttachStates has work to do, or the report is Complete.
func (r *PlayReport) UntilPause(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pause = cancel
	if r.collector == nil {
		r.stream.open(0) // not sooner, since only now is the place known
	}
	if len(r.wanted) > 0 || r.collector.isComplete() {
		cancel()
	}
	return ctx, cancel
}

// Complete reports whether the game's own runner has finished, so that no more time need pass.
func (r *PlayReport) Complete() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.collector.isComplete()
}

// Finish takes the result of stopping a playtest that was meant to last for duration seconds.
// It returns the run's error. Errors in the game fail the run, and are not returned.
func (r *PlayReport) Finish(stopped target.SessionState, duration float64, err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.console.flush()
	r.stream.update(func() { r.stream.end.GameSeconds = stopped.Seconds })
	r.stream.notSimulated(stopped.NotSimulated)
	noGame := r.judge.report(r.stream, &r.relay)
	if r.collector == nil || err == nil && noGame != nil {
		return cmp.Or(err, noGame)
	}
	return r.collector.finish(!stopped.Changed, duration, err)
}
