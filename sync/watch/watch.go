// Package watch keeps a project's tree up to date with its files.
//
// File events say where to look, and a scan of the disk decides: it
// runs often where there are no events, seldom where there are, and on every
// CatchUp. So at worst a lost event delays a change until the next scan.
//
// Each change is loaded at once, as a draft. Nothing on disk shows whether
// a save is finished or more will follow, so the kind of change decides how long
// the draft must stay the same before it is published: see delays.
package watch

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/rbxls/rbxls/sync/project"
)

// Options adjusts how a project is watched.
type Options struct {
	// Poll scans the disk, even where file events seem to work.
	Poll bool
	Load project.Options
}

// State is the project as it was loaded at one moment. From one State to a later
// one, a subtree that never changed keeps its pointer.
type State struct {
	Project *project.Project // the last good one; nil if there has been none
	Err     error            // a *diag.Diagnostic while the files are broken
	Polling string           // why the disk is polled, or ""
	// Extra has the files of Options.Load.Extra that exist.
	Extra map[string]project.FileVersion
}

// ErrClosed is CatchUp's error after Close.
var ErrClosed = errors.New("the project is no longer watched")

// A Watcher follows one project. It is safe for concurrent use.
type Watcher struct {
	latest   atomic.Pointer[snapshot]
	events   *notifier
	catchUps chan catchUp
	stop     func()
	stopped  chan struct{}
}

// A catchUp asks for a state that is current in some files, or with none in all.
type catchUp struct {
	files []string
	// hasAllEvents is set when the event of every earlier change has been queued.
	hasAllEvents bool
	answer       chan<- State
}

type snapshot struct {
	State
	replaced chan struct{}
}

// Start returns once the project has been loaded, or found broken.
func Start(projectFile string, options Options) *Watcher {
	if absolute, err := filepath.Abs(projectFile); err == nil {
		projectFile = absolute
	}
	return start(projectFile, options, defaultDelays, newNotifier(project.RealDir(projectFile), options.Poll))
}

func start(projectFile string, options Options, delays delays, events *notifier) *Watcher {
	stopping, first := make(chan struct{}), make(chan State, 1)
	w := &Watcher{events: events, catchUps: make(chan catchUp), stop: sync.OnceFunc(func() { close(stopping) }), stopped: make(chan struct{})}
	w.latest.Store(&snapshot{replaced: make(chan struct{})})
	u := &updater{
		reloader: project.NewReloader(projectFile, options.Load, events),
		events:   events,
		scanner:  scanner{dir: events.root, delays: delays},
		git:      findGit(events.root),
		delays:   delays,
		publish:  w.publish,
		waiting:  []chan<- State{first},

		toleratesAbsent: options.Load.TolerateAbsentPaths,
	}
	go func() {
		defer close(w.stopped)
		defer events.close()
		u.run(w.catchUps, stopping)
	}()
	<-first
	return w
}

func (w *Watcher) publish(state State) {
	close(w.latest.Swap(&snapshot{state, make(chan struct{})}).replaced)
}

// State returns the latest state, without waiting.
func (w *Watcher) State() State { return w.latest.Load().State }

// States yields the latest state, and then each later one until the context
// ends or the Watcher is closed. A slow reader skips to the latest.
func (w *Watcher) States(ctx context.Context) iter.Seq[State] {
	return func(yield func(State) bool) {
		for p := w.latest.Load(); yield(p.State); p = w.latest.Load() {
			select {
			case <-p.replaced:
			case <-ctx.Done():
				return
			case <-w.stopped:
				return
			}
		}
	}
}

// CatchUp returns a state that holds every save made before the call. It scans
// the disk, and waits for a burst of changes to end.
func (w *Watcher) CatchUp(ctx context.Context) (State, error) { return w.Reread(ctx, nil) }

// Reread is CatchUp for some of the project's files, at a cost that does not grow with the rest.
func (w *Watcher) Reread(ctx context.Context, files []string) (State, error) {
	return w.ask(ctx, catchUp{files: files})
}

func (w *Watcher) ask(ctx context.Context, wanted catchUp) (State, error) {
	request, answer := w.catchUps, make(chan State, 1)
	wanted.answer = answer
	for {
		select {
		case request <- wanted:
			request = nil
		case state := <-answer:
			return state, nil
		case <-ctx.Done():
			return w.State(), ctx.Err()
		case <-w.stopped:
			return w.State(), ErrClosed
		}
	}
}

// Close stops watching, and returns once nothing is left running.
func (w *Watcher) Close() {
	w.stop()
	<-w.stopped
}
