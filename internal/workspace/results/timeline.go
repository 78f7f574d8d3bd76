package results

import "github.com/rbxls/rbxls/testing/event"

// addTimelines gives each problem the timeline of its test, its finding or its playtest.
func (c *collector) addTimelines(end event.SuiteEnd) {
	files := map[string]string{}
	for _, timeline := range end.Timelines {
		files[timeline.Case] = pathOf(c.project, timeline.File)
	}
	for _, p := range c.problems {
		switch {
		case p.Outcome != nil:
			p.Timeline = files[p.Outcome.ID]
			p.Outcome.Timeline = p.Timeline
		case p.Finding != nil:
			p.Timeline = files[p.Finding.Scenario]
		case c.origin == fromPlaytest:
			p.Timeline = files[""]
		}
	}
}

// HasTimeline reports whether a file is the timeline of any problem.
func (s *Store) HasTimeline(file string) bool {
	return file != "" && len(s.findProblems(func(p *Problem) bool { return p.Timeline == file })) > 0
}
