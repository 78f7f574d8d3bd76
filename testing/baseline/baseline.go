// Package baseline compares a scenario's pictures and snapshots with those that
// its project stores, in Scenarios/Baselines. docs/pictures.md gives the formats.
package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/event"
)

// Folder holds a folder of baselines for each scenario. Nothing under Scenarios is synced or built.
const Folder = project.ScenarioFolder + "/Baselines"

const (
	maxPerScenario = 100
	maxFileBytes   = 32 << 20

	pictureSuffix, snapshotSuffix = ".png", ".txt"
)

// Names are kept to what every system and every version of git spells alike.
var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9 _.-]{0,59}$`)

// Set is the baselines of one scenario, for one play of it.
type Set struct {
	dir, folder string
	used        []string // files, by their folded names
}

// Of returns the baselines of a scenario of the project in dir.
func Of(dir, scenario string) *Set { return &Set{dir: dir, folder: path.Join(Folder, scenario)} }

// Mismatch is a picture or a snapshot that its baseline does not match.
type Mismatch struct {
	// File is the baseline, relative to the project's folder.
	File    string
	Problem string
	// Expected and Actual are the two texts of a snapshot.
	Expected, Actual string
	Attachments      []event.Attachment

	dir, path string // absolute: the project's folder, and File
	data      []byte
}

// Match returns nil for a picture or a snapshot that matches. The error is for one that cannot have a baseline.
func (s *Set) Match(e target.Comparison) (*Mismatch, error) {
	name := e.Name + snapshotSuffix
	if e.Picture != nil {
		name = e.Name + pictureSuffix
	}
	switch err := state.CheckName(name); {
	case !validName.MatchString(e.Name):
		return nil, fmt.Errorf(`%q cannot name a baseline. Use up to 60 letters, digits, spaces, "_", "-" and ".", from a letter or a digit`, e.Name)
	case err != nil:
		return nil, fmt.Errorf("%q cannot name a baseline: %w", e.Name, err)
	case slices.Contains(s.used, state.FoldName(name)):
		return nil, fmt.Errorf("this scenario has already used the name %q. Give each baseline its own, whatever the case", e.Name)
	case len(s.used) == maxPerScenario:
		return nil, fmt.Errorf("a scenario has at most %d baselines. Split it in two", maxPerScenario)
	}
	s.used = append(s.used, state.FoldName(name))

	m := &Mismatch{File: path.Join(s.folder, name), dir: s.dir, path: filepath.Join(s.dir, filepath.FromSlash(s.folder), name)}
	stored, err := read(m.path)
	if errors.Is(err, fs.ErrNotExist) {
		m.Problem = "does not exist yet"
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", m.File, err)
	}
	if e.Picture != nil {
		m.comparePicture(e, stored)
	} else {
		m.compareSnapshot(e, stored)
	}
	if m.Problem == "" {
		return nil, nil
	}
	return m, nil
}

// read refuses a link, through which an update would overwrite some other file.
func read(file string) ([]byte, error) {
	info, err := os.Lstat(file)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file. Remove it")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it is larger than %d MB, which no baseline is. Remove it", maxFileBytes>>20)
	}
	return atomicfile.Read(file)
}

func (m *Mismatch) attach(title, name string, data []byte) {
	m.Attachments = append(m.Attachments, event.Attachment{Title: title, Name: name, Data: data})
}

// Accept makes it the new baseline.
func (m *Mismatch) Accept() error {
	if err := trust.Of(m.dir).CheckWrite(m.path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(m.path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(m.path, m.data, 0o644)
}

// Unused returns the baselines in the scenario's folder that it has not asked for.
func (s *Set) Unused() (files []string) {
	entries, _ := os.ReadDir(filepath.Join(s.dir, filepath.FromSlash(s.folder))) // most scenarios have no folder
	for _, entry := range entries {
		suffix := path.Ext(entry.Name())
		isBaseline := (suffix == pictureSuffix || suffix == snapshotSuffix) && !paths.IsMacMetadata(entry.Name())
		if isBaseline && !slices.Contains(s.used, state.FoldName(entry.Name())) {
			files = append(files, path.Join(s.folder, entry.Name()))
		}
	}
	return files
}
