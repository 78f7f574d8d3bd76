package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	// plainProgressEvery is how often progress is printed where a line cannot be redrawn.
	plainProgressEvery = 10 * time.Second
	// maxNamed is how many names a line of the summary lists.
	maxNamed = 8
)

// Hunt shows a hunt's progress, its findings and what it reached. Its methods must be called one at a time.
type Hunt struct {
	Screen
	errors       Screen
	start        event.SuiteStart
	began, shown time.Time
	isDrawn      bool
	counts       map[event.Severity]int
	reach        *event.Reach
}

// NewHunt sends the reason why a hunt could not run to errors.
func NewHunt(screen, errors Screen) *Hunt {
	return &Hunt{Screen: screen.forOneRun(), errors: errors, began: time.Now(), shown: time.Now(), counts: map[event.Severity]int{}}
}

// Progress may be called as often as there is any.
func (h *Hunt) Progress(runs, lines, findings, shrinking int) {
	if since := time.Since(h.shown); since < redrawEvery || !h.Terminal && since < plainProgressEvery {
		return
	}
	h.shown = time.Now()
	text := fmt.Sprintf("%s  %.0f s, %s, %s reached, %s", h.paint(cyan, "HUNT"), time.Since(h.began).Seconds(),
		diag.Count(runs, "run"), diag.Count(lines, "line"), diag.Count(findings, "finding"))
	if shrinking > 0 {
		text += fmt.Sprintf(", %d more to shrink", shrinking)
	}
	if h.Terminal {
		_, _ = io.WriteString(h.Out, eraseLine+wrapOff+text+wrapOn)
		h.isDrawn = true
	} else {
		h.write("", text)
	}
}

// Show is an event.Sink.
func (h *Hunt) Show(e event.Event) {
	if h.isDrawn {
		_, _ = io.WriteString(h.Out, eraseLine)
		h.isDrawn = false
	}
	switch e := e.(type) {
	case event.SuiteStart:
		h.start = e
	case event.Log:
		h.write("", h.logLines(e)...)
	case event.Finding:
		h.counts[e.Severity]++
		look := map[event.Severity]style{event.SeverityError: red, event.SeverityWarning: yellow}[e.Severity]
		h.write("", "", h.paint(look, strings.ToUpper(string(e.Severity)))+h.paint(faint, fmt.Sprintf("  %s, on the %s", e.Check, e.Side)))
		h.write("  ", h.findingLines(e)...)
	case event.Reach:
		h.reach = &e
	case event.SuiteEnd:
		if h.reach != nil {
			h.summary(e)
		}
		if e.Reason != "" {
			h.errors.Problem(e.Reason)
		}
	}
}

func (s Screen) findingLines(finding event.Finding) []string {
	var steps []string
	for i, step := range finding.Steps {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, clip(oneLine(step), sourceWidth)))
	}
	if finding.PartlyShrunk {
		steps = append(steps, s.paint(faint, "Fewer steps may do: the hunt ended while it was shrinking these."))
	}
	return paragraphs(s.errorLines(new(finding.AsError())), steps, []string{s.paint(faint, "Scenario: ") + s.path(finding.Scenario)})
}

func (h *Hunt) summary(end event.SuiteEnd) {
	reach := h.reach
	h.write("", "")
	if reach.Lines > 0 {
		h.write("", fmt.Sprintf("%s %d of %d ran (%d%%)", h.paint(bold, "Lines:"), reach.LinesRun, reach.Lines, 100*reach.LinesRun/reach.Lines))
	}
	h.reached("Files", "ran", reach.Files, h.path)
	h.reached("Remotes", "were called", reach.Remotes, oneLine)
	h.reached("Buttons", "were clicked", reach.Buttons, oneLine)
	h.reached("Sometimes", "came true", reach.Goals, oneLine)
	for _, message := range reach.Unsupported {
		h.write("", h.paint(yellow, "Unsupported: ")+oneLine(message))
	}
	h.NotSimulated(end.NotSimulated)

	look := green
	if h.counts[event.SeverityError] > 0 {
		look = red
	}
	how := "which took"
	if reach.Stopped {
		how = "stopped after"
	}
	totals := h.paint(look, diag.Count(h.counts[event.SeverityError], "error")) + ", " + diag.Count(h.counts[event.SeverityWarning], "warning")
	h.write("", "", totals+h.paint(faint, fmt.Sprintf(" in %s and %.0f min of play, %s %s (seed %d)",
		diag.Count(reach.Runs, "run"), end.GameSeconds/60, how, elapsed(end.DurationMS), h.start.Seed)))
	if len(h.counts) > 0 {
		h.write("", h.paint(faint, "To keep a finding as a test, copy its scenario into Scenarios/."))
	}
}

func (h *Hunt) reached(heading, verb string, of event.Reached, spell func(string) string) {
	count := len(of.Reached) + len(of.OnlyTampered)
	if count+len(of.Never) == 0 {
		return
	}
	h.write("", fmt.Sprintf("%s %d of %d %s", h.paint(bold, heading+":"), count, count+len(of.Never), verb))
	list := func(label string, names []string) {
		var shown []string
		for _, name := range names[:min(len(names), maxNamed)] {
			shown = append(shown, spell(name))
		}
		if more := len(names) - maxNamed; more > 0 {
			shown = append(shown, fmt.Sprintf("and %d more", more))
		}
		if len(shown) > 0 {
			h.write("  ", h.paint(yellow, label)+strings.Join(shown, ", "))
		}
	}
	list("only by cheating: ", of.OnlyTampered)
	list("never: ", of.Never)
}
