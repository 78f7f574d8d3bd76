package project

import (
	"errors"
	"regexp"
	"strings"
)

// compileGlob turns one of Rojo's globs into a regular expression. Go's glob
// libraries will not do, because in Rojo `*` and `?` also match a slash.
func compileGlob(pattern string) (*regexp.Regexp, error) {
	var out strings.Builder
	braces := 0
	for i := 0; i < len(pattern); i++ {
		c := pattern[i]
		startsSegment := i == 0 || pattern[i-1] == '/' || braces > 0 && (pattern[i-1] == '{' || pattern[i-1] == ',')
		switch {
		case startsSegment && strings.HasPrefix(pattern[i:], "**/"):
			out.WriteString("(?:.*/)?")
			i += len("*/")
		case c == '*':
			out.WriteString(".*")
		case c == '?':
			out.WriteByte('.')
		case c == '[':
			class, length, err := characterClass(pattern[i:])
			if err != nil {
				return nil, err
			}
			out.WriteString(class)
			i += length - 1
		case c == '{':
			out.WriteString("(?:")
			braces++
		case c == ',' && braces > 0:
			out.WriteByte('|')
		case c == '}' && braces > 0:
			out.WriteByte(')')
			braces--
		default:
			if c == '\\' {
				i++
				if i == len(pattern) {
					return nil, errors.New("it ends in a backslash")
				}
			}
			out.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		}
	}
	if braces > 0 {
		return nil, errors.New("a { is not closed")
	}
	return regexp.Compile("(?s)^" + out.String() + "$")
}

// characterClass converts the [...] that starts text, and returns its length there.
func characterClass(text string) (class string, length int, err error) {
	opening, start := "[", 1
	if strings.HasPrefix(text, "[!") || strings.HasPrefix(text, "[^") {
		opening, start = "[^", 2
	}
	// The first character is a member even if it is a bracket.
	end := strings.IndexByte(text[min(start+1, len(text)):], ']')
	if end < 0 {
		return "", 0, errors.New("a [ is not closed")
	}
	end += start + 1
	return opening + regexp.QuoteMeta(text[start:end]) + "]", end + 1, nil
}
