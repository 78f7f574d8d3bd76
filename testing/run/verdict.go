package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

// verdict is the one rule for how a run ends, whatever began it and wherever it ran. It passes only
// when its body returned no error, nothing failed or was unsupported, and not all of it was skipped.
// It returns the body's error, or else its own.
func (s *Stream) verdict(err error) (status event.Status, reason string, _ error) {
	wentWrong := s.end.Failed+s.end.Unsupported+len(s.problems) > 0
	if err == nil && !wentWrong && s.end.Skipped > 0 && s.end.Passed == 0 && !s.mayBeEmpty {
		err = s.allSkipped()
	}
	_, isWrongInput := errors.AsType[*diag.Diagnostic](err)
	switch {
	case isWrongInput:
		return event.Fail, err.Error(), err
	case errors.Is(err, context.DeadlineExceeded):
		return event.Timeout, plainReason(err, context.DeadlineExceeded, "the run took too long"), err
	case err != nil:
		return event.Crash, plainReason(err, context.Canceled, "the run was cancelled"), err
	case wentWrong:
		return event.Fail, strings.TrimSpace(strings.Join(s.problems, "\n")), nil
	}
	return event.Pass, "", nil
}

func (s *Stream) allSkipped() error {
	why := slices.Clone(s.whySkipped)
	if len(s.focuses) > 0 {
		why = append(why, "Remove the focus at "+strings.Join(s.focuses, ", ")+".")
	}
	return &diag.Diagnostic{Message: "no test ran, since every selected test is skipped", Fix: strings.Join(why, " ")}
}

// noteSkipped is called with the lock held.
func (s *Stream) noteSkipped(why string) {
	if why != "" && !slices.Contains(s.whySkipped, why) {
		s.whySkipped = append(s.whySkipped, why)
	}
}

func (s *Stream) hasRunnableTests() (has bool) {
	s.update(func() { has = s.runnable+s.end.Passed+s.end.Failed+s.end.Unsupported+len(s.problems) > 0 })
	return has
}

// excuseEmpty lets a share of a run pass though none of its tests ran.
func (s *Stream) excuseEmpty() {
	s.update(func() { s.mayBeEmpty = true })
}

// focus names a focus, once. It keeps other tests from running, so it may also fail the run.
func (s *Stream) focus(at site, fails bool) {
	place := fmt.Sprintf("%s:%d", cmp.Or(at.File, at.Script), at.line())
	isNew := false
	s.update(func() {
		isNew = !slices.Contains(s.focuses, place)
		if isNew {
			s.focuses = append(s.focuses, place)
		}
	})
	if !isNew {
		return
	}
	s.log(warningLog(&diag.Diagnostic{
		File: at.File, Line: at.line(),
		Message: "The focus at " + place + " keeps other tests from running.", Fix: "Remove it before you commit, since it fails a run in CI.",
	}))
	if fails {
		s.fail(place + ": a focus is not allowed where CI is set, since it keeps other tests from running")
	}
}

// plainReason replaces a context's own error with plain words.
func plainReason(err, bare error, plain string) string {
	if err.Error() == bare.Error() {
		return plain
	}
	return err.Error()
}

// fail records something that went wrong outside any case, so that the run cannot pass.
// The reason goes into suite_end. It may be empty when error lines in the log already give it.
func (s *Stream) fail(reason string) {
	s.update(func() {
		if !slices.Contains(s.problems, reason) {
			s.problems = append(s.problems, reason)
		}
	})
}

// unsupported is fail for an unsupported call, which suite_end also counts.
func (s *Stream) unsupported(reason string) {
	s.update(func() { s.end.Unsupported++ })
	s.fail(reason)
}
