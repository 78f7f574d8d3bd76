package state

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/lazymap"
)

// A listing remembers the names in a folder and in those below it, so that a Writer lists
// each folder once however many files it adds. The Writer updates it with its own changes.
type listing struct {
	byFoldedName map[string][]string // nil until the folder has been listed
	subfolders   map[string]*listing
}

// at returns the listing of a folder below this one.
func (l *listing) at(dir string) *listing {
	if dir == "." {
		return l
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(dir, "/"), "/") {
		if l.subfolders[name] == nil {
			lazymap.Set(&l.subfolders, name, &listing{})
		}
		l = l.subfolders[name]
	}
	return l
}

// namesLike returns the entries beside a file that Windows or macOS would take for it.
func (w *Writer) namesLike(file string) ([]string, error) {
	folder := w.listing.at(path.Dir(file))
	if folder.byFoldedName == nil {
		entries, err := w.readDir(w.dir.onDisk(path.Dir(file)))
		if err != nil {
			return nil, err
		}
		folder.byFoldedName = map[string][]string{}
		for _, entry := range entries {
			folder.add(entry.Name())
		}
	}
	return folder.byFoldedName[FoldName(path.Base(file))], nil
}

func (l *listing) add(name string) {
	if key := FoldName(name); l.byFoldedName != nil && !slices.Contains(l.byFoldedName[key], name) {
		l.byFoldedName[key] = append(l.byFoldedName[key], name)
	}
}

// noteCreated updates the listing after a try to create a file or folder and those above it.
func (w *Writer) noteCreated(file string) {
	for ; file != path.Dir(file); file = path.Dir(file) {
		if _, err := os.Lstat(w.dir.onDisk(file)); err == nil {
			w.listing.at(path.Dir(file)).add(path.Base(file))
		}
	}
}

// noteRemoved updates the listing once a file or folder has gone.
func (w *Writer) noteRemoved(file string) {
	folder, name := w.listing.at(path.Dir(file)), path.Base(file)
	delete(folder.subfolders, name)
	if key := FoldName(name); folder.byFoldedName != nil {
		folder.byFoldedName[key] = slices.DeleteFunc(folder.byFoldedName[key], func(other string) bool { return other == name })
	}
}
