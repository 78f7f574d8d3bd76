package project

import "path/filepath"

// An overlay holds unsaved buffers by their files' identities, since an editor
// and a project may reach one file through different links.
type overlay struct {
	buffers map[string]string
	// implied holds the entries that the buffers need, by folder, whether or not the disk has them.
	implied map[string][]entry
	// stamps has those of the buffers' files, so that most reads need not resolve links.
	stamps map[stamp]bool
}

func (o *overlay) add(file, text string) {
	if !o.hasBuffers() {
		*o = overlay{map[string]string{}, map[string][]entry{}, map[stamp]bool{}}
	}
	o.buffers[file] = text
	o.stamps[stampAt(file)] = true
	for kind := plainFile; file != filepath.Dir(file); kind = folder {
		parent := filepath.Dir(file)
		o.implied[parent] = append(o.implied[parent], entry{filepath.Base(file), kind})
		file = parent
	}
}

func (o *overlay) hasBuffers() bool { return o.buffers != nil }

// mayHaveBuffer is false when a file with this stamp has no buffer. It is wrong for
// one saved during the load, whose buffer is then what the disk has.
func (o *overlay) mayHaveBuffer(s stamp) bool { return o.hasBuffers() && (s == stamp{} || o.stamps[s]) }

// kind returns the kind of a path that exists only in unsaved buffers.
func (o *overlay) kind(identity string) entryKind {
	if _, unsaved := o.buffers[identity]; unsaved {
		return plainFile
	}
	if o.implied[identity] != nil {
		return folder
	}
	return missing
}
