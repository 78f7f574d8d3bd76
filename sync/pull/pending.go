package pull

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/textfile"
)

// pending is the disk, as it will be after the changes planned so far.
type pending struct {
	dir          string
	guard        *state.Writer
	ignores      func(path string) bool
	initialFiles map[string]string

	written   map[string][]byte
	removed   map[string]bool
	touched   map[string]bool // folders: true once one gains an entry, and false if it has only lost some
	folders   []string
	documents map[string]*document

	notes []*note
	err   error // the first file that could not be read
}

// A note is one cause, and all that it kept from being written.
type note struct {
	cause, fix string
	subjects   map[string]bool
	first      string
}

func newPending(plan *Plan, ignores func(string) bool, initialFiles map[string]string) *pending {
	return &pending{
		dir: plan.dir, guard: state.At(plan.dir).Writer("pull", plan.roots), ignores: ignores, initialFiles: initialFiles,
		written: map[string][]byte{}, removed: map[string]bool{}, touched: map[string]bool{}, documents: map[string]*document{},
	}
}

func (p *pending) warn(subject any, cause, fix string) {
	i := slices.IndexFunc(p.notes, func(n *note) bool { return n.cause == cause })
	if i < 0 {
		i = len(p.notes)
		p.notes = append(p.notes, &note{cause, fix, map[string]bool{}, fmt.Sprint(subject)})
	}
	p.notes[i].subjects[fmt.Sprint(subject)] = true
}

func (p *pending) warnings() (list []*diag.Diagnostic) {
	for _, n := range p.notes {
		subject := n.first
		if len(n.subjects) > 1 {
			subject += fmt.Sprintf(" and %d more", len(n.subjects)-1)
		}
		list = append(list, &diag.Diagnostic{Message: subject + ": " + n.cause, Fix: n.fix})
	}
	return list
}

func (p *pending) onDisk(name string) string { return paths.From(p.dir, name) }

func (p *pending) fail(name string, err error) {
	if p.err == nil {
		p.err = &diag.Diagnostic{File: name, Message: "cannot be read: " + diag.Cause(err).Error(), Fix: "Check it, and pull again."}
	}
}

// original returns a file as it was before the pull.
func (p *pending) original(file string) (data []byte, exists bool) {
	data, err := atomicfile.Read(p.onDisk(file))
	return data, err == nil
}

// entries lists a folder, without what is to be removed.
func (p *pending) entries(dir string) []fs.DirEntry {
	if p.isRemoved(dir) {
		return nil
	}
	entries, _ := atomicfile.ReadDir(p.onDisk(dir)) // a new folder has none
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return p.removed[path.Join(dir, entry.Name())] })
}

func (p *pending) isFile(name string) bool {
	info, err := os.Lstat(p.onDisk(name))
	return err == nil && info.Mode().IsRegular()
}

func (p *pending) isRemoved(name string) bool { return isAtOrBelow(name, p.removed) }

func isAtOrBelow(name string, set map[string]bool) bool {
	for !set[name] && name != path.Dir(name) {
		name = path.Dir(name)
	}
	return set[name]
}

// allows warns of a refusal, unless the project asked for it.
func (p *pending) allows(name string, isFolder bool) bool {
	if p.ignores(name) {
		return false
	}
	problem, refused := errors.AsType[*diag.Diagnostic](p.guard.CheckAhead(name, isFolder))
	if refused {
		p.warn(name, "not changed, because "+problem.Message, problem.Fix)
	}
	return !refused
}

func (p *pending) put(file string, data []byte) {
	if earlier, again := p.written[file]; again && !bytes.Equal(earlier, data) {
		p.warn(file, "it is in the project twice, and the place changed both; the first was taken", "Make the two alike in Studio.")
	} else if p.allows(file, false) {
		p.written[file] = data
		p.fill(path.Dir(file))
	}
}

func (p *pending) fill(dir string) {
	for ; !p.touched[dir]; dir = path.Dir(dir) {
		p.touched[dir] = true
	}
}

// putText follows the encoding and line endings of another file, or of the same.
func (p *pending) putText(file, text, like string) {
	old, _ := p.original(like)
	p.put(file, textfile.Restyle(old, text))
}

func (p *pending) remove(names ...string) {
	for _, name := range names {
		p.removed[name] = true
		if dir := path.Dir(name); !p.touched[dir] {
			p.touched[dir] = false
		}
	}
}

// keepFolder makes sure that a folder which is new or emptied exists, and stays in git.
func (p *pending) keepFolder(dir string) {
	filled, emptied := p.touched[dir]
	_, err := os.Stat(p.onDisk(dir))
	isThere := err == nil && !p.isRemoved(dir)
	switch file := path.Join(dir, placeholder); {
	case filled, isThere && (!emptied || len(p.entries(dir)) > 0):
	case !p.ignores(file) && p.guard.CheckAhead(file, false) == nil:
		p.put(file, nil)
	case !isThere && p.allows(dir, true):
		p.folders = append(p.folders, dir)
		p.fill(dir)
	}
}

// document returns a JSON file for editing. Every edit of one file goes to one document.
func (p *pending) document(file string) *document {
	if p.documents[file] == nil {
		p.documents[file] = p.readDocument(file)
	}
	return p.documents[file]
}

func (p *pending) readDocument(file string) *document {
	text, isInitialFile := p.initialFiles[file]
	data, err := atomicfile.Read(p.onDisk(file))
	if !isInitialFile {
		text = textfile.Decode(data)
	}
	doc := newDocument()
	if isInitialFile || err == nil {
		doc, err = parseDocument(text)
	}
	if err != nil {
		p.fail(file, err)
	}
	doc.edited = isInitialFile
	return doc
}

// changes ends the planning.
func (p *pending) changes() (list []Change) {
	for _, file := range slices.Sorted(maps.Keys(p.documents)) {
		if doc := p.documents[file]; doc.edited {
			p.putText(file, doc.text(), file)
		}
	}
	// Where case is ignored, a file that seems to exist may be one that is to be removed.
	removedFolded := map[string]bool{}
	for name := range p.removed {
		if _, rewritten := p.written[name]; rewritten && p.isFile(name) {
			delete(p.removed, name)
		} else {
			removedFolded[state.FoldName(name)] = true
		}
	}
	for file, data := range p.written {
		if old, exists := p.original(file); !exists || isAtOrBelow(state.FoldName(file), removedFolded) {
			list = append(list, Change{file, Create, data})
		} else if !bytes.Equal(old, data) {
			list = append(list, Change{file, Update, data})
		}
	}
	for name := range p.removed {
		if !p.isRemoved(path.Dir(name)) {
			list = append(list, Change{Path: name, Kind: Remove})
		}
	}
	for _, dir := range p.folders {
		list = append(list, Change{Path: dir, Kind: CreateFolder})
	}
	slices.SortFunc(list, func(a, b Change) int {
		return cmp.Or(cmp.Compare(min(a.Kind, Create), min(b.Kind, Create)), cmp.Compare(a.Path, b.Path))
	})
	return list
}
