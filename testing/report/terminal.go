package report

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	// outputLimit is how many lines of a test's output are kept at each end.
	outputLimit = 100
	// redrawEvery paces the live line. A run shorter than this never shows one.
	redrawEvery = 100 * time.Millisecond

	eraseLine = "\r\x1b[2K"
	// A line that wrapped could not be erased, so the terminal is told to cut it.
	wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
)

// Terminal returns a sink that shows a line for each file as its tests end,
// then each failure in full, then a summary. The reason why a run could not
// start or finish goes to errors.
func Terminal(screen, errors Screen) event.Sink {
	t := &terminal{Screen: screen.forOneRun(), errors: errors, output: map[string]*excerpt{}}
	return t.handle
}

type terminal struct {
	Screen
	errors Screen

	mutex   sync.Mutex // the live line is drawn from a timer
	redraw  *time.Timer
	drawn   bool
	started time.Time

	start      event.SuiteStart
	listed     int
	totals     event.SuiteEnd
	file       string
	fileTotals event.SuiteEnd
	output     map[string]*excerpt // by case, until it ends
	// onlyError is the error that is all that the running test has logged, or nil.
	onlyError *event.Log
	failures  [][]string
}

func (t *terminal) handle(e event.Event) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch e := e.(type) {
	case event.SuiteStart:
		t.start = e
		t.started = time.Now()
		if t.Terminal {
			t.redraw = time.AfterFunc(redrawEvery, t.drawLiveLine)
		}
	case event.Listed:
		t.listed++
		t.show(t.paint(cyan, t.place(e.File, e.Line)) + "  " + oneLine(e.Name))
	case event.Log:
		t.log(e)
	case event.Case:
		t.endCase(e)
	case event.SuiteEnd:
		t.endSuite(e)
	}
}

// show prints lines where the live line was.
func (t *terminal) show(lines ...string) {
	t.eraseLiveLine()
	t.write("", lines...)
}

func (t *terminal) eraseLiveLine() {
	if t.drawn {
		_, _ = io.WriteString(t.Out, eraseLine)
		t.drawn = false
	}
}

func (t *terminal) drawLiveLine() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.redraw == nil {
		return
	}
	progress := diag.Count(count(t.totals), "test")
	if t.start.Tests >= max(count(t.totals), 1) {
		progress = fmt.Sprintf("%d of %s", count(t.totals), diag.Count(t.start.Tests, "test"))
	}
	if t.totals.Failed > 0 {
		progress += ", " + t.paint(red, fmt.Sprintf("%d failed", t.totals.Failed))
	}
	fmt.Fprintf(t.Out, "%s%s%s  %s  %.1f s%s", eraseLine, wrapOff, t.paint(cyan, "RUNS"), progress, time.Since(t.started).Seconds(), wrapOn)
	t.drawn = true
	t.redraw.Reset(redrawEvery)
}

// log holds a test's output until its result says where to show it.
func (t *terminal) log(entry event.Log) {
	if entry.Case == "" {
		t.show(t.logLines(entry)...)
		return
	}
	if t.output[entry.Case] == nil {
		t.output[entry.Case] = &excerpt{limit: outputLimit}
		t.onlyError = &entry
	}
	if t.onlyError != nil && !entry.Repeats(t.onlyError.Message, t.onlyError.File, t.onlyError.Line) {
		t.onlyError = nil
	}
	all := t.logLines(entry)
	if entry.Server > 0 && entry.From != event.FromScenario {
		all[0] = t.paint(faint, "["+oneLine(entry.SideName(entry.Side, entry.Player))+"]") + " " + all[0]
	}
	for _, line := range all {
		t.output[entry.Case].add(line)
	}
}

// takeOutput returns what a case printed, under a heading.
func (t *terminal) takeOutput(id, heading string) []string {
	output := t.output[id]
	if output == nil {
		return nil
	}
	delete(t.output, id)
	return append([]string{t.paint(faint, heading)}, indented(t.excerptLines(output, "line"))...)
}

func indented(lines []string) []string {
	for i, line := range lines {
		if line != "" {
			lines[i] = "  " + line
		}
	}
	return lines
}

