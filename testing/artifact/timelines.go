package artifact

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/testing/event"
)

// RunTimelines are those of one run's folder. Their files are paths on disk.
type RunTimelines struct {
	Ended     time.Time
	Timelines []event.Timeline
}

// Timelines lists the runs in dir that have any, the newest first.
func Timelines(dir string) (runs []RunTimelines) {
	entries, _ := os.ReadDir(dir) // with no folder, no run has been kept
	for _, entry := range entries {
		var m manifest
		text, err := os.ReadFile(filepath.Join(dir, entry.Name(), ManifestFile))
		if err != nil || json.Unmarshal(text, &m) != nil {
			continue // it is being written or pruned
		}
		run := RunTimelines{Ended: m.Started.Add(time.Duration(m.DurationMS * float64(time.Millisecond)))}
		for _, a := range m.Attachments {
			if strings.HasSuffix(a.File, event.TimelineFile) {
				run.Timelines = append(run.Timelines, event.Timeline{Case: a.Case, Title: a.Title, File: filepath.Join(dir, entry.Name(), filepath.Base(a.File))})
			}
		}
		if len(run.Timelines) > 0 {
			runs = append(runs, run)
		}
	}
	slices.SortStableFunc(runs, func(a, b RunTimelines) int { return b.Ended.Compare(a.Ended) })
	return runs
}
