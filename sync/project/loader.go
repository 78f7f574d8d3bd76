package project

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
)

// A loadState holds what the goroutines of one load share.
type loadState struct {
	files
	options Options
	// private is never read. A plain entry can be part of it only by one of privateNames.
	private      home.Private
	privateNames []string
	// identities caches where each link leads.
	identities sync.Map
	// workers has a slot for each goroutine beside the caller's. There are more
	// than cores, since one that waits for the disk or for others keeps its slot.
	workers            chan struct{}
	entries, bytesRead atomic.Int64
	// changes is nil in a load that no later one builds on.
	changes *changes
	observe Observer
}

func newLoadState(dir string, options Options) *loadState {
	private := home.FindPrivate()
	return &loadState{
		private:      private,
		privateNames: private.Names(),
		files:        newFiles(dir, options.Overlay),
		options:      options,
		workers:      make(chan struct{}, 2*runtime.GOMAXPROCS(0)),
	}
}

// A loader builds one part.
type loader struct {
	*loadState
	part   *part
	before *part // what the last load had in its place, or nil
}

// A scope is what the enclosing projects and folders mean for a path inside them.
type scope struct {
	rules
	depth int
	// entered lists the projects and linked folders on the way here.
	entered []visit
	// signature is equal for two scopes in which every path is read alike.
	signature string
}

type visit struct{ path, identity string }

// enter notes a project or a linked folder. If it was on the way here already,
// enter returns the path by which it was first reached.
func (s *scope) enter(next visit) (first string, again bool) {
	for _, earlier := range s.entered {
		if earlier.identity == next.identity {
			return earlier.path, true
		}
	}
	s.entered = append(slices.Clip(s.entered), next)
	s.signature += next.identity + "\x00"
	return "", false
}

// inParallel does n jobs. Its error is the one that a plain loop would have returned.
func (p *loadState) inParallel(n int, job func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	var group sync.WaitGroup
	var work func()
	work = func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if i+1 < n && p.reserveWorker() {
				group.Go(func() {
					work()
					<-p.workers
				})
			}
			errs[i] = job(i)
			if errs[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	work()
	group.Wait()
	return cmp.Or(errs...)
}

func (p *loadState) reserveWorker() bool {
	select {
	case p.workers <- struct{}{}:
		return true
	default:
		return false
	}
}

func (l *loader) warn(warning *diag.Diagnostic) {
	notes := l.part.note()
	notes.warnings = append(notes.warnings, warning)
}

// sortedWarnings also drops the repeats that come from a file mounted twice.
func (l *loader) sortedWarnings() []*diag.Diagnostic {
	sorted := slices.SortedFunc(slices.Values(l.part.note().warnings), func(a, b *diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(sorted, func(a, b *diag.Diagnostic) bool { return *a == *b })
}
