package modelfile

// Roblox's XML is not quite XML: strings hold control characters, as &#1;, and
// bytes that are not UTF-8. encoding/xml refuses both, so this scanner reads it.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A scanner stops at its first error, and from then on finds nothing.
type scanner struct {
	text      string
	at        int
	problem   string
	problemAt int
	// open holds the children so far of the elements that are being read.
	open []element
}

// A tag is the start of an element.
type tag struct {
	name       string
	attributes string // as written
	empty      bool   // as in <null/>
	at         int
}

func (s *scanner) fail(at int, format string, args ...any) {
	if s.problem == "" {
		s.problem = fmt.Sprintf(format, args...)
		s.problemAt = at
	}
	s.at = len(s.text)
}

func (s *scanner) line(at int) int { return 1 + strings.Count(s.text[:at], "\n") }

// through returns the text up to a delimiter, and moves past both.
func (s *scanner) through(delimiter string) string {
	before, _, found := strings.Cut(s.text[s.at:], delimiter)
	if !found {
		s.fail(s.at, "%s is missing", delimiter)
		return ""
	}
	s.at += len(before) + len(delimiter)
	return before
}

func (s *scanner) skip(prefix string) bool {
	found := strings.HasPrefix(s.text[s.at:], prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

// child moves to parent's next child element, or past parent's end. The text on
// the way is added to pieces. With nil pieces, only blanks may stand there.
func (s *scanner) child(parent tag, pieces *[]string) (tag, bool) {
	for !parent.empty && s.problem == "" {
		start := s.at
		length := strings.IndexByte(s.text[start:], '<')
		if length < 0 {
			s.fail(parent.at, "<%s> is never closed", parent.name)
			break
		}
		s.at += length + 1
		if text := s.text[start : start+length]; pieces != nil && text != "" {
			*pieces = append(*pieces, s.unescape(text, start))
		} else if stray := strings.TrimLeft(text, " \t\n\r"); stray != "" {
			s.fail(start+length-len(stray), "stray text in <%s>", parent.name)
			break
		}

		switch at := start + length; {
		case s.skip("/"):
			if name := strings.TrimSpace(s.through(">")); name != parent.name {
				s.fail(at, "</%.40s> cannot close the <%s> of line %d", name, parent.name, s.line(parent.at))
			}
			return tag{}, false
		case s.skip("![CDATA["):
			if text := s.through("]]>"); pieces != nil {
				*pieces = append(*pieces, text)
			}
		case s.skip("!--"):
			s.through("-->")
		case s.skip("?"), s.skip("!"):
			s.through(">")
		case s.skip("<<<<<<"):
			s.fail(at, "a merge conflict is not resolved")
		default:
			t := s.startTag(at)
			return t, s.problem == ""
		}
	}
	return tag{}, false
}

func (s *scanner) startTag(at int) tag {
	start, nameEnd := s.at, -1
	for ; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; c {
		case '"', '\'':
			s.at++
			s.through(string(c))
			s.at--
		case ' ', '\t', '\n', '\r', '/', '>':
			if nameEnd < 0 {
				nameEnd = s.at
			}
			if c == '>' {
				attributes, empty := strings.CutSuffix(s.text[nameEnd:s.at], "/")
				s.at++
				return tag{s.text[start:nameEnd], attributes, empty, at}
			}
		}
		if s.problem != "" {
			break
		}
	}
	s.fail(at, "a tag is never finished")
	return tag{}
}

// attribute returns "" for one that the tag lacks.
func (s *scanner) attribute(t tag, name string) string {
	for rest := t.attributes; ; {
		key, quoted, _ := strings.Cut(rest, "=")
		quoted = strings.TrimSpace(quoted)
		if quoted == "" {
			return ""
		}
		var text string
		text, rest, _ = strings.Cut(quoted[1:], quoted[:1])
		if strings.TrimSpace(key) == name {
			return s.unescape(text, t.at)
		}
	}
}

var entities = map[string]string{"lt": "<", "gt": ">", "amp": "&", "quot": `"`, "apos": "'"}

func (s *scanner) unescape(text string, at int) string {
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for rest := text; ; {
		plain, escaped, found := strings.Cut(rest, "&")
		out = append(out, plain...)
		if !found {
			return string(out)
		}
		name, after, closed := strings.Cut(escaped, ";")
		meaning, known := entities[name]
		if digits, isNumber := strings.CutPrefix(name, "#"); isNumber {
			base := 10
			if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
				digits, base = hex, 16
			}
			code, err := strconv.ParseUint(digits, base, 32)
			meaning, known = string(rune(code)), err == nil && code <= utf8.MaxRune
		}
		if !known || !closed {
			s.fail(min(at+len(text)-len(escaped), len(s.text)), "an & must be written as &amp;")
			return ""
		}
		out, rest = append(out, meaning...), after
	}
}

// An element is a property's value, read whole.
type element struct {
	tag
	text     string
	children []element
}

// maxValueDepth is more than any type needs.
const maxValueDepth = 16

func (s *scanner) element(t tag, depth int) element {
	e := element{tag: t}
	if depth > maxValueDepth {
		s.fail(t.at, "a value is nested more than %d levels deep", maxValueDepth)
	}
	var buffer [2]string
	pieces := buffer[:0]
	first := len(s.open)
	for child, ok := s.child(t, &pieces); ok; child, ok = s.child(t, &pieces) {
		read := s.element(child, depth+1)
		s.open = append(s.open, read)
		pieces = pieces[:0]
	}
	if len(s.open) == first {
		e.text = strings.Join(pieces, "")
	} else {
		e.children = slices.Clone(s.open[first:])
		s.open = s.open[:first]
	}
	return e
}

// child returns the first with this name, or an empty element.
func (e *element) child(name string) *element {
	for i := range e.children {
		if e.children[i].name == name {
			return &e.children[i]
		}
	}
	return &element{tag: tag{at: e.at}}
}
