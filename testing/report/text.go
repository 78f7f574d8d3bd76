package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes a user's text safe for a terminal. Control characters, marks
// that reorder text and bytes that are not UTF-8 are written as Luau escapes.
// Line breaks and tabs stay.
func Printable(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n' || r == '\t':
			safe.WriteRune(r)
		case size == 1 && (r == utf8.RuneError || unicode.IsControl(r)):
			fmt.Fprintf(&safe, `\x%02X`, text[0])
		case size > 1 && unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			fmt.Fprintf(&safe, `\u{%X}`, r)
		default:
			safe.WriteRune(r)
		}
		text = text[size:]
	}
	return safe.String()
}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// oneLine is Printable for a name, which must not break the line that it is on.
func oneLine(text string) string {
	return lineBreaks.Replace(Printable(text))
}

func lines(text string) []string {
	return strings.Split(strings.TrimRight(Printable(text), "\n"), "\n")
}

// clip cuts text to at most this many characters.
func clip(text string, limit int) string {
	if short := fmt.Sprintf("%.*s", limit, text); len(short) < len(text) {
		return short + "..."
	}
	return text
}

// excerpt keeps the first and last lines of a text that may have no end.
type excerpt struct {
	limit      int // at each end
	head, tail []string
	dropped    int
}

func (e *excerpt) add(line string) {
	if len(e.head) < e.limit {
		e.head = append(e.head, line)
		return
	}
	e.tail = append(e.tail, line)
	if len(e.tail) > e.limit {
		e.tail = e.tail[1:]
		e.dropped++
	}
}
