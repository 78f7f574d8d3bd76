package state

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-pkgs/gitignore"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/textfile"
)

var (
	// ErrChanged is returned by ReplaceText and Remove for a file that someone else has changed.
	ErrChanged = errors.New("the file has changed since it was read")
	// ErrDisk matches what the disk refused, and may allow later, as opposed to what a Writer never does.
	ErrDisk = errors.New("the disk refused")
)

// Writer changes a project's files for one operation. Each change is atomic and
// passes Check, and what it overwrites or deletes is first added to the Keeper's
// entry. Errors hold a *diag.Diagnostic. It is not safe for concurrent use.
type Writer struct {
	*Keeper
	roots   []string
	git     gitIgnores
	listing listing
	readDir func(string) ([]fs.DirEntry, error) // os.ReadDir, except in tests
}

// Writer returns a writer that stays within roots, which are files or folders and need not exist.
func (d *Dir) Writer(reason string, roots []string) *Writer {
	return &Writer{Keeper: d.Keeper(reason), roots: roots, readDir: os.ReadDir, git: gitIgnores{d.project, map[string]*gitignore.Matcher{}}}
}

// ProjectDir returns the folder from which the writer's paths start.
func (w *Writer) ProjectDir() string { return w.dir.project }

// Write makes a file hold these bytes, and creates the folders above it.
func (w *Writer) Write(file string, data []byte) error {
	return w.write(file, func([]byte, bool) ([]byte, error) { return data, nil })
}

// WriteText is Write in the encoding and line endings that the file has. A new one gets UTF-8 and LF.
func (w *Writer) WriteText(file, text string) error {
	return w.write(file, func(old []byte, _ bool) ([]byte, error) { return textfile.Restyle(old, text), nil })
}

// ReplaceText is WriteText for a file that must still hold was, as textfile.Decode gives it.
func (w *Writer) ReplaceText(file, was, text string) error {
	return w.write(file, func(old []byte, exists bool) ([]byte, error) {
		if !exists || textfile.Decode(old) != was {
			return nil, ErrChanged
		}
		return textfile.Restyle(old, text), nil
	})
}

// CreateText is WriteText for a file that must not exist.
func (w *Writer) CreateText(file, text string) error {
	return w.write(file, func(_ []byte, exists bool) ([]byte, error) {
		if exists {
			return nil, taken(file)
		}
		return textfile.Restyle(nil, text), nil
	})
}

func (w *Writer) write(file string, content func(old []byte, exists bool) ([]byte, error)) error {
	if err := w.Check(file); err != nil {
		return err
	}
	defer w.noteCreated(file)
	onDisk := paths.Real(w.dir.onDisk(file)) // a link stays a link
	for {
		old, err := atomicfile.Read(onDisk)
		exists := err == nil
		if !exists && !errors.Is(err, fs.ErrNotExist) {
			return unwritable(file, err)
		}
		data, err := content(old, exists)
		if err != nil || exists && bytes.Equal(old, data) {
			return err
		}
		if done, err := w.swap(Item{File: file, Kind: FileBytes, Data: old}, exists, onDisk, data); done || err != nil {
			return err
		}
	}
}

// swap replaces a file unless it is no longer old. All that waits for the disk, which
// is long enough for an editor to save, comes before that last look.
func (w *Writer) swap(old Item, exists bool, onDisk string, data []byte) (done bool, err error) {
	if info, err := os.Stat(onDisk); err == nil && info.Mode().Perm()&0o222 == 0 {
		return false, unwritable(old.File, errors.New("it is read-only")) // a rename would not mind
	}
	if err := os.MkdirAll(filepath.Dir(onDisk), 0o777); err != nil {
		return false, unwritable(old.File, err)
	}
	staged, err := atomicfile.Stage(onDisk, data, 0o666)
	if err != nil {
		return false, unwritable(old.File, err)
	}
	defer os.Remove(staged)
	if exists {
		if err := w.Keep(old); err != nil {
			return false, err
		}
	}
	err = atomicfile.Retry(func() error {
		if now, _ := atomicfile.Read(onDisk); !bytes.Equal(now, old.Data) {
			return ErrChanged
		}
		return os.Rename(staged, onDisk)
	})
	if errors.Is(err, ErrChanged) {
		return false, nil
	}
	return true, unwritable(old.File, err)
}

// MakeFolder creates a folder and those above it.
func (w *Writer) MakeFolder(dir string) error {
	if err := w.CheckFolder(dir); err != nil {
		return err
	}
	defer w.noteCreated(dir)
	return unwritable(dir, os.MkdirAll(w.dir.onDisk(dir), 0o777))
}

