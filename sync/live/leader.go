package live

import (
	"cmp"
	"context"
	"errors"

	"github.com/sourcegraph/conc"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/cond"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/watch"
)

// The service does a project's syncing, in the process that holds its claim.
type service struct {
	bridge      *studio.Bridge
	projectFile string
	key         syncwire.Project
	pairings    pairings
	options     Options

	watcher *watch.Watcher
	ready   chan struct{} // closed once there is a watcher
	ended   chan struct{}

	mu       *cond.Mutex
	guests   map[*Wishes]struct{}
	told     map[string]int // by process, the version up to which Now has given it the changes
	windows  []*window
	verdicts map[string]verdict // by Studio; they outlast a connection
	log      []logged
	version  int
}

type logged struct {
	Event
	version int
}

// longestLog is how far a follower may fall behind before it misses events.
const longestLog = 500

func newService(bridge *studio.Bridge, projectFile string, options Options) *service {
	ended := make(chan struct{})
	return &service{
		bridge: bridge, projectFile: projectFile, key: syncwire.Project{Key: keyOf(projectFile)}, pairings: pairingsOf(projectFile), options: options,
		ready: make(chan struct{}), ended: ended, mu: cond.New(ended),
		guests: map[*Wishes]struct{}{}, verdicts: map[string]verdict{}, told: map[string]int{bridge.ID(): 0}, version: 1,
	}
}

func (s *service) run(ctx context.Context) {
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

// update makes a change under the lock, and tells those who wait for one.
func (s *service) update(change func()) {
	s.mu.Update(func() {
		s.version++
		change()
	})
}

// await returns once a condition, checked under the lock, holds.
func (s *service) await(ctx context.Context, holds func() bool) error {
	if s.mu.Await(ctx, holds) {
		return nil
	}
	return cmp.Or(ctx.Err(), error(errEnded))
}

// errEnded matches studio.ErrGone in the process that asked.
var errEnded = &studio.Error{Code: "gone", Message: "the rbxls process that was syncing has stopped", Fix: "Try again."}

func (s *service) wakeAll() {
	for _, w := range s.windows {
		w.wake()
	}
}

func (s *service) report(event Event) {
	s.update(func() {
		s.log = append(s.log[max(0, len(s.log)-longestLog):], logged{event, s.version})
	})
}

func (s *service) eventsAfter(version int) (events []Event) {
	for _, entry := range s.log {
		if entry.version > version {
			events = append(events, entry.Event)
		}
	}
	return events
}

func (s *service) wishes() Wishes {
	all := s.options.Wishes
	for guest := range s.guests {
		all = Wishes{TwoWay: all.TwoWay || guest.TwoWay, Pair: all.Pair || guest.Pair, Yes: all.Yes || guest.Yes}
	}
	return all
}

func (s *service) status() *Status {
	files := s.watcher.State()
	status := &Status{Broken: asDiagnostic(files.Err), TwoWay: s.wishes().TwoWay, Places: []Place{}}
	if files.Project != nil {
		status.Project, status.Warnings = files.Project.Name, files.Project.Warnings
	}
	for _, w := range s.windows {
		if w.place.State != "" {
			status.Places = append(status.Places, w.place)
		}
	}
	return status
}

func asDiagnostic(err error) *diag.Diagnostic {
	if fault, ok := errors.AsType[*diag.Diagnostic](err); ok || err == nil {
		return fault
	}
	return &diag.Diagnostic{Message: err.Error()}
}
