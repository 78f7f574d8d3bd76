package run

import (
	"cmp"
	"context"
	"time"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// DefaultDuration is how many seconds of the game's time a playtest lasts.
const DefaultDuration = 5

// stopPatience is how long a game gets to close once its run was interrupted.
const stopPatience = 1500 * time.Millisecond

// PlayOptions says how to play a game from its start to its end.
type PlayOptions struct {
	Options
	Session
	// Duration is in seconds of the game's time. Zero is DefaultDuration.
	Duration float64
	// Collect takes the run's results from the TEST lines that the game prints.
	Collect bool
}

// Play plays a game into the stream. Errors in the game fail the run, and are no error here.
func Play(ctx context.Context, options PlayOptions, stream *Stream) error {
	for _, warning := range options.Warnings {
		stream.log(warningLog(warning))
	}
	options.Duration = cmp.Or(options.Duration, DefaultDuration)
	p := newPlaytest(options.Options)
	console := newTally(p.relay.locatedInGame, stream.log)
	defer console.flush()
	if options.Collect {
		return collect(ctx, p, options, console, stream)
	}

	stream.open(0)
	hadError := false
	err := p.playThrough(ctx, nil, options, console, func(line target.Log) {
		if line.Level == event.LevelError && !hadError {
			hadError = true
			p.keepState("", line, stream)
		}
		console.add(line)
	}, stream)
	noGame := p.judge.report(stream, &p.relay)
	return cmp.Or(err, noGame)
}

// playThrough starts the game, lets its time pass, and stops it. The playtest's judge hears each line first.
// Unless it is nil, enough is a child of ctx whose end cuts the time short, with no error.
func (p *Playtest) playThrough(ctx, enough context.Context, options PlayOptions, console *tally, next func(target.Log), stream *Stream) error {
	hear := func(line target.Log) {
		line = asGameLine(line)
		p.judge.hear(line)
		next(line)
	}
	if err := p.start(ctx, options.Session, hear); err != nil {
		return err
	}
	var err error
	if p.State().RealTime {
		console.stream()
		err = p.passRealTime(ctx, cmp.Or(enough, ctx), options.Duration, stream)
	} else {
		err = p.Advance(cmp.Or(enough, ctx), options.Duration)
	}
	if enough != nil && enough.Err() != nil {
		err = ctx.Err()
	}
	stream.update(func() { stream.end.GameSeconds = p.State().Seconds })
	if game, takesJobs := p.game.(target.Host); takesJobs && err == nil && !p.State().Ended {
		asking, cancel := context.WithTimeout(ctx, statePatience)
		defer cancel()
		for _, line := range p.judge.inspect(p.evaluator(asking, game)) {
			hear(line)
		}
	}

	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
		defer cancel()
	}
	notSimulated, stopErr := p.Stop(ctx)
	stream.notSimulated(notSimulated)
	return cmp.Or(err, stopErr)
}

// passRealTime is Advance until waiting ends, with a pause to ask for each state that is wanted.
func (p *Playtest) passRealTime(ctx, waiting context.Context, seconds float64, stream *Stream) error {
	for {
		p.askForStates(ctx, stream)
		stretch, pause := context.WithCancel(waiting)
		p.pause = pause
		err := p.Advance(stretch, max(seconds-p.State().Seconds, 0))
		wasPaused := stretch.Err() != nil && waiting.Err() == nil
		pause()
		if !wasPaused {
			p.askForStates(ctx, stream)
			return err
		}
	}
}
