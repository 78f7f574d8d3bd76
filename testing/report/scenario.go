package report

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Scenarios returns a sink that shows each scenario's log under its name, and
// then a summary. It shows no real time, so equal runs give equal bytes. The
// scenarios are in the order in which they are played.
func Scenarios(screen, errors Screen, scenarios []scenario.Scenario) event.Sink {
	r := &scenarioReport{Screen: screen.forOneRun(), errors: errors, scenarios: scenarios}
	return r.handle
}

type scenarioReport struct {
	Screen
	errors    Screen
	scenarios []scenario.Scenario

	headed           bool // the scenario in progress has its heading
	lines, errorsNow int
	summary          []string
}

func (r *scenarioReport) handle(e event.Event) {
	switch e := e.(type) {
	case event.Log:
		r.log(e)
	case event.Case:
		r.endScenario(e)
	case event.SuiteEnd:
		if len(r.summary) > 0 {
			r.write("", r.paint(bold, "==== summary"))
			r.write("  ", r.summary...)
			r.NamePlace(e.Place)
			r.NotSimulated(e.NotSimulated)
			r.write("", fmt.Sprintf("%d of %d scenario(s) passed", e.Passed, len(r.scenarios)))
		}
		if e.Reason != "" {
			r.errors.Problem(e.Reason)
		}
	}
}

func (r *scenarioReport) head() {
	if !r.headed {
		r.headed = true
		r.write("", r.paint(bold, "==== "+oneLine(r.scenarios[len(r.summary)].Name)))
	}
}

func (r *scenarioReport) log(entry event.Log) {
	if entry.Case == "" {
		r.errors.write("", r.errors.logLines(entry)...)
		return
	}
	r.head()
	r.lines++
	all := lines(entry.Message)
	look := faint
	switch entry.Level {
	case event.LevelError:
		r.errorsNow++
		look = red
	case event.LevelWarn:
		look = yellow
	}
	if look != faint && entry.File != "" {
		all[0] = r.place(entry.File, entry.Line) + ": " + all[0]
	}
	kind := string(entry.Level)
	if entry.From == event.FromNote {
		kind = "note"
	}
	if entry.From != event.FromScenario {
		all[0] = r.paint(look, fmt.Sprintf("[%s %s]", sideName(entry.Side, entry.Player), kind)) + " " + all[0]
	}
	r.write("", all...)
}

func sideName(side event.Side, player string) string {
	if player != "" {
		return string(side) + ":" + oneLine(player)
	}
	return string(side)
}

func (r *scenarioReport) endScenario(c event.Case) {
	r.head()
	verdict := r.paint(green, "OK")
	if c.Status == event.Skip {
		verdict = r.paint(yellow, "SKIPPED")
	} else if failure := c.Error; failure != nil {
		verdict = r.paint(red, "FAILED")
		if failure.Side == "" {
			r.errorsNow++
		}
		all := lines(failure.Message)
		all[0] = fmt.Sprintf("[%s] %s: %s", cmp.Or(sideName(failure.Side, failure.Player), "scenario"), r.place(failure.File, failure.Line), all[0])
		r.write("", r.paint(red, "---- scenario error"))
		r.write("", all...)
		if len(failure.Stack) > 1 {
			r.write("  ", r.stackLines(failure.Stack)...)
		}
	}
	r.write("", "")
	r.summary = append(r.summary, fmt.Sprintf("%-*s   %s  (%d lines, %d errors, %.1fs virtual)",
		widest(r.scenarios), oneLine(c.Name), verdict, r.lines, r.errorsNow, c.VirtualSeconds))
	r.headed = false
	r.lines = 0
	r.errorsNow = 0
}

func widest(scenarios []scenario.Scenario) (width int) {
	for _, s := range scenarios {
		width = max(width, utf8.RuneCountInString(oneLine(s.Name)))
	}
	return width
}

// ScenarioList shows each name with its summary.
func (s Screen) ScenarioList(scenarios []scenario.Scenario) {
	for _, listed := range scenarios {
		s.write("", strings.TrimRight(fmt.Sprintf("%-*s   %s", widest(scenarios), oneLine(listed.Name), oneLine(listed.Summary())), " "))
	}
}
