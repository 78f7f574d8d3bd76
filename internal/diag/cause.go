package diag

import (
	"errors"
	"io/fs"
)

// Cause returns a file system error without its path, for a message that names the file itself.
func Cause(err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return withPath.Err
	}
	return err
}
