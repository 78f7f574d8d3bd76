package project

import (
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc/iter"
)

// Scan compares the disk with what the latest load read, notes each change,
// and reports whether there was one. It lists every folder and stats every file.
func (r *Reloader) Scan() bool {
	if !r.scan(r.latest.root) {
		return false
	}
	if r.latest != r.accepted {
		// The next load may come back to parts that the latest one never reached.
		r.scan(r.accepted.root)
	}
	return true
}

func (r *Reloader) scan(root *part) (found bool) {
	disk := newFiles(r.dir, r.options.Overlay)
	var mutex sync.Mutex
	note := func(how func(string), name string) {
		mutex.Lock()
		defer mutex.Unlock()
		found = true
		how(name)
	}
	iter.ForEach(root.allReads(nil), func(each **read) {
		switch before := *each; before.of {
		case pathKind:
			if kind, err := disk.kind(before.path); before.failed != (err != nil) || err == nil && kind != before.result {
				note(r.Replaced, before.path)
			}
		case pathIdentity:
			if disk.identity(before.path) != before.result {
				note(r.Replaced, before.path)
			}
		case folderEntries:
			if entries, err := disk.list(before.path); before.failed != (err != nil) {
				note(r.Replaced, before.path)
			} else if err == nil {
				entries.differences(before.result.(listing), func(name string) { note(r.Replaced, join(before.path, name)) })
			}
		case fileContent:
			if !before.isContentCurrent(&disk) {
				note(r.Modified, before.path)
			}
		}
	})
	return found
}

func (p *part) allReads(list []*read) []*read {
	if p == nil {
		return list
	}
	for i := range p.reads {
		list = append(list, &p.reads[i])
	}
	for _, child := range p.parts {
		list = child.allReads(list)
	}
	return list
}

// isContentCurrent compares the stamp, and reads the file only while that cannot be trusted.
func (r *read) isContentCurrent(disk *files) bool {
	if !r.mayMissChange && !r.failed {
		return stampAt(disk.onDisk(r.path)) == r.stamp
	}
	now, sum := time.Now(), uint64(0)
	stamp, err := disk.content(r.path, func(data []byte) { sum = maphash.Bytes(sumSeed, data) })
	if r.failed != (err != nil) || (FileVersion{stamp, sum}) != r.FileVersion {
		return false
	}
	r.mayMissChange = stamp.isRecent(now)
	return true
}

// differences names each entry that only one listing has, or that they give different kinds.
func (l listing) differences(other listing, report func(name string)) {
	if slices.Equal(l, other) {
		return
	}
	for _, e := range slices.Concat(l, other) {
		if l.kindOf(e.name) != other.kindOf(e.name) {
			report(e.name)
		}
	}
}
