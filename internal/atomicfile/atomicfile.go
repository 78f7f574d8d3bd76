// Package atomicfile replaces files so that a reader, or a crash, finds the old
// content or the new and never a part of either. It reads files without getting in
// the way of a program that does the same.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write is os.WriteFile made atomic and durable. As there, perm is for a new
// file alone, and a symbolic link stays one: the file behind it is replaced.
func Write(name string, data []byte, perm fs.FileMode) error { return replace(name, data, perm, true) }

// WriteDerived is Write for what can be made again, and so does not wait for the disk.
// It also writes to a device or a pipe, such as /dev/null, which has no content to replace.
func WriteDerived(name string, data []byte) error {
	if info, err := os.Stat(name); err == nil && info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0 {
		return writeDevice(name, data)
	}
	return replace(name, data, 0o666, false)
}

// Create writes a new file, and fails with fs.ErrExist if there is one. After an error it leaves no half-written file.
func Create(name string, data []byte, perm fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(name) // the first error is the one to report
	}
	return err
}

// writeDevice does not truncate, as os.WriteFile would: a device may refuse that.
func writeDevice(name string, data []byte) error {
	device, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = device.Write(data)
	return cmp.Or(err, device.Close())
}

func replace(name string, data []byte, perm fs.FileMode, durable bool) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	temporary, err := stage(name, data, perm, durable)
	if err == nil {
		err = Rename(temporary, name)
		if err != nil {
			os.Remove(temporary)
		}
	}
	// The user knows nothing of the temporary file.
	if cause := errors.Unwrap(err); cause != nil {
		return &fs.PathError{Op: "write", Path: name, Err: cause}
	}
	return err
}

// Stage does the slow part of Write: it puts data in a temporary file beside name,
// which no project reads, for the caller to rename over name or to remove.
func Stage(name string, data []byte, perm fs.FileMode) (temporary string, err error) {
	return stage(name, data, perm, true)
}

var errNotRegular = errors.New("it is not a regular file")

func stage(name string, data []byte, perm fs.FileMode, durable bool) (temporary string, err error) {
	old, err := os.Stat(name)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return "", &fs.PathError{Op: "write", Path: name, Err: errNotRegular}
	}
	temporary = filepath.Join(filepath.Dir(name), ".tmp-"+rand.Text()[:12])
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", err
	}
	if exists {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	_, err = file.Write(data)
	if err == nil && durable {
		err = file.Sync()
	}
	err = cmp.Or(err, file.Close())
	if err != nil {
		os.Remove(temporary)
	}
	return temporary, err
}
