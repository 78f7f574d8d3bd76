package report

import (
	"fmt"

	"github.com/rbxls/rbxls/testing/event"
)

// KeptTimelines names a run's first timeline. The report has them all.
func (s Screen) KeptTimelines(timelines []event.Timeline) {
	if len(timelines) == 0 {
		return
	}
	line := s.paint(faint, "Timeline: ") + s.path(timelines[0].File)
	if len(timelines) > 1 {
		line += s.paint(faint, fmt.Sprintf(" (and %d more in the report)", len(timelines)-1))
	}
	s.write("", line)
}
