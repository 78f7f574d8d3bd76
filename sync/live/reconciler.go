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

// A replica keeps one place equal to the files, for one connection.
//
// Every decision compares three things: the file, Studio's instance, and the
// base, which is what the two last agreed on. Connecting is no special case,
// only a moment when everything is unsettled. Afterwards a pass looks at what
// has changed or is still disputed, so its cost follows the change.
//
// Neither side is ever overwritten unseen: the plugin refuses to replace what
// it has not reported, and a file is replaced only if it holds the text that
// was read. Whatever is replaced is kept first.
type replica struct {
	session *studio.Session
	key     syncwire.Project
	state   *state.Dir
	report  func(Event)

	project *project.Project // as a place
	base    *base
	// first holds until the first sync is done. With no base, nothing tells who changed what.
	first bool

	root      *link
	lastKey   int
	instances map[syncwire.ID]*instance
	lastID    syncwire.ID
	awaited   map[syncwire.ID]*link // links whose instances an earlier connection knew by id

	unsettled set[*link]     // the three may differ
	unmatched set[*link]     // it may have children that one side has and the other should be asked about
	unopened  set[*instance] // its children are needed
	withheld  set[*instance] // only the digest of its source is known
	strays    set[*instance] // only Studio has it, in a part that the files own
	refs      references
	drafts    set[*instance] // its text is not committed
	byHand    byHand

	stamp   string   // the place's, as last reported
	foreign bool     // until this survey ends, what Studio reports may not be a person's
	unsure  set[any] // the links and instances that it reported then, while they differ from the base

	services set[string] // that Studio has been asked to get
	choices  map[any]Choice
	refused  map[*link]refusal
	warned   set[string]
	// mustPoll says that Studio may have changes to tell. Without it, a save costs one call.
	mustPoll bool
	// doubted is what Studio's reports and our own writes bear on, since the files were last caught up with.
	doubted doubt
}

// A doubt says what to look at on the disk before the tree is trusted. Typing
// in a script concerns its file alone, and so costs no scan of the project.
type doubt struct {
	all   bool
	files []string
}

// add takes "" for a file that is not known.
func (d *doubt) add(file string) { d.all, d.files = d.all || file == "", append(d.files, file) }

func (d doubt) exists() bool { return d.all || len(d.files) > 0 }

type set[T comparable] map[T]struct{}

func (s set[T]) add(item T) { s[item] = struct{}{} }

func (s set[T]) has(item T) bool {
	_, ok := s[item]
	return ok
}

// renew moves the items to a map of their own size, and returns that. A map never
// shrinks, so after a first sync each walk would otherwise cost as much as the whole project.
func (s *set[T]) renew() set[T] {
	fitted := make(set[T], len(*s))
	maps.Copy(fitted, *s)
	*s = fitted
	return fitted
}

func newReplica(session *studio.Session, key syncwire.Project, dir *state.Dir, b *base, highest syncwire.ID, report func(Event)) *replica {
	r := &replica{
		session: session, key: key, state: dir, report: report, base: b, first: b.records == nil,
		instances: map[syncwire.ID]*instance{}, lastID: highest + highest%2, awaited: map[syncwire.ID]*link{},
		unsettled: set[*link]{}, unmatched: set[*link]{}, unopened: set[*instance]{}, withheld: set[*instance]{}, strays: set[*instance]{},
		refs:   references{map[string]*link{}, map[string]set[*link]{}, set[string]{}},
		drafts: set[*instance]{}, unsure: set[any]{}, byHand: byHand{matches: map[*link]map[string]bool{}},
		services: set[string]{}, choices: map[any]Choice{}, refused: map[*link]refusal{}, warned: set[string]{},
	}
	r.loadLinks()
	r.instances[syncwire.Game] = &instance{id: syncwire.Game, class: "DataModel"}
	r.bind(r.root, r.instances[syncwire.Game])
	return r
}

// pass is one attempt to settle everything.
type pass struct {
	twoWay bool
	// consents reports whether the first sync may replace these things.
	consents func(losses []string) bool
	// files returns the project, after settling a doubt. An error ends the pass.
	files func(doubt) (*project.Project, error)
}

// outcome is what a pass left for the user.
type outcome struct {
	losses    []string    // that the first sync needs consent for
	replaced  comparisons // the scripts among them
	disputes  []dispute
	diskFault error
}

// mostPatches bounds a pass while the user's edits keep making patches stale. The next report starts another.
const mostPatches = 8

func (r *replica) reconcile(ctx context.Context, p pass) (outcome, error) {
	files := &writeBack{replica: r, twoWay: p.twoWay}
	defer files.announce()
	for patches := 0; ; {
		loaded, err := p.files(r.doubted)
		if err != nil {
			return outcome{}, err
		}
		r.doubted = doubt{}
		r.project = project.AsPlace(loaded)
		r.relink(r.root, r.project.Root)
		if err := r.survey(ctx); err != nil {
			return outcome{}, err
		}

		if !r.first {
			// Studio's changes are judged against the files as they are, not as last noticed.
			if r.doubted.exists() {
				continue
			}
			r.trustSettled()
			if err := files.readSettings(ctx); err != nil {
				return outcome{}, err
			}
			files.round()
			if err := r.saveBase(); err != nil {
				return outcome{}, err
			}
			if r.doubted.exists() {
				continue
			}
		}

		plan, err := r.plan(ctx, p.twoWay)
		if err != nil {
			return outcome{}, err
		}
		if r.first && len(plan.losses) > 0 && !p.consents(plan.losses) {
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
		if len(plan.steps) == 0 || patches == mostPatches {
			if err := r.keepConflicts(plan.disputes); err != nil {
				return outcome{}, err
			}
			return outcome{disputes: plan.disputes, diskFault: files.diskFault}, r.readByHand(ctx)
		}
	}
}

// inOrder returns the unsettled links, parents first.
func (r *replica) inOrder() []*link {
	depths := make(map[*link]int, len(r.unsettled))
	for l := range r.unsettled.renew() {
		depths[l] = 0
		for above := l.parent; above != nil; above = above.parent {
			depths[l]++
		}
	}
	return slices.SortedFunc(maps.Keys(depths), func(a, b *link) int { return cmp.Or(depths[a]-depths[b], a.key-b.key) })
}

// straysInOrder returns the strays, and forgets those that are no longer any.
func (r *replica) straysInOrder() []*instance {
	maps.DeleteFunc(r.strays, func(s *instance, _ struct{}) bool { return !s.isStray() })
	return slices.SortedFunc(maps.Keys(r.strays), func(a, b *instance) int { return int(a.id - b.id) })
}

// warn tells the user something once.
func (r *replica) warn(message string) {
	if !r.warned.has(message) {
		r.warned.add(message)
		r.report(Event{Warning: message})
	}
}
