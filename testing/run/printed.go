package run

// This file reads the tests of a runner script with a framework of its own, from the TEST lines that it prints.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// printedTests is what one script has printed.
type printedTests struct {
	script string // its file
	// announced is how many cases it has promised, and cases how many came.
	announced, cases int
	hasFailed        bool
	// namesakes counts the cases with each name.
	namesakes map[string]int
	// faults fail the script itself.
	faults []failure
}

func (p *printedTests) fail(line target.Log, format string, args ...any) {
	if len(p.faults) <= maxOtherFailures {
		line.Message = fmt.Sprintf(format, args...)
		p.faults = append(p.faults, failureAt(line))
	}
}

// readPrinted reports whether a line of the console is a TEST line, which is then not shown.
func (t *testRun) readPrinted(line target.Log) bool {
	p := t.printed
	text, isEvent := strings.CutPrefix(line.Message, collectPrefix)
	if p == nil || !isEvent || !strings.HasPrefix(text, "{") {
		return false
	}
	var head struct {
		Event, Reason string
		Tests         int
		Status        event.Status
	}
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		p.fail(line, "This TEST line cannot be read, and may have been a failed test: %v\n%.200s", err, text)
		return true
	}
	switch head.Event {
	case event.SuiteStart{}.Kind():
		p.announced += max(head.Tests, 0)
	case event.Case{}.Kind():
		t.reportPrinted(parseCase([]byte(text)))
	case event.SuiteEnd{}.Kind():
		if head.Status != event.Pass && !p.hasFailed {
			p.fail(line, "%s", cmp.Or(head.Reason, fmt.Sprintf("The script ended its tests with the status %q.", head.Status)))
		}
	case event.Log{}.Kind():
		return false
	default:
		p.fail(line, "This TEST line's event is %q, and must be suite_start, case, log or suite_end.", head.Event)
	}
	return true
}

// reportPrinted gives a case an id under its script, so that running that id runs the script.
func (t *testRun) reportPrinted(result event.Case) {
	p := t.printed
	p.cases++
	name := cmp.Or(result.Name, strings.Join(result.Path, " "), result.ID, "test")
	p.namesakes[name]++
	at := site{File: p.script, Path: []string{name}, Ordinals: []int{p.namesakes[name]}, Lines: []int{1}}
	t.seen.addTest(at)
	hasPassed := result.Status == event.Pass || result.Status == event.Skip
	p.hasFailed = p.hasFailed || !hasPassed
	if t.options.List {
		t.stream.list(at, "")
		return
	}
	result.ID = at.id()
	result.Name = name
	result.Path = at.Path
	result.File = cmp.Or(result.File, at.File)
	result.Line = max(result.Line, 1)
	if result.Status == event.Skip {
		result.Reason = cmp.Or(result.Reason, "The runner script skipped it.")
	}
	if hasPassed {
		result.Error = nil
	} else {
		result.Error = t.relay.locatePrinted(result.Error, result)
	}
	t.stream.send(result)
}

// failures returns what is wrong with the script's report as a whole.
func (p *printedTests) failures() []failure {
	if p.cases >= p.announced {
		return p.faults
	}
	message := fmt.Sprintf("The script announced %d tests, but printed only %d.", p.announced, p.cases)
	return append(p.faults, failure{Status: string(event.Fail), Error: callstack.Error{Message: message}})
}
