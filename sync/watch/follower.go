package watch

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/rbxls/rbxls/sync/project"
)

// fewFiles is the most that are cheap to read again at each event.
const fewFiles = 8

// A follower turns changes into states, on the Watcher's one goroutine.
type follower struct {
	reloader *project.Reloader
	events   *notifier
	scanner  scanner
	git      gitIndex
	pace     pacing
	publish  func(State)
	// toleratesAbsent is set for test runs, which go on without a $path as a fresh run does.
	toleratesAbsent bool

	state   State
	stale   bool // the reloader has been told of a change since its last load
	pending pending
	// missedEvent is set when a scan found what no event told, until the next event.
	missedEvent bool
	waiting     []chan<- State
}

func (f *follower) run(catchUps <-chan catchUp, stop <-chan struct{}) {
	// The first load is only the ground for a second, which tells whether it met a burst.
	began := time.Now()
	if f.reloader.Load().Err == nil {
		f.reloader.Accept()
	}
	f.scanner.scanned(began)
	f.stale = true

	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		wake := f.events.wake
		if f.pending.Draft != nil && len(f.pending.Files) > fewFiles {
			wake = nil // a burst is looked at when its wait is over, not at each event
		}
		select {
		case <-stop:
			return
		case <-wake:
		case <-timer.C:
		case request := <-catchUps:
			f.waiting = append(f.waiting, request.answer)
			f.reread(request.files)
		}
		timer.Reset(f.step())
	}
}

// step does what is due, and returns how long it has nothing to do, short of an event.
func (f *follower) step() time.Duration {
	f.takeEvents()
	if f.scanner.untilDue(f.isPolling()) <= 0 || f.isPolling() && f.scanner.recentChanged() {
		f.scan()
	}
	if f.stale || f.pending.Draft != nil {
		if wait, settled := f.settle(); !settled {
			return min(wait, f.scanner.untilNextLook(f.isPolling()))
		}
	}
	f.setState(f.state)
	for _, answer := range f.waiting {
		answer <- f.state
	}
	f.waiting = nil
	return f.scanner.untilNextLook(f.isPolling())
}

// settle publishes the pending draft, or says when to try again.
func (f *follower) settle() (wait time.Duration, settled bool) {
	if f.git.isLocked() {
		return f.pace.recent, false
	}
	began, repeated := time.Now(), false
	// An error is tried again even so, since it may be no more than another program's lock on a file.
	if f.stale || f.pending.Err != nil {
		f.stale = false
		repeated = f.pending.succeed(f.load(), time.Now())
	}
	if draft := f.pending.Draft; draft.Err != nil && sameError(draft.Err, f.state.Err) && maps.Equal(draft.Extra, f.state.Extra) {
		f.pending = pending{}
		return 0, true
	}
	if time.Since(f.pending.shapeSince) < f.pace.endlessEdits {
		patience := f.pace.patience(f.pending.Draft)
		if wait := patience - time.Since(f.pending.since); wait > 0 {
			return wait, false
		}
		confirmed := repeated && began.Sub(f.pending.since) >= patience
		if !confirmed && f.lookAgain() {
			return 0, false
		}
	}
	f.conclude()
	return 0, true
}

// load also refuses a draft that lost files along with a $path which the project requires.
// A fresh load lets that pass for a node with a class, but here it would empty the node in Studio.
func (f *follower) load() *project.Draft {
	draft := f.reloader.Load()
	if draft.Err != nil || f.toleratesAbsent || f.state.Project == nil || !slices.ContainsFunc(draft.Files, isLoss) {
		return draft
	}
	for _, absent := range draft.Project.Absent {
		if !absent.Optional && !slices.ContainsFunc(f.state.Project.Absent, func(a project.Absent) bool { return a.Path == absent.Path }) {
			return &project.Draft{Err: absent.Fault, Extra: draft.Extra}
		}
	}
	return draft
}

// lookAgain reports whether the disk has moved on since the pending draft was loaded.
func (f *follower) lookAgain() bool {
	f.takeEvents()
	if f.isPolling() && (len(f.pending.Files) > 0 || f.pending.Project != f.state.Project) {
		f.scan()
	}
	return f.stale
}

func (f *follower) conclude() {
	draft := f.pending.Draft
	f.pending = pending{}
	if draft.Err != nil {
		f.setState(State{Project: f.state.Project, Err: draft.Err, Extra: draft.Extra})
		return
	}
	f.setState(State{Project: draft.Project, Extra: draft.Extra})
	f.reloader.Accept()
	f.scanner.noteEdits(draft.Files)
}

func (f *follower) setState(next State) {
	next.Polling = f.events.pollingReason()
	if next.Project != f.state.Project || !sameError(next.Err, f.state.Err) || next.Polling != f.state.Polling || !maps.Equal(next.Extra, f.state.Extra) {
		f.state = next
		f.publish(f.state)
	}
}

func (f *follower) takeEvents() {
	if f.events.deliver(f.reloader) {
		f.stale, f.missedEvent = true, false
	}
}

func (f *follower) reread(files []string) {
	isGone := func(file string) bool {
		_, err := os.Stat(onDisk(f.events.root, file))
		return err != nil
	}
	// A file that is gone may be anywhere now.
	if len(files) == 0 || slices.ContainsFunc(files, isGone) {
		f.scan()
	}
	for _, file := range files {
		f.reloader.Modified(file)
		f.stale = true
	}
}

func (f *follower) scan() {
	began := time.Now()
	if f.reloader.Scan() {
		f.missedEvent = f.missedEvent || !f.stale && f.pending.Draft == nil
		f.stale = true
	}
	f.scanner.scanned(began)
	f.git = findGit(f.events.root)
}

func (f *follower) isPolling() bool { return f.missedEvent || f.events.pollingReason() != "" }
