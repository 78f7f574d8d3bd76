package live

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// pairings is the folder in which a project remembers the places that it has synced with.
// It has a base for each Studio session, and a file for each published place.
type pairings string

const (
	baseSuffix  = ".jsonl"
	placePrefix = "place-"
	// maxBases limits the folder's size. A place whose base was deleted gets a first sync again.
	maxBases = 40
)

func pairingsOf(projectFile string) pairings {
	return pairings(state.At(filepath.Dir(projectFile)).Path("sync", filepath.Base(projectFile)))
}

// IsPaired reports whether a project has ever synced with a place.
func IsPaired(projectFile string) bool { return exists(string(pairingsOf(projectFile))) }

// keyOf returns the id by which the plugin and other processes know a project. Every
// path to the same file gives the same id.
func keyOf(projectFile string) string {
	if resolved, err := filepath.EvalSymlinks(projectFile); err == nil {
		projectFile = resolved
	}
	return diff.Digest(strings.ToLower(filepath.VolumeName(projectFile)) + projectFile[len(filepath.VolumeName(projectFile)):])[:12]
}

func (p pairings) basePath(name string) string { return filepath.Join(string(p), name+baseSuffix) }

func (p pairings) placePath(id int64) string {
	return filepath.Join(string(p), placePrefix+strconv.FormatInt(id, 10))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// parseMark returns an empty name unless base.mark could have written the mark. A place may come from anyone.
func parseMark(mark string) (name string, revision int) {
	name, number, _ := strings.Cut(mark, ":")
	revision, err := strconv.Atoi(number)
	if err != nil || revision < 1 || strings.Trim(name, "0123456789abcdef") != "" {
		return "", 0
	}
	return name, revision
}

// readMark returns the records and the stamp of the revision that a mark names. The records are nil if it is unknown.
func (p pairings) readMark(mark string) (records map[int]record, stamp string) {
	name, revision := parseMark(mark)
	records, _, stamp = readRevisions(p.basePath(name), revision)
	return records, stamp
}

// hasSession reports whether the project has synced with this Studio window since it was opened.
func (p pairings) hasSession(hello syncwire.Greeting) bool {
	return exists(p.basePath(diff.Digest(hello.Session)))
}

// has reports whether a place is paired. A place id counts only if this copy of the
// project stored it, since a cloned repository can contain any files.
func (p pairings) has(hello syncwire.Greeting, placeID int64, key string) bool {
	marked, _ := parseMark(hello.Mark)
	owner, err := os.ReadFile(p.placePath(placeID))
	if marked != "" && (err == nil || exists(p.basePath(marked))) {
		return true
	}
	return p.hasSession(hello) || string(owner) == key
}

func (p pairings) hasPublishedPlace() bool {
	entries, _ := os.ReadDir(string(p))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), placePrefix) })
}

func (p pairings) addPlace(id int64, key string) error {
	if id == 0 {
		return nil
	}
	return os.WriteFile(p.placePath(id), []byte(key), 0o666)
}

// openBase opens this session's base, or else starts a new one from the revision that the place's mark names.
func (p pairings) openBase(hello syncwire.Greeting) *base {
	b := &base{name: diff.Digest(hello.Session), pending: map[int]record{}}
	b.path = p.basePath(b.name)
	marked, _ := parseMark(hello.Mark)
	b.records, b.revision, b.stamp = readRevisions(b.path, math.MaxInt)
	if b.records != nil {
		b.markIsStale = hello.Mark != b.mark() && (b.revision > 1 || !exists(p.basePath(marked)))
	} else if marked != "" {
		b.records, b.stamp = p.readMark(hello.Mark)
		b.inherited = true
	}
	for _, inUse := range []string{b.path, p.basePath(marked)} {
		_ = os.Chtimes(inUse, time.Time{}, time.Now())
	}
	p.prune()
	return b
}

func (p pairings) prune() {
	entries, _ := os.ReadDir(string(p))
	var bases []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), baseSuffix) {
			bases = append(bases, info)
		}
	}
	slices.SortFunc(bases, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range bases[min(maxBases, len(bases)):] {
		_ = os.Remove(filepath.Join(string(p), old.Name()))
	}
}
