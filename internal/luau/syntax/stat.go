package syntax

// block reads statements in a scope of their own, up to the token that ends them.
func (p *parser) block(open opener, closer tokenKind) *Block {
	scope := p.openScope()
	block := p.statements(open, closer)
	p.closeScope(scope)
	return block
}

// statements reads a block and leaves its locals in scope. The block's range
// is all that lies between its opener and its closer.
func (p *parser) statements(open opener, closer tokenKind) *Block {
	start := p.previous.End
	list := p.statLists.begin()
	for p.tok.kind != tokEOF {
		if p.tok.kind.endsBlock() {
			if closer != tokEOF {
				break
			}
			p.reportUnclosed(open, closer, "")
			p.next()
			continue
		}
		stat := p.nestedStatement()
		p.statLists.add(stat)
		p.accept(';')
		if leavesBlock(stat) && !p.tok.kind.endsBlock() {
			p.reportUnclosedBlock(open, closer)
		}
	}
	return p.blocks.new(Block{Range{start, p.tok.Start}, p.statLists.finish(list)})
}

func leavesBlock(stat Stat) bool {
	switch stat.(type) {
	case *ReturnStat, *BreakStat, *ContinueStat:
		return true
	}
	return false
}

// nestedStatement reads a statement one level down, and always consumes something.
func (p *parser) nestedStatement() Stat {
	start := p.tok.Start
	depth := p.depth
	height := p.height
	p.height = depth
	p.descend("block")
	stat := p.statement()
	p.depth = depth
	p.height = max(height, p.height)
	if p.tok.Start == start {
		p.next()
	}
	return stat
}

func (p *parser) statement() Stat {
	start := p.tok.Start
	switch p.tok.kind {
	case tokLocal:
		return p.declaration(start, false)
	case tokFunction:
		return p.functionStat(start)
	case tokIf:
		return p.ifStat()
	case tokWhile:
		p.next()
		condition := p.expression()
		body := p.loopBody("while loop")
		return &WhileStat{p.since(start), condition, body}
	case tokFor:
		return p.forStat()
	case tokRepeat:
		return p.repeatStat()
	case tokDo:
		block := p.blockToEnd(p.open())
		block.Range = p.since(start)
		return block
	case tokReturn:
		p.next()
		var values []Expr
		if !p.tok.kind.endsBlock() && p.tok.kind != ';' {
			values = p.expressions()
		}
		return &ReturnStat{p.since(start), values}
	case tokBreak:
		return &BreakStat{p.loopExit("break")}
	case tokAttribute, tokAttributeList:
		return p.attributedStat()
	case tokName:
		if stat := p.contextualStat(); stat != nil {
			return stat
		}
	default:
	}
	return p.expressionStat()
}

// contextualStat reads a statement that begins with a word which is a keyword
// only where it cannot be a variable. It returns nil if there is none.
func (p *parser) contextualStat() Stat {
	word := p.tok.text
	start := p.tok.Start
	if word != "continue" && word != "const" && word != "type" && word != "export" || p.usedAsVariable() {
		return nil
	}
	switch word {
	case "continue":
		return &ContinueStat{p.loopExit(word)}
	case "const":
		return p.declaration(start, false)
	case "export":
		if after := p.peek(); after.kind != tokName || after.text != "type" {
			return nil
		}
		p.next()
	}
	return p.typeStat(start)
}

// usedAsVariable reports whether the current name begins a call or an assignment.
func (p *parser) usedAsVariable() bool {
	ahead := p.lexer
	ahead.scan()
	switch kind := ahead.tok.kind; kind {
	case '.', ':', '[', '(', '{', ',', '=':
		return true
	case '<':
		ahead.scan()
		return ahead.tok.kind == '<'
	default:
		return kind.isString() || kind.isCompoundAssign()
	}
}

func (p *parser) blockToEnd(open opener) *Block {
	block := p.block(open, tokEnd)
	p.closeBlock(open, tokEnd)
	return block
}

// ifStat reads from an `if` or an `elseif` to the `end`.
func (p *parser) ifStat() Stat {
	stat := &IfStat{}
	start := p.open().at
	stat.Condition = p.expression()
	then := p.here()
	p.expect(tokThen, "if statement")
	stat.Then = p.block(then, tokEnd)
	switch p.tok.kind {
	case tokElseif:
		p.descend("elseif")
		stat.Else = p.ifStat()
	case tokElse:
		stat.Else = p.blockToEnd(p.open())
	default:
		p.closeBlock(then, tokEnd)
	}
	stat.Range = p.since(start)
	return stat
}

