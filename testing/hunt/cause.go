package hunt

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

const (
	// maxSightings is how many runs with tampering, and how many without, are tried for one cause.
	maxSightings = 3
	// maxCauses bounds the work on a game that fails in ever new ways.
	maxCauses = 200
)

// cause is the sightings of one problem. They are shrunk one at a time and in their order, until one gives a finding.
type cause struct {
	first checks.Problem
	queue []sighting
	// taken counts the sightings that have been queued, by whether they tamper.
	taken  map[bool]int
	isBusy bool
	found  *finding
	// modes has the signal modes under which it was seen, by whether they defer.
	modes map[bool]bool
}

// finding is a sighting that has been shrunk, and whose scenario has failed.
type finding struct {
	sighting
	// needsMode is set if it does not show under the other signal mode.
	needsMode bool
	// isPartlyShrunk is set if the time ran out first.
	isPartlyShrunk bool
	// follows has the keys of the problems of which it is a likely result.
	follows []string
}

// needsTampering reports whether the game raised, or got stuck, only because of what a changed client had done earlier.
func (f *finding) needsTampering() bool {
	return (f.Kind == checks.ScriptError || f.Kind == checks.Stuck) && f.tampers()
}

func (h *hunt) note(seen sighting) {
	c := h.causes[seen.Key]
	if c == nil {
		if len(h.order) == maxCauses {
			return
		}
		c = &cause{first: seen.Problem, taken: map[bool]int{}, modes: map[bool]bool{}}
		h.causes[seen.Key] = c
		h.order = append(h.order, c)
	}
	c.modes[seen.defersSignals] = true
	if c.taken[seen.tampers()] < maxSightings {
		c.taken[seen.tampers()]++
		c.queue = append(c.queue, seen)
		c.dropNeedless()
	}
}

// dropNeedless keeps only the sightings that could show that honest play is enough.
func (c *cause) dropNeedless() {
	if c.found != nil {
		c.queue = slices.DeleteFunc(c.queue, func(seen sighting) bool { return !c.found.needsTampering() || seen.tampers() })
	}
}

// nextCause returns one that has a sighting to shrink, errors first, or nil.
func (h *hunt) nextCause() (next *cause) {
	for _, c := range h.order {
		if c.isBusy || len(c.queue) == 0 {
			continue
		}
		if c.queue[0].Severity == checks.Error {
			return c
		}
		if next == nil {
			next = c
		}
	}
	return next
}

func (c *cause) begin() sighting {
	seen := c.queue[0]
	c.queue = c.queue[1:]
	c.isBusy = true
	return seen
}

func (c *cause) end(found *finding) {
	c.isBusy = false
	if found != nil {
		c.found = found
	}
	c.dropNeedless()
}

// explain makes a finding of a sighting, or returns nil if its scenario does not fail.
func (g *game) explain(p phases, seen sighting) *finding {
	ctx := p.confirmingWarnings
	if seen.Severity == checks.Error {
		ctx = p.confirmingErrors
	}
	found := &finding{sighting: g.shrink(p.shrinking, ctx, seen)}
	found.isPartlyShrunk = p.shrinking.Err() != nil && len(found.steps) > 2
	if g.guessesSignals && (seen.Severity == checks.Error || seen.defersSignals) {
		g.compareSignals(ctx, found, seen)
	}

	if g.confirm(ctx, found) || ctx.Err() != nil && found.wasReplayed {
		return found
	}
	return nil
}

// confirm plays a finding's scenario to its end, and then as `rbxls run` would.
func (g *game) confirm(ctx context.Context, found *finding) bool {
	played := g.play(ctx, trial{recipe: found.recipe})
	at := slices.IndexFunc(played.sightings, func(seen sighting) bool { return seen.Key == found.Key })
	if at < 0 {
		return false
	}
	// A bad value goes on to be saved, or to make other code raise.
	for _, earlier := range played.sightings[:at] {
		isBadValue := earlier.Kind == checks.BadNumber || earlier.Kind == checks.Unsavable
		if isBadValue && (found.Kind == checks.BadNumber || isRaised(found.Kind) && found.tampers()) {
			found.follows = append(found.follows, earlier.Key)
		}
	}
	found.wasReplayed = true
	if found.Kind == checks.Spin {
		return true // `rbxls run` would take its whole timeout to say the same
	}
	found.ignored = otherBugs(found.Problem, played.sightings)
	file := scenario.Scenario{Name: "hunt", File: playedAs, Source: g.source(found.recipe, false, found.Kind)}
	result, _, err := g.runner.Play(ctx, file, g.runner.Request(file))
	return err == nil && result.Status == event.Fail
}

// compareSignals plays a finding under the other signal mode, and prefers the one that needs no line in the scenario.
func (g *game) compareSignals(ctx context.Context, found *finding, seen sighting) {
	other := found.recipe
	other.defersSignals = !other.defersSignals
	problem, shows := g.replay(ctx, other, seen)
	if shows && found.defersSignals {
		found.Problem = problem
		found.recipe = other
	} else if !shows && found.Severity == checks.Error {
		// The fewest steps may depend on a timing that the whole run does not.
		other.steps = seen.steps
		_, shows = g.replay(ctx, other, seen)
	}
	found.needsMode = !shows && ctx.Err() == nil
}

var position = regexp.MustCompile(`^[^\n]*?:\d+: `)

// otherBugs returns a part of the message of each other problem that would also fail a finding's scenario.
func otherBugs(own checks.Problem, all []sighting) (texts []string) {
	for _, other := range all {
		whole, _, _ := strings.Cut(other.Line.Message, "\n")
		// A text without its line number outlasts edits.
		for _, text := range []string{position.ReplaceAllString(whole, ""), whole} {
			if other.Kind == own.Kind && other.Key != own.Key && strings.TrimSpace(text) != "" && !strings.Contains(own.Line.Message, text) {
				texts = addName(texts, text, maxCauses)
				break
			}
		}
	}
	return texts
}