func (t *terminal) endCase(c event.Case) {
	if c.File != t.file {
		t.endFile()
		t.file = c.File
	}
	t.totals.Count(c.Status)
	t.fileTotals.Count(c.Status)
	if c.Status == event.Pass || c.Status == event.Skip {
		if output := t.takeOutput(c.ID, "Output of "+oneLine(c.Name)+":"); output != nil {
			t.show(output...)
		}
		return
	}

	heading := t.paint(red, strings.ToUpper(string(c.Status))) + "  " + t.paint(bold, oneLine(c.Name))
	if c.File != "" {
		heading += "  " + t.paint(faint, "("+t.place(c.File, c.Line)+")")
	}
	var details []string
	if c.Error != nil {
		details = t.errorLines(c.Error)
		if t.onlyError != nil && t.onlyError.Repeats(c.Error.Message, c.Error.File, c.Error.Line) {
			delete(t.output, c.ID)
		}
	}
	t.failures = append(t.failures, paragraphs([]string{heading}, indented(paragraphs(details, t.takeOutput(c.ID, "Output:")))))
}

func (t *terminal) endFile() {
	totals := t.fileTotals
	t.fileTotals = event.SuiteEnd{}
	verdict := t.paint(green, "PASS")
	switch {
	case count(totals) == 0:
		return
	case totals.Failed+totals.Unsupported > 0:
		verdict = t.paint(red, "FAIL")
	case totals.Passed == 0:
		verdict = t.paint(yellow, "SKIP")
	}
	t.show(verdict + "  " + t.path(t.file) + "  " + t.paint(faint, Screen{}.counts(totals)))
}

func (t *terminal) endSuite(end event.SuiteEnd) {
	if t.redraw != nil {
		t.redraw.Stop()
		t.redraw = nil
	}
	t.eraseLiveLine()
	t.endFile()
	// At most one test is running, so this order is not the map's.
	for id := range t.output {
		t.show(t.takeOutput(id, "Output of the test that did not end:")...)
	}
	for _, failure := range t.failures {
		t.show(append([]string{""}, failure...)...)
	}
	if count(end)+t.listed > 0 {
		t.show("")
		t.NotSimulated(end.NotSimulated)
	}
	t.NamePlace(end.Place)
	if end.Reason != "" {
		t.errors.Problem(end.Reason)
	}
	switch {
	case t.listed > 0:
		t.show(diag.Count(t.listed, "test"))
	case count(end) > 0:
		t.nameSignals(t.start.Signals)
		t.show(t.counts(end) + t.paint(faint, fmt.Sprintf(" in %s (%s, seed %d)", elapsed(end.DurationMS), oneLine(t.start.Target), t.start.Seed)))
	}
}

func count(totals event.SuiteEnd) int {
	return totals.Passed + totals.Failed + totals.Skipped + totals.Unsupported
}

func (s Screen) counts(totals event.SuiteEnd) string {
	var parts []string
	add := func(count int, word string, look style) {
		if count > 0 {
			parts = append(parts, s.paint(look, fmt.Sprintf("%d %s", count, word)))
		}
	}
	add(totals.Passed, "passed", green)
	add(totals.Failed, "failed", red)
	add(totals.Unsupported, "unsupported", red)
	add(totals.Skipped, "skipped", yellow)
	return strings.Join(parts, ", ")
}

func elapsed(milliseconds float64) string {
	if milliseconds < 1000 {
		return fmt.Sprintf("%.0f ms", milliseconds)
	}
	return fmt.Sprintf("%.1f s", milliseconds/1000)
}

// NamePlace prints in which of Roblox's places a run took place, if in any.
func (s Screen) NamePlace(place *event.Place) {
	if place == nil {
		return
	}
	id := "not published"
	if place.PlaceID != 0 {
		id = fmt.Sprintf("place %d", place.PlaceID)
	}
	if place.Name == "" {
		s.write("", s.paint(faint, "In "+id))
	} else {
		s.write("", s.paint(faint, fmt.Sprintf(`In Studio: "%s" (%s)`, oneLine(place.Name), id)))
	}
}

// nameSignals prints when event handlers ran, since a game may behave otherwise in the other mode.
func (s Screen) nameSignals(mode string) {
	if mode != "" {
		s.write("", s.paint(faint, "Signals: "+oneLine(mode)))
	}
}
