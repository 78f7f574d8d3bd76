package watch

import (
	"slices"
	"time"

	"github.com/rbxls/rbxls/sync/project"
)

// delays holds the debounce and scan times. A single save is published at once.
type delays struct {
	// burst is how long a draft must stay the same when several files changed, or one was added.
	burst time.Duration
	// deletion is the same for a draft that lacks something, or is broken: what
	// looks lost is most often about to be written again.
	deletion time.Duration
	// maxWait bounds the wait for files that are rewritten without pause.
	maxWait time.Duration

	poll       time.Duration // the least time between scans, without events
	recent     time.Duration // between checks of the files edited last, without events
	backupScan time.Duration // the least time between scans, with events
}

var defaultDelays = delays{
	burst: 50 * time.Millisecond, deletion: 300 * time.Millisecond, maxWait: 2 * time.Second,
	poll: 100 * time.Millisecond, recent: 20 * time.Millisecond, backupScan: 2 * time.Second,
}

// writeBlock divides the size of every buffer that programs write through, so
// a file whose size it divides may well be caught between two writes.
const writeBlock = 512

// debounceDelay returns how long a draft must stay the same before it is published.
func (p delays) debounceDelay(d *project.Draft) time.Duration {
	if d.Err != nil || slices.ContainsFunc(d.Files, isDeletion) {
		return p.deletion
	}
	for _, file := range d.Files {
		// One file may be in the project by several paths.
		if file.Op != project.Edited || file.Version != d.Files[0].Version || file.Version.Size()%writeBlock == 0 {
			return p.burst
		}
	}
	return 0
}

func isDeletion(file project.FileChange) bool {
	return file.Op == project.Removed || file.Op == project.Edited && file.Version.Size() == 0
}

// A pending draft waits to be published.
type pending struct {
	*project.Draft
	since      time.Time // when the draft last differed from the one before
	shapeSince time.Time // when it last differed by more than edits
}

// update stores the next draft, and reports whether it equals the last.
func (p *pending) update(next *project.Draft, now time.Time) (same bool) {
	last := p.Draft
	p.Draft = next
	if last == nil || !sameError(last.Err, next.Err) || !slices.Equal(shape(last.Files), shape(next.Files)) {
		p.since, p.shapeSince = now, now
		return false
	}
	if !slices.Equal(last.Files, next.Files) {
		p.since = now
		return false
	}
	return true
}

func shape(files []project.FileChange) []project.FileChange {
	var list []project.FileChange
	for _, file := range files {
		if file.Op == project.Added || isDeletion(file) {
			list = append(list, project.FileChange{Path: file.Path, Op: file.Op})
		}
	}
	return list
}

func sameError(a, b error) bool {
	return a == nil && b == nil || a != nil && b != nil && a.Error() == b.Error()
}
