package lsp

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// drift tells where the lines of a text stand in a later version of it. It
// compares the two rather than track edits, so it holds across undo, reloads
// and buffers closed unsaved.
type drift []hunk

// hunk replaces some lines, from the first, which counts from 1 in the earlier text.
type hunk struct{ first, removed, added int }

func newDrift(before, after string) drift {
	if before == after {
		return nil
	}
	before, after = wholeLines(before), wholeLines(after)
	var hunks drift
	line, counted := 1, 0
	for _, edit := range udiff.Lines(before, after) {
		line += strings.Count(before[counted:edit.Start], "\n")
		counted = edit.Start
		hunks = append(hunks, hunk{line, strings.Count(before[edit.Start:edit.End], "\n"), strings.Count(edit.New, "\n")})
	}
	return hunks
}

// wholeLines evens out what may differ between an editor's buffer and the disk.
func wholeLines(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	return strings.TrimSuffix(text, "\n") + "\n"
}

// follow returns a line's new number. A line that was rewritten keeps its place
// among those that replaced it, and one that was deleted goes to the next.
func (d drift) follow(line int) int {
	shift := 0
	for _, h := range d {
		switch {
		case line >= h.first+h.removed:
			shift += h.added - h.removed
		case line >= h.first:
			return shift + min(line, h.first+max(h.added-1, 0))
		}
	}
	return line + shift
}

// rewrites reports whether a line was changed or deleted.
func (d drift) rewrites(line int) bool {
	return slices.ContainsFunc(d, func(h hunk) bool { return h.first <= line && line < h.first+h.removed })
}
