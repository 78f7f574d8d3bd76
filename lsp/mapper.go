package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

const byteOrderMark = "\uFEFF"

// mapper converts between every form of position in one text. Luau counts
// bytes, in lines that end at "\n", after any byte order mark. The protocol
// counts in the agreed encoding, and also ends a line at a lone "\r".
// A position past the end of its line, or of the text, means that end.
type mapper struct {
	text      string
	encoding  protocol.PositionEncodingKind
	lines     []int // where each of the protocol's lines starts
	luauLines []int
}

func newMapper(text string, encoding protocol.PositionEncodingKind) *mapper {
	m := &mapper{text: text, encoding: encoding, lines: []int{0}}
	m.luauLines = []int{len(text) - len(m.source())}
	for i := range len(text) {
		if text[i] == '\n' {
			m.lines = append(m.lines, i+1)
			m.luauLines = append(m.luauLines, i+1)
		} else if text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			m.lines = append(m.lines, i+1)
		}
	}
	return m
}

// source is the text as Luau sees it.
func (m *mapper) source() string { return strings.TrimPrefix(m.text, byteOrderMark) }

// restOfLine returns the text from an offset up to the next line break.
func (m *mapper) restOfLine(offset int) string {
	rest := m.text[offset:]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

func (m *mapper) offset(position protocol.Position) int {
	if int(position.Line) >= len(m.lines) {
		return len(m.text)
	}
	start := m.lines[position.Line]
	remaining := int(position.Character)
	line := m.restOfLine(start)
	if m.encoding == protocol.PositionEncodingKindUTF8 {
		return start + min(remaining, len(line))
	}
	for i, r := range line {
		remaining -= utf16.RuneLen(r)
		if remaining < 0 {
			return start + i
		}
	}
	return start + len(line)
}

// lineAt returns the index of the last of starts that is at or before offset.
func lineAt(starts []int, offset int) int {
	after, _ := slices.BinarySearch(starts, offset+1)
	return max(after-1, 0)
}

func (m *mapper) position(offset int) protocol.Position {
	line := lineAt(m.lines, offset)
	before := m.text[m.lines[line]:offset]
	character := len(before)
	if m.encoding != protocol.PositionEncodingKindUTF8 {
		character = len(utf16.Encode([]rune(before)))
	}
	return protocol.Position{Line: uint32(line), Character: uint32(character)}
}

// lineStart returns the offset of a Luau line, which counts from 1.
func (m *mapper) lineStart(line int) int {
	return m.luauLines[min(max(line, 1), len(m.luauLines))-1]
}

func (m *mapper) syntaxRange(r syntax.Range) protocol.Range {
	convert := func(p syntax.Position) protocol.Position {
		return m.position(min(m.lineStart(int(p.Line))+int(p.Column), len(m.text)))
	}
	return protocol.Range{Start: convert(r.Start), End: convert(r.End)}
}

// lineRange covers a Luau line, without the space around it.
func (m *mapper) lineRange(line int) protocol.Range {
	start := m.lineStart(line)
	whole := m.restOfLine(start)
	code := strings.TrimLeft(whole, " \t")
	start += len(whole) - len(code)
	return protocol.Range{Start: m.position(start), End: m.position(start + len(strings.TrimRight(code, " \t")))}
}
