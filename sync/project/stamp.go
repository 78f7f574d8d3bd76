package project

import (
	"io/fs"
	"os"
	"time"
)

// A stamp is the metadata that changes when a file's content does. It is zero for a file that is not there.
type stamp struct {
	size     int64
	modified int64 // in nanoseconds
	// serial differs when the file was replaced, even by one of the same size and time.
	serial uint64
}

// coarsestClock is the step of FAT's file times.
const coarsestClock = 2 * time.Second

// isRecent reports whether the file could be written again, at or after a moment, and keep this stamp.
func (s stamp) isRecent(at time.Time) bool {
	return at.Sub(time.Unix(0, s.modified)).Abs() < coarsestClock
}

func stampAt(name string) stamp {
	info, _ := os.Stat(name) // a file that cannot be found has the zero stamp
	return stampOf(info)
}

func stampOf(info fs.FileInfo) stamp {
	if info == nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), serialOf(info)}
}
