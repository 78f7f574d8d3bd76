// Package paths answers where a path really leads.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// maxLinks ends a loop of links.
const maxLinks = 64

// Real returns an absolute path with its symbolic links followed. The file need
// not exist: a link to nowhere gives the file that writing to it would create.
func Real(path string) string {
	links := maxLinks
	return follow(path, &links)
}

func follow(path string, linksLeft *int) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	// Dir and Join would cancel a ".." against a link before it.
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if dir == "" || name == "" {
		return path
	}
	dir = follow(dir, linksLeft)
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	return follow(target, linksLeft)
}

// Within reports whether path is dir or lies under it. It follows no links.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	// Not filepath.IsLocal, which on Windows also refuses names such as NUL.
	return err == nil && !strings.HasPrefix(filepath.ToSlash(relative)+"/", "../")
}

// Same reports whether two absolute paths lead to one file, by any link or letter case.
func Same(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return Real(a) == Real(b)
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// HasPrefix reports whether a clean path, written with "/", is dir or starts with dir and a slash.
func HasPrefix(path, dir string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && dir != "" && (rest == "" || rest[0] == '/')
}

// From returns the absolute path of a name that is absolute, or relative to dir. It may be written with "/".
func From(dir, name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}
