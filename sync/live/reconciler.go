package live

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/project"
)

// A reconciler keeps one place the same as the files, for one connection.
//
// Connecting is not a special case: every link simply starts in toCompare. After that a pass looks only
// at what has changed or still differs, so a small change costs little in a large project.
//
// Neither side is overwritten unseen. The plugin refuses to replace anything that it has not
// reported, and a file is replaced only if it still has the text that we read.
type reconciler struct {
	session *studio.Session
	key     syncwire.Project
	state   *state.Dir
	report  func(Event)

	project *project.Project // wrapped in a DataModel if it is a library
	base    *base
	// first is true until the first sync is done. There is no base yet, so nothing says which side changed.
	first bool

	root      *link
	lastKey   int
	instances map[syncwire.ID]*instance
	lastID    syncwire.ID
	knownIDs  map[syncwire.ID]*link // links by the instance ids that an earlier connection used

	toCompare set[*link]     // its file, instance and record may differ
	toMatch   set[*link]     // it may have children that are not linked yet
	toOpen    set[*instance] // its children must be fetched
	toFetch   set[*instance] // only the hash of its source is known
	untracked set[*instance] // only Studio has it, inside a folder that the files control
	refs      references
	drafts    set[*instance] // its text is not committed
	byHand    byHand

	stamp      string   // the place's stamp, as last reported
	foreign    bool     // until fetchStudio ends, reported changes may not be the user's edits
	unverified set[any] // the links and instances reported while foreign was set; see unverified.go

	services set[string] // services that we have asked Studio to create
	choices  map[any]Choice
	refused  map[*link]refusal
	warned   set[string]
	// mustPoll is true if Studio may have changes to report. While it is false, a save costs a single call.
	mustPoll bool
	// dirty lists the files to read again, because Studio changed their instances or we wrote to them.
	dirty dirtyFiles
}

// dirtyFiles says what to read again from the disk before the snapshot can be trusted. Typing
// in a script dirties only its own file, which avoids a scan of the whole project.
type dirtyFiles struct {
	all   bool
	files []string
}

// add marks everything as dirty if file is "".
func (d *dirtyFiles) add(file string) { d.all, d.files = d.all || file == "", append(d.files, file) }

func (d dirtyFiles) any() bool { return d.all || len(d.files) > 0 }

type set[T comparable] map[T]struct{}

func (s set[T]) add(item T) { s[item] = struct{}{} }

func (s set[T]) has(item T) bool {
	_, ok := s[item]
	return ok
}

// shrink moves the items to a map of the right size, and returns it. Go maps never shrink, so
// after a first sync each loop over the set would cost as much as the whole project.
func (s *set[T]) shrink() set[T] {
	fitted := make(set[T], len(*s))
	maps.Copy(fitted, *s)
	*s = fitted
	return fitted
}

func newReconciler(session *studio.Session, key syncwire.Project, dir *state.Dir, b *base, highest syncwire.ID, report func(Event)) *reconciler {
	r := &reconciler{
		session: session, key: key, state: dir, report: report, base: b, first: b.records == nil,
		instances: map[syncwire.ID]*instance{}, lastID: highest + highest%2, knownIDs: map[syncwire.ID]*link{},
		toCompare: set[*link]{}, toMatch: set[*link]{}, toOpen: set[*instance]{}, toFetch: set[*instance]{}, untracked: set[*instance]{},
		refs:   references{map[string]*link{}, map[string]set[*link]{}, set[string]{}},
		drafts: set[*instance]{}, unverified: set[any]{}, byHand: byHand{matches: map[*link]map[string]bool{}},
		services: set[string]{}, choices: map[any]Choice{}, refused: map[*link]refusal{}, warned: set[string]{},
	}
	r.loadLinks()
	r.instances[syncwire.Game] = &instance{id: syncwire.Game, class: "DataModel"}
	r.bind(r.root, r.instances[syncwire.Game])
	return r
}

// pass is the input to one run of reconcile.
type pass struct {
	twoWay bool
	// confirmed reports whether the first sync may replace these things.
	confirmed func(losses []string) bool
	// files reads the dirty files again, and returns the project. An error ends the pass.
	files func(dirtyFiles) (*project.Project, error)
}

// outcome is what a pass left for the user.
type outcome struct {
	losses     []string    // what the first sync would replace, if the user has not confirmed it
	replaced   comparisons // the scripts among them
	mismatches []mismatch
	diskErr    error
}

// maxPatches ends a pass when the user's edits keep making patches out of date. The next report starts another.
const maxPatches = 8

func (r *reconciler) reconcile(ctx context.Context, p pass) (outcome, error) {
	files := &writeBack{reconciler: r, twoWay: p.twoWay}
	defer files.reportChanges()
	for patches := 0; ; {
		loaded, err := p.files(r.dirty)
		if err != nil {
			return outcome{}, err
		}
		r.dirty = dirtyFiles{}
		r.project = project.AsPlace(loaded)
		r.relink(r.root, r.project.Root)
		if err := r.fetchStudio(ctx); err != nil {
			return outcome{}, err
		}

		if !r.first {
			// Compare Studio's changes with the files as they are now, not as the watcher last saw them.
			if r.dirty.any() {
				continue
			}
			r.pruneUnverified()
			if err := files.readSettings(ctx); err != nil {
				return outcome{}, err
			}
			files.writeRound()
			if err := r.saveBase(); err != nil {
				return outcome{}, err
			}
			if r.dirty.any() {
				continue
			}
		}

		plan, err := r.plan(ctx, p.twoWay)
		if err != nil {
			return outcome{}, err
		}
		if r.first && len(plan.losses) > 0 && !p.confirmed(plan.losses) {
			return outcome{losses: plan.losses, replaced: replacedScripts(plan.steps)}, nil
		}
		if err := r.apply(ctx, plan); err != nil {
			return outcome{}, err
		}
		r.first = false
		clear(r.choices)
		if err := r.saveBase(); err != nil {
			return outcome{}, err
		}
		patches++
		if len(plan.steps) == 0 || patches == maxPatches {
			if err := r.backUpConflicts(plan.mismatches); err != nil {
				return outcome{}, err
			}
			return outcome{mismatches: plan.mismatches, diskErr: files.diskErr}, r.readByHand(ctx)
		}
	}
}

// linksToCompare returns toCompare as a list, parents first.
func (r *reconciler) linksToCompare() []*link {
	depths := make(map[*link]int, len(r.toCompare))
	for l := range r.toCompare.shrink() {
		depths[l] = 0
		for above := l.parent; above != nil; above = above.parent {
			depths[l]++
		}
	}
	return slices.SortedFunc(maps.Keys(depths), func(a, b *link) int { return cmp.Or(depths[a]-depths[b], a.key-b.key) })
}

// sortedUntracked returns the untracked instances, after dropping those that are no longer untracked.
func (r *reconciler) sortedUntracked() []*instance {
	maps.DeleteFunc(r.untracked, func(s *instance, _ struct{}) bool { return !s.isUntracked() })
	return slices.SortedFunc(maps.Keys(r.untracked), func(a, b *instance) int { return int(a.id - b.id) })
}

// warn shows each message once.
func (r *reconciler) warn(message string) {
	if !r.warned.has(message) {
		r.warned.add(message)
		r.report(Event{Warning: message})
	}
}
