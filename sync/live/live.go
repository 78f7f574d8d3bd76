// Package live keeps a project's files and the places open in Studio equal,
// without ever losing an edit. docs/sync.md describes it as users see it.
//
// Of the processes that sync one project, one does the work, as the service, and
// all of them, that one too, follow it over the bridge. When it exits, another takes over.
//
//	Sync ──bridge──> service ──> a window per Studio ──> a replica per connection
package live

import (
	"context"
	"errors"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/rbxls/rbxls/internal/studio"
)

// Options is what one process asks of a project's sync. It holds while that
// process runs, whichever process does the work.
type Options struct {
	Wishes
	Poll bool // poll the disk instead of waiting for its events
	// OnUpdate is told the status when it changes, from one goroutine. It may be nil.
	OnUpdate func(Update)
}

// Wishes add up: one process that has one is enough.
type Wishes struct {
	TwoWay bool `json:"twoWay"`
	Pair   bool `json:"pair"` // sync with a place that the project is not yet paired with
	Yes    bool `json:"yes"`  // consent to a first sync
}

// Sync is one process's part in a project's sync.
type Sync struct {
	bridge *studio.Bridge
	claim  string
	stop   context.CancelFunc
	tasks  conc.WaitGroup
}

// The methods by which processes reach the service.
const (
	methodJoin    = "join"
	methodFollow  = "follow"
	methodAnswer  = "answer"
	methodRequest = "request"
	methodCompare = "compare"
)

// handover is how soon a process asks again when the service has gone.
const handover = 50 * time.Millisecond

func claimOf(projectFile string) string { return "sync:" + keyOf(projectFile) }

// Start takes part in the sync of the project that a file describes, until Close.
func Start(bridge *studio.Bridge, projectFile string, options Options) *Sync {
	ctx, stop := context.WithCancel(context.Background())
	s := &Sync{bridge: bridge, claim: claimOf(projectFile), stop: stop}
	candidate := newService(bridge, projectFile, options)
	failed := make(chan error, 1)
	s.tasks.Go(func() {
		release, err := bridge.Claim(ctx, s.claim, candidate.handlers())
		if err != nil {
			failed <- err
			return
		}
		defer release()
		candidate.run(ctx)
	})
	s.tasks.Go(func() {
		for ctx.Err() == nil {
			_ = bridge.Ask(ctx, s.claim, methodJoin, guest{options.Wishes, bridge.ID()}, nil) // lasts as long as the service
			pause(ctx, handover)
		}
	})
	if options.OnUpdate != nil {
		s.tasks.Go(func() { s.follow(ctx, failed, options.OnUpdate) })
	}
	return s
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func (s *Sync) follow(ctx context.Context, failed <-chan error, onUpdate func(Update)) {
	var seen Cursor
	var lastFault string
	for {
		var update Update
		err := s.bridge.Ask(ctx, s.claim, methodFollow, seen, &update)
		select {
		case err = <-failed:
		default:
		}
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			seen, update.Shared = update.Cursor, update.Cursor.Process != s.bridge.ID()
			onUpdate(update)
			continue
		case !isHandover(err) && err.Error() != lastFault:
			lastFault = err.Error()
			onUpdate(Update{Events: []Event{{Warning: lastFault}}})
		}
		pause(ctx, handover)
	}
}

func isHandover(err error) bool {
	return errors.Is(err, studio.ErrGone) || errors.Is(err, studio.ErrUnclaimed)
}

// Close leaves the sync, which goes on if another process takes part.
func (s *Sync) Close() {
	s.stop()
	s.tasks.Wait()
}

// ask waits out a change of service.
func (s *Sync) ask(ctx context.Context, method string, params, result any) error {
	for {
		if err := s.bridge.Ask(ctx, s.claim, method, params, result); !isHandover(err) || ctx.Err() != nil {
			return err
		}
		pause(ctx, handover)
	}
}

// Answer settles a question. One that is no longer open is ignored.
func (s *Sync) Answer(ctx context.Context, questionID string, choice Choice) error {
	return s.ask(ctx, methodAnswer, answer{questionID, choice}, nil)
}

// Now is the user's request to sync: it catches up with the disk and with Studio, pairs
// if nothing is paired, and returns once all is done that needs no answer. Since saves
// go out by themselves, the result has all that changed after Start or the last Now.
func (s *Sync) Now(ctx context.Context) (result Result, err error) {
	err = s.ask(ctx, methodRequest, request{Invite: true, Process: s.bridge.ID()}, &result)
	return result, err
}

// CatchUp is Now for a process that takes no part, and pairs nothing. The
// result is empty when nobody is syncing the project.
func CatchUp(ctx context.Context, bridge *studio.Bridge, projectFile string) (Result, error) {
	var result Result
	err := bridge.Ask(ctx, claimOf(projectFile), methodRequest, request{}, &result)
	if errors.Is(err, studio.ErrUnclaimed) {
		err = nil
	}
	return result, err
}
