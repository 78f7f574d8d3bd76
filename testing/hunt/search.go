package hunt

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/explore"
)

const (
	// maxKept is how many runs are kept to be varied, and longestKept how many seconds of the game's time one may take.
	maxKept     = 400
	longestKept = 300
	// freshShare says that one in so many runs starts from nothing.
	freshShare = 3
	// gameSeeds keeps the seed in a finding's scenario short.
	gameSeeds = 10_000
)

// lag is how many runs before a run are not yet known to its plan, and so how many can be played at once.
// It starts small, so that a slow game learns from its first few runs.
func lag(number int) int { return min(3+number/6, 256) }

// plan is all that decides one run of the search.
type plan struct {
	number int
	setting
	choices uint64 // seeds the explorer
	prefix  []explore.Step
	memory  *explore.Memory
	covered covered
}

type finished struct {
	plan
	*result
}

// kept is the steps of a run, up to the last that was novel.
type kept struct {
	recipe
	seconds float64
	picks   int
}

// search is what the runs so far have shown.
type search struct {
	of     *game
	random *rand.Rand
	// planned has the runs that have not started, and waiting those that ended before an earlier one.
	planned              []plan
	waiting              map[int]finished
	plannedSoFar, merged int

	memory  *explore.Memory
	covered covered
	kept    []*kept

	totals
	reach        explore.Reach
	goals        map[string]bool
	unsupported  []string
	notSimulated map[string]bool
	gameSeconds  float64
	scriptRan    bool
	// troubles has the messages of runs that ended for a reason that is not the game's.
	troubles []string
}

func newSearch(g *game) *search {
	return &search{
		of: g, random: rand.New(rand.NewPCG(uint64(g.Engine.Seed), uint64(max(g.Shard.Index, 1)))),
		waiting: map[int]finished{}, memory: &explore.Memory{}, goals: map[string]bool{}, notSimulated: map[string]bool{},
		totals: totals{engine.Usage{}, map[sourceLine]bool{}},
	}
}

// planAhead plans each run whose earlier runs have been merged.
func (s *search) planAhead() {
	for ; s.plannedSoFar < s.of.runsHere() && s.plannedSoFar-lag(s.plannedSoFar) <= s.merged; s.plannedSoFar++ {
		p := plan{number: s.plannedSoFar, choices: s.random.Uint64(), memory: s.memory, covered: s.covered}
		if len(s.kept) > 0 && s.random.IntN(freshShare) > 0 {
			from := s.pick()
			p.setting = from.setting
			p.prefix = explore.Vary(from.steps, s.random)
		} else {
			p.seed = s.random.Int64N(gameSeeds)
			p.defersSignals = s.of.guessesSignals && s.random.IntN(2) == 0
		}
		s.planned = append(s.planned, p)
	}
}

// pick favours a run that is short, and has been varied little.
func (s *search) pick() *kept {
	cost := func(k *kept) float64 { return float64(k.picks+1) * (k.seconds + 60) }
	best := s.kept[len(s.kept)-1]
	for range 3 {
		if other := s.kept[s.random.IntN(len(s.kept))]; cost(other) < cost(best) {
			best = other
		}
	}
	best.picks++
	return best
}

// maxTroubles is how many a hunt warns of.
const maxTroubles = 3

func (s *search) merge(of plan, r *result) {
	s.merged++
	if r.crash != nil {
		s.troubles = addName(s.troubles, r.crash.Error(), maxTroubles)
		return
	}
	if r.Failure != nil && s.of.Stage == nil && !r.isCutShort && len(r.sightings) == 0 {
		s.troubles = addName(s.troubles, r.Failure.Message, maxTroubles)
	}
	isNew := s.covered.countNew(r.usage) > 0
	if isNew {
		s.covered = s.covered.with(r.usage)
	}
	for _, goal := range r.Goals {
		isNew = isNew || goal.Met && !s.goals[goal.Name]
		s.goals[goal.Name] = s.goals[goal.Name] || goal.Met
	}
	if isNew {
		s.keep(of.setting, r.Played)
	}
	s.memory = s.memory.With(r.Lesson)
	s.add(s.of.code, r.usage)
	s.reach.Add(r.Reach)
	s.gameSeconds += r.Seconds
	s.scriptRan = s.scriptRan || r.ScriptRan
	for _, message := range r.unsupported {
		s.unsupported = addName(s.unsupported, message, maxUnsupported)
	}
	for _, member := range r.NotSimulated {
		s.notSimulated[member] = true
	}
}

func (s *search) keep(in setting, played []explore.Played) {
	last := len(played) - 1
	for at, step := range played {
		if step.Novel {
			last = at
		}
	}
	if last < 0 || played[last].Began-played[0].Began > longestKept {
		return
	}
	added := &kept{recipe: recipe{setting: in}, seconds: played[last].Began - played[0].Began}
	for _, step := range played[:last+1] {
		added.steps = append(added.steps, step.Step)
	}
	if len(s.kept) == maxKept {
		worn := slices.MaxFunc(s.kept, func(a, b *kept) int { return a.picks - b.picks })
		s.kept = slices.DeleteFunc(s.kept, func(k *kept) bool { return k == worn })
	}
	s.kept = append(s.kept, added)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
