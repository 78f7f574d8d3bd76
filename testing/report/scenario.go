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
// then a summary. It shows no real time, so equal runs give equal bytes.
func Scenarios(screen, errors Screen) event.Sink {
	r := &scenarioReport{Screen: screen.forOneRun(), errors: errors}
	return r.handle
}

type scenarioReport struct {
	Screen
	errors  Screen
	planned int

	headed           bool // the scenario in progress has its heading
	lines, errorsNow int
	summary          []row
}

func (r *scenarioReport) handle(e event.Event) {
	switch e := e.(type) {
	case event.SuiteStart:
		r.planned = e.Tests
	case event.Log:
		r.log(e)
	case event.Case:
		r.endScenario(e)
	case event.SuiteEnd:
		if len(r.summary) > 0 {
			r.write("", r.paint(bold, "==== summary"))
			r.write("  ", columns(r.summary)...)
			r.NamePlace(e.Place)
			r.NotSimulated(e.NotSimulated)
			r.write("", fmt.Sprintf("%d of %d scenario(s) passed", e.Passed, r.planned))
		}
		if e.Reason != "" {
			r.errors.Problem(e.Reason)
		}
	}
}

func (r *scenarioReport) head(name string) {
	if !r.headed {
		r.headed = true
		r.write("", r.paint(bold, "==== "+oneLine(name)))
	}
}

func (r *scenarioReport) log(entry event.Log) {
	if entry.Case == "" {
		r.errors.write("", r.errors.logLines(entry)...)
		return
	}
	r.head(entry.CaseName)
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
		all[0] = r.paint(look, fmt.Sprintf("[%s %s]", oneLine(entry.SideName(entry.Side, entry.Player)), kind)) + " " + all[0]
	}
	r.write("", all...)
}

func (r *scenarioReport) endScenario(c event.Case) {
	r.head(c.Name)
	verdict := r.paint(green, "OK")
	if c.Status == event.Skip {
		verdict = r.paint(yellow, "SKIPPED")
	} else if failure := c.Error; failure != nil {
		verdict = r.paint(red, "FAILED")
		if failure.Side == "" {
			r.errorsNow++
		}
		all := lines(failure.Message)
		all[0] = fmt.Sprintf("[%s] %s: %s", cmp.Or(oneLine(failure.SideName(failure.Side, failure.Player)), "scenario"), r.place(failure.File, failure.Line), all[0])
		r.write("", r.paint(red, "---- scenario error"))
		r.write("", all...)
		r.write("  ", r.localLines(failure.Frame())...)
		if len(failure.Stack) > 1 {
			r.write("  ", r.stackLines(failure.Stack)...)
		}
	}
	r.write("", "")
	r.summary = append(r.summary, row{oneLine(c.Name), fmt.Sprintf("%s  (%d lines, %d errors, %.1fs virtual)", verdict, r.lines, r.errorsNow, c.VirtualSeconds)})
	r.headed = false
	r.lines = 0
	r.errorsNow = 0
}

// row is a name, and what is said of it.
type row struct{ name, text string }

// columns lines up the texts.
func columns(rows []row) (all []string) {
	width := 0
	for _, r := range rows {
		width = max(width, utf8.RuneCountInString(r.name))
	}
	for _, r := range rows {
		all = append(all, strings.TrimRight(fmt.Sprintf("%-*s   %s", width, r.name, r.text), " "))
	}
	return all
}

// ScenarioList shows each name with its summary, and under it the tests whose names its file spells out.
func (s Screen) ScenarioList(scenarios []scenario.Scenario) {
	var rows []row
	for _, listed := range scenarios {
		rows = append(rows, row{oneLine(listed.Name), oneLine(listed.Summary())})
	}
	for at, line := range columns(rows) {
		s.write("", line)
		for _, test := range scenarios[at].Tests(scenarios[at].Outline(), nil) {
			if test.Test != "" {
				s.write("  ", oneLine(test.Argument()))
			}
		}
	}
}
