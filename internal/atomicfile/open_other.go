//go:build !windows

package atomicfile

import "os"

// Open opens a file for reading, and lets others rename or delete it meanwhile.
func Open(name string) (*os.File, error) { return os.Open(name) }
