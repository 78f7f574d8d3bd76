package project

import (
	"cmp"
	"hash/maphash"
	"os"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/textfile"
)

// A read is one access to the disk. All of a loader's go through this
// file, which records them, and answers from the last load's where it can.
type read struct {
	path   string
	result any // an entryKind, a listing or a string; nil if it failed or was not kept
	FileVersion
	of     readKind
	failed bool
	// mayMissChange is set when the content may change and leave the stamp as it is.
	mayMissChange bool
}

// FileVersion identifies one state of a file.
type FileVersion struct {
	stamp
	sum uint64 // of the bytes
}

// Size returns the file's length in bytes.
func (v FileVersion) Size() int64 { return v.size }

// IsOutdated reports whether the metadata of the file at an absolute path shows a later version.
func (v FileVersion) IsOutdated(file string) bool { return stampAt(file) != v.stamp }

type readKind uint8

const (
	pathKind readKind = iota
	pathIdentity
	folderEntries
	fileContent
	omittedContent
)

var sumSeed = maphash.MakeSeed()

// cachedRead returns the result from the last load, if it is still valid.
func (l *loader) cachedRead(of readKind, name string) any {
	if l.before == nil || l.changes.isReplaced(name) {
		return nil
	}
	i := slices.IndexFunc(l.before.reads, func(r read) bool { return r.of == of && r.path == name })
	if i < 0 {
		return nil
	}
	r := l.before.reads[i]
	if r.result == nil || of == fileContent && l.changes.modified[name] || of == folderEntries && !l.isListingCurrent(name, r.result.(listing)) {
		return nil
	}
	l.record(r)
	return r.result
}

// isListingCurrent avoids listing a large folder again when a save renames one file over another.
func (l *loader) isListingCurrent(dir string, entries listing) bool {
	const cheaperThanListing = 8
	names := l.changes.entries[dir]
	return len(names) <= cheaperThanListing && !slices.ContainsFunc(names, func(name string) bool {
		kind := missing
		if info, err := os.Lstat(l.onDisk(join(dir, name))); err == nil {
			kind = listedKind(info.Mode())
		}
		return kind == link || kind != entries.kindOf(name)
	})
}

func (l *loader) record(r read) {
	if l.changes == nil {
		return
	}
	if r.failed {
		r.result = nil
	}
	l.part.reads = append(l.part.reads, r)
}

// kind follows links, so it never returns link.
func (l *loader) kind(name string) (entryKind, error) {
	if kind, ok := l.cachedRead(pathKind, name).(entryKind); ok {
		return kind, nil
	}
	if l.observe != nil {
		l.observe.Path(name)
	}
	kind, err := l.files.kind(name)
	l.record(read{of: pathKind, path: name, result: kind, failed: err != nil})
	return kind, err
}

func (l *loader) isFile(name string) bool {
	kind, _ := l.kind(name)
	return kind == plainFile
}

func (l *loader) exists(name string) bool {
	kind, _ := l.kind(name)
	return kind != missing
}

func (l *loader) identity(name string) string {
	identity, ok := l.cachedRead(pathIdentity, name).(string)
	if !ok {
		known, found := l.identities.Load(name)
		if !found {
			known, _ = l.identities.LoadOrStore(name, l.files.identity(name))
		}
		identity = known.(string)
		l.record(read{of: pathIdentity, path: name, result: identity})
	}
	return identity
}

func (l *loader) list(dir string) (listing, error) {
	if entries, ok := l.cachedRead(folderEntries, dir).(listing); ok {
		return entries, nil
	}
	if l.observe != nil {
		l.observe.Folder(dir)
	}
	entries, err := l.files.list(dir)
	l.record(read{of: folderEntries, path: dir, result: entries, failed: err != nil})
	for _, e := range entries {
		if e.kind == link && l.observe != nil {
			l.observe.Path(join(dir, e.name))
		}
	}
	return entries, err
}

// text returns a file's decoded content.
func (l *loader) text(name string) (string, error) {
	text, ok := l.cachedRead(fileContent, name).(string)
	if !ok {
		if err := l.content(name, func(data []byte) { text = textfile.Decode(data) }); err != nil {
			return "", err
		}
		if l.changes != nil {
			l.part.reads[len(l.part.reads)-1].result = text
		}
	}
	return text, checkUTF8(name, text)
}

// omit replaces text where only the file's presence matters.
func (l *loader) omit(name string) (string, error) {
	l.record(read{of: omittedContent, path: name})
	return "", nil
}

// content calls use with a file's bytes, which it must not keep.
func (l *loader) content(name string, use func([]byte)) (err error) {
	if l.changes == nil {
		stamp, err := l.files.content(name, use)
		return cmp.Or(err, l.countBytes(stamp.size))
	}
	r, now := read{of: fileContent, path: name}, time.Now()
	r.stamp, err = l.files.content(name, func(data []byte) {
		r.sum = maphash.Bytes(sumSeed, data)
		use(data)
	})
	r.failed = err != nil
	r.mayMissChange = r.isRecent(now)
	l.record(r)
	return cmp.Or(err, l.countBytes(r.size))
}
