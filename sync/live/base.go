package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// A record is what the files and Studio last agreed on for one instance.
type record struct {
	Key    int           `json:"key"`
	Parent int           `json:"parent,omitempty"`
	Name   syncwire.Text `json:"name,omitempty"`
	// Class is empty while the two have agreed only on the instance's place.
	Class    string      `json:"class,omitempty"`
	Text     string      `json:"text,omitempty"`     // the source's digest
	Settings string      `json:"settings,omitempty"` // their digest
	Keys     []string    `json:"keys,omitempty"`     // of the settings to undo if the files drop them
	File     string      `json:"file,omitempty"`     // that holds the source
	Studio   syncwire.ID `json:"studio,omitempty"`
}

func (r record) exists() bool     { return r.Key != 0 }
func (r record) hasContent() bool { return r.Class != "" }

// A base is the history of the records for one opening of a place: a file with
// a line of JSON for each revision.
//
// A place that is closed without saving goes back in time, and against the latest
// records its old scripts would look like edits, and overwrite newer files. So the
// place carries a mark that names a base and a revision, and is saved with it.
// The next opening starts its own base from exactly that revision.
//
// A revision is written after the changes that it records. A crash can therefore
// leave the base behind but never ahead, and the place's stamp then shows that.
type base struct {
	name, path string
	revision   int
	stamp      string // of the last patch that the records account for

	records   map[int]record // as read, until the links take them; nil when there is no base
	inherited bool           // they come from an earlier opening

	pending map[int]record // by key; one that does not exist is dropped
	// unmarked says that the place's mark describes it no longer.
	unmarked bool
}

type revision struct {
	Put   []record `json:"put,omitempty"`
	Drop  []int    `json:"drop,omitempty"`
	Stamp string   `json:"stamp,omitempty"`
}

// readRevisions replays a base up to a revision. A line that a crash cut short is no revision.
func readRevisions(path string, upTo int) (records map[int]record, count int, stamp string) {
	data, _ := os.ReadFile(path) // a base that cannot be read is none, and the user is asked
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
			if put.exists() { // one with no key would be its own parent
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
	b.unmarked = b.unmarked || !reflect.DeepEqual(old, next)
}

func (b *base) drop(r record) {
	if r.exists() {
		b.pending[r.Key], b.unmarked = record{}, true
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
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return &diag.Diagnostic{File: state.Folder, Message: "sync cannot store its state: " + err.Error(), Fix: "Free some space, or make the folder writable."}
	}
	b.revision++
	b.unmarked = b.unmarked || stamp != b.stamp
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
	// A later revision alone, in a file that someone has deleted, would be a false base.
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
