package live

import (
	"cmp"
	"context"
	"errors"

	"github.com/sourcegraph/conc"

	"github.com/rbxls/rbxls/internal/cond"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/watch"
)

// The leader does the syncing for a project. It runs in the one process that holds the project's claim.
type leader struct {
	bridge      *studio.Bridge
	projectFile string
	key         syncwire.Project
	pairings    pairings
	options     Options

	watcher *watch.Watcher
	ready   chan struct{} // closed once there is a watcher
	ended   chan struct{}

	mu          *cond.Mutex
	followers   map[*SharedOptions]struct{}
	reported    map[string]int // by process: the version up to which Now has returned the changes
	windows     []*window
	pairChoices map[string]pairChoice // by Studio id, so that they survive a reconnect
	log         []logged
	version     int
}

type logged struct {
	Event
	version int
}

// maxLogEvents is how far a follower may fall behind before it misses events.
const maxLogEvents = 500

func newLeader(bridge *studio.Bridge, projectFile string, options Options) *leader {
	ended := make(chan struct{})
	return &leader{
		bridge: bridge, projectFile: projectFile, key: syncwire.Project{Key: keyOf(projectFile)}, pairings: pairingsOf(projectFile), options: options,
		ready: make(chan struct{}), ended: ended, mu: cond.New(ended),
		followers: map[*SharedOptions]struct{}{}, pairChoices: map[string]pairChoice{}, reported: map[string]int{bridge.ID(): 0}, version: 1,
	}
}

func (s *leader) run(ctx context.Context) {
	defer close(s.ended)
	s.watcher = watch.Start(s.projectFile, watch.Options{Poll: s.options.Poll})
	defer s.watcher.Close()
	close(s.ready)

	var tasks conc.WaitGroup
	defer tasks.Wait()
	tasks.Go(func() {
		for problem := range s.bridge.Problems(ctx) {
			s.report(Event{Warning: problem.Error()})
		}
	})
	tasks.Go(func() {
		polling := ""
		for files := range s.watcher.States(ctx) {
			s.update(s.wakeAll)
			if files.Polling != polling && !s.options.Poll {
				polling = files.Polling
				s.report(Event{Warning: "looking for changes by polling: " + polling})
			}
		}
	})
	for session := range s.bridge.Watch(ctx) {
		if !isEditing(session.Info()) {
			continue
		}
		w := newWindow(s, session)
		s.update(func() { s.windows = append(s.windows, w) })
		tasks.Go(func() {
			w.run(ctx)
			s.update(func() {
				s.windows = without(s.windows, w)
				s.wakeAll()
			})
		})
	}
}

// update makes a change under the lock, and wakes every await.
func (s *leader) update(change func()) {
	s.mu.Update(func() {
		s.version++
		change()
	})
}

// await waits for a condition, which is checked under the lock.
func (s *leader) await(ctx context.Context, holds func() bool) error {
	if s.mu.Await(ctx, holds) {
		return nil
	}
	return cmp.Or(ctx.Err(), error(errEnded))
}

// errEnded matches studio.ErrGone in the calling process.
var errEnded = &studio.Error{Code: "gone", Message: "the rbxls process that was syncing has stopped", Fix: "Try again."}

func (s *leader) wakeAll() {
	for _, w := range s.windows {
		w.wake()
	}
}

func (s *leader) report(event Event) {
	s.update(func() {
		s.log = append(s.log[max(0, len(s.log)-maxLogEvents):], logged{event, s.version})
	})
}

func (s *leader) eventsAfter(version int) (events []Event) {
	for _, entry := range s.log {
		if entry.version > version {
			events = append(events, entry.Event)
		}
	}
	return events
}

func (s *leader) sharedOptions() SharedOptions {
	all := s.options.SharedOptions
	for follower := range s.followers {
		all = SharedOptions{TwoWay: all.TwoWay || follower.TwoWay, Pair: all.Pair || follower.Pair, Yes: all.Yes || follower.Yes}
	}
	return all
}

func (s *leader) status() *Status {
	files := s.watcher.State()
	status := &Status{Broken: asDiagnostic(files.Err), TwoWay: s.sharedOptions().TwoWay, Places: []Place{}}
	if files.Project != nil {
		status.Project = files.Project.Name
		status.Warnings = files.Project.Warnings
	}
	for _, w := range s.windows {
		if w.place.State != "" {
			status.Places = append(status.Places, w.place)
		}
	}
	return status
}

func asDiagnostic(err error) *diag.Diagnostic {
	if cause, ok := errors.AsType[*diag.Diagnostic](err); ok || err == nil {
		return cause
	}
	return &diag.Diagnostic{Message: err.Error()}
}
