package lsp

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

const utf8Positions, utf16Positions = protocol.PositionEncodingKindUTF8, protocol.PositionEncodingKindUTF16

func TestPositions(t *testing.T) {
	// In each text, | marks the offset.
	for _, c := range []struct {
		text           string
		line, u8, u16  uint32
		onlyFromClient bool
	}{
		{"|", 0, 0, 0, false},
		{"é🛒|x", 0, 6, 3, false},
		{"a\r\nb|", 1, 1, 1, false},
		{"a\rb\n|", 2, 0, 0, false},
		{"a|\r\nb", 0, 9, 9, true},
		{"a\nb|", 9, 0, 0, true},
	} {
		offset := strings.Index(c.text, "|")
		for encoding, character := range map[protocol.PositionEncodingKind]uint32{utf8Positions: c.u8, utf16Positions: c.u16} {
			m := newMapper(strings.Replace(c.text, "|", "", 1), encoding)
			position := protocol.Position{Line: c.line, Character: character}
			if got := m.offset(position); got != offset {
				t.Errorf("%q in %s: offset %d", c.text, encoding, got)
			}
			if got := m.position(offset); got != position && !c.onlyFromClient {
				t.Errorf("%q in %s: position %v", c.text, encoding, got)
			}
		}
	}
}

func TestLuauRanges(t *testing.T) {
	m := newMapper(byteOrderMark+"é = 1\rx\r\n\t f() \r\n", utf16Positions)
	equal(t, rangeText(m.syntaxRange(syntax.Range{
		Start: syntax.Position{Line: 1, Column: 3}, End: syntax.Position{Line: 1, Column: 8},
	})), "1:3-2:1")
	equal(t, rangeText(m.lineRange(2)), "3:2-3:5")
	equal(t, rangeText(m.lineRange(0)), "1:1-1:6")
	equal(t, rangeText(m.lineRange(99)), "4:0-4:0")
}