// Move renames a file or folder to a path that is free, and creates the folders above that.
func (w *Writer) Move(from, to string) error {
	source, err := os.Lstat(w.dir.onDisk(from))
	if err != nil {
		return unwritable(from, err)
	}
	if err := w.check(from, source.IsDir(), ""); err != nil {
		return err
	}
	if err := w.check(to, source.IsDir(), from); err != nil {
		return err
	}
	// Where case is ignored, a file that only changes its case is in its own way.
	if target, err := os.Lstat(w.dir.onDisk(to)); err == nil && !os.SameFile(source, target) {
		return taken(to)
	}
	defer w.noteCreated(to)
	if err := os.MkdirAll(w.dir.onDisk(path.Dir(to)), 0o777); err != nil {
		return unwritable(to, err)
	}
	if err := atomicfile.Rename(w.dir.onDisk(from), w.dir.onDisk(to)); err != nil {
		return unwritable(from, err)
	}
	w.noteRemoved(from)
	return nil
}

// IsClutter knows what file managers leave in folders. Git often ignores it, but no tool built it.
func IsClutter(name string) bool {
	return name == ".DS_Store" || name == "Thumbs.db" || name == "desktop.ini" || paths.IsMacMetadata(name)
}

// Remove deletes a file, a link, or a folder and all in it. If any part may not
// be written, nothing is deleted. What does not exist is no error.
func (w *Writer) Remove(file string) error {
	top := w.dir.onDisk(file)
	info, err := os.Lstat(top)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := w.check(file, err == nil && info.IsDir(), ""); err != nil {
		return err
	}
	var items []Item
	err = filepath.WalkDir(top, func(onDisk string, entry fs.DirEntry, err error) error {
		if err != nil {
			return unwritable(file, err)
		}
		item, err := w.itemFor(file+filepath.ToSlash(onDisk[len(top):]), entry)
		items = append(items, item)
		return err
	})
	if err != nil {
		return err
	}
	if err := w.Keep(items...); err != nil {
		return err
	}
	// One by one, so that a file which was made or saved meanwhile survives.
	for _, item := range slices.Backward(items) {
		err := atomicfile.Retry(func() error {
			if item.Kind == FileBytes {
				if now, err := atomicfile.Read(w.dir.onDisk(item.File)); err == nil && !bytes.Equal(now, item.Data) {
					return ErrChanged
				}
			}
			return os.Remove(w.dir.onDisk(item.File))
		})
		if errors.Is(err, ErrChanged) {
			return err
		} else if err != nil {
			return unwritable(item.File, err)
		}
		w.noteRemoved(item.File)
	}
	return nil
}

func (w *Writer) itemFor(file string, entry fs.DirEntry) (Item, error) {
	item := Item{File: file, Deleted: true}
	if isOwnFolder(entry.Name()) {
		return item, w.CheckFolder(file)
	}
	if !IsClutter(entry.Name()) {
		if err := w.checkOwnership(file, entry.IsDir()); err != nil {
			return item, err
		}
	}
	var err error
	switch {
	case entry.IsDir():
		item.Kind = EmptyFolder
	case entry.Type()&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(w.dir.onDisk(file))
		item.Kind = Link
		item.Data = []byte(target)
	case entry.Type().IsRegular():
		item.Kind = FileBytes
		item.Data, err = atomicfile.Read(w.dir.onDisk(file))
	default:
		err = errors.New("it is neither a file nor a folder")
	}
	return item, unwritable(file, err)
}

// Restore puts back an item of one of the kinds that a Writer keeps.
func (w *Writer) Restore(item Item) error {
	switch item.Kind {
	case EmptyFolder:
		return w.MakeFolder(item.File)
	case Link:
		if err := w.Remove(item.File); err != nil {
			return err
		}
		if err := w.MakeFolder(path.Dir(item.File)); err != nil {
			return err
		}
		defer w.noteCreated(item.File)
		return unwritable(item.File, os.Symlink(string(item.Data), w.dir.onDisk(item.File)))
	}
	if IsClutter(path.Base(item.File)) {
		return nil
	}
	return w.Write(item.File, item.Data)
}

func taken(file string) error {
	return &diag.Diagnostic{File: file, Message: "something of this name exists already", Fix: fixByRenaming}
}

func unwritable(file string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return diskError{&diag.Diagnostic{File: file, Message: "cannot be changed: " + diag.Cause(err).Error(), Fix: "Check its permissions, and that the disk has room."}}
}

type diskError struct{ error }

func (f diskError) Unwrap() []error { return []error{f.error, ErrDisk} }
