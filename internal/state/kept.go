package state

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
)

// Each entry is one file of JSON lines: its header, then its items. An item is
// appended before its original is touched, so a line that a crash cut short
// describes something that is still in place.
const (
	keptFolder = "kept"
	keptSuffix = ".jsonl"
)

// Entry is everything that one operation overwrote or deleted.
type Entry struct {
	ID     int       `json:"-"`
	Time   time.Time `json:"time"`
	Reason string    `json:"reason"` // such as "pull" or "conflict"
	// Routine marks the texts that later edits were made from. Only these are ever pruned.
	Routine bool   `json:"routine,omitempty"`
	Items   []Item `json:"-"`
}

// Item is one file, or one instance of Studio, as it was.
type Item struct {
	// File is the file that was replaced, or the one that holds Instance's text, if any does.
	File string `json:"file,omitempty"`
	// Instance is set for what was lost in Studio: the names from a service down to it.
	Instance []string `json:"instance,omitempty"`
	Deleted  bool     `json:"deleted,omitempty"` // and not overwritten
	Kind     Kind     `json:"kind"`
	Data     []byte   `json:"data,omitempty"`
}

// Kind says what an item's Data holds.
type Kind string

// The kinds of item.
const (
	FileBytes    Kind = "file"       // the file's bytes
	EmptyFolder  Kind = "folder"     // nothing
	Link         Kind = "link"       // where a symbolic link led
	ScriptText   Kind = "source"     // a script's source in Studio
	Instances    Kind = "instances"  // an instance and its descendants, as the sync protocol writes them
	PropertyList Kind = "properties" // some of an instance's properties, written likewise
)

// Keeper adds items to one entry, which it creates with the first.
type Keeper struct {
	// Routine is for the entry, and is set before the first Keep. A routine
	// item survives the process at once, but the disk is not waited for.
	Routine bool

	dir    *Dir
	reason string
	id     int
}

// Keeper starts an entry.
func (d *Dir) Keeper(reason string) *Keeper { return &Keeper{dir: d, reason: reason} }

// Entry returns the entry's number, or 0 while nothing has been kept.
func (k *Keeper) Entry() int { return k.id }

// Keep stores items. When it fails, their originals must be left alone.
func (k *Keeper) Keep(items ...Item) error {
	if len(items) == 0 {
		return nil
	}
	if err := k.append(items); err != nil {
		return diskError{&diag.Diagnostic{
			File:    Folder + "/" + keptFolder,
			Message: "nothing was replaced, because no copy could be kept: " + diag.Cause(err).Error(), // the same words each time, with no entry's number
			Fix:     "Free some space, or make the folder writable.",
		}}
	}
	return nil
}

func (k *Keeper) append(items []Item) error {
	if k.id == 0 {
		if err := k.create(); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(k.dir.entryPath(k.id), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	lines := bufio.NewWriter(file)
	// An earlier append may have failed halfway through a line.
	_ = lines.WriteByte('\n')
	encoder := json.NewEncoder(lines)
	for _, item := range items {
		_ = encoder.Encode(item) // Flush reports the first failure
	}
	err = lines.Flush()
	if err == nil && !k.Routine {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func (k *Keeper) create() error {
	if err := os.MkdirAll(k.dir.Path(keptFolder), 0o777); err != nil {
		return err
	}
	if k.dir.lastEntry.Load() == 0 {
		ids, err := k.dir.EntryIDs()
		if err != nil {
			return err
		}
		k.dir.lastEntry.Store(int64(slices.Max(append(ids, 0))))
	}
	for {
		id := int(k.dir.lastEntry.Add(1))
		file, err := os.OpenFile(k.dir.entryPath(id), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue // another process took the number
		}
		if err != nil {
			return err
		}
		header := Entry{Time: time.Now().UTC().Truncate(time.Second), Reason: k.reason, Routine: k.Routine}
		if err := errors.Join(json.NewEncoder(file).Encode(header), file.Close()); err != nil {
			os.Remove(file.Name())
			return err
		}
		k.id = id
		return nil
	}
}

func (d *Dir) entryPath(id int) string { return d.Path(keptFolder, strconv.Itoa(id)+keptSuffix) }

// EntryIDs returns the numbers of the entries, oldest first.
func (d *Dir) EntryIDs() ([]int, error) {
	files, err := os.ReadDir(d.Path(keptFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []int
	for _, file := range files {
		if id, err := strconv.Atoi(strings.TrimSuffix(file.Name(), keptSuffix)); err == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// Entry reads one entry. One that a crash interrupted may have no items.
func (d *Dir) Entry(id int) (*Entry, error) {
	data, err := os.ReadFile(d.entryPath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &diag.Diagnostic{Message: fmt.Sprintf("nothing is kept as entry %d", id), Fix: "Run `rbxls restore` for the list."}
	}
	if err != nil {
		return nil, err
	}
	entry := &Entry{ID: id}
	header, items, _ := bytes.Cut(data, []byte("\n"))
	_ = json.Unmarshal(header, entry) // the items are worth having without it
	for line := range bytes.Lines(items) {
		var item Item
		if json.Unmarshal(line, &item) == nil {
			entry.Items = append(entry.Items, item)
		}
	}
	return entry, nil
}
