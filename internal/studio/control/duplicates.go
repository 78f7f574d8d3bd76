package control

import (
	"math"

	"github.com/rbxls/rbxls/testing/event"
)

const (
	// The most seconds between two copies of the plugin seeing the same line, or the same probe.
	maxDuplicateGap, maxProbeGap = 2, 10
	maxRemembered                = 20_000
)

type lineKey struct {
	level       event.Level
	text, stack string
}

func keyOf(line Line) lineKey { return lineKey{line.Level, line.Text, line.Stack} }

// In some Studios, the editor's log and a playtest's log repeat each other's lines. A deduplicator passes each line of
// one window on once. A line belongs to the playtest unless the plugin printed it in the editor. The probe is a line
// that the server's copy prints as it loads. The plugin's side is plugin/studio/Console/Editor.luau.
type deduplicator struct {
	// editProbe and serverProbe hold the probe as each copy saw it, until both have.
	editProbe, serverProbe *Line
	// editProbeAt is the time of the latest probe in the editor's log.
	editProbeAt float64
	// early holds the errors that the editor saw before the probe. serverEarly counts those that the server saw too.
	early       []Line
	serverEarly map[lineKey]int
	loaded      string // the latest playtest whose probe has arrived
	// own holds the times at which the plugin printed each text in the editor during a playtest.
	own map[lineKey][]float64
}

// filter takes a line, and returns the lines to pass on. playing is true if the window has a playtest.
func (r *deduplicator) filter(line Line, playing bool) []Line {
	// Reading may have begun just after a probe, and before its playtest is known.
	if !line.Probe && line.ProbeAt > r.editProbeAt {
		r.filter(Line{Probe: true, At: line.ProbeAt}, playing)
	}
	switch {
	case line.Probe && line.Test == "":
		r.editProbeAt = line.At
		r.editProbe = &line
		return r.missedErrors()
	case line.Probe:
		r.serverProbe = &line
		r.loaded = line.Test
		return r.missedErrors()
	case line.Test == "" && r.isFromPlaytest(line, playing), line.Test != "" && r.isFromEditor(line):
		return nil
	}
	return []Line{line}
}

// isFromPlaytest reports whether a line in the editor's log is a repeat of the playtest's.
func (r *deduplicator) isFromPlaytest(line Line, playing bool) bool {
	switch {
	case line.Early:
		if line.Level == event.LevelError && len(r.early) < maxRemembered {
			r.early = append(r.early, line)
		}
		return true
	case !line.Shared:
		return false
	case !line.Own:
		return playing || r.editProbe != nil && line.At-r.editProbe.At < maxProbeGap
	case playing:
		if r.own == nil || len(r.own) == maxRemembered {
			r.own = map[lineKey][]float64{}
		}
		r.own[keyOf(line)] = append(r.own[keyOf(line)], line.At)
	}
	return false
}

// isFromEditor reports whether a line in a playtest's log is a repeat of the editor's.
func (r *deduplicator) isFromEditor(line Line) bool {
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
		if math.Abs(line.At-at) <= maxDuplicateGap {
			return true
		}
	}
	delete(r.own, key)
	return false
}

// missedErrors returns the errors that a game raised before the plugin loaded on its server. Only the editor saw them.
func (r *deduplicator) missedErrors() (missed []Line) {
	if r.editProbe == nil || r.serverProbe == nil || math.Abs(r.editProbe.At-r.serverProbe.At) > maxProbeGap {
		return nil
	}
	for _, line := range r.early {
		if r.serverEarly[keyOf(line)] > 0 {
			r.serverEarly[keyOf(line)]--
		} else if line.At > r.editProbe.At-maxProbeGap {
			missed = append(missed, Line{Level: line.Level, Side: event.Server, Text: line.Text, Stack: line.Stack, At: line.At, Test: r.serverProbe.Test})
		}
	}
	r.editProbe = nil
	r.serverProbe = nil
	r.early = nil
	r.serverEarly = nil
	return missed
}
