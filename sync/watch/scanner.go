package watch

import (
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/sync/project"
)

// Scans are spaced by what they cost, so that a large project uses no more CPU when idle than a small one.
const (
	pollingIntervalFactor = 20  // times a scan's duration: 5% of the time goes to scanning
	backupIntervalFactor  = 200 // with events: 0.5%
	maxScanInterval       = time.Minute
	recentFiles           = 16
)

// A scanner says when the disk should be scanned. People save the same few
// files again and again, so without events those are looked at between scans.
type scanner struct {
	dir    string
	delays delays
	last   time.Time
	cost   time.Duration
	recent []project.FileChange
}

func (s *scanner) scanned(began time.Time) { s.last, s.cost = time.Now(), time.Since(began) }

func (s *scanner) untilDue(polling bool) time.Duration {
	rest := max(s.delays.backupScan, min(s.cost*backupIntervalFactor, maxScanInterval))
	if polling {
		rest = max(s.delays.poll, min(s.cost*pollingIntervalFactor, maxScanInterval))
	}
	return rest - time.Since(s.last)
}

func (s *scanner) untilNextCheck(polling bool) time.Duration {
	if polling && len(s.recent) > 0 {
		return min(s.untilDue(true), s.delays.recent)
	}
	return s.untilDue(polling)
}

func (s *scanner) noteEdits(files []project.FileChange) {
	if len(files) > recentFiles {
		return
	}
	for _, file := range files {
		s.recent = slices.DeleteFunc(s.recent, func(f project.FileChange) bool { return f.Path == file.Path })
		if file.Version.Size() > 0 {
			s.recent = append(s.recent, file)
		}
	}
	s.recent = s.recent[max(0, len(s.recent)-recentFiles):]
}

// recentChanged forgets the files that did, so that each calls for one scan.
func (s *scanner) recentChanged() bool {
	before := len(s.recent)
	s.recent = slices.DeleteFunc(s.recent, func(file project.FileChange) bool { return file.Version.IsOutdated(paths.From(s.dir, file.Path)) })
	return len(s.recent) < before
}
