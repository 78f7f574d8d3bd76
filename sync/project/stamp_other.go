//go:build !linux && !darwin

package project

import "io/fs"

// serialOf is zero, because Windows gives a file's number only to a program that opens it.
func serialOf(fs.FileInfo) uint64 { return 0 }
