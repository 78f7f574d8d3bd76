package workspace

import (
	"context"
	"iter"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/robloxts"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/watch"
	"github.com/rbxls/rbxls/testing/affected"
	"github.com/rbxls/rbxls/testing/baseline"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Watch follows a project's saved files. It is safe for concurrent use.
type Watch struct {
	workspace *Workspace
	watcher   *watch.Watcher
	// requested holds the absolute paths given to Saves.
	requested sync.Map
}

// Watch returns once the project has been read, or found broken.
func (w *Workspace) Watch() *Watch {
	files := &Watch{workspace: w}
	files.watcher = watch.Start(w.projectFile, watch.Options{Load: project.Options{TolerateAbsentPaths: true, Extra: files.extraFiles}})
	return files
}

// extraFiles names what a run reads besides the tree.
func (w *Watch) extraFiles() []string {
	files := []string{project.ScenarioFolder, config.FileName}
	defaults, _ := config.Load(w.workspace.dir) // a run will say what is wrong with it
	named := []string{defaults.Runner, defaults.Stubs, placeOf(defaults)}
	for _, place := range defaults.Places {
		// A project gets a watcher of its own only once its file exists.
		if !project.IsProjectFile(path.Base(place.Project)) {
			place.Project = path.Join(place.Project, "default.project.json")
		}
		named = append(named, place.Project, place.Place)
	}
	for _, file := range named {
		if file != "" {
			files = append(files, filepath.ToSlash(w.workspace.Abs(file)))
		}
	}
	for _, p := range w.workspace.tsProjects(true) {
		files = append(files, p.names.files(p.Watched())...)
	}
	for file := range w.requested.Range {
		files = append(files, filepath.ToSlash(file.(string)))
	}
	return files
}

// Close stops watching.
func (w *Watch) Close() { w.watcher.Close() }

// Save is one change on disk.
type Save struct {
	affected.Change
	state gameState
}

// Saves yields a broad change at once, and then each later change until ctx
// ends. Those that a slow reader misses are merged. Extra files are absolute.
func (w *Watch) Saves(ctx context.Context, extra ...string) iter.Seq[Save] {
	return w.saves(ctx, nil, extra)
}

// saves is Saves. With settings, it compiles TypeScript first, so that an edit and its output are one change.
func (w *Watch) saves(ctx context.Context, compileWith *Settings, extra []string) iter.Seq[Save] {
	return func(yield func(Save) bool) {
		for _, file := range extra {
			w.requested.Store(file, nil)
			_, _ = w.watcher.Reread(ctx, []string{file}) // it fails only when the loop below would end
		}
		var last *Save
		var compileErr error
		compile := func() (mayHaveWritten bool) {
			if compileWith == nil {
				return false
			}
			var projects []*tsProject
			projects, compileErr = w.workspace.compileAll(*compileWith, nil)
			return len(projects) > 0 || compileErr != nil
		}
		for state := range w.states(ctx, compile) {
			save := Save{affected.Change{Broad: true}, state}
			if last != nil {
				save.Change = w.workspace.compareGames(last.state, state)
			}
			// No test need use the file that is wrong.
			save.Broad = save.Broad || compileErr != nil && !save.IsEmpty()
			last = &save
			if !save.IsEmpty() && !yield(save) {
				return
			}
		}
	}
}

func compareStates(before, after watch.State) (change affected.Change) {
	if before.Err != nil || after.Err != nil {
		change.Broad = !reflect.DeepEqual(before.Err, after.Err)
	} else {
		change = affected.Compare(before.Project.Root, after.Project.Root)
		change.Broad = change.Broad || !reflect.DeepEqual(before.Project.Settings, after.Project.Settings) ||
			!reflect.DeepEqual(before.Project.Warnings, after.Project.Warnings)
	}
	either := maps.Clone(before.Extra)
	maps.Copy(either, after.Extra)
	for _, file := range slices.Sorted(maps.Keys(either)) {
		version, exists := after.Extra[file]
		_, existed := before.Extra[file]
		isUnused := paths.HasPrefix(file, project.ScenarioFolder) && !run.IsLuauFile(file) && !paths.HasPrefix(file, baseline.Folder)
		switch {
		case version == before.Extra[file] || isUnused:
		case (scenario.IsHelper(file) || robloxts.IsSource(file)) && exists && existed:
			change.Edited = append(change.Edited, file)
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
