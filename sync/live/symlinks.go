package live

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/state"
)

// moveEntry renames a file or folder, unless that would break a symbolic link at or in it.
func moveEntry(writer *state.Writer, from, to string) error {
	projectDir := writer.ProjectDir()
	if broken := brokenByMove(filepath.Join(projectDir, from), filepath.Join(projectDir, to)); broken != "" {
		return fmt.Errorf("%s is a symbolic link, which this move would break. Move it in the files.", filepath.ToSlash(filepath.Join(from, broken)))
	}
	return writer.Move(from, to)
}

// brokenByMove returns the path, within from, of a link that would lead somewhere else after the move. It returns "" if there is none.
func brokenByMove(from, to string) (broken string) {
	from = withRealParent(from)
	to = withRealParent(to)
	// What cannot be read is left for the move to report.
	_ = filepath.WalkDir(from, func(link string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return nil
		}
		target, _ := os.Readlink(link)
		inside, _ := filepath.Rel(from, link)
		wanted := targetFrom(link, target)
		if moved, err := filepath.Rel(from, wanted); err == nil && filepath.IsLocal(moved) {
			wanted = filepath.Join(to, moved)
		}
		if targetFrom(filepath.Join(to, inside), target) == wanted {
			return nil
		}
		broken = inside
		return fs.SkipAll
	})
	return broken
}

// targetFrom returns where a link at a path leads.
func targetFrom(link, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(link), target)
}

// withRealParent resolves the symbolic links in a path's parent folders, as far as those exist.
func withRealParent(path string) string {
	return filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
}
