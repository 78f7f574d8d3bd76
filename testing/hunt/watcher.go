package hunt

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/explore"
)

// maxUnsupported is how many unsupported calls a hunt names.
const maxUnsupported = 50

// watcher collects the result of one run.
type watcher struct {
	*result
	game  *game
	trial trial
	probe *engine.Probe
	// end stops the run.
	end func()

	world    *engine.World
	checker  *checks.Checker
	explorer *explore.Explorer // nil in a replay
	isLate   bool
}

func (w *watcher) attach(world *engine.World) {
	w.world = world
	w.checker = checks.Attach(world, w.see)
	p := w.trial.plan
	if p == nil {
		return
	}
	w.usage = w.probe.Worlds()[0]
	world.AddRecorder(w.record)
	most := 0
	w.explorer = explore.Attach(world, explore.Plan{
		Seed: p.choices, Number: p.number + 1, Hints: w.game.hints, Memory: p.memory, Players: w.game.Players, Prefix: p.prefix,
		ReachedNewCode: func() bool {
			before := most
			most = p.covered.countNew(w.usage)
			return most > before
		},
	})
}

func (w *watcher) interrupt() { w.world.VM.Interrupt(vm.Cancelled, "cancelled") }

func (w *watcher) record(r engine.Record) {
	if used, isUnsupported := r.Event.(engine.UnsupportedUsed); isUnsupported {
		message, _, _ := strings.Cut(used.Message, "\n")
		w.unsupported = addName(w.unsupported, message, maxUnsupported)
	}
}

func addName(names []string, name string, most int) []string {
	if len(names) >= most || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (w *watcher) see(problem checks.Problem) {
	seen := sighting{Problem: problem, recipe: w.trial.recipe, isLate: w.isLate}
	if w.explorer != nil {
		seen.steps = w.explorer.Steps()
	}
	w.sightings = append(w.sightings, seen)
	if until := w.trial.until; until != nil && until.Key == problem.Key && problem.Kind != checks.Spin {
		w.end()
	}
}

// conclude takes whether a script was stopped for holding up a frame.
func (w *watcher) conclude(stalled bool) *result {
	if w.explorer != nil {
		w.Lesson = w.explorer.Lesson()
		w.explored = w.explorer.Parts > 0
	}
	hasAborted := slices.ContainsFunc(w.sightings, func(seen sighting) bool { return seen.Kind == checks.Spin })
	if failure := w.Failure; failure != nil && w.game.Stage != nil && !w.isCutShort && !hasAborted {
		w.see(checks.Problem{Kind: scenarioFailed, Severity: checks.Error, Key: string(scenarioFailed) + w.game.placeOf(*failure), Line: *failure})
	}
	w.sightings = slices.DeleteFunc(w.sightings, func(seen sighting) bool {
		if seen.Kind == checks.Spin && stalled {
			w.spin = seen.Key
		}
		// A run that is only long, or is stopped, is also aborted in whatever script was running.
		return seen.Kind == checks.Spin && w.isCutShort && !stalled || w.Expects(seen.Problem)
	})
	if stalled && w.spin == "" {
		w.spin = "in no script"
	}
	return w.result
}
