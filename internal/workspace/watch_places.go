package workspace

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/watch"
	"github.com/rbxls/rbxls/testing/affected"
)

// gameState is the projects of all of a game's places at one moment.
type gameState struct {
	main   watch.State
	places map[string]watch.State // the others, by project file
}

// gameWatch follows the main project, and those that its rbxls.toml names at any time.
type gameWatch struct {
	*Watch
	places  map[string]*watch.Watcher
	changed chan struct{}
}

// states yields the latest state, and then each later one until ctx ends or the Watch is closed.
// It calls prepare before each, which reports whether it may have written files.
func (w *Watch) states(ctx context.Context, prepare func() bool) iter.Seq[gameState] {
	return func(yield func(gameState) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		g := &gameWatch{Watch: w, places: map[string]*watch.Watcher{}, changed: make(chan struct{}, 1)}
		defer g.watchOnly(ctx, nil)
		go func() {
			defer stop()
			g.follow(ctx, w.watcher)
		}()
		var last *gameState
		for {
			select {
			case <-g.changed:
			case <-ctx.Done():
				return
			}
			g.watchOnly(ctx, w.workspace.otherProjects())
			if prepare() {
				for _, watcher := range g.watchers() {
					_, _ = watcher.CatchUp(ctx) // it fails only when watching has ended
				}
			}
			if last != nil && len(g.places) > 0 {
				g.reread(ctx, w.workspace.compareGames(*last, g.state()).Edited)
			}
			last = new(g.state())
			if !yield(*last) {
				return
			}
		}
	}
}

func (g *gameWatch) follow(ctx context.Context, watcher *watch.Watcher) {
	for range watcher.States(ctx) {
		select {
		case g.changed <- struct{}{}:
		default:
		}
	}
}

// watchOnly starts and stops watchers, so that there is one for each of these project files.
func (g *gameWatch) watchOnly(ctx context.Context, files []string) {
	for file, watcher := range g.places {
		if !slices.Contains(files, file) {
			watcher.Close()
			delete(g.places, file)
		}
	}
	for _, file := range files {
		if g.places[file] == nil {
			g.places[file] = watch.Start(file, watch.Options{Load: project.Options{TolerateAbsentPaths: true}})
			go g.follow(ctx, g.places[file])
		}
	}
}

// reread makes every place see a save that one has seen, since places share files.
func (g *gameWatch) reread(ctx context.Context, edited []string) {
	if len(edited) == 0 {
		return
	}
	var files []string
	for _, file := range edited {
		files = append(files, g.workspace.Abs(file))
	}
	for _, watcher := range g.watchers() {
		_, _ = watcher.Reread(ctx, files) // it fails only when watching has ended
	}
}

func (g *gameWatch) watchers() []*watch.Watcher {
	return append(slices.Collect(maps.Values(g.places)), g.watcher)
}

func (g *gameWatch) state() gameState {
	state := gameState{g.watcher.State(), map[string]watch.State{}}
	for file, watcher := range g.places {
		state.places[file] = watcher.State()
	}
	return state
}

// otherProjects returns the project files of the other places. A run will say what is wrong with any that it leaves out.
func (w *Workspace) otherProjects() (files []string) {
	defaults, _ := config.Load(w.dir)
	for _, place := range defaults.Places {
		if file, err := w.projectOf(place); err == nil {
			files = append(files, file)
		}
	}
	return files
}

func (w *Workspace) compareGames(before, after gameState) affected.Change {
	change := compareStates(before.main, after.main)
	change.Broad = change.Broad || len(before.places) != len(after.places)
	for _, file := range slices.Sorted(maps.Keys(after.places)) {
		was, existed := before.places[file]
		if !existed {
			change.Broad = true
			continue
		}
		inPlace := compareStates(was, after.places[file])
		change.Broad = change.Broad || inPlace.Broad
		for _, edited := range w.namesIn(file).files(inPlace.Edited) {
			if !slices.Contains(change.Edited, edited) {
				change.Edited = append(change.Edited, edited)
			}
		}
	}
	return change
}
