package hunt

import (
	"context"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/explore"
)

// maxReplays bounds the work on one finding.
const maxReplays = 400

// shrinker looks for the shortest recipe with the same problem.
type shrinker struct {
	ctx  context.Context
	game *game
	best sighting
	// tried has the scenarios that have been played.
	tried map[string]bool
}

// shrink makes its first few guesses, which are quick, until confirming is done, and all else until ctx is.
func (g *game) shrink(ctx, confirming context.Context, seen sighting) sighting {
	s := &shrinker{ctx: confirming, game: g, best: seen, tried: map[string]bool{}}
	if len(seen.steps) == 0 {
		return seen
	}
	// Most bugs need only one player's last step, or the last few.
	last := seen.steps[len(seen.steps)-1]
	join := explore.Step{Player: last.Player, Call: "Join", Part: last.Part, Seconds: 1}
	if last.IsPlay() && g.Stage == nil {
		s.try(explore.WithFirstName([]explore.Step{join, last}))
	}
	for tail := 0; tail < len(s.best.steps); tail = 2*tail + 1 {
		if s.remove(0, len(s.best.steps)-tail, false) {
			break
		}
		if tail > 0 {
			s.ctx = ctx
		}
	}
	s.ctx = ctx
	if len(s.best.steps) == len(seen.steps) && !s.try(seen.steps) {
		return s.best // it cannot be played again, or the time is up
	}
	for changed := true; changed; {
		changed = s.removeSteps()
		changed = s.simplifySteps() || changed
	}
	s.renamePlayer()
	return s.best
}

// try takes steps as the best so far if they show the problem.
func (s *shrinker) try(steps []explore.Step) bool {
	r := recipe{setting: s.best.setting, steps: joinWaits(steps)}
	source := s.game.source(r, false, "")
	if s.tried[source] || len(s.tried) >= maxReplays || s.ctx.Err() != nil {
		return false
	}
	s.tried[source] = true
	problem, shows := s.game.replay(s.ctx, r, s.best)
	if shows {
		s.best.Problem = problem
		s.best.recipe = r
		s.best.wasReplayed = true
	}
	return shows
}

func isWait(step explore.Step) bool { return step.Call == "Step" }

func joinWaits(steps []explore.Step) (joined []explore.Step) {
	for _, step := range steps {
		if last := len(joined) - 1; last >= 0 && isWait(step) && isWait(joined[last]) && step.Part == joined[last].Part {
			joined[last] = wait(step, joined[last].Arg(0).(float64)+step.Arg(0).(float64))
		} else {
			joined = append(joined, step)
		}
	}
	return joined
}

// wait returns a wait of whole seconds, to stand in the place of a step.
func wait(insteadOf explore.Step, seconds float64) explore.Step {
	step := explore.Wait(math.Ceil(seconds))
	step.Part = insteadOf.Part
	return step
}

// remove tries the steps without a range of them. Of several, each player's first join stays, since all later steps need it.
// With keepsTime, a wait takes their place.
func (s *shrinker) remove(from, to int, keepsTime bool) bool {
	steps := s.best.steps
	left := slices.Clone(steps[:from])
	seconds := 0.0
	for _, step := range steps[from:to] {
		isFirstJoin := step.Call == "Join" && !slices.ContainsFunc(left, func(earlier explore.Step) bool { return earlier.Player == step.Player })
		if isFirstJoin && to-from > 1 {
			left = append(left, step)
		} else {
			seconds += step.Seconds
		}
	}
	if keepsTime && seconds > 0 {
		left = append(left, wait(steps[to-1], seconds))
	}
	left = joinWaits(append(left, steps[to:]...))
	isShorter := len(left) < len(steps) || keepsTime && !slices.ContainsFunc(steps[from:to], isWait)
	return isShorter && s.try(left)
}

// removeSteps tries ever smaller ranges, from the end.
func (s *shrinker) removeSteps() (changed bool) {
	if len(s.best.steps) > 0 && s.try(nil) {
		return false
	}
	changed = s.removeKinds()
	for size := max(len(s.best.steps)/2, 1); size > 0; size /= 2 {
		for to := len(s.best.steps); to > 0; to = min(to-size, len(s.best.steps)) {
			from := max(to-size, 0)
			changed = s.remove(from, to, false) || s.remove(from, to, true) || changed
		}
	}
	return changed
}

// removeKinds tries without all the steps of one player or one kind, which ranges would take many replays to find.
// The last step stays, since the problem came during it.
func (s *shrinker) removeKinds() (changed bool) {
	without := func(matches func(explore.Step) bool) {
		steps := s.best.steps
		if last := len(steps) - 1; last > 0 {
			left := append(slices.DeleteFunc(slices.Clone(steps[:last]), matches), steps[last])
			changed = len(left) < last && s.try(left) || changed
		}
	}
	without(explore.Step.IsPlay)
	without(explore.Step.Tampers)
	for _, like := range s.best.steps {
		without(func(step explore.Step) bool { return step.Player == like.Player && step.IsPlay() })
	}
	for _, like := range s.best.steps {
		// Without its teleport, a step would walk, which is slow.
		without(func(step explore.Step) bool {
			return step.Call == like.Call && like.Call != "Join" && like.Call != "Teleport"
		})
	}
	return changed
}

func (s *shrinker) simplifySteps() (changed bool) {
	for at := 0; at < len(s.best.steps); at++ {
		steps := s.best.steps
		if next := at + 1; next < len(steps) && steps[at].Call == "Leave" && steps[next].Call == "Join" && steps[at].Player == steps[next].Player {
			rejoin := steps[next]
			rejoin.Call = "Rejoin"
			changed = s.try(slices.Replace(slices.Clone(steps), at, next+1, rejoin)) || changed
		}
		steps = s.best.steps
		for _, simpler := range steps[at].Simpler() {
			if s.try(slices.Replace(slices.Clone(steps), at, at+1, simpler)) {
				changed = true
				break
			}
		}
	}
	return changed
}

// renamePlayer gives the first name to the first player.
func (s *shrinker) renamePlayer() {
	if s.game.Stage == nil {
		s.try(explore.WithFirstName(s.best.steps))
	}
}
