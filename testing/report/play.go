package report

import (
	"fmt"
	"strconv"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

// Playtest returns a sink that shows each console line under its side, and then
// a summary. The reason why a run did not pass goes to errors.
func Playtest(screen, errors Screen) event.Sink {
	var start event.SuiteStart
	counts := map[event.Level]int{}
	return func(e event.Event) {
		switch e := e.(type) {
		case event.SuiteStart:
			start = e
		case event.Log:
			counts[e.Level] += max(e.Count, 1)
			screen.write("", screen.consoleLines(e)...)
		case event.SuiteEnd:
			if e.Reason != "" {
				defer errors.Problem(e.Reason)
			}
			if e.Reason != "" && (e.Status != event.Fail || e.GameSeconds == 0) {
				return // the game was not played to its end
			}
			screen.write("", "")
			screen.NamePlace(e.Place)
			screen.NotSimulated(e.NotSimulated)
			screen.nameSignals(start.Signals)
			look := green
			if e.Status != event.Pass {
				look = red
			}
			played := strconv.FormatFloat(e.GameSeconds, 'f', 1, 64)
			totals := screen.paint(look, diag.Count(counts[event.LevelError], "error")) + ", " + diag.Count(counts[event.LevelWarn], "warning")
			if e.Unsupported > 0 {
				totals += ", " + screen.paint(red, fmt.Sprintf("%d unsupported", e.Unsupported))
			}
			screen.write("", totals+
				screen.paint(faint, fmt.Sprintf(" in %s s of play, which took %s (%s, seed %d)", played, elapsed(e.DurationMS), oneLine(start.Target), start.Seed)))
		}
	}
}

// consoleLines indents all but the first, so that no message passes for another side's.
func (s Screen) consoleLines(entry event.Log) []string {
	all := s.logLines(entry)
	all[0] = s.paint(faint, "["+oneLine(entry.SideName(entry.Side, entry.Player))+"]") + " " + all[0]
	indented(all[1:])
	return all
}
