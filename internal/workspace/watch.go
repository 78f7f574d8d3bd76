package workspace

import (
	"context"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/watch"
	"github.com/rbxls/rbxls/testing/affected"
	"github.com/rbxls/rbxls/testing/baseline"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// sideFilePoll is how often the few files that a run reads beside the project's own are looked at.
const sideFilePoll = 200 * time.Millisecond

// Watch follows a project's saved files. It is safe for concurrent use.
type Watch struct {
	workspace *Workspace
	watcher   *watch.Watcher
}

// Watch returns once the project has been read, or found broken.
func (w *Workspace) Watch() *Watch {
	return &Watch{w, watch.Start(w.projectFile, watch.Options{Load: project.Options{TolerateAbsentPaths: true}})}
}

// Close stops watching.
func (w *Watch) Close() { w.watcher.Close() }

// Save is one change on disk.
type Save struct {
	affected.Change
	state watch.State
}

// Saves yields a broad change at once, and then each later change until ctx
// ends. Those that a slow reader misses are merged. Extra files are absolute.
func (w *Watch) Saves(ctx context.Context, extra ...string) iter.Seq[Save] {
	return func(yield func(Save) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		moved := make(chan struct{}, 1)
		go func() {
			defer stop()
			for range w.watcher.States(ctx) {
				select {
				case moved <- struct{}{}:
				default:
				}
			}
		}()
		poll := time.NewTicker(sideFilePoll)
		defer poll.Stop()

		sides := w.workspace.sideFiles(extra)
		last := Save{affected.Change{Broad: true}, w.watcher.State()}
		for last.IsEmpty() || yield(last) {
			select {
			case <-ctx.Done():
				return
			case <-moved:
				state := w.watcher.State()
				last = Save{compareStates(last.state, state), state}
			case <-poll.C:
				now := w.workspace.sideFiles(extra)
				last.Change, sides = compareSideFiles(sides, now), now
			}
		}
	}
}

func compareStates(before, after watch.State) affected.Change {
	if before.Err != nil || after.Err != nil {
		return affected.Change{Broad: !reflect.DeepEqual(before.Err, after.Err)}
	}
	change := affected.Compare(before.Project.Root, after.Project.Root)
	change.Broad = change.Broad || !reflect.DeepEqual(before.Project.Settings, after.Project.Settings) ||
		!reflect.DeepEqual(before.Project.Warnings, after.Project.Warnings)
	return change
}

type fileStamp struct{ size, modified int64 }

// sideFiles stamps the scenarios with their helpers and baselines, rbxls.toml and the files that it names.
func (w *Workspace) sideFiles(extra []string) map[string]fileStamp {
	defaults, _ := config.Load(w.dir) // a run will say what is wrong with it
	place, _ := w.PlaceFile()
	files := append([]string{config.FileName, defaults.Runner, defaults.Stubs, place}, extra...)
	// A run will say what cannot be read.
	_ = fs.WalkDir(os.DirFS(w.dir), project.ScenarioFolder, func(file string, _ fs.DirEntry, _ error) error {
		isBaseline := strings.HasPrefix(file, baseline.Folder+"/")
		if (run.IsLuauFile(file) || isBaseline) && !strings.HasPrefix(path.Base(file), ".") {
			files = append(files, file)
		}
		return nil
	})
	stamps := map[string]fileStamp{}
	for _, file := range files {
		if info, err := os.Stat(w.Abs(file)); err == nil && !info.IsDir() {
			stamps[w.Rel(w.Abs(file))] = fileStamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return stamps
}

func compareSideFiles(before, after map[string]fileStamp) (change affected.Change) {
	either := maps.Clone(before)
	maps.Copy(either, after)
	for _, file := range slices.Sorted(maps.Keys(either)) {
		switch stamp, exists := after[file]; {
		case stamp == before[file]:
		case !isScenarioFile(file):
			change.Broad = true
		case exists:
			change.Edited = append(change.Edited, file)
		default:
			change.Removed = append(change.Removed, file)
		}
	}
	return change
}

func isScenarioFile(file string) bool {
	_, is := scenario.NameOf(file)
	return is
}
