// Package live keeps a project's files and the places open in Studio the same, without
// ever losing an edit. docs/sync.md describes it for users.
//
// It works like a three-way merge in git. Each instance has three versions: in the files, in
// Studio, and in the base, which is how it was at the last sync. If only one side differs from the
// base, that change is copied to the other side. If both do, it is a conflict, and the user is
// asked. Whatever is replaced is backed up first, for `rbxls restore`.
//
// One pass of the reconciler (reconciler.go) has four steps:
//
//   - Read the files (relink.go) and Studio (fetch.go), and tie their instances together (link.go).
//   - With two-way sync on, write the user's edits in Studio to the files (writeback*.go).
//   - Work out a patch for Studio (patch_plan.go), and send it (patch_apply.go).
//   - Save the base (base.go), and ask about what still differs (questions.go).
//
// A terminal, an editor and an agent may all sync one project. One process, the leader, does the work. All of them
// follow it over the bridge, and another takes over when it exits. The leader has a window for each connected Studio,
// which decides whether that place belongs to the project (pairing.go) and runs the reconciler.
//
// "Settings" means an instance's properties, attributes and tags. An "untracked"
// instance is one that only Studio has, inside a folder that the files control.
package live

import (
	"context"
	"errors"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/rbxls/rbxls/internal/studio"
)

// Options are one process's options for a project's sync. They apply while it runs, whichever process is the leader.
type Options struct {
	SharedOptions
	Poll bool // poll the disk instead of waiting for its events
	// OnUpdate is called, from one goroutine, when the status changes. It may be nil.
	OnUpdate func(Update)
}

// SharedOptions are the options that processes share. One is on if any connected process turns it on.
type SharedOptions struct {
	TwoWay bool `json:"twoWay"`
	Pair   bool `json:"pair"` // sync with a place that the project is not yet paired with
	Yes    bool `json:"yes"`  // let the first sync replace things without asking
}

// Sync is one process's handle on a project's sync.
type Sync struct {
	bridge *studio.Bridge
	claim  string
	stop   context.CancelFunc
	tasks  conc.WaitGroup
}

// The methods that followers call on the leader.
const (
	methodJoin    = "join"
	methodFollow  = "follow"
	methodAnswer  = "answer"
	methodRequest = "request"
	methodCompare = "compare"
)

// retryInterval is how soon a follower calls again when the leader has gone.
const retryInterval = 50 * time.Millisecond

func claimName(projectFile string) string { return "sync:" + keyOf(projectFile) }

// Start joins the sync of a project until Close. The process becomes the leader if there is none.
func Start(bridge *studio.Bridge, projectFile string, options Options) *Sync {
	ctx, stop := context.WithCancel(context.Background())
	s := &Sync{bridge: bridge, claim: claimName(projectFile), stop: stop}
	candidate := newLeader(bridge, projectFile, options)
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
			_ = bridge.CallOwner(ctx, s.claim, methodJoin, follower{options.SharedOptions, bridge.ID()}, nil) // blocks until the leader exits
			sleep(ctx, retryInterval)
		}
	})
	if options.OnUpdate != nil {
		s.tasks.Go(func() { s.follow(ctx, failed, options.OnUpdate) })
	}
	return s
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func (s *Sync) follow(ctx context.Context, failed <-chan error, onUpdate func(Update)) {
	var seen Cursor
	var lastError string
	for {
		var update Update
		err := s.bridge.CallOwner(ctx, s.claim, methodFollow, seen, &update)
		select {
		case err = <-failed:
		default:
		}
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			seen = update.Cursor
			update.Shared = update.Cursor.Process != s.bridge.ID()
			onUpdate(update)
			continue
		case !isLeaderChange(err) && err.Error() != lastError:
			lastError = err.Error()
			onUpdate(Update{Events: []Event{{Warning: lastError}}})
		}
		sleep(ctx, retryInterval)
	}
}

func isLeaderChange(err error) bool {
	return errors.Is(err, studio.ErrGone) || errors.Is(err, studio.ErrUnclaimed)
}

// Close leaves the sync, which continues if another process has joined it.
func (s *Sync) Close() {
	s.stop()
	s.tasks.Wait()
}

// callLeader calls the leader, and tries again while a new one is taking over.
func (s *Sync) callLeader(ctx context.Context, method string, params, result any) error {
	for {
		if err := s.bridge.CallOwner(ctx, s.claim, method, params, result); !isLeaderChange(err) || ctx.Err() != nil {
			return err
		}
		sleep(ctx, retryInterval)
	}
}

// Answer answers a question. It does nothing if the question is no longer open.
func (s *Sync) Answer(ctx context.Context, questionID string, choice Choice) error {
	return s.callLeader(ctx, methodAnswer, answer{questionID, choice}, nil)
}

// Now syncs at the user's request. It checks the disk and Studio, pairs a place if none
// is paired, and returns when only questions are left. Saves are synced automatically,
// so the result lists every change since Start or the last Now.
func (s *Sync) Now(ctx context.Context) (result Result, err error) {
	err = s.callLeader(ctx, methodRequest, request{Pair: true, Process: s.bridge.ID()}, &result)
	return result, err
}

// CatchUp is like Now, for a process that has not joined the sync. It pairs nothing. The
// result is empty if no process is syncing the project.
func CatchUp(ctx context.Context, bridge *studio.Bridge, projectFile string) (Result, error) {
	var result Result
	err := bridge.CallOwner(ctx, claimName(projectFile), methodRequest, request{}, &result)
	if errors.Is(err, studio.ErrUnclaimed) {
		err = nil
	}
	return result, err
}
