package explore

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A kind of action is chosen first, and then one action of that kind, so that a thousand coins do not hide one button.
type kind int

const (
	clicking kind = iota
	typing
	pressing
	using
	touching
	wielding
	pointing
	chatting
	buying
	wandering
	waiting
	leaving
	joining
	sending
	failing
	kindCount
)

var usualWeights = [kindCount]float64{
	clicking: 8, typing: 2, pressing: 2, using: 4, touching: 3, wielding: 3, pointing: 1, chatting: 1.5, buying: 1.5,
	wandering: 0.4, waiting: 1, leaving: 0.4, joining: 3, sending: 10, failing: 0.8,
}

// mix is how one run leans. Each run leaves some kinds out and favours others, since a bug often needs much of one thing.
type mix struct {
	weights [kindCount]float64
	tampers bool
	// isAlone keeps the other players out.
	isAlone bool
	// variesDevices lets players join on more than a desktop.
	variesDevices bool
	// turn is how many choices one player makes in a row, on average.
	turn int
}

// newMix gives the first runs of a hunt one subject each, since a slow game gets few.
func newMix(random *rand.Rand, number int) mix {
	m := mix{tampers: random.IntN(5) < 3, isAlone: random.IntN(3) == 0, variesDevices: random.IntN(4) == 0, turn: pick(random, 3, 10, 30)}
	for k, usual := range usualWeights {
		m.weights[k] = usual * pick(random, 0.05, 1, 1, 1, 3)
	}
	m.weights[failing] = usualWeights[failing] * pick(random, 0.0, 0, 1, 4)
	if number >= 1 && number <= 3 {
		m = mix{weights: usualWeights, isAlone: number == 1, tampers: number == 2, turn: 30}
		m.weights[failing] *= []float64{5, 0, 0}[number-1]
	}
	if !m.tampers {
		m.weights[sending] = 0
	}
	return m
}

// action is something that can be done now.
type action struct {
	// key is the same for it in every run.
	key    string
	weight float64
	steps  func() []Step
}

func single(key string, weight float64, steps ...Step) action {
	return action{key, weight, func() []Step { return steps }}
}

// score is how an action has done in this run.
type score struct {
	tries, skips int
	// freshUntil is the last choice in which it counts as having just appeared.
	freshUntil int
}

func (e *Explorer) scoreOf(key string) *score {
	if e.scores[key] == nil {
		e.scores[key] = &score{}
	}
	return e.scores[key]
}

const (
	// freshChoices is for how many choices an action that has just appeared, as in a menu that opened, is favoured.
	freshChoices = 4
	freshBonus   = 5
)

// appeal favours what has been tried least, what has led to new code, and what has just appeared.
func (e *Explorer) appeal(a action) float64 {
	past, now := e.Memory.actions[a.key], e.scoreOf(a.key)
	tries := float64(past.tries + now.tries)
	appeal := float64(past.tries-past.skips+1)/float64(10*(past.tries+1)) + (2+float64(3*past.wins))/(2+tries)
	appeal /= 1 + float64(now.tries)/3 + float64(2*now.skips*now.skips)
	if now.freshUntil >= e.choices {
		appeal *= freshBonus
	}
	return appeal * a.weight
}

// choose fills the queue.
func (e *Explorer) choose() {
	e.choices++
	present := e.present()
	var offered [kindCount][]action
	offered[joining] = e.joins(len(present))
	if len(present) > 0 {
		if !slices.Contains(present, e.actor) {
			e.actor = pick(e.random, present...)
		} else if e.oneIn(e.mix.turn) {
			e.actor = e.other(e.actor)
		}
		e.look(e.actor)
		e.offer(e.actor, &offered)
		e.noteFresh(slices.Concat(offered[clicking], offered[typing], offered[using], offered[wielding], offered[buying]))
	}

	var appeals [kindCount][]float64
	totals := make([]float64, kindCount)
	for k, actions := range offered {
		for _, a := range actions {
			appeal := e.appeal(a)
			appeals[k] = append(appeals[k], appeal)
			totals[k] += appeal
		}
		totals[k] = math.Sqrt(totals[k]) * e.mix.weights[k]
	}
	k := e.weighted(totals)
	chosen := offered[k][e.weighted(appeals[k])]
	e.scoreOf(chosen.key).tries++
	e.current.action = chosen.key
	e.queue = chosen.steps()
}

// noteFresh finds the actions that the actor did not have at their last choice.
func (e *Explorer) noteFresh(actions []action) {
	before := e.actor.offered
	e.actor.offered = map[string]bool{}
	for _, a := range actions {
		e.actor.offered[a.key] = a.weight > 0
		if before[a.key] || a.weight == 0 {
			continue
		}
		s := e.scoreOf(a.key)
		s.freshUntil = e.choices + freshChoices
		if s.tries == 0 && e.Memory.actions[a.key].tries == 0 && len(e.Played) > 0 {
			e.Played[len(e.Played)-1].Novel = true
		}
	}
}

// weighted returns an index by its weight. One weight must be above zero.
func (e *Explorer) weighted(weights []float64) (chosen int) {
	total := 0.0
	for i, weight := range weights {
		total += weight
		if weight > 0 && float64(e.random.Float64()*total) < weight {
			chosen = i
		}
	}
	return chosen
}
