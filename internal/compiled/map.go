// Package compiled maps files and lines, both ways, between source code and the Luau that a compiler made of it.
//
// A run works on the Luau, and its places are mapped as they leave it. Whatever a Map
// does not know comes back unchanged, so mapping a place twice does no harm.
package compiled

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// File is one compiled file. Files are named as in events.
type File struct {
	Source, Output string
	// Text is the source as it was compiled.
	Text string
	// Lines has the source's line for each line of the output, or 0 for code that the compiler added.
	// It is nil when they are not known, and places in the file then stay in the Luau.
	Lines []int
}

// Map is safe for concurrent use. A nil one changes nothing.
type Map struct {
	files              []File
	byOutput, bySource map[string]*File
}

// NewMap returns nil for no files.
func NewMap(files []File) *Map {
	if len(files) == 0 {
		return nil
	}
	m := &Map{files: files, byOutput: map[string]*File{}, bySource: map[string]*File{}}
	for i := range files {
		m.byOutput[files[i].Output] = &files[i]
		m.bySource[files[i].Source] = &files[i]
	}
	return m
}

// Files returns those that the map was made from.
func (m *Map) Files() []File {
	if m == nil {
		return nil
	}
	return m.files
}

// Source returns the place in the source for a place in the Luau. Line 0 means the whole file.
func (m *Map) Source(file string, line int) (string, int) {
	f := m.withLines(file)
	switch {
	case f == nil || line < 0 || line > len(f.Lines):
		return file, line
	case line == 0:
		return f.Source, 0
	case f.Lines[line-1] == 0:
		return file, line
	}
	return f.Source, f.Lines[line-1]
}

// SourceFile is Source for a whole file.
func (m *Map) SourceFile(file string) string {
	file, _ = m.Source(file, 0)
	return file
}

// IsAdded reports whether a line of Luau comes from no line of its source, like the table of a module's exports.
func (m *Map) IsAdded(file string, line int) bool {
	source, _ := m.Source(file, line)
	return source == file && m.withLines(file) != nil
}

func (m *Map) withLines(output string) *File {
	if m == nil || m.byOutput[output] == nil || m.byOutput[output].Lines == nil {
		return nil
	}
	return m.byOutput[output]
}

// OfSource returns nil for a file that was not compiled.
func (m *Map) OfSource(file string) *File {
	if m == nil {
		return nil
	}
	return m.bySource[file]
}

// OutputFile returns the Luau that a file was compiled to.
func (m *Map) OutputFile(file string) string {
	if f := m.OfSource(file); f != nil {
		return f.Output
	}
	return file
}

// OutputLine returns the first line of Luau that comes from a line of the source, or 0.
func (f *File) OutputLine(line int) int { return slices.Index(f.Lines, line) + 1 }

var luauEnding = regexp.MustCompile(`\.luau?\b(?::(\d{1,9}))?`)

// longestName bounds the search for where a file's name begins.
const longestName = 400

// Rewrite maps each `file:line` and each file that a text names.
func (m *Map) Rewrite(text string) string {
	if m == nil || !strings.Contains(text, ".lua") {
		return text
	}
	var rewritten strings.Builder
	done := 0
	for _, match := range luauEnding.FindAllStringSubmatchIndex(text, -1) {
		end, line := match[1], 0
		if match[2] >= 0 {
			end = match[2] - len(":")
			line, _ = strconv.Atoi(text[match[2]:match[3]])
		}
		for start := max(done, end-longestName); start < match[0]; start++ {
			if start > 0 && !strings.ContainsRune(" \t\n\"'`([", rune(text[start-1])) || m.withLines(text[start:end]) == nil {
				continue
			}
			file, line := m.Source(text[start:end], line)
			rewritten.WriteString(text[done:start] + file)
			if line > 0 {
				rewritten.WriteString(":" + strconv.Itoa(line))
			}
			done = match[1]
			break
		}
	}
	return rewritten.String() + text[done:]
}
