package syntax

import "strings"

// Types are recognised and dropped: nothing checks them, and they do not run.

const (
	inType = "type annotation"
	// maxTypeMembers is the reference's limit on one union or intersection.
	maxTypeMembers = 1000
)

// typeStat reads from the word `type` on.
func (p *parser) typeStat(start Position) Stat {
	p.next()
	if p.tok.kind == tokFunction {
		open := p.open()
		name, _ := p.name("type function name")
		erased := p.erased
		depth := p.typeFunctionDepth
		p.erased = true
		p.typeFunctionDepth = p.function.depth + 1
		p.functionBody(start, open, false)
		p.erased = erased
		p.typeFunctionDepth = depth
		return &TypeStat{p.since(start), name}
	}
	name, _ := p.name("type name")
	p.genericParameters(true)
	p.expect('=', "type alias")
	p.typeAnnotation()
	return &TypeStat{p.since(start), name}
}

// typeAnnotation reads a whole type.
func (p *parser) typeAnnotation() {
	start := p.tok.Start
	members := 0
	if p.tok.kind != '|' && p.tok.kind != '&' {
		p.simpleType(false)
		members++
	}
	p.typeOperators(start, members)
}

// typeOperators reads the rest of a union or an intersection.
func (p *parser) typeOperators(start Position, members int) {
	var union, intersection bool
	for {
		switch kind := p.tok.kind; kind {
		case '?':
			union = true
			p.next()
		case '|', '&':
			union = union || kind == '|'
			intersection = intersection || kind == '&'
			p.next()
			member := p.tok.Start
			p.simpleType(false)
			members++
			if members > maxTypeMembers {
				p.report(p.since(member), "Exceeded allowed type length; simplify your type annotation to make the code compile")
				p.stop()
			}
		case tokEllipsis:
			p.badToken("Unexpected '...' after type annotation")
		default:
			if union && intersection {
				p.report(p.since(start), "Mixing union and intersection types is not allowed; consider wrapping in parentheses.")
			}
			return
		}
	}
}

// typeShape tells what text in parentheses turned out to be.
type typeShape uint8

const (
	plainType  typeShape = iota
	typePack             // (), (A, B), (...A)
	typeOrPack           // (A)
)

// simpleType reads a type with no operator, or else a pack in parentheses if that is allowed.
func (p *parser) simpleType(packAllowed bool) (shape typeShape) {
	depth := p.depth
	p.descend(inType)
	switch p.tok.kind {
	case tokNil, tokTrue, tokFalse:
		p.next()
	case tokQuoted, tokLongString:
		p.stringLiteral()
	case tokName:
		p.namedType()
	case '{':
		p.tableType()
	case '(', '<':
		shape = p.functionTypeOrParentheses(packAllowed)
	case tokBacktick, tokBacktickStart:
		at := p.tok.Range
		p.simpleExpression()
		p.report(at, "Interpolated string literals cannot be used as types")
	case tokBadString:
		p.badToken(unfinishedString)
	case tokAttribute, tokAttributeList:
		p.badToken("attributes are not allowed in declaration context")
	case tokFunction:
		p.badToken("Using 'function' as a type annotation is not supported, " +
			"consider replacing with a function type annotation e.g. '(...any) -> ...any'")
	default:
		p.report(Range{p.previous.End, p.tok.End}, "Expected type, got %s", p.tok)
	}
	p.depth = depth
	return shape
}

func (p *parser) namedType() {
	name, _ := p.name("type name")
	switch {
	case p.accept('.'):
		p.name("field name")
	case p.tok.kind == tokEllipsis:
		p.badToken("Unexpected '...' after type name; type pack is not allowed in this context")
	case name == "typeof":
		open := p.here()
		erased := p.erased
		p.expect('(', "typeof type")
		p.erased = true
		p.expression()
		p.erased = erased
		p.closeBracket(open, ')')
		return
	}
	if p.tok.kind == '<' {
		p.typeArguments()
	}
}

func (p *parser) atLabel() bool { return p.tok.kind == tokName && p.peek().kind == ':' }

func (p *parser) tableType() {
	const construct = "table field"
	p.descend(inType)
	open := p.open()
	indexed := false
	for first := true; p.tok.kind != '}'; first = false {
		if (p.atWord("read") || p.atWord("write")) && !p.atLabel() {
			p.next()
		}
		if first && p.tok.kind != '[' && !p.atLabel() {
			p.typeAnnotation() // an array's element
			break
		}
		start := p.tok.Start
		key := propertyKey
		if p.tok.kind == '[' {
			key = p.bracketedKey()
		} else {
			p.name(construct)
		}
		p.expect(':', construct)
		p.typeAnnotation()
		if key == malformedKey {
			p.report(p.since(start), malformedEscape+` or \0`)
		} else if key == indexerKey && indexed {
			p.report(p.since(start), "Cannot have more than one table indexer")
		}
		indexed = indexed || key == indexerKey
		if !p.accept(',') && !p.accept(';') {
			break
		}
	}
	p.closeBracket(open, '}')
}