// loopBody reads `do ... end` with the loop's variables in scope.
func (p *parser) loopBody(construct string, variables ...*Local) *Block {
	open := p.here()
	p.expect(tokDo, construct)
	scope := p.openScope()
	p.function.loops++
	p.bind(variables...)
	body := p.blockToEnd(open)
	p.function.loops--
	p.closeScope(scope)
	return body
}

func (p *parser) forStat() Stat {
	start := p.open().at
	variables := p.annotatedLocals()
	if len(variables) > 1 || !p.accept('=') {
		p.expect(tokIn, "for loop")
		values := p.expressions()
		body := p.loopBody("for loop", variables...)
		return &ForInStat{p.since(start), variables, values, body}
	}
	stat := &ForStat{Local: variables[0], From: p.expression()}
	p.expect(',', "index range")
	stat.To = p.expression()
	if p.accept(',') {
		stat.Step = p.expression()
	}
	stat.Body = p.loopBody("for loop", stat.Local)
	stat.Range = p.since(start)
	return stat
}

func (p *parser) repeatStat() Stat {
	open := p.open()
	scope := p.openScope()
	p.function.loops++
	body := p.statements(open, tokUntil)
	p.function.loops--
	p.closeBlock(open, tokUntil)
	condition := p.expression()
	p.closeScope(scope)
	return &RepeatStat{p.since(open.at), body, condition}
}

func (p *parser) loopExit(word string) Range {
	at := p.tok.Range
	if p.function.loops == 0 {
		p.report(at, "%s statement must be inside a loop", word)
	}
	p.next()
	return at
}

// declaration reads from a `local` or a `const` on. Attributes, if any, began at start.
func (p *parser) declaration(start Position, attributed bool) Stat {
	constant := p.tok.kind != tokLocal
	keyword := p.open()
	if constant {
		keyword.at = start
	}
	if p.tok.kind == tokFunction {
		return p.localFunction(start, keyword, constant)
	}
	if attributed {
		p.report(p.tok.Range, "Expected 'function' after local declaration with attribute, but got %s instead", p.tok)
	}
	locals := p.annotatedLocals()
	var values []Expr
	if p.accept('=') {
		values = p.expressions()
	}
	for _, local := range locals {
		local.Const = constant
	}
	p.bind(locals...)
	if constant && len(values) != len(locals) && !endsInManyValues(values) {
		p.report(p.since(start), "Missing initializer in const declaration")
	}
	return p.localStats.new(LocalStat{p.since(start), locals, values})
}

func endsInManyValues(values []Expr) bool {
	if len(values) == 0 {
		return false
	}
	switch values[len(values)-1].(type) {
	case *CallExpr, *VarargExpr:
		return true
	}
	return false
}

func (p *parser) annotatedLocal() *Local {
	local := p.newLocal(p.name("variable name"))
	if p.accept(':') {
		p.typeAnnotation()
	}
	return local
}

func (p *parser) annotatedLocals() []*Local {
	list := p.localLists.begin()
	for more := true; more; more = p.accept(',') {
		p.localLists.add(p.annotatedLocal())
	}
	return p.localLists.finish(list)
}

// expressionStat reads a call or an assignment.
func (p *parser) expressionStat() Stat {
	start := p.tok.Start
	first := p.suffixedExpression()
	if call, ok := first.(*CallExpr); ok {
		return p.callStats.new(CallStat{call.Range, call})
	}
	switch kind := p.tok.kind; {
	case kind == '=' || kind == ',':
		list := p.exprLists.begin()
		p.exprLists.add(p.assignable(first))
		for p.accept(',') {
			p.exprLists.add(p.assignable(p.suffixedExpression()))
		}
		targets := p.exprLists.finish(list)
		p.expect('=', "assignment")
		values := p.expressions()
		return &AssignStat{p.since(start), targets, values}
	case kind.isCompoundAssign():
		target := p.assignable(first)
		p.next()
		value := p.expression()
		return &CompoundAssignStat{p.since(start), compoundOperators[kind], target, value}
	}
	p.report(first.Span(), "Incomplete statement: expected assignment or a function call")
	return &BadStat{first.Span(), []Expr{first}}
}

var compoundOperators = [...]BinaryOp{
	tokAddAssign: Add, tokSubtractAssign: Subtract, tokMultiplyAssign: Multiply, tokDivideAssign: Divide,
	tokFloorDivideAssign: FloorDivide, tokModuloAssign: Modulo, tokPowerAssign: Power, tokConcatAssign: Concat,
}
