package run

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

// Policy is the part of a verdict that the user chooses.
type Policy struct {
	// FailOnWarnings makes a warning from the game count as an error.
	FailOnWarnings bool
}

// verdict is the one rule for how a run ends. err is what its body returned.
func (s *Stream) verdict(err error) (status event.Status, reason string) {
	_, isWrongInput := errors.AsType[*diag.Diagnostic](err)
	switch {
	case isWrongInput:
		return event.Fail, err.Error()
	case errors.Is(err, context.DeadlineExceeded):
		return event.Timeout, plainReason(err, context.DeadlineExceeded, "the run took too long")
	case err != nil:
		return event.Crash, plainReason(err, context.Canceled, "the run was cancelled")
	case s.end.Failed+s.end.Unsupported+len(s.problems) > 0:
		return event.Fail, strings.TrimSpace(strings.Join(s.problems, "\n"))
	}
	return event.Pass, ""
}

// plainReason puts plain words in the place of a context's own error.
func plainReason(err, bare error, plain string) string {
	if err.Error() == bare.Error() {
		return plain
	}
	return err.Error()
}

// fail records something that went wrong outside any case, so that the run cannot pass.
// The reason goes into suite_end. It may be empty when error lines in the log already tell it.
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
