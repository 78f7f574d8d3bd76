package workspace

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/timeline"
)

// playtestTimeline is in the project's state.
const playtestTimeline = "playtest-timeline.html"

// KeptTimeline is the timeline of a run that has ended.
type KeptTimeline struct {
	*timeline.Timeline
	// File is its page, as events name it.
	File  string
	Ended time.Time
	// Others are the titles of the run's other timelines.
	Others []string
}

// LastTimeline reads one from the newest run that has any: its first, or the newest with a text in its title.
// It returns nil if no run that is kept has one.
func (w *Workspace) LastTimeline(title string) (*KeptTimeline, error) {
	for _, kept := range artifact.Timelines(state.At(w.dir).Path(runsFolder)) {
		at := slices.IndexFunc(kept.Timelines, func(t event.Timeline) bool { return t.Title == title })
		if at < 0 {
			at = slices.IndexFunc(kept.Timelines, func(t event.Timeline) bool { return strings.Contains(t.Title, title) })
		}
		if at < 0 {
			continue
		}
		file := kept.Timelines[at].File
		found := &KeptTimeline{File: w.Rel(file), Ended: kept.Ended}
		for _, other := range slices.Delete(kept.Timelines, at, at+1) {
			found.Others = append(found.Others, other.Title)
		}
		page, err := os.ReadFile(file)
		if err == nil {
			found.Timeline, err = timeline.Read(page)
		}
		if err != nil {
			return nil, &diag.Diagnostic{File: found.File, Message: fmt.Sprint("cannot be read: ", diag.Cause(err)), Fix: "Run the test again."}
		}
		return found, nil
	}
	return nil, nil
}

// KeepPlaytestTimeline writes the page of a manager's latest simulated playtest, over the one before, and returns its path.
func (w *Workspace) KeepPlaytestTimeline(playtests *playtest.Manager) (string, error) {
	live := playtests.Trace()
	if live == nil {
		return "", &diag.Diagnostic{Message: "no playtest has been recorded", Fix: "Start one in the simulator."}
	}
	own, err := w.openState()
	if err != nil {
		return "", err
	}
	options := live.Options()
	options.Source = w.Files().Source
	file := own.Path(playtestTimeline)
	return file, atomicfile.WriteDerived(file, live.Timeline(options).Page())
}
