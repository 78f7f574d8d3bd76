// Package syntax parses Luau into a tree with ranges and resolved locals.
//
// The compiler and the editor share it. For the compiler, the first error has
// the line and the words that Roblox gives. For the editor, parsing goes on
// after an error: no rule fails, each returns what it could read, and every
// loop consumes a token or ends. Nesting is bounded, so a tree is always safe
// to walk recursively.
package syntax

import "fmt"

const (
	// maxErrors ends the parse of something that is plainly not Luau.
	maxErrors = 100
	// maxRepeatedErrors does the same when the errors are all on a few lines.
	maxRepeatedErrors = 10_000
	// maxDepth is the reference's limit on nesting, where each link of a chain
	// such as a.b.c or a+b+c counts as a level until the chain ends.
	maxDepth = 1000
	// maxHeight bounds the tree itself. Chains that begin with chains could
	// otherwise stack about maxDepth² levels.
	maxHeight = 10 * maxDepth
	// maxTokens bounds the memory of a tree and of its code, at about 150 bytes for each.
	maxTokens = 8_000_000
)

// MaxSource is the most bytes that a chunk may have.
const MaxSource = 32 << 20

type parser struct {
	lexer
	nodes
	scopes

	previous Range // the last token consumed
	consumed int

	errors         []Error
	repeatedErrors int
	errorAt        Position // where the parser stood at the last error
	stopped        bool

	depth  int
	height int // an upper bound on how far down the current expression reaches

	// misaligned is the latest block whose closer is not under its opener: the
	// likely culprit when a closer turns out to be missing.
	misaligned opener
}

// Parse reads a chunk. Strings in the result are parts of source.
func Parse(source string) *File {
	p := &parser{lexer: newLexer(source), scopes: newScopes()}
	p.scan()
	if len(source) > MaxSource {
		p.report(p.tok.Range, "Exceeded the limit of %d MiB of source; split the code into modules", MaxSource>>20)
		p.stop()
	}
	body := p.block(opener{}, tokEOF)
	body.Range = Range{Start: Position{Line: 1}, End: p.tok.End}
	return &File{Body: body, Errors: p.errors, Locals: int(p.declared)}
}

func (p *parser) next() {
	p.previous = p.tok.Range
	p.scan()
	p.consumed++
	if p.consumed == maxTokens {
		p.report(p.tok.Range, "Exceeded the limit of %d million tokens; split the code into modules", maxTokens/1_000_000)
		p.stop()
	}
}

// peek returns the token after the current one.
func (p *parser) peek() token {
	ahead := p.lexer
	ahead.scan()
	return ahead.tok
}

func (p *parser) accept(kind tokenKind) bool {
	if p.tok.kind != kind {
		return false
	}
	p.next()
	return true
}

// atWord reports whether the current token is a word that is a keyword only in some places.
func (p *parser) atWord(word string) bool {
	return p.tok.kind == tokName && p.tok.text == word
}

// since returns the range from start to the end of the last token consumed.
// It is empty if recovery consumed nothing.
func (p *parser) since(start Position) Range {
	if p.previous.End.Before(start) {
		return Range{start, start}
	}
	return Range{start, p.previous.End}
}

// report records an error, unless it is on the line of the last one or nothing
// has been read since: such errors nearly always follow from the first.
func (p *parser) report(at Range, format string, args ...any) {
	if p.stopped || p.tok.Start == p.errorAt || len(p.errors) > 0 && p.errors[len(p.errors)-1].Start.Line == at.Start.Line {
		p.repeatedErrors++
		if p.repeatedErrors == maxRepeatedErrors {
			p.stop()
		}
		return
	}
	p.errorAt = p.tok.Start
	p.errors = append(p.errors, Error{at, fmt.Sprintf(format, args...)})
	if len(p.errors) == maxErrors {
		p.stop()
	}
}

// stop drops the rest of the source, so that every rule winds up at once.
func (p *parser) stop() {
	p.stopped = true
	p.source = p.source[:p.offset]
	p.tok.kind = tokEOF
}

// descend counts a level of nesting. Callers put p.depth back when it ends.
func (p *parser) descend(construct string) {
	p.depth++
	p.height = max(p.height, p.depth)
	if p.depth > maxDepth || p.height > maxHeight {
		p.report(p.tok.Range, "Exceeded allowed recursion depth; simplify your %s to make the code compile", construct)
		p.stop()
	}
}

// lengthenChain counts a link, which pushes all of the chain so far one level down.
func (p *parser) lengthenChain() {
	p.height++
	p.descend("expression")
}

func (p *parser) expect(kind tokenKind, construct string) bool {
	if p.accept(kind) {
		return true
	}
	p.report(p.tok.Range, "Expected %s when parsing %s, got %s", kind, construct, p.tok)
	if p.peek().kind != kind {
		return false
	}
	p.next() // one stray token
	return p.accept(kind)
}

// name reads an identifier. A missing one is empty.
func (p *parser) name(construct string) (string, Range) {
	text := p.tok.text
	at := p.tok.Range
	if p.accept(tokName) {
		return text, at
	}
	if construct != "" {
		construct = " when parsing " + construct
	}
	p.report(at, "Expected identifier%s, got %s", construct, p.tok)
	return "", Range{at.Start, at.Start}
}

// opener is a token that a later one must close.
type opener struct {
	kind tokenKind
	at   Position
}

// here returns the current token as an opener.
func (p *parser) here() opener { return opener{p.tok.kind, p.tok.Start} }

// open consumes the current token as an opener.
func (p *parser) open() opener {
	open := p.here()
	p.next()
	return open
}

func (p *parser) reportUnclosed(open opener, closer tokenKind, hint string) {
	switch {
	case closer == tokEOF:
		p.report(p.tok.Range, "Expected %s, got %s", closer, p.tok)
	case open.at.Line == p.tok.Start.Line:
		p.report(p.tok.Range, "Expected %s (to close %s at column %d), got %s%s", closer, open.kind, open.at.Column+1, p.tok, hint)
	default:
		p.report(p.tok.Range, "Expected %s (to close %s at line %d), got %s%s", closer, open.kind, open.at.Line, p.tok, hint)
	}
}

// closeBracket consumes a closing bracket. If something else stands there, the
// bracket is sought a little further along the line.
func (p *parser) closeBracket(open opener, closer tokenKind) {
	const reach = 32
	if p.accept(closer) {
		return
	}
	p.reportUnclosed(open, closer, "")
	ahead := p.lexer
	nested := 0
	for range reach {
		switch tok := &ahead.tok; {
		case tok.kind.endsBlock() || tok.Start.Line != p.previous.End.Line:
			return
		case tok.kind == open.kind:
			nested++
		case tok.kind == closer && nested > 0:
			nested--
		case tok.kind == closer:
			p.lexer = ahead
			p.next()
			return
		}
		ahead.scan()
	}
}

// closeBlock consumes the `end` or `until` of a block.
func (p *parser) closeBlock(open opener, closer tokenKind) {
	if p.tok.kind != closer {
		p.reportUnclosedBlock(open, closer)
		return
	}
	if at := p.tok.Start; at.Line != open.at.Line && at.Column != open.at.Column && open.at.Line > p.misaligned.at.Line {
		p.misaligned = open
	}
	p.next()
}

func (p *parser) reportUnclosedBlock(open opener, closer tokenKind) {
	hint := ""
	if suspect := p.misaligned; suspect.at.Line > open.at.Line {
		hint = fmt.Sprintf("; did you forget to close %s at line %d?", suspect.kind, suspect.at.Line)
	}
	p.reportUnclosed(open, closer, hint)
}
