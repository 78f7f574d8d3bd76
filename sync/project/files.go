package project

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
)

const maxFileSize = 32 << 20

// files reads the disk, and uses an unsaved buffer instead of a file that has one.
type files struct {
	root string
	overlay
}

type entry struct {
	name string
	kind entryKind
}

type entryKind uint8

const (
	missing entryKind = iota
	plainFile
	folder
	link    // or anything else whose kind a listing does not give, such as a junction
	special // a pipe, socket or device
)

// A listing is a folder's entries, sorted by name.
type listing []entry

func (l listing) search(name string) (int, bool) {
	return slices.BinarySearchFunc(l, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
}

func (l listing) kindOf(name string) entryKind {
	if i, found := l.search(name); found {
		return l[i].kind
	}
	return missing
}

func (l listing) hasFile(name string) bool {
	kind := l.kindOf(name)
	return kind != missing && kind != folder
}

// listedKind returns the kind that a listing gives an entry of this type.
func listedKind(mode fs.FileMode) entryKind {
	switch {
	case mode.IsDir():
		return folder
	case mode.IsRegular():
		return plainFile
	}
	return link
}

func newFiles(root string, unsaved map[string]string) files {
	f := files{root: root}
	for name, text := range unsaved {
		f.overlay.add(f.identity(filepath.ToSlash(name)), text)
	}
	return f
}

// join is path.Join for a clean folder and one entry's name.
func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// onDisk returns a path in the operating system's form.
func (f *files) onDisk(name string) string { return paths.From(f.root, name) }

// resolve returns the one spelling of a path that was written relative to dir.
func (f *files) resolve(dir, name string) string {
	if !filepath.IsAbs(filepath.FromSlash(name)) {
		name = path.Join(dir, name)
	}
	return f.relative(".", name)
}

// relative returns a path relative to dir, or its absolute form on another drive.
func (f *files) relative(dir, name string) string {
	name = f.onDisk(name)
	if relative, err := filepath.Rel(f.onDisk(dir), name); err == nil {
		name = relative
	}
	return filepath.ToSlash(name)
}

// kind follows links, so it never returns link.
func (f *files) kind(name string) (entryKind, error) {
	info, err := os.Stat(f.onDisk(name))
	switch {
	case isNotExist(err) && f.hasBuffers():
		return f.overlay.kind(f.identity(name)), nil
	case isNotExist(err):
		return missing, nil
	case err != nil:
		return missing, unreadable(name, err)
	case info.IsDir():
		return folder, nil
	case info.Mode().IsRegular():
		return plainFile, nil
	}
	return special, nil
}

// identity returns a name that every path to one file or folder shares, even to one that is not saved yet.
func (f *files) identity(name string) string {
	name = f.onDisk(name)
	real, err := filepath.EvalSymlinks(name)
	switch parent := filepath.Dir(name); {
	case err == nil:
		return real
	case parent == name:
		return name
	default:
		return filepath.Join(f.identity(parent), filepath.Base(name))
	}
}

func (f *files) list(dir string) (listing, error) {
	var implied []entry
	if f.hasBuffers() {
		implied = f.implied[f.identity(dir)]
	}
	found, err := atomicfile.ReadDir(f.onDisk(dir))
	if err != nil && (!isNotExist(err) || implied == nil) {
		return nil, unreadable(dir, err)
	}
	entries := make(listing, 0, len(found))
	for _, e := range found {
		if !paths.IsMacMetadata(e.Name()) {
			entries = append(entries, entry{e.Name(), listedKind(e.Type())})
		}
	}
	for _, e := range implied {
		if i, onDisk := entries.search(e.name); !onDisk {
			entries = slices.Insert(entries, i, e)
		}
	}
	return entries, nil
}

// scratch holds buffers, so that a file costs one allocation: its text.
var scratch = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// content calls use with a file's bytes, which it must not keep. It returns the stamp that the file had before they were read.
func (f *files) content(name string, use func([]byte)) (stamp, error) {
	content := scratch.Get().(*bytes.Buffer)
	defer scratch.Put(content)
	content.Reset()
	info, err := atomicfile.ReadRegular(content, f.onDisk(name), sizeLimit(name))
	stamp := stampOf(info)
	if err == nil {
		stamp.size = int64(content.Len()) // a writer may have changed it since the stat
	}
	if f.mayHaveBuffer(stamp) {
		if text, unsaved := f.buffers[f.identity(name)]; unsaved {
			content.Reset()
			err = atomicfile.ReadAtMost(content, strings.NewReader(text), sizeLimit(name))
		}
	}
	if err != nil {
		return stamp, unreadable(name, err)
	}
	use(content.Bytes())
	return stamp, nil
}

func isNotExist(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

const fixByIgnoring = `Remove it, or list it in the project's "globIgnorePaths".`

func unreadable(name string, err error) *diag.Diagnostic {
	err = diag.Cause(err)
	problem := &diag.Diagnostic{File: name, Message: "cannot be read: " + err.Error(), Fix: fixByIgnoring}
	switch {
	case errors.As(err, new(atomicfile.TooLargeError)):
		problem.Message = err.Error()
		problem.Fix = `Split it, or list it in the project's "globIgnorePaths".`
	case isNotExist(err):
		problem.Message = "no such file or folder"
		problem.Fix = "Check the path's spelling."
	case errors.Is(err, fs.ErrPermission):
		problem.Fix = "Check its permissions."
	}
	return problem
}
