package robloxts

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// token is a word, a string or a mark of TypeScript. roblox-ts allows no regular expressions.
type token struct {
	syntax.Range
	// text is a string's value.
	text string
	// isConstant is false for a template with an expression in it.
	isString, isConstant bool
}

func tokenize(source string) (tokens []token) {
	line, lineStart := 1, 0
	positionOf := func(from, to int) syntax.Position {
		for at := from; at < to; at++ {
			if source[at] == '\n' {
				line++
				lineStart = at + 1
			}
		}
		return syntax.Position{Line: int32(line), Column: int32(to - lineStart)}
	}
	done := 0
	for at := skipSpace(source, 0); at < len(source); at = skipSpace(source, done) {
		var t token
		t.Start = positionOf(done, at)
		done = endOfToken(source, at, 0)
		t.End = positionOf(at, done)
		t.text = source[at:done]
		if quote := source[at]; isQuote(quote) {
			t.isString = true
			t.isConstant = quote != '`' || !strings.Contains(t.text, "${")
			t.text = escape.ReplaceAllStringFunc(strings.TrimSuffix(t.text[1:], string(quote)), unescape)
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func isQuote(b byte) bool { return b == '"' || b == '\'' || b == '`' }

func isWordByte(b byte) bool {
	return b == '_' || b == '$' || b >= utf8.RuneSelf || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// skipSpace skips comments too.
func skipSpace(source string, at int) int {
	for at < len(source) {
		var ending string
		switch {
		case source[at] <= ' ':
			at++
			continue
		case strings.HasPrefix(source[at:], "//"):
			ending = "\n"
		case strings.HasPrefix(source[at:], "/*"):
			ending = "*/"
		default:
			return at
		}
		_, rest, _ := strings.Cut(source[at+2:], ending)
		at = len(source) - len(rest)
	}
	return at
}

// endOfToken counts in depth the templates around the token.
func endOfToken(source string, at, depth int) int {
	end := at + 1
	switch {
	case isQuote(source[at]):
		return endOfString(source, at, depth)
	case strings.HasPrefix(source[at:], "=>"):
		end++
	case isWordByte(source[at]):
		for end < len(source) && isWordByte(source[end]) {
			end++
		}
	}
	return end
}

// endOfString ends a plain string with its line, if its quote is missing.
func endOfString(source string, start, depth int) int {
	quote := source[start]
	for at := start + 1; at < len(source); at++ {
		switch {
		case source[at] == quote:
			return at + 1
		case source[at] == '\\':
			at++
		case source[at] == '\n' && quote != '`':
			return at
		case quote == '`' && strings.HasPrefix(source[at:], "${") && depth < maxDepth:
			at = endOfBraces(source, at+1, depth+1) - 1
		}
	}
	return len(source)
}

func endOfBraces(source string, at, depth int) int {
	for open := 0; at < len(source); at = skipSpace(source, endOfToken(source, at, depth)) {
		switch source[at] {
		case '{':
			open++
		case '}':
			open--
		}
		if open == 0 {
			return at + 1
		}
	}
	return at
}

var escape = regexp.MustCompile(`(?s)\\(u\{[[:xdigit:]]+\}|u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|.)`)

func unescape(sequence string) string {
	if code, err := strconv.ParseInt(strings.Trim(sequence, `\ux{}`), 16, 32); err == nil && len(sequence) > 2 {
		return string(rune(code))
	}
	if plain, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
		return plain
	}
	return sequence[1:]
}
