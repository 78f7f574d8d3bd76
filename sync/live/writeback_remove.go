package live

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/state"
)

// removeFiles deletes the files that make l and its descendants. A file that Studio
// never had, such as a README or an ignored spec, stays, and so does its folder.
func (w *writeBack) removeFiles(l *link) error {
	origin := l.file.Origin
	entry := cmp.Or(origin.Dir, origin.File)
	if err := w.checkUnchanged(append([]string{entry}, origin.Meta...)...); err != nil {
		return err
	}
	synced := set[string]{}
	l.walk(func(inside *link) {
		if inside.file != nil {
			origin := inside.file.Origin
			for _, file := range slices.Concat([]string{origin.Dir, origin.File}, origin.Meta) {
				synced.add(file)
			}
		}
	})
	remove, keep := w.splitEntry(entry, synced)
	if origin.Dir == "" {
		remove = append(remove, origin.Meta...)
	}
	for i, file := range remove {
		err := w.writer(false).Remove(file)
		switch {
		case err != nil && i == 0:
			return err
		case err != nil:
			w.warn("a file was left behind: " + errorText(err))
		case len(keep) > 0 || i == 0:
			w.addChange(Deleted, l, file)
		}
		w.markChanged(file)
	}
	w.markChanged(entry)
	if len(keep) > 0 {
		w.warn(fmt.Sprintf("the folder %s stays, and is back in Studio, since it holds %s that Studio never had, such as %s. To remove it, move or delete what is left in it.",
			entry, diag.Count(len(keep), "file"), keep[0]))
	}
	return nil
}

// splitEntry divides a synced file or folder into the paths to delete and the paths to keep.
// A folder with nothing to keep is deleted whole. A symbolic link is not followed.
func (w *writeBack) splitEntry(entry string, synced set[string]) (remove, keep []string) {
	onDisk := filepath.Join(w.writer(false).ProjectDir(), entry)
	if info, err := os.Lstat(onDisk); err != nil || !info.IsDir() {
		return []string{entry}, nil
	}
	children, _ := os.ReadDir(onDisk) // Remove reports a folder that cannot be read
	for _, child := range children {
		file := path.Join(entry, child.Name())
		if synced.has(file) {
			removeInside, keepInside := w.splitEntry(file, synced)
			remove = append(remove, removeInside...)
			keep = append(keep, keepInside...)
		} else if child.Name() != ".gitkeep" && !state.IsClutter(child.Name()) {
			keep = append(keep, file)
		}
	}
	if len(keep) == 0 {
		return []string{entry}, nil
	}
	return remove, keep
}
