package api

import (
	_ "embed"
	"strings"
	"sync"
)

var (
	//go:embed classes.txt
	classTable string
	//go:embed enums.txt
	enumTable string
	//go:embed supplement.txt
	supplementTable string
)

// A table is a preamble and then sections, each after a blank line. A section
// is a heading that starts with its name, and indented lines. Sections are
// sorted by name, so a binary search of the text replaces an index, which
// would have to be built at start-up.
type table string

const sectionBreak = "\n\n"

func sectionName(text string) string { return text[:strings.IndexAny(text, " \n")] }

// section returns the words that follow the name in a section's heading, and its lines.
func (t table) section(name string) (heading, lines []string, found bool) {
	// The section's break, if there is one, starts within [low, high).
	for low, high := 0, len(t)-1; low < high; {
		middle := (low + high) / 2
		distance := strings.Index(string(t[middle:high+1]), sectionBreak)
		if distance < 0 {
			high = middle
			continue
		}
		start := middle + distance + len(sectionBreak)
		switch here := sectionName(string(t[start:])); {
		case here < name:
			low = start
		case here > name:
			high = middle
		default:
			text, _, _ := strings.Cut(string(t[start:]), sectionBreak)
			lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n\t")
			return strings.Fields(lines[0])[1:], lines[1:], true
		}
	}
	return nil, nil, false
}

func (t table) names() []string {
	var names []string
	for _, text := range strings.Split(string(t), sectionBreak)[1:] {
		names = append(names, sectionName(text+"\n"))
	}
	return names
}

// A cache keeps one parsed entry per name, so that entries compare by pointer.
// It does not keep misses, since scripts choose the names.
type cache[T any] struct{ entries sync.Map }

func (c *cache[T]) get(name string, parse func(string) *T) *T {
	entry, found := c.entries.Load(name)
	if !found {
		// The name may be a slice of a large source text.
		name = strings.Clone(name)
		parsed := parse(name)
		if parsed == nil {
			return nil
		}
		entry, _ = c.entries.LoadOrStore(name, parsed)
	}
	return entry.(*T)
}
