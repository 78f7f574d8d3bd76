package project

import (
	"cmp"
	"reflect"
	"slices"
)

// A Reloader loads one project again and again, each time reading only what it
// was told has changed. A subtree that is equal to that of the last accepted
// draft keeps its pointer. It is for one goroutine at a time.
type Reloader struct {
	file     string
	dir      string
	options  Options
	observer Observer
	changes  *changes // since accepted
	accepted *Draft
	latest   *Draft
}

// An Observer is notified of each path before it is read, so that it can watch
// for every later change. It is called from many goroutines.
type Observer interface {
	// Folder is for a folder's entries, and the content of the files among them.
	Folder(dir string)
	// Path is for whatever a path leads to, through any links. That may be nothing yet.
	Path(name string)
}

// A Draft is the result of one load.
type Draft struct {
	Project *Project // nil with Err; the accepted draft's own when nothing differs
	Err     error
	// Files lists, by path, how the files and folders that were read differ from
	// the accepted draft's. It is empty with Err, and when none was accepted yet.
	Files []FileChange
	// Extra has the files of Options.Extra that exist, even with Err.
	Extra map[string]FileVersion
	root  *part
}

// FileChange is one file or folder that differs between two loads.
type FileChange struct {
	Path    string
	Op      FileOp
	Version FileVersion // of an edited or added file
}

// FileOp is how a file differs.
type FileOp uint8

// The values of FileOp.
const (
	Edited FileOp = iota
	Added
	Removed
)

// NewReloader reads nothing yet. The file's path is absolute, and the observer may be nil.
func NewReloader(file string, options Options, observer Observer) *Reloader {
	return &Reloader{file: file, dir: RealDir(file), options: options, observer: observer, changes: newChanges(), accepted: &Draft{}, latest: &Draft{}}
}

// Modified notes that a file was written in place.
func (r *Reloader) Modified(name string) { r.changes.modify(name) }

// Replaced notes that a path, with all below it, was created, removed, or renamed from or to.
func (r *Reloader) Replaced(name string) { r.changes.replace(name) }

// Load reads what has changed since the accepted draft.
func (r *Reloader) Load() *Draft {
	l := loader{newLoadState(r.dir, r.options), &part{}, r.accepted.root}
	l.changes = r.changes
	l.observe = r.observer
	draft := &Draft{root: l.part}
	if r.options.Extra != nil {
		draft.Extra = l.extraFiles(r.options.Extra())
	}
	draft.Project, draft.Err = l.project(r.file)
	if before := r.accepted.Project; before != nil && draft.Err == nil {
		draft.Files = changedFiles(r.accepted.root, draft.root)
		if before.Root == draft.Project.Root && reflect.DeepEqual(before, draft.Project) {
			draft.Project = before
		}
	}
	r.latest = draft
	return draft
}

// Accept makes the latest draft the one that later loads build on. That draft
// must have no Err, and no change may have been noted since it was loaded.
func (r *Reloader) Accept() { r.accepted, r.changes = r.latest, newChanges() }

func changedFiles(before, after *part) []FileChange {
	was, is := map[string]FileVersion{}, map[string]FileVersion{}
	collectUnshared(before, after, was)
	collectUnshared(after, before, is)
	var list []FileChange
	for name, version := range is {
		if old, existed := was[name]; !existed {
			list = append(list, FileChange{name, Added, version})
		} else if old.sum != version.sum {
			list = append(list, FileChange{name, Edited, version})
		}
	}
	for name := range was {
		if _, exists := is[name]; !exists {
			list = append(list, FileChange{Path: name, Op: Removed})
		}
	}
	slices.SortFunc(list, func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) })
	return list
}

// collectUnshared adds the files and folders that a part read, except those in the parts that it shares with another.
func collectUnshared(p, other *part, into map[string]FileVersion) {
	for _, r := range p.reads {
		if r.of != pathKind && r.of != pathIdentity && !r.failed {
			into[r.path] = r.FileVersion
		}
	}
	for i, child := range p.parts {
		if other != nil && i < len(other.parts) && other.parts[i] == child {
			continue
		}
		if twin := other.child(child.key, i); twin != child {
			collectUnshared(child, twin, into)
		}
	}
}
