package state

import (
	"encoding/json"
	"os"
	"time"
)

// Every save makes a routine entry, so these go once they are both old and far down the list.
const (
	routineLife  = 30 * 24 * time.Hour
	newestSpared = 1000
)

// Prune removes the routine entries that are old enough. What it cannot read or remove stays.
func (d *Dir) Prune(now time.Time) {
	ids, _ := d.EntryIDs()
	for _, id := range ids[:max(0, len(ids)-newestSpared)] {
		file, err := os.Open(d.entryPath(id))
		if err != nil {
			continue
		}
		var entry Entry
		err = json.NewDecoder(file).Decode(&entry)
		file.Close()
		if now.Sub(entry.Time) < routineLife {
			return
		}
		if err == nil && entry.Routine {
			_ = os.Remove(d.entryPath(id))
		}
	}
}
