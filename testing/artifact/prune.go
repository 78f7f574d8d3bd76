package artifact

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Kept is how many runs Prune leaves.
const Kept = 20

const folderTime = "20060102-150405"

var folderName = regexp.MustCompile(`^\d{8}-\d{6}-[a-z0-9]{12}$`)

// Prune removes all but the newest runs in dir. It touches only folders that are
// named as Keep names them, and what it cannot remove stays.
func Prune(dir string) {
	KeepNewest(dir, Kept, func(entry fs.FileInfo) bool { return entry.IsDir() && folderName.MatchString(entry.Name()) })
}

// KeepNewest removes all but the last count to be written of the entries in dir that match.
func KeepNewest(dir string, count int, matches func(fs.FileInfo) bool) {
	var found []fs.FileInfo
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && matches(info) {
			found = append(found, info)
		}
	}
	// By time, since a run's name is exact only to the second.
	slices.SortStableFunc(found, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, old := range found[:max(0, len(found)-count)] {
		_ = os.RemoveAll(filepath.Join(dir, old.Name())) // the next call tries again
	}
}
