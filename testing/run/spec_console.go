package run

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// maxConsoleFailures bounds what is kept of one test's lines, and of those outside any test.
const maxConsoleFailures = 1000

// failedCheckPrefixes begin the lines with which TestService reports a failure. It raises no error.
var failedCheckPrefixes = []string{"TestService: ", "Check failed: ", "Require failed"}

// expected has the parts of the texts that a test has declared with expectError and expectWarning.
type expected struct {
	Errors   []string `json:"errors"`
	Warnings []string `json:"warnings"`
}

// specConsole finds the failures that only one world's console shows, and so works on every target.
type specConsole struct {
	options Options
	// byTest has the lines of each test that has no result yet, and under "" those outside any test.
	byTest map[string][]target.Log
	// sinceLastTest is where, in the lines outside any test, those after the latest test begin.
	sinceLastTest int
	// everExpected is what any test has declared, since a test's leftovers may fail after its end.
	everExpected expected
}

func (c *specConsole) add(running string, line target.Log) {
	// With no stack it is task.spawn(error, text), which only a script with a framework of its own is responsible for.
	isFailure := isFailedCheck(line) || line.Level == event.LevelError && len(line.Stack) == 0 && running == "" ||
		c.options.failsOnWarning(line)
	lines := c.byTest[running]
	if !isFailure || len(lines) == maxConsoleFailures || slices.ContainsFunc(lines, func(l target.Log) bool { return l.Message == line.Message }) {
		return
	}
	if c.byTest == nil {
		c.byTest = map[string][]target.Log{}
	}
	line.Scene = nil // it would keep the world alive
	c.byTest[running] = append(lines, line)
}

func isFailedCheck(line target.Log) bool {
	return line.Level == event.LevelError &&
		slices.ContainsFunc(failedCheckPrefixes, func(prefix string) bool { return strings.HasPrefix(line.Message, prefix) })
}

// begin forgets an earlier try of the test.
func (c *specConsole) begin(id string) { delete(c.byTest, id) }

// end returns a test's failures.
func (c *specConsole) end(id string, declared expected) []failure {
	lines := c.byTest[id]
	delete(c.byTest, id)
	c.sinceLastTest = len(c.byTest[""])
	if len(declared.Errors)+len(declared.Warnings) > 0 {
		c.everExpected = expected{sortedUnion(c.everExpected.Errors, declared.Errors), sortedUnion(c.everExpected.Warnings, declared.Warnings)}
	}
	return declared.failuresAmong(lines)
}

// addToScript gives a runner script the lines that it is responsible for: all, or the failed checks after its tests.
func (c *specConsole) addToScript(m message) message {
	lines := c.byTest[""]
	if !m.RanTests {
		delete(c.byTest, "")
		m.Failures = append(m.Failures, m.Expected.failuresAmong(lines)...)
		return m
	}
	kept := slices.Clip(lines[:c.sinceLastTest])
	for _, line := range lines[c.sinceLastTest:] {
		if isFailedCheck(line) {
			m.AfterTests = append(m.AfterTests, failureOf(line))
		} else {
			kept = append(kept, line)
		}
	}
	if len(lines) > 0 {
		c.byTest[""] = kept
	}
	return m
}

// outsideTests returns the failures that no test or script is responsible for. leftovers are those after the last test.
func (c *specConsole) outsideTests(leftovers []failure) []failure {
	leftovers = slices.DeleteFunc(leftovers, func(f failure) bool { return f.InOtherThread && containsAny(f.Message, c.everExpected.Errors) })
	lines := slices.DeleteFunc(c.byTest[""], func(line target.Log) bool { return line.Level == event.LevelError && !isFailedCheck(line) })
	return append(leftovers, c.everExpected.failuresAmong(lines)...)
}

func (e expected) failuresAmong(lines []target.Log) (failures []failure) {
	for _, line := range lines {
		texts := e.Errors
		if line.Level == event.LevelWarn {
			texts = e.Warnings
		}
		if !containsAny(line.Message, texts) {
			failures = append(failures, failureOf(line))
		}
	}
	return failures
}

func failureOf(line target.Log) failure {
	f := failureAt(line)
	if line.Level == event.LevelWarn {
		f.Label = "Warning: "
	}
	return f
}

func containsAny(message string, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(message, text) })
}
