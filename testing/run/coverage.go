package run

import "github.com/rbxls/rbxls/testing/event"

// Covered sets the coverage that suite_end will have. Unless shortfall is empty, the run fails for that reason.
func (s *Stream) Covered(totals event.Coverage, shortfall string) {
	s.update(func() { s.end.Coverage = &totals })
	if shortfall != "" {
		s.fail(shortfall)
	}
}
