package project

import (
	"hash/maphash"
	"strings"
)

// extraFiles records the versions of files that are watched with the project but are not in
// its tree. A folder adds the files below it that are not hidden. No file's content is read.
func (l *loader) extraFiles(names []string) map[string]FileVersion {
	versions := map[string]FileVersion{}
	var add func(name string, kind entryKind)
	add = func(name string, kind entryKind) {
		switch kind {
		case missing:
		case folder:
			entries, _ := l.list(name) // whoever uses the folder reports that it cannot be read
			for _, e := range entries {
				if !strings.HasPrefix(e.name, ".") {
					add(join(name, e.name), e.kind)
				}
			}
		default:
			stamp := stampAt(l.onDisk(name))
			versions[name] = FileVersion{stamp, maphash.Comparable(sumSeed, stamp)}
			l.record(read{of: fileContent, path: name, FileVersion: versions[name]})
		}
	}
	for _, name := range names {
		kind, _ := l.kind(name)
		add(name, kind)
	}
	return versions
}
