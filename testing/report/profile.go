package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/rbxls/rbxls/testing/event"
)

// maxListedRemotes is how many the terminal shows. The events have them all.
const maxListedRemotes = 20

// Profile prints the summary of a profile that was written to a file.
func (s Screen) Profile(p *event.Profile, file string) {
	s.write("", "", fmt.Sprintf("%s %.1f ms of Luau in %.1f s of the game's time, in %s", s.paint(bold, "Profile:"), p.LuauMS, p.GameSeconds, oneLine(file)))
	var functions []string
	for _, f := range p.Functions {
		functions = append(functions, fmt.Sprintf("%.2f\t%.2f\t%d\t%s\t  %s", f.SelfMS, f.TotalMS, f.Calls, f.Side, s.function(f.Function)))
	}
	s.table("self ms\ttotal ms\tcalls\tside\t  costliest functions", functions)

	if p.WorstFrame != nil {
		s.write("  ", "", "Worst frame: "+s.frameCost(p.WorstFrame))
	}
	if p.WorstLaterFrame != nil {
		s.write("  ", "Worst frame in which no script started: "+s.frameCost(p.WorstLaterFrame))
	}

	var remotes []string
	for _, r := range p.Remotes[:min(len(p.Remotes), maxListedRemotes)] {
		remotes = append(remotes, fmt.Sprintf("%.1f\t%d\t%d\t%s\t  %s", r.BytesPerSecond, r.PeakBytes, r.Messages, r.From, oneLine(r.Remote)))
	}
	s.table("bytes/s\tpeak\tmessages\tfrom\t  remotes", remotes)
	if more := len(p.Remotes) - len(remotes); more > 0 {
		s.write("  ", fmt.Sprintf("and %d more, which --json lists", more))
	}
}

// table prints rows of cells that end in tabs, aligned to the right.
func (s Screen) table(heading string, rows []string) {
	if len(rows) == 0 {
		return
	}
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(aligned, heading+"\n"+strings.Join(rows, "\n"))
	_ = aligned.Flush() // a Builder cannot fail
	shown := lines(text.String())
	shown[0] = s.paint(faint, shown[0])
	s.write("", append([]string{""}, shown...)...)
}

func (s Screen) function(f event.Function) string {
	return fmt.Sprintf("%s, %s:%d", oneLine(f.Name), cmp.Or(s.path(f.File), oneLine(f.Script)), f.Line)
}

func (s Screen) frameCost(f *event.FrameCost) string {
	when := fmt.Sprintf("%.2f s", f.Time)
	if f.Scenario != "" {
		when += " of " + s.path(f.Scenario)
	}
	side := oneLine(event.OnServer{}.SideName(f.Side, f.Player))
	return fmt.Sprintf("%.2f ms on %s at %s (costliest: %s)", f.LuauMS, side, when, s.function(f.Costliest))
}
