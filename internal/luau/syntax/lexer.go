package syntax

import (
	"strings"
	"unicode/utf8"
)

// lexer cuts source into tokens on demand. A copy of it is independent of the
// original, which is how the parser looks ahead.
type lexer struct {
	tok token

	source    string
	offset    int
	line      int32
	lineStart int
	braces    *brace // nil outside backtick strings
}

// brace is a '{' that is open within a backtick string.
type brace struct {
	outer       *brace
	resumesText bool // its '}' goes back to the string's text
}

func newLexer(source string) lexer {
	// Luau reads a chunk only as far as its first NUL.
	source, _, _ = strings.Cut(source, "\x00")
	return lexer{source: source, line: 1}
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

var isWordByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || isDigit(byte(c)) || byte(c|0x20)-'a' < 26
	}
	return table
}()

// at returns the byte at an offset, or 0 past the end.
func (l *lexer) at(offset int) byte {
	if offset < len(l.source) {
		return l.source[offset]
	}
	return 0
}

func (l *lexer) position() Position {
	return Position{Line: l.line, Column: int32(l.offset - l.lineStart)}
}

// step passes one byte, which may be a line break.
func (l *lexer) step() {
	l.offset++
	if l.source[l.offset-1] == '\n' {
		l.line++
		l.lineStart = l.offset
	}
}

func (l *lexer) take(c byte) bool {
	if l.at(l.offset) != c {
		return false
	}
	l.offset++
	return true
}

// scan puts the next token in l.tok.
func (l *lexer) scan() {
	for {
		l.skipSpace()
		l.tok.Start = l.position()
		if l.at(l.offset) != '-' || l.at(l.offset+1) != '-' {
			l.tok.kind = l.scanToken()
			break
		}
		if !l.skipComment() {
			l.tok.kind = tokBadComment
			break
		}
	}
	l.tok.End = l.position()
}

func (l *lexer) skipSpace() {
	source := l.source
	offset := l.offset
	for ; offset < len(source) && isSpace(source[offset]); offset++ {
		if source[offset] == '\n' {
			l.line++
			l.lineStart = offset + 1
		}
	}
	l.offset = offset
}

// skipComment reports whether the comment was finished.
func (l *lexer) skipComment() bool {
	l.offset += len("--")
	if l.take('[') {
		if level := l.skipEquals(); l.take('[') {
			return l.scanLongText(level)
		}
	}
	rest, _, _ := strings.Cut(l.source[l.offset:], "\n")
	rest, _, _ = strings.Cut(rest, "\r")
	l.offset += len(rest)
	return true
}

func (l *lexer) scanToken() tokenKind {
	start := l.offset
	c := l.at(start)
	switch {
	case c == 0:
		return tokEOF
	case isDigit(c) || c == '.' && isDigit(l.at(start+1)):
		return l.scanNumber()
	case isWordByte[c]:
		return wordKind(l.scanWord(start))
	case c >= utf8.RuneSelf:
		_, size := utf8.DecodeRuneInString(l.source[start:])
		l.offset += size
		l.tok.text = l.source[start:l.offset]
		return tokBadCharacter
	}
	l.offset++
	switch c {
	case '"', '\'':
		return l.scanQuoted(c)
	case '`':
		return l.scanBacktickText(tokBacktick, tokBacktickStart)
	case '[':
		return l.scanBracket()
	case '{', '}':
		return l.scanBrace(c)
	case '@':
		if l.take('[') {
			return tokAttributeList
		}
		l.tok.text = ""
		if !isDigit(l.at(l.offset)) {
			l.scanWord(l.offset)
		}
		return tokAttribute
	}
	return l.scanOperator(tokenKind(c))
}

// withEquals maps an operator to the one that a following '=' makes of it.
var withEquals = [256]tokenKind{
	'=': tokEqual, '~': tokNotEqual, '<': tokLessEqual, '>': tokGreaterEqual,
	'+': tokAddAssign, '-': tokSubtractAssign, '*': tokMultiplyAssign, '/': tokDivideAssign,
	'%': tokModuloAssign, '^': tokPowerAssign, tokFloorDivide: tokFloorDivideAssign, tokConcat: tokConcatAssign,
}

