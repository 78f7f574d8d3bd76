package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/textfile"
)

// file is one JSON file of settings, which names its format.
type file struct {
	name   string
	format int
	// fix says what to do when it is damaged.
	fix string
}

// read returns fs.ErrNotExist if there is no such file, and a diagnostic for any other error.
func (f file) read(dir string, into any) error {
	text, err := textfile.Read(filepath.Join(dir, f.name))
	if errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var header struct{ Format int }
	if json.Unmarshal([]byte(text), &header) == nil && header.Format > f.format {
		f.fix = "Update rbxls."
		return f.problem(dir, fmt.Sprintf("a newer rbxls wrote this file, in format %d", header.Format))
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return f.problem(dir, err.Error())
	}
	return nil
}

func (f file) write(dir string, settings any) error {
	text, _ := json.MarshalIndent(settings, "", "  ") // plain values cannot fail
	if err := errors.Join(os.MkdirAll(dir, 0o700), atomicfile.Write(filepath.Join(dir, f.name), append(text, '\n'), 0o600)); err != nil {
		return unusable(dir, err)
	}
	return nil
}

// lock keeps other processes from changing the file until it is closed.
func (f file) lock(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, f.name+".lock"))
	if err := errors.Join(os.MkdirAll(dir, 0o700), lock.Lock()); err != nil {
		return nil, unusable(dir, err)
	}
	return lock, nil
}

func (f file) problem(dir, message string) error {
	return &diag.Diagnostic{File: filepath.Join(dir, f.name), Message: message, Fix: f.fix}
}

func unusable(dir string, err error) error {
	return &diag.Diagnostic{
		Message: fmt.Sprintf("cannot keep settings in %s: %v", dir, err),
		Fix:     "Make that folder writable, or set RBXLS_HOME to another.",
	}
}
