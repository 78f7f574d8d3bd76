package run

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/testing/event"
)

// Stream keeps a run's events in shape: suite_start first, one id on all, and
// exactly one suite_end. It is safe for concurrent use.
type Stream struct {
	mutex sync.Mutex
	sink  event.Sink // nil once the run has ended
	start event.SuiteStart
	end   event.SuiteEnd
	// sources is set by MapToSource.
	sources *compiled.Map
	// early holds the logs that come before the number of tests is known.
	early   []event.Log
	started bool
	// listed counts the tests of a listing, and runnable those of them that would not be skipped.
	listed, runnable int
	// whySkipped has each reason for a skipped test, once.
	whySkipped []string
	// mayBeEmpty is true if other runs are responsible for the tests, if none runs here.
	mayBeEmpty bool
	// focuses are the places of each focus.
	focuses []string
	// failed has the first tests that failed.
	failed []event.Case
	// problems are what went wrong outside any case, each once.
	problems []string
}

// maxEarlyLogs is how many logs wait for suite_start before it goes without a count.
const maxEarlyLogs = 100

// Report calls body, and ends the stream however that goes: body may panic, or
// ignore the end of ctx. The error is a *diag.Diagnostic when the user's input is at fault.
func Report(ctx context.Context, sink event.Sink, body func(*Stream) error) (event.SuiteEnd, error) {
	began := time.Now()
	id := strings.ToLower(rand.Text()[:12])
	s := &Stream{sink: sink, start: event.SuiteStart{Run: id}, end: event.SuiteEnd{Run: id}}
	err := contain.Run(ctx, func() error { return body(s) })

	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.end.Status, s.end.Reason, err = s.verdict(err)
	s.end.Problems = len(s.problems)
	s.end.HasFocus = len(s.focuses) > 0
	s.openLocked(0)
	s.end.DurationMS = event.Milliseconds(time.Since(began))
	s.end.Reason = s.sources.Rewrite(s.end.Reason)
	s.sink = nil
	sink(s.end)
	return s.end, err
}

// update calls change with the lock held, unless the run has ended without its body.
func (s *Stream) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.sink != nil {
		change()
	}
}

// Describe sets what suite_start will say.
func (s *Stream) Describe(target string, seed int64) {
	s.update(func() { s.start.Target, s.start.Seed = target, seed })
}

// DescribeSignals sets the signal mode that suite_start will give.
func (s *Stream) DescribeSignals(mode string) {
	s.update(func() { s.start.Signals = mode })
}

// NamePlace sets the Roblox place of the run.
func (s *Stream) NamePlace(name string, placeID, gameID int64) {
	place := &event.Place{Name: name, PlaceID: placeID, GameID: gameID}
	s.update(func() { s.start.Place, s.end.Place = place, place })
}

// open sends suite_start, unless that has been done. tests is 0 when unknown.
func (s *Stream) open(tests int) { s.update(func() { s.openLocked(tests) }) }

func (s *Stream) openLocked(tests int) {
	if s.started {
		return
	}
	s.started = true
	s.start.Tests = tests
	s.sink(s.start)
	for _, log := range s.early {
		s.sink(log)
	}
	s.early = nil
}

func (s *Stream) log(log event.Log) {
	s.update(func() {
		log.Run = s.start.Run
		if !s.started && len(s.early) < maxEarlyLogs {
			s.early = append(s.early, log)
			return
		}
		s.openLocked(0)
		s.sink(log)
	})
}

// list names a test. whySkipped is empty for one that would run.
func (s *Stream) list(at site, whySkipped string) {
	s.update(func() {
		s.openLocked(0)
		s.listed++
		if whySkipped == "" {
			s.runnable++
		}
		s.noteSkipped(whySkipped)
		s.sink(event.Listed{Run: s.start.Run, ID: at.id(), Name: at.name(), Path: at.phrases(), File: at.File, Line: at.line()})
	})
}

func (s *Stream) result(at site, status event.Status, err *event.Error, took time.Duration) {
	result := s.newCase(at, took)
	result.Status = status
	result.Error = err
	if len(at.Lines) == 0 && err != nil && err.File == at.File {
		result.Line = err.Line
	}
	s.send(result)
}

// skip reports a test that did not run. The reason is a sentence.
func (s *Stream) skip(at site, reason string) {
	result := s.newCase(at, 0)
	result.Status = event.Skip
	result.Reason = reason
	s.send(result)
}

func (s *Stream) newCase(at site, took time.Duration) event.Case {
	return event.Case{ID: at.id(), Name: at.name(), Path: at.phrases(), File: at.File, Line: at.line(), DurationMS: event.Milliseconds(took)}
}

func (s *Stream) send(result event.Case) {
	s.update(func() {
		s.openLocked(0)
		s.end.Count(result.Status)
		s.noteSkipped(result.Reason)
		if result.Status == event.Fail && len(s.failed) < maxRetriedFailures {
			s.failed = append(s.failed, result)
		}
		result.Run = s.start.Run
		s.sink(result)
	})
}

// Attach adds a file to the run's artifacts.
func (s *Stream) Attach(attachment event.Attachment) {
	s.update(func() { s.sink(attachment) })
}

func (s *Stream) notSimulated(members []string) {
	s.update(func() { s.end.NotSimulated = sortedUnion(s.end.NotSimulated, members) })
}

func (s *Stream) failures() (count int) {
	s.update(func() { count = s.end.Failed + s.end.Unsupported })
	return count
}

func (s *Stream) isEmpty() (empty bool) {
	s.update(func() { empty = s.listed+s.end.Passed+s.end.Skipped+s.end.Failed+s.end.Unsupported == 0 })
	return empty
}

func (s *Stream) firstFailures() (failed []event.Case) {
	s.update(func() { failed = s.failed })
	return failed
}
