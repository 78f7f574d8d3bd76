package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

// A log with no end keeps this much of its start, and as much of its end.
const (
	maxRecordedLogs  = 100_000
	maxRecordedBytes = 32 << 20
)

// Record holds a run's events for the reports that are written once it has ended.
type Record struct {
	Start       event.SuiteStart
	Cases       []event.Case
	Findings    []event.Finding
	Attachments []event.Attachment
	End         event.SuiteEnd

	events []event.Event // nil where a log was dropped
	// head is the size of the logs that stay, and tail of the later ones, which are at these indexes.
	head, tail logSize
	tailAt     []int
	dropped    int
}

type logSize struct{ lines, bytes int }

func (s logSize) isFull() bool { return s.lines >= maxRecordedLogs || s.bytes >= maxRecordedBytes }

func (s *logSize) add(log event.Log, sign int) {
	s.lines += sign
	s.bytes += sign * len(log.Message)
}

// Add is an event.Sink.
func (r *Record) Add(e event.Event) {
	switch e := e.(type) {
	case event.SuiteStart:
		r.Start = e
	case event.Case:
		r.Cases = append(r.Cases, e)
	case event.Finding:
		r.Findings = append(r.Findings, e)
	case event.Log:
		r.makeRoom(e)
	case event.Attachment:
		r.Attachments = append(r.Attachments, e)
		return
	case event.SuiteEnd:
		r.End = e
		return
	}
	r.events = append(r.events, e)
}

func (r *Record) makeRoom(log event.Log) {
	if !r.head.isFull() {
		r.head.add(log, 1)
		return
	}
	for r.tail.isFull() {
		r.tail.add(r.events[r.tailAt[0]].(event.Log), -1)
		r.events[r.tailAt[0]] = nil
		r.tailAt = r.tailAt[1:]
		r.dropped++
		if r.dropped%maxRecordedLogs == 0 {
			r.compact()
		}
	}
	r.tail.add(log, 1)
	r.tailAt = append(r.tailAt, len(r.events))
}

// compact closes the gaps but for the first, which marks the cut.
func (r *Record) compact() {
	cut := slices.Index(r.events, nil) + 1
	r.events = r.events[:cut+len(slices.DeleteFunc(r.events[cut:], func(e event.Event) bool { return e == nil }))]
	r.tailAt = nil
	for at := cut; at < len(r.events); at++ {
		if _, isLog := r.events[at].(event.Log); isLog {
			r.tailAt = append(r.tailAt, at)
		}
	}
}

// Events yields them in order, with a warning where logs are left out.
func (r *Record) Events(yield func(event.Event) bool) {
	warned := false
	for _, e := range r.events {
		if e == nil && !warned {
			warned = true
			e = event.Log{Run: r.Start.Run, Level: event.LevelWarn, Side: event.Edit, Message: diag.Count(r.dropped, "line") + " of output left out here."}
		}
		if e != nil && !yield(e) {
			return
		}
	}
	yield(r.End)
}

func (r *Record) logs(yield func(event.Log) bool) {
	for e := range r.Events {
		if log, isLog := e.(event.Log); isLog && !yield(log) {
			return
		}
	}
}

// outputs returns what each case printed, by index, and last what belongs to none.
func (r *Record) outputs(s Screen) [][]string {
	var all [][]string
	running := map[string]*excerpt{}
	loose := &excerpt{limit: outputLimit}
	for e := range r.Events {
		switch e := e.(type) {
		case event.Log:
			to := loose
			if e.Case != "" {
				to = cmp.Or(running[e.Case], &excerpt{limit: outputLimit})
				running[e.Case] = to
			}
			for _, line := range s.consoleLines(e) {
				to.add(line)
			}
		case event.Case:
			all = append(all, s.excerptLines(cmp.Or(running[e.ID], &excerpt{}), "line"))
			delete(running, e.ID)
		}
	}
	return append(all, s.excerptLines(loose, "line"))
}

// maxGameErrors is how many of a playtest's errors a report treats as failures of their own.
const maxGameErrors = 20

// RunErrors returns why the run did not pass where no case says so: its reason, a hunt's errors, or the game's.
func (r *Record) RunErrors() (faults []event.Error) {
	if r.End.Status == event.Pass {
		return nil
	}
	if r.End.Reason != "" {
		faults = append(faults, event.Error{Message: r.End.Reason})
	}
	for _, finding := range r.Findings {
		if finding.Severity == event.SeverityError {
			fault := finding.AsError()
			fault.Message += "\n\n" + strings.Join(finding.Steps, "\n")
			faults = append(faults, fault)
		}
	}
	if slices.ContainsFunc(r.Cases, func(c event.Case) bool { return c.Error != nil }) {
		return faults
	}
	for log := range r.logs {
		repeats := func(e event.Error) bool { return log.Repeats(e.Message, e.File, e.Line) }
		if log.Level == event.LevelError && len(faults) < maxGameErrors && !slices.ContainsFunc(faults, repeats) {
			faults = append(faults, event.Error{Message: log.Message, File: log.File, Line: log.Line, Stack: log.Stack, Side: log.Side, Player: log.Player, OnServer: log.OnServer})
		}
	}
	if len(faults) == 0 {
		faults = append(faults, event.Error{Message: fmt.Sprintf("the run ended as %q", r.End.Status)})
	}
	return faults
}

// Log returns the whole console as text, with each test's result where it came.
func (r *Record) Log() (all []string) {
	for e := range r.Events {
		switch e := e.(type) {
		case event.Log:
			for i, line := range (Screen{}).consoleLines(e) {
				if i == 0 {
					all = append(all, fmt.Sprintf("%9.3f %s", e.Time, line))
				} else {
					all = append(all, fmt.Sprintf("%9s %s", "", line))
				}
			}
		case event.Case:
			all = append(all, fmt.Sprintf("---- %s: %s (%s)", e.Status, oneLine(e.Name), Screen{}.place(e.File, e.Line)))
		}
	}
	return all
}
