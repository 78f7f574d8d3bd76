package run

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
)

// BeginHunt sends suite_start, and the project's warnings.
func (s *Stream) BeginHunt(options Options) {
	s.open(0)
	for _, warning := range options.Warnings {
		s.Warn(warning)
	}
}

// Warn logs a warning about the run itself.
func (s *Stream) Warn(warning *diag.Diagnostic) { s.log(warningLog(warning)) }

// Find reports a hunt's finding. An error fails the run.
func (s *Stream) Find(finding event.Finding) {
	s.update(func() {
		finding.Run = s.start.Run
		s.sink(finding)
	})
	if finding.Severity == event.SeverityError {
		s.fail("")
	}
}

// EndHunt reports what a hunt reached, in so many seconds of the game's time.
func (s *Stream) EndHunt(reach event.Reach, gameSeconds float64, notSimulated []string) {
	s.notSimulated(notSimulated)
	s.update(func() {
		reach.Run = s.start.Run
		s.end.GameSeconds = gameSeconds
		s.sink(reach)
	})
}

// WhyNoGame returns the fault in a project that leaves no game to play, or nil.
func WhyNoGame(options Options, scriptRan bool) *diag.Diagnostic {
	if fault := replacedContainer(options.Place); fault != nil || scriptRan {
		return cmp.Or(fault, missingServer(options))
	}
	return whyNothingWasPlayed(options)
}
