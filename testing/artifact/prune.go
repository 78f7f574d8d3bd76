package artifact

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// Kept is how many runs Prune leaves.
const Kept = 20

const folderTime = "20060102-150405"

var folderName = regexp.MustCompile(`^\d{8}-\d{6}-[a-z0-9]{12}$`)

// Prune removes all but the newest runs in dir. It touches only folders that are
// named as Keep names them, and what it cannot remove stays.
func Prune(dir string) {
	type run struct {
		name    string
		written time.Time // names are exact only to the second
	}
	var runs []run
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.IsDir() && folderName.MatchString(entry.Name()) {
			runs = append(runs, run{entry.Name(), info.ModTime()})
		}
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Or(a.written.Compare(b.written), cmp.Compare(a.name, b.name)) })
	for _, old := range runs[:max(0, len(runs)-Kept)] {
		_ = os.RemoveAll(filepath.Join(dir, old.name))
	}
}
