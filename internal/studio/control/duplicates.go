package control

import (
	"math"

	"github.com/rbxls/rbxls/testing/event"
)

const (
	// In seconds: how far apart two copies may hear one line, and one probe.
	repeatApart, probeApart = 2, 10
	maxRemembered           = 20_000
)

type lineKey struct {
	level       event.Level
	text, stack string
}

func keyOf(line Line) lineKey { return lineKey{line.Level, line.Text, line.Stack} }

// repeats sorts out one window's lines where the editor's log and a playtest's repeat each other. A line
// is the playtest's unless the plugin printed it in edit. The other end is plugin/studio/Console/Editor.luau.
type repeats struct {
	// editProbe and serverProbe are the server's probe as each copy heard it, until both have.
	editProbe, serverProbe *Line
	// early holds the errors that edit heard before the probe, and serverEarly counts those that the server knows of.
	early       []Line
	serverEarly map[lineKey]int
	loaded      string // the latest playtest whose server's probe has come
	// own holds when the plugin printed each text in edit during a playtest.
	own map[lineKey][]float64
}

// sort returns the lines to pass on for one that was heard. playing tells whether the window has a playtest.
func (r *repeats) sort(line Line, playing bool) []Line {
	switch {
	case line.Probe && line.Test == "":
		r.editProbe = &line
		return r.missedErrors()
	case line.Probe:
		r.serverProbe, r.loaded = &line, line.Test
		return r.missedErrors()
	case line.Test == "" && r.isPlaytests(line, playing), line.Test != "" && r.isEditors(line):
		return nil
	}
	return []Line{line}
}

// isPlaytests takes a line that the edit copy heard.
func (r *repeats) isPlaytests(line Line, playing bool) bool {
	switch {
	case line.Early:
		if line.Level == event.LevelError && len(r.early) < maxRemembered {
			r.early = append(r.early, line)
		}
		return true
	case !line.Shared:
		return false
	case !line.Own:
		return playing || r.editProbe != nil && line.At-r.editProbe.At < probeApart
	case playing:
		if r.own == nil || len(r.own) == maxRemembered {
			r.own = map[lineKey][]float64{}
		}
		r.own[keyOf(line)] = append(r.own[keyOf(line)], line.At)
	}
	return false
}

// isEditors takes a line that a playtest's copy heard.
func (r *repeats) isEditors(line Line) bool {
	key := keyOf(line)
	if line.Level == event.LevelError && line.Test != r.loaded && len(r.serverEarly) < maxRemembered {
		if r.serverEarly == nil {
			r.serverEarly = map[lineKey]int{}
		}
		r.serverEarly[key]++
	}
	for len(r.own[key]) > 0 {
		at := r.own[key][0]
		r.own[key] = r.own[key][1:]
		if math.Abs(line.At-at) <= repeatApart {
			return true
		}
	}
	delete(r.own, key)
	return false
}

// missedErrors returns those that a game raised before the plugin loaded on its server, and that only edit heard.
func (r *repeats) missedErrors() (missed []Line) {
	if r.editProbe == nil || r.serverProbe == nil || math.Abs(r.editProbe.At-r.serverProbe.At) > probeApart {
		return nil
	}
	for _, line := range r.early {
		if r.serverEarly[keyOf(line)] > 0 {
			r.serverEarly[keyOf(line)]--
		} else if line.At > r.editProbe.At-probeApart {
			missed = append(missed, Line{Level: line.Level, Side: event.Server, Text: line.Text, Stack: line.Stack, At: line.At, Test: r.serverProbe.Test})
		}
	}
	r.editProbe, r.serverProbe, r.early, r.serverEarly = nil, nil, nil, nil
	return missed
}
