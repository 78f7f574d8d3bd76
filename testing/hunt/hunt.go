// Package hunt looks for bugs in a game by playing it many times in the simulator.
//
// Package explore chooses each run's steps, and package checks says what is a bug. This
// package keeps the runs that reach new code and varies them, shrinks the steps of each
// bug to the fewest, and writes them as a scenario, which it plays before it reports it.
//
// Runs are planned and merged in their order, and each plan depends only on the runs
// that come a fixed distance before it. So the number of cores changes no result.
package hunt

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// DefaultDuration is how long a hunt lasts that is given no limit.
const DefaultDuration = 30 * time.Second

const (
	// Once the search is over, shrinking may go on for a share of its duration, and for minOvertime at least.
	overtimeShare = 6
	minOvertime   = 3 * time.Second
	// confirmTime is how long the findings that are left get to be played once, after that or after a stop.
	confirmTime = 5 * time.Second
)

// Limits say how much to search. With both Runs and For, the first to be used up ends the hunt.
type Limits struct {
	Runs    int
	For     time.Duration // of real time
	Players int           // 0 for the default
	Shard   run.Shard
}

// Options are those of one hunt.
type Options struct {
	run.Options
	Limits
	// Stage sets the stage and the rules, and calls world:Explore. It may be nil.
	Stage *scenario.Scenario
	// Save writes a finding's scenario under a file name, and returns its path from the project's folder.
	Save func(name, source string) (string, error)
	// OnProgress and OnCoverage may be nil. OnCoverage is called once, at the end.
	OnProgress func(Progress)
	OnCoverage func(coverage.Report) error
}

// Progress is how far a hunt has come.
type Progress struct {
	Runs, LinesRun int
	// Findings counts those that have been confirmed, and Shrinking those that have not yet.
	Findings, Shrinking int
}

// Run hunts until its limits are used up or ctx is done, and then reports what it has found. A stop is no error.
func Run(ctx context.Context, options Options, stream *run.Stream) error {
	if options.Runs == 0 {
		options.For = cmp.Or(options.For, DefaultDuration)
	}
	g, err := newGame(ctx, options)
	if err != nil {
		return err
	}
	if g.guessesSignals {
		stream.DescribeSignals("")
	}
	stream.BeginHunt(options.Options)
	h := &hunt{game: g, search: newSearch(g), causes: map[string]*cause{}}
	if err := h.work(ctx); err != nil {
		return err
	}
	if !h.scriptRan && len(h.order) == 0 && ctx.Err() == nil {
		return &diag.Diagnostic{Message: "none of the game's scripts ran before the time was up", Fix: "Give --for more time."}
	}
	return h.report(ctx, stream, ctx.Err() != nil)
}

// hunt belongs to one goroutine. Its jobs get only the game, which is safe to share.
type hunt struct {
	*game
	*search
	causes map[string]*cause
	// order has the causes in the order in which they were first seen.
	order []*cause
}

// runsHere returns this shard's share of the runs.
func (l Limits) runsHere() int {
	if l.Runs == 0 {
		return math.MaxInt
	}
	count := max(l.Shard.Count, 1)
	return (l.Runs + count - max(l.Shard.Index, 1)) / count
}

// phases has a context for each kind of job. They end in this order.
type phases struct{ searching, shrinking, confirmingWarnings, confirmingErrors context.Context }

// newPhases gives errors all the time that they need, unless ctx is done. A slow game must not pass because it is slow.
func newPhases(ctx context.Context, duration time.Duration) (p phases, release func()) {
	p = phases{searching: ctx, shrinking: ctx}
	endSearch, endShrinking := func() {}, func() {}
	if duration > 0 {
		p.searching, endSearch = context.WithTimeout(ctx, duration)
		p.shrinking, endShrinking = context.WithTimeout(ctx, duration+max(duration/overtimeShare, minOvertime))
	}
	p.confirmingWarnings = outlast(p.shrinking, confirmTime)
	p.confirmingErrors = outlast(ctx, confirmTime)
	return p, func() {
		endSearch()
		endShrinking()
	}
}

// outlast returns a context that ends some time after another.
func outlast(other context.Context, by time.Duration) context.Context {
	ctx, end := context.WithCancel(context.WithoutCancel(other))
	context.AfterFunc(other, func() { time.AfterFunc(by, end) })
	return ctx
}

// work keeps every core busy until nothing is left to do. A job ends by sending what this goroutine must do with its result.
func (h *hunt) work(ctx context.Context) (err error) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	phases, release := newPhases(ctx, h.For)
	defer release()

	cores := runtime.GOMAXPROCS(0)
	jobs := min(cmp.Or(h.Jobs, cores), cores)
	ended := make(chan func())
	running, shrinking := 0, 0
	h.planAhead()
	for {
		for ; running < jobs && err == nil; running++ {
			canSearch := len(h.planned) > 0 && phases.searching.Err() == nil
			// Half of the cores go on searching, however many findings wait.
			if c := h.nextCause(); c != nil && (!canSearch || shrinking < max(jobs/2, 1)) {
				shrinking++
				seen := c.begin()
				go func() {
					found := h.explain(phases, seen)
					ended <- func() {
						shrinking--
						c.end(found)
					}
				}()
			} else if canSearch {
				next := h.planned[0]
				h.planned = h.planned[1:]
				go func() {
					result := h.explore(phases.searching, next)
					ended <- func() { err = cmp.Or(err, h.take(next, result)) }
				}()
			} else {
				break
			}
		}
		if running == 0 {
			return err
		}
		(<-ended)()
		running--
		if err != nil {
			giveUp()
		} else if h.OnProgress != nil {
			h.OnProgress(h.progress())
		}
	}
}

// take merges a run once all before it have been merged.
func (h *hunt) take(of plan, ended *result) error {
	h.waiting[of.number] = finished{of, ended}
	for {
		next, isThere := h.waiting[h.merged]
		if !isThere {
			return nil
		}
		delete(h.waiting, h.merged)
		if h.merged == 0 {
			if err := h.checkFirstRun(next.result); err != nil {
				return err
			}
		}
		h.merge(next.plan, next.result)
		for _, seen := range next.sightings {
			h.note(seen)
		}
		h.planAhead()
	}
}

// checkFirstRun refuses a game in which there is nothing to hunt.
func (h *hunt) checkFirstRun(first *result) error {
	switch {
	case first.crash != nil:
		return first.crash
	case first.isCutShort:
		return nil
	case h.Stage != nil && !first.explored && first.Failure != nil:
		failure := h.locate(*first.Failure)
		return &diag.Diagnostic{
			File: failure.File, Line: failure.Line,
			Message: "the scenario failed before it reached world:Explore: " + failure.Message, Fix: "Make it pass under `rbxls run` first.",
		}
	case h.Stage != nil && !first.explored:
		return &diag.Diagnostic{File: h.Stage.File, Message: "this scenario never calls world:Explore, so a hunt has nothing to vary", Fix: "Call world:Explore() where the hunt's players should take over."}
	}
	if fault := run.WhyNoGame(h.Options.Options, first.ScriptRan); fault != nil {
		if h.Stage != nil && !first.Booted {
			return &diag.Diagnostic{File: h.Stage.File, Message: "none of the game's scripts ran", Fix: "Call world:Boot() before world:Explore()."}
		}
		return fault
	}
	return nil
}

func (h *hunt) progress() Progress {
	progress := Progress{Runs: h.merged, LinesRun: len(h.linesRun)}
	for _, c := range h.order {
		if c.found != nil {
			progress.Findings++
		} else if c.isBusy || len(c.queue) > 0 {
			progress.Shrinking++
		}
	}
	return progress
}
