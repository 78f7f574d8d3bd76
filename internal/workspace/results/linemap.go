package results

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// lineMap maps the lines of a text to those of a later version. It is made from a diff,
// not from edits, so it stays right after an undo, a reload or a buffer closed unsaved.
type lineMap []hunk

// hunk replaces some lines, starting at first, which counts from 1 in the earlier text.
type hunk struct {
	first, removed, added int
	shift                 int // how far the hunks before this one have moved it
}

func newLineMap(before, after string) lineMap {
	if before == after {
		return nil
	}
	before = NormalizeLines(before)
	var hunks lineMap
	line, counted, shift := 1, 0, 0
	for _, edit := range udiff.Lines(before, NormalizeLines(after)) {
		line += strings.Count(before[counted:edit.Start], "\n")
		counted = edit.Start
		h := hunk{line, strings.Count(before[edit.Start:edit.End], "\n"), strings.Count(edit.New, "\n"), shift}
		hunks = append(hunks, h)
		shift += h.added - h.removed
	}
	return hunks
}

// NormalizeLines removes what may differ between a buffer and its saved file: a BOM, CRLF and the last newline.
func NormalizeLines(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	return strings.TrimSuffix(text, "\n") + "\n"
}

// find returns a line's new number, and whether it was changed or deleted. A changed line
// keeps its position among those that replaced it, and a deleted one goes to the next.
func (m lineMap) find(line int) (now int, isEdited bool) {
	next, _ := slices.BinarySearchFunc(m, line, func(h hunk, line int) int {
		if h.first <= line {
			return -1
		}
		return 1
	})
	if next == 0 {
		return line, false
	}
	h := m[next-1]
	if line >= h.first+h.removed {
		return line + h.shift + h.added - h.removed, false
	}
	return h.shift + min(line, h.first+max(h.added-1, 0)), true
}
