package explore

import (
	"maps"
	"math/rand/v2"
	"slices"
)

const (
	// maxRemembered bounds each of a Memory's maps, for a game that makes up names as it runs.
	maxRemembered = 5000
	// maxSamples is how many messages of one remote are kept.
	maxSamples = 16
	// endingPenalty is how many skips an action counts for if the run ended during it, as when a script spins.
	endingPenalty = 30
)

// Level is how far players got with a remote or a button.
type Level int

// The levels, from the least.
const (
	Seen Level = iota + 1
	Tampered
	Reached // by honest play
)

// Reach has the remotes and buttons that the game listens to, by name.
type Reach struct{ Remotes, Buttons map[string]Level }

func newReach() Reach { return Reach{map[string]Level{}, map[string]Level{}} }

func note(levels map[string]Level, name string, level Level) {
	if levels[name] != 0 || len(levels) < maxRemembered {
		levels[name] = max(levels[name], level)
	}
}

// Add takes in another run's.
func (r *Reach) Add(other Reach) {
	if r.Remotes == nil {
		*r = newReach()
	}
	for _, name := range slices.Sorted(maps.Keys(other.Remotes)) {
		note(r.Remotes, name, other.Remotes[name])
	}
	for _, name := range slices.Sorted(maps.Keys(other.Buttons)) {
		note(r.Buttons, name, other.Buttons[name])
	}
}

// Memory is what earlier runs have taught. It never changes, so runs may share one.
type Memory struct {
	actions map[string]history
	samples map[string][][]any
}

// history is how often an action was taken, was novel, and could not be done.
type history struct{ tries, wins, skips int }

// Lesson is what one run teaches. It holds nothing of the run's world.
type Lesson struct {
	Played []Played
	Reach  Reach

	actions map[string]history
	samples map[string][][]any
}

// Lesson is for when the run has ended.
func (e *Explorer) Lesson() Lesson {
	lesson := Lesson{Played: e.Played, Reach: e.Reach, actions: map[string]history{}, samples: e.samples}
	for key, s := range e.scores {
		if s.tries > 0 {
			lesson.actions[key] = history{tries: s.tries, skips: min(s.skips, s.tries)}
		}
	}
	if last, isKnown := lesson.actions[e.current.action]; isKnown && e.current.Call != "" {
		lesson.actions[e.current.action] = history{tries: last.tries + endingPenalty, skips: last.skips + endingPenalty}
	}
	return lesson
}

// With returns the memory after one more run.
func (m *Memory) With(lesson Lesson) *Memory {
	next := &Memory{actions: map[string]history{}, samples: map[string][][]any{}}
	maps.Copy(next.actions, m.actions)
	maps.Copy(next.samples, m.samples)
	for _, key := range slices.Sorted(maps.Keys(lesson.actions)) {
		if past, isKnown := next.actions[key]; isKnown || len(next.actions) < maxRemembered {
			next.actions[key] = history{past.tries + lesson.actions[key].tries, past.wins, past.skips + lesson.actions[key].skips}
		}
	}
	for _, label := range slices.Sorted(maps.Keys(lesson.samples)) {
		for _, args := range lesson.samples[label] {
			next.addSample(label, args)
		}
	}
	for _, played := range lesson.Played {
		past, isKnown := next.actions[played.action]
		if !played.Novel || !isKnown {
			continue
		}
		past.wins++
		next.actions[played.action] = past
	}
	return next
}

func (m *Memory) addSample(label string, args []any) {
	if m.samples[label] != nil || len(m.samples) < maxRemembered {
		m.samples[label] = withSample(m.samples[label], args)
	}
}

// withSample keeps the latest that differ, and leaves the list as it was.
func withSample(samples [][]any, args []any) [][]any {
	text := writer{}.list(args)
	if slices.ContainsFunc(samples, func(other []any) bool { return writer{}.list(other) == text }) {
		return samples
	}
	return append(slices.Clip(samples[max(0, len(samples)+1-maxSamples):]), args)
}

// Vary returns steps that reached new code, often with a change, as the prefix of another run.
func Vary(steps []Step, random *rand.Rand) []Step {
	if len(steps) == 0 {
		return nil
	}
	at := random.IntN(len(steps))
	switch random.IntN(6) {
	case 0:
		return steps[:at+1]
	case 1:
		return slices.Insert(slices.Clone(steps), at, steps[at])
	case 2:
		// A fault just before the step that reached the new code.
		last := len(steps) - 1
		fault := pick(random,
			worldStep("FailDataStore", Table{}), worldStep("FailDataStore", options("applied", true)),
			worldStep("SetDataStoreLatency", 2.0), worldStep("SetNetworkLatency", 0.3))
		fault.Part = steps[last].Part
		return slices.Insert(slices.Clone(steps), last, fault)
	}
	return steps
}
