package syntax

// precedence tells how tightly an operator binds. Zero is no operator.
type precedence uint8

const (
	precOr precedence = iota + 1
	precAnd
	precCompare
	precConcat
	precAdd
	precMultiply
	precUnary
	precPower
)

type infix struct {
	op         BinaryOp
	precedence precedence
}

var infixOperators = [256]infix{
	tokOr: {Or, precOr}, tokAnd: {And, precAnd},
	tokEqual: {Equal, precCompare}, tokNotEqual: {NotEqual, precCompare},
	'<': {Less, precCompare}, tokLessEqual: {LessEqual, precCompare},
	'>': {Greater, precCompare}, tokGreaterEqual: {GreaterEqual, precCompare},
	tokConcat: {Concat, precConcat},
	'+':       {Add, precAdd}, '-': {Subtract, precAdd},
	'*': {Multiply, precMultiply}, '/': {Divide, precMultiply},
	tokFloorDivide: {FloorDivide, precMultiply}, '%': {Modulo, precMultiply},
	'^': {Power, precPower},
}

func (p *parser) expression() Expr { return p.expressionAbove(0) }

func (p *parser) expressions() []Expr {
	list := p.exprLists.begin()
	p.exprLists.add(p.expression())
	for p.accept(',') {
		if p.tok.kind == ')' {
			p.report(p.tok.Range, "Expected expression after ',' but got ')' instead")
			break
		}
		p.exprLists.add(p.expression())
	}
	return p.exprLists.finish(list)
}

// expressionAbove reads an expression whose operators all bind tighter than floor.
func (p *parser) expressionAbove(floor precedence) Expr {
	start := p.tok.Start
	depth := p.depth
	height := p.height
	p.height = depth
	p.descend("expression")
	left := p.operand()
	for {
		operator := p.infixAbove(floor)
		if operator.precedence == 0 {
			break
		}
		rightFloor := operator.precedence
		if operator.op == Concat || operator.op == Power {
			rightFloor-- // these group to the right
		}
		right := p.expressionAbove(rightFloor)
		left = p.binaries.new(BinaryExpr{p.since(start), operator.op, left, right})
		p.lengthenChain()
	}
	p.depth = depth
	p.height = max(height, p.height)
	return left
}

// infixAbove consumes an operator if it binds tighter than floor. It also
// knows C's spellings, to say what Luau's are.
func (p *parser) infixAbove(floor precedence) infix {
	first := p.tok.kind
	meant, second := first, first
	switch first {
	case '&':
		meant = tokAnd
	case '|':
		meant = tokOr
	case '!':
		meant, second = tokNotEqual, '='
	default:
	}
	operator := infixOperators[meant]
	if operator.precedence <= floor {
		return infix{}
	}
	if meant != first {
		after := p.peek()
		if after.kind != second || after.Start != p.tok.End {
			return infix{}
		}
		p.report(Range{p.tok.Start, after.End}, "Unexpected '%c%c'; did you mean %s?", byte(first), byte(second), meant)
		p.next()
	}
	p.next()
	return operator
}

// operand reads what is between infix operators.
func (p *parser) operand() Expr {
	start := p.tok.Start
	var op UnaryOp
	switch p.tok.kind {
	case tokNot:
		op = Not
	case '!':
		op = Not
		p.report(p.tok.Range, "Unexpected '!'; did you mean 'not'?")
	case '-':
		op = Negate
	case '#':
		op = Length
	default:
		value := p.simpleExpression()
		if !p.accept(tokCast) {
			return value
		}
		p.typeAnnotation()
		return &CastExpr{p.since(start), value}
	}
	p.next()
	operand := p.expressionAbove(precUnary)
	return &UnaryExpr{p.since(start), op, operand}
}

func (p *parser) simpleExpression() Expr {
	at := p.tok.Range
	switch kind := p.tok.kind; kind {
	case tokNil:
		p.next()
		return &NilExpr{at}
	case tokTrue, tokFalse:
		p.next()
		return &BoolExpr{at, kind == tokTrue}
	case tokNumber:
		value, ok := numberValue(p.tok.text)
		if !ok {
			return p.badToken("Malformed number")
		}
		p.next()
		return p.numbers.new(NumberExpr{at, value})
	case tokQuoted, tokLongString, tokBacktick:
		return p.stringLiteral()
	case tokBacktickStart:
		return p.interpolatedString()
	case tokBadString:
		return p.badToken(unfinishedString)
	case tokBadBraces:
		return p.badToken(doubleBraces)
	case tokEllipsis:
		if !p.function.vararg {
			return p.badToken("Cannot use '...' outside of a vararg function")
		}
		p.next()
		return &VarargExpr{at}
	case '{':
		return p.table()
	case tokFunction:
		return p.functionBody(at.Start, p.open(), false)
	case tokAttribute, tokAttributeList:
		return p.attributedFunction()
	case tokIf:
		depth := p.depth
		expr := p.ifExpression()
		p.depth = depth
		return expr
	default:
		return p.suffixedExpression()
	}
}

// badToken reports the current token and consumes it.
func (p *parser) badToken(message string) Expr {
	at := p.tok.Range
	p.report(at, "%s", message)
	p.next()
	return &BadExpr{Range: at}
}

