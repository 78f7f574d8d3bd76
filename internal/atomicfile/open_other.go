//go:build !windows

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// Only on Windows does a reader stop others from renaming or deleting what it reads.

// Open is os.Open, but does not wait for a pipe to get a writer.
func Open(name string) (*os.File, error) { return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) }

// Read is os.ReadFile.
func Read(name string) ([]byte, error) { return os.ReadFile(name) }

// ReadDir is os.ReadDir.
func ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
