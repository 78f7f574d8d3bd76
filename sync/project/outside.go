package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/trust"
)

// A path can leave the repository only at a $path or at a link, so only those are
// looked at, and an ordinary file costs nothing.

// isPrivate reports whether a path leads to the user's own settings.
func (l *loader) isPrivate(name string) bool { return l.private.ContainsReal(l.identity(name)) }

// withoutPrivate takes the user's own settings, and links to them, out of a folder's entries.
func (l *loader) withoutPrivate(dir string, entries listing) listing {
	allowed := entries
	for _, e := range entries {
		if e.kind != link && !slices.Contains(l.privateNames, e.name) {
			continue
		}
		name := join(dir, e.name)
		if l.isPrivate(name) {
			warning := trust.Private(name)
			warning.Message = "left out, because " + warning.Message
			l.warn(warning)
			allowed = slices.DeleteFunc(slices.Clone(allowed), func(other entry) bool { return other == e })
		} else if e.kind == link && (IsProjectFile(e.name) || strings.Contains(e.name, ".meta.json")) {
			l.noteLink(name) // these are read even when they are ignored as entries
		}
	}
	return allowed
}

// hasSibling finds the files beside a $path's, such as its meta file.
func (l *loader) hasSibling(target string) func(string) bool {
	return func(name string) bool {
		name = path.Join(path.Dir(target), name)
		if !l.isFile(name) || l.isPrivate(name) {
			return false
		}
		l.noteLink(name)
		return true
	}
}

// listOutside warns of what the project has read beyond its repository, and returns those paths.
func (l *loader) listOutside() []string {
	trusted, links := trust.Of(l.root), l.part.note().links
	var outside []string
	for _, name := range slices.Sorted(maps.Keys(links)) {
		real := links[name]
		if !trusted.IsOutside(real) || slices.ContainsFunc(outside, func(dir string) bool { return paths.Within(dir, real) }) {
			continue
		}
		outside = append(outside, real)
		if warning := trusted.ReadWarning(name, real); warning != nil {
			l.warn(warning)
		}
	}
	return outside
}
