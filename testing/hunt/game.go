package hunt

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/explore"
	"github.com/rbxls/rbxls/internal/sim/hints"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// scenarioFailed is the kind of an error that the user's own scenario raises.
const scenarioFailed checks.Kind = "scenario"

// playedAs is the file name under which the hunt plays its scenarios.
const playedAs = project.ScenarioFolder + "/(hunt).luau"

// firstStallLimit is how long a frame may take, once a script is known to spin, before the hunt looks whether it is that one.
const firstStallLimit = 25 * time.Millisecond

// game plays scenarios, and is safe for concurrent use.
type game struct {
	Options
	runner *run.ScenarioRunner
	hints  *hints.Game
	code   *code
	// guessesSignals is set when neither the place nor the settings choose a signal mode.
	guessesSignals bool

	mutex sync.Mutex
	// spins has the keys of the scripts that have held up a frame for the whole of Options.Timeout.
	spins      map[string]bool
	stallLimit time.Duration
}

func newGame(ctx context.Context, options Options) (*game, error) {
	runner, err := run.NewScenarioRunner(options.Options, nil)
	if err != nil {
		return nil, err
	}
	if options.Stage != nil {
		tests, err := runner.Select(ctx, []scenario.Scenario{*options.Stage})
		if err != nil {
			return nil, err
		} else if len(tests) > 1 {
			return nil, &diag.Diagnostic{File: options.Stage.File, Message: "a hunt takes one test, and this file has several", Fix: fmt.Sprintf("Name one, such as %q.", tests[0].Name+"::"+tests[0].Test)}
		} else if len(tests) == 1 {
			options.Stage = &tests[0]
		}
	}
	places := []*tree.Instance{options.Place}
	for _, place := range options.Engine.Places {
		root, err := place.Load()
		if err != nil {
			return nil, err
		}
		places = append(places, root)
	}
	return &game{
		Options: options, runner: runner, hints: hints.Read(places...), code: newCode(places, options.Dependencies),
		guessesSignals: options.Engine.Signals == "" && engine.SignalBehaviorOf(options.Place) == engine.AsInPlace,
		spins:          map[string]bool{}, stallLimit: min(firstStallLimit, options.Timeout),
	}, nil
}

func (g *game) locate(line engine.Log) event.Log { return g.runner.Locate(simtarget.LogOf(line)) }

// sighting is a problem, and a way to bring it about.
type sighting struct {
	checks.Problem
	recipe
	// isLate is set for a problem that only the checks at the end of a run see.
	isLate bool
	// wasReplayed is set once the recipe has shown the problem as a scenario.
	wasReplayed bool
}

// result is how one run went. It holds nothing of the run's world.
type result struct {
	worldapi.Outcome
	explore.Lesson
	sightings   []sighting
	usage       engine.Usage
	unsupported []string
	explored    bool
	// isCutShort is set if a clock stopped the run, so that another machine may have played more or less of it.
	isCutShort bool
	// crash is a fault in rbxls itself.
	crash error
	// spin is the key of a script that was stopped for holding up a frame.
	spin string
}

// trial is one run to play.
type trial struct {
	recipe
	// plan, unless nil, lets an explorer choose the steps.
	plan *plan
	// until, unless nil, ends the run once that problem has been seen.
	until *sighting
}

// explore plays one run of the search.
func (g *game) explore(ctx context.Context, p plan) *result {
	return g.play(ctx, trial{recipe: recipe{setting: p.setting}, plan: &p})
}

// replay returns the problem with a sighting's key, if a recipe brings it about.
func (g *game) replay(ctx context.Context, r recipe, of sighting) (checks.Problem, bool) {
	for _, seen := range g.play(ctx, trial{recipe: r, until: &of}).sightings {
		if seen.Key == of.Key {
			return seen.Problem, true
		}
	}
	return checks.Problem{}, false
}

// play waits out the whole timeout only the first time that a script spins. The result is the same either way.
func (g *game) play(ctx context.Context, t trial) *result {
	g.mutex.Lock()
	limit := g.stallLimit
	if len(g.spins) == 0 {
		limit = g.Timeout
	}
	g.mutex.Unlock()
	played := g.playWithin(ctx, t, limit)

	g.mutex.Lock()
	if played.spin != "" && limit == g.Timeout {
		g.spins[played.spin] = true
	}
	isSettled := played.spin == "" || g.spins[played.spin]
	g.mutex.Unlock()
	if isSettled {
		return played
	}
	suspect := played.spin
	played = g.playWithin(ctx, t, g.Timeout)

	g.mutex.Lock()
	defer g.mutex.Unlock()
	if played.spin != "" {
		g.spins[played.spin] = true
	}
	if played.spin != suspect {
		g.stallLimit = min(2*limit, g.Timeout)
	}
	return played
}

func (g *game) playWithin(parent context.Context, t trial, stallLimit time.Duration) *result {
	ctx, end := context.WithCancel(parent)
	defer end()
	request := g.runner.Request(scenario.Scenario{File: playedAs, Source: g.source(t.recipe, t.plan != nil, "")})
	request.Timeout = max(g.ScenarioTimeout, run.DefaultScenarioTimeout)
	ignore := func(target.Log) {}
	script := simtarget.ScriptOf(request, target.ScenarioCallbacks{Console: ignore, Say: ignore, Note: ignore, Match: func(target.Comparison) error { return nil }})
	script.Log = func(engine.Log) {}
	if t.plan != nil {
		script.Probe = g.code.newProbe()
	}

	w := &watcher{game: g, trial: t, result: &result{}, end: end, probe: script.Probe}
	stopStalls := func() bool { return false }
	script.Opened = func(world *engine.World) {
		w.attach(world)
		stopStalls = sim.StopStalls(ctx, world, stallLimit)
	}
	w.crash = contain.Panic(func() error {
		outcome, err := worldapi.Play(ctx, script)
		w.Outcome = outcome
		w.Seconds = (engine.Ticks(w.world.Frames()) * engine.Frame).Seconds() // without the time that was skipped
		if err == nil && outcome.Failure == nil && (t.until == nil || t.until.isLate) {
			defer context.AfterFunc(ctx, w.interrupt)()
			w.isLate = true
			w.checker.Finish()
		}
		return nil
	})
	stalled := stopStalls() && parent.Err() == nil
	w.isCutShort = w.TimedOut || parent.Err() != nil
	return w.conclude(stalled)
}

func isRaised(kind checks.Kind) bool {
	return kind == checks.ScriptError || kind == checks.HandlerCrash
}
