package watch

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/sync/project"
)

// fewFiles is the most that are cheap to read again at each event.
const fewFiles = 8

// An updater turns changes into states, on the Watcher's one goroutine.
type updater struct {
	reloader *project.Reloader
	events   *notifier
	scanner  scanner
	git      gitIndex
	delays   delays
	publish  func(State)
	// toleratesAbsent is set for test runs, which go on without a $path as a fresh run does.
	toleratesAbsent bool

	state   State
	stale   bool // the reloader has noted a change since its last load
	pending pending
	// missedEvent is set when a scan found a change that had no event, until the next event.
	missedEvent bool
	waiting     []chan<- State
}

func (u *updater) run(catchUps <-chan catchUp, stop <-chan struct{}) {
	// The project is loaded twice at the start, to find out whether files were changing meanwhile.
	began := time.Now()
	if u.reloader.Load().Err == nil {
		u.reloader.Accept()
	}
	u.scanner.scanned(began)
	u.stale = true

	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		wake := u.events.wake
		if u.pending.Draft != nil && len(u.pending.Files) > fewFiles {
			wake = nil // a burst is looked at when its wait is over, not at each event
		}
		select {
		case <-stop:
			return
		case <-wake:
		case <-timer.C:
		case request := <-catchUps:
			u.waiting = append(u.waiting, request.answer)
			u.reread(request)
		}
		timer.Reset(u.step())
	}
}

// step does what is due, and returns how long it can sleep if no event comes.
func (u *updater) step() time.Duration {
	u.takeEvents()
	if u.scanner.untilDue(u.isPolling()) <= 0 || u.isPolling() && u.scanner.recentChanged() {
		u.scan()
	}
	if u.stale || u.pending.Draft != nil {
		if wait, settled := u.settle(); !settled {
			return min(wait, u.scanner.untilNextCheck(u.isPolling()))
		}
	}
	u.setState(u.state)
	for _, answer := range u.waiting {
		answer <- u.state
	}
	u.waiting = nil
	return u.scanner.untilNextCheck(u.isPolling())
}

// settle publishes the pending draft, or says when to try again.
func (u *updater) settle() (wait time.Duration, settled bool) {
	if u.git.isLocked() {
		return u.delays.recent, false
	}
	began, repeated := time.Now(), false
	// An error is tried again even so, since it may be no more than another program's lock on a file.
	if u.stale || u.pending.Err != nil {
		u.stale = false
		repeated = u.pending.update(u.load(), time.Now())
	}
	if draft := u.pending.Draft; draft.Err != nil && sameError(draft.Err, u.state.Err) && maps.Equal(draft.Extra, u.state.Extra) {
		u.pending = pending{}
		return 0, true
	}
	if time.Since(u.pending.shapeSince) < u.delays.maxWait {
		debounceDelay := u.delays.debounceDelay(u.pending.Draft)
		if wait := debounceDelay - time.Since(u.pending.since); wait > 0 {
			return wait, false
		}
		confirmed := repeated && began.Sub(u.pending.since) >= debounceDelay
		if !confirmed && u.changedSinceLoad() {
			return 0, false
		}
	}
	u.publishPending()
	return 0, true
}

// load also refuses a draft that lost files along with a $path which the project requires.
// A fresh load accepts that for a node with a class, but here it would empty the node in Studio.
func (u *updater) load() *project.Draft {
	draft := u.reloader.Load()
	if draft.Err != nil || u.toleratesAbsent || u.state.Project == nil || !slices.ContainsFunc(draft.Files, isDeletion) {
		return draft
	}
	for _, absent := range draft.Project.Absent {
		if !absent.Optional && !slices.ContainsFunc(u.state.Project.Absent, func(a project.Absent) bool { return a.Path == absent.Path }) {
			return &project.Draft{Err: absent.Fault, Extra: draft.Extra}
		}
	}
	return draft
}

// changedSinceLoad reports whether the disk has changed since the pending draft was loaded.
func (u *updater) changedSinceLoad() bool {
	u.takeEvents()
	if u.isPolling() && (len(u.pending.Files) > 0 || u.pending.Project != u.state.Project) {
		u.scan()
	}
	return u.stale
}

func (u *updater) publishPending() {
	draft := u.pending.Draft
	u.pending = pending{}
	if draft.Err != nil {
		u.setState(State{Project: u.state.Project, Err: draft.Err, Extra: draft.Extra})
		return
	}
	u.setState(State{Project: draft.Project, Extra: draft.Extra})
	u.reloader.Accept()
	u.scanner.noteEdits(draft.Files)
}

func (u *updater) setState(next State) {
	next.Polling = u.events.pollingReason()
	if next.Project != u.state.Project || !sameError(next.Err, u.state.Err) || next.Polling != u.state.Polling || !maps.Equal(next.Extra, u.state.Extra) {
		u.state = next
		u.publish(u.state)
	}
}

func (u *updater) takeEvents() {
	if u.events.deliver(u.reloader) {
		u.stale = true
		u.missedEvent = false
	}
}

func (u *updater) reread(request catchUp) {
	files := request.files
	isGone := func(file string) bool {
		_, err := os.Stat(paths.From(u.events.root, file))
		return err != nil
	}
	// A file that is gone may be anywhere now.
	if len(files) == 0 && !request.hasAllEvents || request.hasAllEvents && u.isPolling() || slices.ContainsFunc(files, isGone) {
		u.scan()
	}
	for _, file := range files {
		u.reloader.Modified(file)
		u.stale = true
	}
}

func (u *updater) scan() {
	began := time.Now()
	if u.reloader.Scan() {
		u.missedEvent = u.missedEvent || !u.stale && u.pending.Draft == nil
		u.stale = true
	}
	u.scanner.scanned(began)
	u.git = findGit(u.events.root)
}

func (u *updater) isPolling() bool { return u.missedEvent || u.events.pollingReason() != "" }
