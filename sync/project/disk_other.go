//go:build !unix

package project

import (
	"bytes"
	"io"
	"os"

	"github.com/rbxls/rbxls/internal/atomicfile"
)

// readFile stops just past the limit.
func readFile(name string, limit int64, content *bytes.Buffer) (stamp, error) {
	file, err := atomicfile.Open(name)
	if err != nil {
		return stamp{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return stamp{}, err
	}
	s := stampOf(info)
	if err := checkReadable(info.Mode().IsRegular(), s.size, limit); err != nil {
		return s, err
	}
	// A writer may have changed the size since the stat.
	s.size, err = content.ReadFrom(io.LimitReader(file, limit+1))
	return s, err
}

func stampAt(name string) stamp {
	info, err := os.Stat(name)
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

// stampOf has no serial: Windows tells a file's number only to those who open it.
func stampOf(info os.FileInfo) stamp {
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
}
