package project

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
)

const (
	// maxDepth bounds the nesting of folders and projects, and of data within a file.
	maxDepth = 200
	// maxEntries stops links and nested projects from multiplying a few files without end.
	maxEntries = 500_000
	// maxBytes does the same for what is read of them.
	maxBytes = 4 << 30
	// maxValues bounds the values of a JSON file, and the rows of a CSV file.
	maxValues = 1_000_000
	// maxGlobBytes bounds the globs of one project file, each of which is tried on every path.
	maxGlobBytes = 32 << 10
)

// descend accounts for one more level, with so many entries, at a path.
func (l *loader) descend(s *scope, at string, entries int) error {
	s.depth++
	if s.depth > maxDepth {
		return tooDeep(at, 0)
	}
	l.part.entries += int32(entries)
	return l.count(entries)
}

func (l *loader) count(entries int) error {
	if l.entries.Add(int64(entries)) > maxEntries {
		return &diag.Diagnostic{
			Message: fmt.Sprintf("the project covers more than %d files, folders and nodes", maxEntries),
			Fix:     fixByNarrowing,
		}
	}
	return nil
}

func (l *loader) countBytes(size int64) error {
	if l.bytesRead.Add(size) > maxBytes {
		return &diag.Diagnostic{
			Message: fmt.Sprintf("the project's files hold more than %d GiB, counting each as often as it is mounted", maxBytes>>30),
			Fix:     fixByNarrowing,
		}
	}
	return nil
}

const fixByNarrowing = `Narrow its "$path" entries, or leave folders out with "globIgnorePaths".`

func tooMany(file, what string) *diag.Diagnostic {
	return &diag.Diagnostic{File: file, Message: fmt.Sprintf("it holds more than the limit of %d %s", maxValues, what), Fix: "Split it."}
}

func tooLargeFor(format, file string, limit int) *diag.Diagnostic {
	return &diag.Diagnostic{
		File:    file,
		Message: fmt.Sprintf("the file is larger than the limit of %d MiB for %s", limit>>20, format),
		Fix:     "Split it, or write it as JSON.",
	}
}

func tooDeep(file string, line int) *diag.Diagnostic {
	return &diag.Diagnostic{
		File: file, Line: line,
		Message: fmt.Sprintf("nested more than %d levels deep", maxDepth),
		Fix:     "Flatten it.",
	}
}
