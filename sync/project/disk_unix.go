//go:build unix

package project

import (
	"bytes"

	"golang.org/x/sys/unix"
)

// readFile stops just past the limit. It takes four system calls where package
// os takes six, and system calls are most of the time that a large project takes to load.
func readFile(name string, limit int64, content *bytes.Buffer) (stamp, error) {
	// Opening a pipe would otherwise wait for a writer.
	file, err := uninterrupted(func() (int, error) { return unix.Open(name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0) })
	if err != nil {
		return stamp{}, err
	}
	defer unix.Close(file) //nolint:errcheck // it was only read
	var info unix.Stat_t
	if _, err := uninterrupted(func() (int, error) { return 0, unix.Fstat(file, &info) }); err != nil {
		return stamp{}, err
	}
	s := stampOf(&info)
	if err := checkReadable(info.Mode&unix.S_IFMT == unix.S_IFREG, s.size, limit); err != nil {
		return s, err
	}
	for int64(content.Len()) <= limit {
		content.Grow(max(int(s.size)-content.Len(), 0) + 1)
		room := content.AvailableBuffer()
		n, err := uninterrupted(func() (int, error) { return unix.Read(file, room[:cap(room)]) })
		if err != nil {
			return s, err
		}
		content.Write(room[:n])
		if n == 0 || n < cap(room) && content.Len() == int(s.size) {
			break
		}
	}
	s.size = int64(content.Len()) // a writer may have changed it since the stat
	return s, nil
}

func stampAt(name string) stamp {
	var info unix.Stat_t
	if _, err := uninterrupted(func() (int, error) { return 0, unix.Stat(name, &info) }); err != nil {
		return stamp{}
	}
	return stampOf(&info)
}

func stampOf(info *unix.Stat_t) stamp {
	return stamp{info.Size, info.Mtim.Nano(), info.Ino<<32 ^ uint64(info.Ctim.Nano())}
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != unix.EINTR { //nolint:errorlint // system calls wrap nothing
			return n, err
		}
	}
}
