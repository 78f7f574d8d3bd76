//go:build !windows

package atomicfile

import (
	"io/fs"
	"os"
)

// Only on Windows does a reader stop others from renaming or deleting what it reads.

// Open is os.Open.
func Open(name string) (*os.File, error) { return os.Open(name) }

// Read is os.ReadFile.
func Read(name string) ([]byte, error) { return os.ReadFile(name) }

// ReadDir is os.ReadDir.
func ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
