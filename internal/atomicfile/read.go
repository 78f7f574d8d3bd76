package atomicfile

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
)

// TooLargeError is the limit, in bytes, that a file is over.
type TooLargeError int64

func (limit TooLargeError) Error() string {
	return fmt.Sprintf("the file is larger than the limit of %d MiB", limit>>20)
}

// ReadRegular appends a file to content. It refuses a pipe, a device or a file over the
// limit without reading it. The info is from before the read, or nil if the file did not open.
func ReadRegular(content *bytes.Buffer, name string, limit int64) (fs.FileInfo, error) {
	file, err := Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return info, errNotRegular
	case info.Size() > limit:
		return info, TooLargeError(limit)
	}
	content.Grow(int(info.Size()) + bytes.MinRead)
	return info, ReadAtMost(content, file, limit)
}

// ReadAtMost appends a stream to content, and stops just past the limit.
func ReadAtMost(content *bytes.Buffer, stream io.Reader, limit int64) error {
	size, err := content.ReadFrom(io.LimitReader(stream, limit+1))
	if size > limit {
		return TooLargeError(limit)
	}
	return err
}
