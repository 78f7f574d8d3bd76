package results

import (
	"path/filepath"
	"strings"

	"github.com/rbxls/rbxls/internal/textfile"
)

// Location is a line of a file as it was when a run read it.
type Location struct {
	File string // absolute
	line int
	// text is the whole file. A run's locations in one file share it, so they compare quickly.
	text *string
}

// LocationIn returns a line of a file as it is on disk now.
func LocationIn(file string, line int) Location {
	return Location{normalizePath(file), line, new(ReadText(file))}
}

// Equal reports whether two locations are the same line of the same text.
func (l Location) Equal(other Location) bool {
	return l.File == other.File && l.line == other.line && *l.text == *other.text
}

// ReadText reads a file from disk. A missing one is empty, which puts every location in it on line 1.
func ReadText(file string) string {
	text, _ := textfile.Read(file)
	return text
}

// normalizePath writes a drive letter in lower case, as editors do.
func normalizePath(file string) string {
	if drive := filepath.VolumeName(file); strings.HasSuffix(drive, ":") {
		return strings.ToLower(drive) + file[len(drive):]
	}
	return file
}

// Tracker finds locations in the files as they are now. It compares each
// version of a file once, so make a new one after any edit.
type Tracker struct {
	read     func(file string) string
	lineMaps map[*string]lineMap
}

// NewTracker takes a function that returns a file's current text.
func NewTracker(read func(file string) string) *Tracker {
	return &Tracker{read, map[*string]lineMap{}}
}

// Find returns a location's current line, and whether that line was changed or deleted since.
func (t *Tracker) Find(at Location) (line int, isEdited bool) {
	lines, isKnown := t.lineMaps[at.text]
	if !isKnown {
		lines = newLineMap(*at.text, t.read(at.File))
		t.lineMaps[at.text] = lines
	}
	return lines.find(at.line)
}
