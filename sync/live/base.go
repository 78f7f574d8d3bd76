package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// A record describes one instance as it was when last synced.
type record struct {
	Key    int           `json:"key"`
	Parent int           `json:"parent,omitempty"`
	Name   syncwire.Text `json:"name,omitempty"`
	// Class is empty if only the instance's name and parent have been synced.
	Class    string      `json:"class,omitempty"`
	Text     string      `json:"text,omitempty"`     // hash of the source
	Settings string      `json:"settings,omitempty"` // hash of the settings
	Keys     []string    `json:"keys,omitempty"`     // the settings to reset if the files stop giving them
	File     string      `json:"file,omitempty"`     // the file that holds the source
	Studio   syncwire.ID `json:"studio,omitempty"`
}

func (r record) exists() bool     { return r.Key != 0 }
func (r record) hasContent() bool { return r.Class != "" }

// A base stores the records for one Studio session. Its file has one line of JSON for each revision.
//
// A place that is closed without saving goes back in time. Compared with the latest records, its old scripts would
// look like edits and overwrite newer files. So the place has an attribute, the mark, that names a base and a
// revision and is saved with it. The next session starts its own base from that revision.
//
// A revision is written after the changes that it records. So a crash can leave the base
// behind the place but never ahead of it, and the place's stamp then shows that.
type base struct {
	name, path string
	revision   int
	stamp      string // the stamp of the last patch that the records include

	records   map[int]record // as read from the file, until loadLinks takes them; nil if there is no base
	inherited bool           // the records come from an earlier session

	pending map[int]record // unsaved changes, by key; an empty record is a deletion
	// markIsStale is true when the place's mark names an older revision.
	markIsStale bool
}

type revision struct {
	Put   []record `json:"put,omitempty"`
	Drop  []int    `json:"drop,omitempty"`
	Stamp string   `json:"stamp,omitempty"`
}

// readRevisions replays a base up to a revision. It skips a line that a crash cut short.
func readRevisions(path string, upTo int) (records map[int]record, count int, stamp string) {
	data, _ := os.ReadFile(path) // an unreadable base counts as none, so the user is asked
	for line := range bytes.Lines(data) {
		var next revision
		if count == upTo || json.Unmarshal(line, &next) != nil {
			continue
		}
		count++
		if records == nil {
			records = make(map[int]record, len(next.Put))
		}
		for _, put := range next.Put {
			if put.exists() { // a record with no key would be its own parent
				records[put.Key] = put
			}
		}
		for _, key := range next.Drop {
			delete(records, key)
		}
		stamp = next.Stamp
	}
	return records, count, stamp
}

func (b *base) put(r record) {
	if r.exists() {
		b.pending[r.Key] = r
	}
}

func (b *base) replace(old, next record) {
	if reflect.DeepEqual(old, next) {
		return
	}
	b.put(next)
	old.Studio = next.Studio
	b.markIsStale = b.markIsStale || !reflect.DeepEqual(old, next)
}

func (b *base) drop(r record) {
	if r.exists() {
		b.pending[r.Key] = record{}
		b.markIsStale = true
	}
}

func (b *base) mark() string { return fmt.Sprintf("%s:%d", b.name, b.revision) }

// save writes the pending changes as one revision.
func (b *base) save(stamp string) error {
	if len(b.pending) == 0 && stamp == b.stamp {
		return nil
	}
	next := revision{Stamp: stamp}
	for _, key := range slices.Sorted(maps.Keys(b.pending)) {
		if r := b.pending[key]; r.exists() {
			next.Put = append(next.Put, r)
		} else {
			next.Drop = append(next.Drop, key)
		}
	}
	if err := b.append(next); err != nil {
		return &diag.Diagnostic{File: state.Folder, Message: "sync cannot store its state: " + diag.Cause(err).Error(), Fix: "Free some space, or make the folder writable."}
	}
	b.revision++
	b.markIsStale = b.markIsStale || stamp != b.stamp
	b.stamp = stamp
	b.pending = map[int]record{}
	return nil
}

func (b *base) append(next revision) error {
	line, err := json.Marshal(next)
	if err != nil {
		return err
	}
	flags := os.O_WRONLY | os.O_APPEND
	// Only the first revision creates the file. If someone deleted it, a later revision alone would be a wrong base.
	if b.revision == 0 {
		flags |= os.O_CREATE
		if err := os.MkdirAll(filepath.Dir(b.path), 0o777); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(b.path, flags, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(append([]byte{'\n'}, line...))
	return errors.Join(err, file.Close())
}
