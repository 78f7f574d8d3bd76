package projectfile

import (
	"regexp"
	"strings"
)

// container is an object or an array, as far as half-typed text shows it.
type container struct {
	parent  *container
	key     string // in the parent
	isArray bool
	strings map[string]string // its keys, with their values where those are strings
}

// cursor is where in a document something is being typed.
type cursor struct {
	in         *container
	key        string // whose value is typed; empty when a key is
	isKey      bool
	quoted     bool
	start, end int // of what is typed so far, inside any quotes
}

// A string ends with its line, so that one open quote does not swallow the file.
var token = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|"((?:[^"\\\r\n]|\\.)*)"?|[{}\[\]:,]|[\w$.+-]+`)

// findCursor reads on past the offset, since the class may be named further down.
// It tolerates missing commas and brackets. in is nil where nothing can be completed.
func findCursor(text string, offset int) (at cursor) {
	var open *container
	key, found := "", false
	isValue := false
	here := func(start, end int, quoted bool) {
		at, found = cursor{in: open, isKey: !isValue, quoted: quoted, start: start, end: end}, true
		if isValue {
			at.key = key
		}
	}
	for _, match := range token.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		if !found && offset <= start && (offset < start || strings.ContainsRune(`{}[]:,"/`, rune(text[start]))) {
			here(offset, offset, false)
		}
		switch text[start] {
		case '/':
			found = found || offset <= end
			continue
		case '{', '[':
			if !isValue {
				key = ""
			}
			open = &container{open, key, text[start] == '[', map[string]string{}}
		case '}', ']':
			if open != nil {
				open = open.parent
			}
		case ':', ',':
		case '"':
			typing := !found && offset <= match[3]
			if typing {
				here(match[2], match[3], true)
			}
			if content := text[match[2]:match[3]]; open != nil && isValue {
				open.strings[key] = content
			} else {
				key = content
				if open != nil && !typing {
					open.strings[key] = ""
				}
			}
		default:
			if !found && offset <= end {
				here(start, end, false)
			}
		}
		isValue = text[start] == ':'
	}
	if !found {
		here(offset, offset, false)
	}
	return at
}

// first returns the value of the first of some keys that has a string.
func (c *container) first(keys ...string) string {
	for _, key := range keys {
		if c.strings[key] != "" {
			return c.strings[key]
		}
	}
	return ""
}
