package atomicfile

// Windows refuses to replace or delete a file while a program has it open, as
// editors, virus scanners and indexers do for a moment after each change.

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	retryTimeout  = 2 * time.Second
	retryInterval = 10 * time.Millisecond
)

// Retry repeats a change for a short time while another program has the file open.
// That program may be saving, so a change that depends on the content must read it on each try.
func Retry(change func() error) error {
	deadline := time.Now().Add(retryTimeout)
	for {
		err := change()
		if !robustio.IsEphemeralError(err) || errors.Is(err, fs.ErrNotExist) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(retryInterval)
	}
}

// Rename is os.Rename with Retry.
func Rename(from, to string) error {
	return Retry(func() error { return os.Rename(from, to) })
}