// ifExpression reads from an `if` or an `elseif` on.
func (p *parser) ifExpression() Expr {
	const construct = "if then else expression"
	start := p.open().at
	expr := &IfExpr{Condition: p.expression()}
	p.expect(tokThen, construct)
	expr.Then = p.expression()
	if p.tok.kind == tokElseif {
		p.descend("expression")
		expr.Else = p.ifExpression()
	} else {
		p.expect(tokElse, construct)
		expr.Else = p.expression()
	}
	expr.Range = p.since(start)
	return expr
}

// suffixedExpression reads a name or a parenthesis, and the fields, indices and calls after it.
func (p *parser) suffixedExpression() Expr {
	depth := p.depth
	var expr Expr
	if p.tok.kind == '(' {
		expr = p.parenthesis()
	} else {
		expr = p.variable("expression")
	}
	for longer := p.suffix(expr); longer != nil; longer = p.suffix(expr) {
		expr = longer
		p.lengthenChain()
	}
	p.depth = depth
	return expr
}

func (p *parser) parenthesis() Expr {
	open := p.open()
	inner := p.expression()
	if p.tok.kind == '=' {
		p.reportUnclosed(open, ')', "; did you mean to use '{' when defining a table?")
	}
	p.closeBracket(open, ')')
	return &ParenExpr{p.since(open.at), inner}
}

// suffix applies one suffix to object, or returns nil if none follows.
func (p *parser) suffix(object Expr) Expr {
	switch p.tok.kind {
	case '.':
		p.next()
		return p.field(object, "", false)
	case '[':
		open := p.open()
		key := p.expression()
		p.closeBracket(open, ']')
		return &IndexExpr{p.since(object.Span().Start), object, key}
	case ':':
		p.next()
		method := p.field(object, "method name", true)
		p.explicitTypeArguments()
		return p.call(method, method.End.Line)
	case '<':
		if !p.explicitTypeArguments() {
			return nil
		}
		if !p.atArguments() {
			return &CastExpr{p.since(object.Span().Start), object}
		}
		return p.call(object, p.previous.End.Line)
	case '(', '{', tokQuoted, tokLongString:
		return p.call(object, p.previous.End.Line)
	default:
		return nil
	}
}

// field reads the name after a '.' or a ':'.
func (p *parser) field(object Expr, construct string, colon bool) *FieldExpr {
	name, at := p.name(construct)
	if name == "" && p.tok.kind.isKeyword() && p.tok.Start == p.previous.End {
		p.next() // meant as the name, as in `range.end`
	}
	return p.fields.new(FieldExpr{p.since(object.Span().Start), object, name, at, colon})
}

func (p *parser) atArguments() bool {
	return p.tok.kind == '(' || p.tok.kind == '{' || p.tok.kind.isString()
}

// call reads the arguments of a callee that ended on the given line.
func (p *parser) call(callee Expr, line int32) Expr {
	at := callee.Span()
	onNewLine := p.tok.Start.Line != line
	if !p.atArguments() {
		if onNewLine {
			p.report(at, "Expected function call arguments after '('")
		} else {
			p.report(Range{at.Start, p.tok.Start}, "Expected '(', '{' or <string> when parsing function call, got %s", p.tok)
		}
		return &BadExpr{at, []Expr{callee}}
	}
	if onNewLine && p.tok.kind == '(' {
		p.report(p.tok.Range, "Ambiguous syntax: this looks like an argument list for a function call, "+
			"but could also be a start of new statement; use ';' to separate statements")
	}
	args := p.arguments()
	return p.calls.new(CallExpr{p.since(at.Start), callee, args})
}

func (p *parser) arguments() (args []Expr) {
	if p.tok.kind != '(' {
		return []Expr{p.simpleExpression()}
	}
	open := p.open()
	if p.tok.kind != ')' {
		args = p.expressions()
	}
	p.closeBracket(open, ')')
	return args
}

func (p *parser) table() Expr {
	open := p.open()
	list := p.itemLists.begin()
	for p.tok.kind != '}' {
		p.itemLists.add(p.tableItem())
		if p.accept(',') || p.accept(';') {
			continue
		}
		if p.tok.kind != tokName && p.tok.kind != '[' {
			break
		}
		p.report(p.tok.Range, "Expected ',' after table constructor element")
	}
	p.closeBracket(open, '}')
	return &TableExpr{p.since(open.at), p.itemLists.finish(list)}
}

func (p *parser) tableItem() TableItem {
	switch {
	case p.tok.kind == '[':
		open := p.open()
		key := p.expression()
		p.closeBracket(open, ']')
		p.expect('=', "table field")
		return TableItem{GeneralItem, key, p.expression()}
	case p.tok.kind == tokName && p.peek().kind == '=':
		key := p.strings.new(StringExpr{p.tok.Range, p.tok.text})
		p.next()
		p.next()
		value := p.expression()
		if function, ok := value.(*FunctionExpr); ok {
			function.Name = key.Value
		}
		return TableItem{RecordItem, key, value}
	}
	return TableItem{Kind: ListItem, Value: p.expression()}
}