func (l *lexer) scanOperator(kind tokenKind) tokenKind {
	switch {
	case kind == '.' && l.take('.'):
		if l.take('.') {
			return tokEllipsis
		}
		kind = tokConcat
	case kind == '/' && l.take('/'):
		kind = tokFloorDivide
	case kind == ':' && l.take(':'):
		return tokCast
	case kind == '-' && l.take('>'):
		return tokArrow
	}
	if longer := withEquals[kind]; longer != tokEOF && l.take('=') {
		return longer
	}
	return kind
}

// scanWord passes letters, digits and underscores, and returns the text since start.
func (l *lexer) scanWord(start int) string {
	source := l.source
	offset := l.offset
	for offset < len(source) && isWordByte[source[offset]] {
		offset++
	}
	l.offset = offset
	l.tok.text = source[start:offset]
	return l.tok.text
}

// scanNumber takes all that looks like a number, so that "1x" is one malformed token.
func (l *lexer) scanNumber() tokenKind {
	start := l.offset
	for c := l.at(start); isDigit(c) || c == '.' || c == '_'; c = l.at(l.offset) {
		l.offset++
	}
	if l.take('e') || l.take('E') {
		_ = l.take('+') || l.take('-')
	}
	l.scanWord(start)
	return tokNumber
}

func (l *lexer) skipEquals() int {
	start := l.offset
	for l.at(l.offset) == '=' {
		l.offset++
	}
	return l.offset - start
}

func (l *lexer) scanBracket() tokenKind {
	level := l.skipEquals()
	switch opened := l.take('['); {
	case opened && l.scanLongText(level):
		return tokLongString
	case opened || level > 0:
		return tokBadString
	}
	return '['
}

// scanLongText reads up to and past the closing bracket with so many equals
// signs, and reports whether there was one.
func (l *lexer) scanLongText(level int) bool {
	closer := "]]"
	if level > 0 {
		closer = "]" + strings.Repeat("=", level) + "]"
	}
	text, rest, closed := strings.Cut(l.source[l.offset:], closer)
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		l.line += int32(strings.Count(text, "\n"))
		l.lineStart = l.offset + last + 1
	}
	l.offset = len(l.source) - len(rest)
	l.tok.text = text
	return closed
}

func (l *lexer) scanQuoted(quote byte) tokenKind {
	if l.scanText(quote, quote) != quote {
		return tokBadString
	}
	return tokQuoted
}

// scanBacktickText reads one run of text, which is of one kind if it ends the
// string and of another if an expression follows.
func (l *lexer) scanBacktickText(last, beforeExpression tokenKind) tokenKind {
	switch l.scanText('`', '{') {
	case '`':
		return last
	case '{':
		l.braces = &brace{outer: l.braces, resumesText: true}
		if l.take('{') {
			return tokBadBraces
		}
		return beforeExpression
	}
	return tokBadString
}

// scanText reads up to and past either delimiter and returns the one it met,
// or 0 if the line ended first.
func (l *lexer) scanText(delimiter, other byte) byte {
	start := l.offset
	for {
		switch c := l.at(l.offset); c {
		case delimiter, other:
			l.tok.text = l.source[start:l.offset]
			l.offset++
			return c
		case 0, '\n', '\r':
			return 0
		case '\\':
			l.offset++
			l.skipEscape()
		default:
			l.offset++
		}
	}
}

// skipEscape passes whatever after a backslash could be mistaken for the end of the text.
func (l *lexer) skipEscape() {
	switch {
	case l.take('z'):
		l.skipSpace()
	case l.take('u'):
		l.take('{')
	case l.take('\r'):
		if l.at(l.offset) == '\n' {
			l.step()
		}
	case l.offset < len(l.source):
		l.step()
	}
}

func (l *lexer) scanBrace(c byte) tokenKind {
	switch innermost := l.braces; {
	case innermost == nil:
	case c == '{':
		l.braces = &brace{outer: innermost}
	default:
		l.braces = innermost.outer
		if innermost.resumesText {
			return l.scanBacktickText(tokBacktickEnd, tokBacktickMiddle)
		}
	}
	return tokenKind(c)
}
