package watch

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/sync/project"
)

// A folder is a watched one. Events name real paths, and with links and
// overlapping mounts each may match several paths of the project.
type folder struct {
	inSubtree bool // so it has no watch of its own
	listedAs  []string
	// pathsThrough has the project's paths that pass through an entry, by its name in lower case.
	pathsThrough map[string][]string
}

const maxLinks = 40

// Folder watches a folder that the project lists.
func (n *notifier) Folder(dir string) {
	if n.pollingReason() != "" {
		return
	}
	real, err := filepath.EvalSymlinks(paths.From(n.root, dir))
	if err != nil {
		return
	}
	silent := silentFileSystem(real)
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if silent != "" {
		n.fallBackToPolling(silent + " file systems do not report every change")
	} else if f := n.watch(real); f != nil {
		f.listedAs = appendUnique(f.listedAs, dir)
	}
}

// Path watches each step of a path from the project's folder, as far as it
// exists, and each step of the links on the way.
func (n *notifier) Path(name string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	links := 0
	var trace func(step string)
	trace = func(step string) {
		dir := filepath.Dir(step)
		if n.source == nil || dir == step || paths.Within(step, n.root) {
			return
		}
		trace(dir)
		real, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return
		}
		if f := n.watch(real); f != nil {
			entry := strings.ToLower(filepath.Base(step))
			lazymap.Set(&f.pathsThrough, entry, appendUnique(f.pathsThrough[entry], name))
		}
		if target, err := os.Readlink(step); err == nil && links < maxLinks {
			links++
			trace(paths.From(real, target))
		}
	}
	trace(paths.From(n.root, name))
}

// deliver passes the events so far to the reloader, and reports whether any concerned it.
func (n *notifier) deliver(to *project.Reloader) (reported bool) {
	events, overflowed := n.takeQueue()
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.source == nil {
		return false
	}
	replaced := func(name string) { reported = true; to.Replaced(name) }
	modified := func(name string) { reported = true; to.Modified(name) }

	gone := map[string]bool{}
	for _, event := range events {
		report := modified
		if event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
			report = replaced
			if n.folders[event.Name] != nil {
				gone[event.Name] = true
			}
		}
		if f, entry := n.folders[filepath.Dir(event.Name)], filepath.Base(event.Name); f != nil {
			for _, dir := range f.listedAs {
				report(path.Join(dir, entry))
			}
			for _, name := range f.pathsThrough[strings.ToLower(entry)] {
				report(name)
			}
		}
	}
	if len(gone) > 0 || overflowed {
		n.unwatch(func(real string) bool { return overflowed || isAtOrBelow(real, gone) }, replaced)
	}
	return reported
}

// unwatch drops the watches that no longer match their paths, since a watch
// moves with its folder. What they covered is read, and so watched, again.
func (n *notifier) unwatch(isStale func(real string) bool, replaced func(name string)) {
	// A moved folder that was watched under its new path before the old was dropped has no watch of its own.
	live := map[string]bool{}
	for _, real := range n.source.WatchList() {
		live[real] = true
	}
	for real, f := range n.folders {
		if (live[real] || f.inSubtree) && !isStale(real) {
			continue
		}
		// The system may have dropped the watch already. fsnotify 1.10 on Linux also panics, once it has
		// cleaned up, if the path was added again after a watched folder was moved onto it.
		_ = contain.Panic(func() error { return n.source.Remove(real) })
		delete(n.folders, real)
		for _, dir := range f.listedAs {
			replaced(dir)
		}
		for _, names := range f.pathsThrough {
			for _, name := range names {
				replaced(name)
			}
		}
	}
}

func isAtOrBelow(real string, dirs map[string]bool) bool {
	for !dirs[real] && real != filepath.Dir(real) {
		real = filepath.Dir(real)
	}
	return dirs[real]
}

func appendUnique(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
