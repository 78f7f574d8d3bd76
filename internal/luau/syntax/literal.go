package syntax

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// numberValue converts a number token. One too large becomes the largest
// 64-bit integer if it is hexadecimal or binary, and infinity otherwise.
func numberValue(text string) (float64, bool) {
	text = strings.ReplaceAll(text, "_", "")
	base := 0
	if len(text) > 1 && text[0] == '0' {
		switch text[1] {
		case 'x', 'X':
			base = 16
		case 'b', 'B':
			base = 2
		}
	}
	if base == 0 {
		value, err := strconv.ParseFloat(text, 64)
		return value, err == nil || errors.Is(err, strconv.ErrRange)
	}
	digits := text[2:]
	value, err := strconv.ParseUint(digits, base, 64)
	// ParseUint stops at an overflow without checking the digits after it.
	return float64(value), err == nil || errors.Is(err, strconv.ErrRange) && countDigits(digits, base) == len(digits)
}

// countDigits tells how many digits of a base the text begins with.
func countDigits(text string, base int) int {
	digits := "01"
	switch base {
	case 10:
		digits = "0123456789"
	case 16:
		digits = "0123456789abcdefABCDEF"
	}
	return len(text) - len(strings.TrimLeft(text, digits))
}

// stringValue converts any token that holds a string's text.
func stringValue(tok *token) (string, bool) {
	if tok.kind == tokLongString {
		return strings.TrimPrefix(strings.ReplaceAll(tok.text, "\r\n", "\n"), "\n"), true
	}
	plain, rest, escaped := strings.Cut(tok.text, `\`)
	if !escaped {
		return plain, true
	}
	value := make([]byte, 0, len(tok.text))
	for escaped {
		var ok bool
		value, rest, ok = appendEscape(append(value, plain...), rest)
		if !ok {
			return "", false
		}
		plain, rest, escaped = strings.Cut(rest, `\`)
	}
	return string(append(value, plain...)), true
}

// appendEscape resolves the escape that text begins with, after its backslash.
func appendEscape(value []byte, text string) (longer []byte, rest string, ok bool) {
	c := text[0]
	rest = text[1:]
	switch {
	case c == '\r':
		return append(value, '\n'), strings.TrimPrefix(rest, "\n"), true
	case c == 'z':
		return value, strings.TrimLeft(rest, " \t\n\v\f\r"), true
	case c == 'u':
		return appendCodePoint(value, rest)
	case c == 'x':
		digits := rest[:min(2, len(rest))]
		code, err := strconv.ParseUint(digits, 16, 8)
		return append(value, byte(code)), rest[len(digits):], err == nil && len(digits) == 2
	case isDigit(c):
		length := countDigits(text[:min(3, len(text))], 10)
		code, err := strconv.ParseUint(text[:length], 10, 8)
		return append(value, byte(code)), text[length:], err == nil
	}
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		c = "\a\b\f\n\r\t\v"[i]
	}
	return append(value, c), rest, true
}

func appendCodePoint(value []byte, text string) (longer []byte, rest string, ok bool) {
	const maxDigits = 16
	text, opened := strings.CutPrefix(text, "{")
	digits, rest, closed := strings.Cut(text, "}")
	code, err := strconv.ParseUint(digits, 16, 32)
	if !opened || !closed || err != nil || len(digits) > maxDigits || code > utf8.MaxRune {
		return nil, "", false
	}
	if utf16.IsSurrogate(rune(code)) {
		// Luau encodes these like any other code point; Go would replace them.
		return append(value, 0xe0|byte(code>>12), 0x80|byte(code>>6)&0x3f, 0x80|byte(code)&0x3f), rest, true
	}
	return utf8.AppendRune(value, rune(code)), rest, true
}