// keyKind tells what stands before the colon in a table type.
type keyKind uint8

const (
	propertyKey keyKind = iota
	indexerKey
	malformedKey
)

// bracketedKey reads `["name"]` or `[Type]`.
func (p *parser) bracketedKey() keyKind {
	open := p.open()
	key := propertyKey
	if p.tok.kind.isString() && p.peek().kind == ']' {
		if name, ok := stringValue(&p.tok); !ok || strings.Contains(name, "\x00") {
			key = malformedKey
		}
		p.next()
	} else {
		key = indexerKey
		p.typeAnnotation()
	}
	p.closeBracket(open, ']')
	return key
}

// typeList describes types in parentheses.
type typeList struct {
	types    int  // not counting a pack at the end
	variadic bool // ends in a pack
	labelled bool // has a `name:`, as only a function's parameters may
	generic  bool // follows `<T>`
}

func (p *parser) parenthesisedTypes() (list typeList) {
	open := p.here()
	p.expect('(', "function parameters")
	for more := p.tok.kind != ')'; more; more = p.accept(',') {
		if p.tok.kind == ')' {
			p.report(p.tok.Range, "Expected type after ',' but got ')' instead")
			break
		}
		list.variadic = p.variadicPack()
		if list.variadic {
			break
		}
		if p.atLabel() {
			list.labelled = true
			p.next()
			p.next()
		}
		p.typeAnnotation()
		list.types++
	}
	p.closeBracket(open, ')')
	return list
}

func (p *parser) functionTypeOrParentheses(packAllowed bool) typeShape {
	p.descend(inType)
	start := p.tok.Start
	generic := p.tok.kind == '<'
	p.genericParameters(false)
	list := p.parenthesisedTypes()
	list.generic = generic
	if !generic && !list.labelled && p.tok.kind != tokArrow && p.tok.kind != ':' {
		if list.types == 1 && !list.variadic {
			return typeOrPack
		}
		if packAllowed {
			return typePack
		}
	}
	p.functionTypeResults(start, list)
	return plainType
}

// functionTypeResults reads from the arrow after a function type's parameters on.
func (p *parser) functionTypeResults(start Position, parameters typeList) {
	p.descend(inType)
	switch {
	case p.tok.kind == ':':
		p.badToken("Return types in function type annotations are written after '->' instead of ':'")
	case p.tok.kind != tokArrow && parameters.types == 0 && !parameters.generic:
		p.report(p.since(start), "Expected '->' after '()' when parsing function type; did you mean 'nil'?")
		return
	case !p.expect(tokArrow, "function type"):
		return
	}
	p.resultTypes()
}

func (p *parser) resultTypes() {
	p.descend(inType)
	start := p.tok.Start
	if p.tok.kind != '(' {
		if !p.variadicPack() {
			p.typeAnnotation()
		}
		return
	}
	if list := p.parenthesisedTypes(); p.tok.kind == tokArrow || list.labelled {
		p.functionTypeResults(start, list)
	} else if list.types == 1 {
		p.typeOperators(start, 1)
	}
}

// returnAnnotation reads a function's result types, if it declares them.
func (p *parser) returnAnnotation() {
	if p.tok.kind == tokArrow {
		p.badToken("Function return type annotations are written after ':' instead of '->'")
	} else if !p.accept(':') {
		return
	}
	depth := p.depth
	p.resultTypes()
	p.depth = depth
	if p.tok.kind == ',' {
		p.badToken("Expected a statement, got ','; did you forget to wrap the list of return types in parentheses?")
	}
}

// varargAnnotation reads the type of a `...` parameter, if it has one.
func (p *parser) varargAnnotation() {
	if p.accept(':') && !p.genericPack() {
		p.typeAnnotation()
	}
}

// variadicPack reads `...Type` or `Name...`, if either is next.
func (p *parser) variadicPack() bool {
	if !p.accept(tokEllipsis) {
		return p.genericPack()
	}
	p.typeAnnotation()
	return true
}

func (p *parser) genericPack() bool {
	if p.tok.kind != tokName || p.peek().kind != tokEllipsis {
		return false
	}
	p.next()
	p.next()
	return true
}
