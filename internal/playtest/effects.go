package playtest

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// maxActivities bounds the kinds that one step counts, since each key of a data store is one.
const maxActivities = 1000

// Effects is what happened in a playtest during a step.
type Effects struct {
	// Errors and Warnings have each line once, with a count. Those that the playtest has not had before come first.
	Errors, Warnings []event.Log
	// Remotes and Stores describe calls, on a target that can see them.
	Remotes, Stores []string
	// Changes describe what changed for the player of a bot's command.
	Changes []string
}

// activities counts what a session does, for each step that is running.
type activities struct {
	mu      sync.Mutex
	tallies []*tally
}

type tally struct {
	order  []target.Activity
	counts map[target.Activity]int
}

func (a *activities) add(activity target.Activity) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, t := range a.tallies {
		if t.counts[activity] == 0 {
			if len(t.order) == maxActivities {
				continue
			}
			t.order = append(t.order, activity)
		}
		t.counts[activity]++
	}
}

// count returns a function that stops counting, and adds what there was to some effects.
func (a *activities) count() func(*Effects) {
	t := &tally{counts: map[target.Activity]int{}}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.tallies = append(a.tallies, t)
	return func(effects *Effects) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.tallies = slices.DeleteFunc(a.tallies, func(other *tally) bool { return other == t })
		for _, activity := range t.order {
			times := ""
			if count := t.counts[activity]; count > 1 {
				times = fmt.Sprintf(" (%d times)", count)
			}
			if activity.Remote == "" {
				effects.Stores = append(effects.Stores, fmt.Sprintf("%s %s/%s%s", activity.Method, activity.Store, activity.Key, times))
			} else {
				effects.Remotes = append(effects.Remotes, fmt.Sprintf("%s from %s%s", activity.Remote, cmp.Or(activity.Player, "the server"), times))
			}
		}
	}
}

// addProblems adds a playtest's errors and warnings that came after a cursor.
func (c *console) addProblems(test *Playtest, cursor int64, effects *Effects) {
	type key struct {
		level         event.Level
		message, file string
		line          int
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	isOld, places := map[key]bool{}, map[key]int{}
	var lines []event.Log
	for _, e := range c.rest.events {
		line := e.Line.Log
		k := key{line.Level, line.Message, line.File, line.Line}
		switch at, isRepeat := places[k]; {
		case e.Kind != Printed || e.Playtest != test:
		case e.cursor <= cursor:
			isOld[k] = true
		case isRepeat:
			lines[at].Count = max(lines[at].Count, 1) + 1
		default:
			places[k] = len(lines)
			lines = append(lines, line)
		}
	}
	for _, old := range [...]bool{false, true} {
		for _, line := range lines {
			switch {
			case isOld[key{line.Level, line.Message, line.File, line.Line}] != old:
			case line.Level == event.LevelError:
				effects.Errors = append(effects.Errors, line)
			default:
				effects.Warnings = append(effects.Warnings, line)
			}
		}
	}
}
